import type { Rule } from '../../../core/model/rule';

export const notLocked: Rule = {
  id: 'not-locked',
  stage: 'check',
  severity: 'info',
  why: '`stowage.lock` has no digest for the chart, so a change to its content would go unnoticed. It is a warning when there is a digest that could not be compared with what is published.',
  fix: 'Run `stowage lock` and commit the file.',
};
