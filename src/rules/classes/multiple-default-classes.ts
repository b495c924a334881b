import type { Rule } from '../../../core/rule';

export const multipleDefaultClasses: Rule = {
  id: 'multiple-default-classes',
  stage: 'synth',
  severity: 'error',
  why: "Kubernetes accepts several default classes and picks the newest, so where a claim lands depends on the order of syncs. The distribution's classes count, and `check` also counts those that charts make.",
  fix: "Keep one. If the distribution's class is gone or no longer the default, say so in `builtinClasses`.",
};
