import type { Rule } from '../../../core/model/rule';

export const skippedByArgocd: Rule = {
  id: 'skipped-by-argocd',
  stage: 'synth',
  severity: 'error',
  why: 'Argo CD skips a file with its skip marker anywhere in it, and prunes the object as if it had been removed.',
  fix: 'Reword the text that holds the marker.',
};
