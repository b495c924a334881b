import type { Rule } from '../../../core/model/rule';

export const unreadableFile: Rule = {
  id: 'unreadable-file',
  stage: 'input',
  severity: 'error',
  why: 'A file is missing, is not valid YAML in UTF-8, lies outside the repository or is past a limit.',
  fix: 'Correct the file or its path. Tabs and duplicate keys are reported with their line.',
};
