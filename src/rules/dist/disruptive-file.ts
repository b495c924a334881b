import type { Rule } from '../../../core/model/rule';

export const disruptiveFile: Rule = {
  id: 'disruptive-file',
  stage: 'input',
  severity: 'error',
  why: 'A file that Stowage did not write keeps Argo CD from syncing its folder as it is: it switches the tool, is no manifest, or repeats a generated object. `synth`, which leaves such files alone, only warns.',
  fix: 'Move it out of the folder.',
};
