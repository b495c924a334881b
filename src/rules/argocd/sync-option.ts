import type { Rule } from '../../../core/rule';

export const syncOption: Rule = {
  id: 'sync-option',
  stage: 'synth',
  severity: 'error',
  why: 'Argo CD accepts any text as a sync option and ignores what it does not know. Others race with Stowage.',
  fix: 'Use the suggested option, or remove it.',
};
