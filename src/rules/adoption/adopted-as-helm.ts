import type { Rule } from '../../../core/model/rule';

export const adoptedAsHelm: Rule = {
  id: 'adopted-as-helm',
  stage: 'adopt',
  severity: 'info',
  why: 'Stowage knows the chart, but its typed component would render something else than what runs.',
  fix: 'Nothing is wrong. Change the type in a separate pull request, where `stowage diff` shows the effect.',
};
