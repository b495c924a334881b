import type { Rule } from '../../../core/model/rule';

export const invalidDependency: Rule = {
  id: 'invalid-dependency',
  stage: 'synth',
  severity: 'error',
  why: '`dependsOn` names a component that is unknown, disabled, without a chart or synced by hand, or forms a cycle.',
  fix: 'Depend only on components that Argo CD brings up by itself.',
};
