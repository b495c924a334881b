import type { Rule } from '../../../core/rule';

export const unknownKey: Rule = {
  id: 'unknown-key',
  stage: 'input',
  severity: 'error',
  why: 'A key that Stowage does not know would have no effect, and is most often a slip for one that matters.',
  fix: 'Use the suggested key. A key that only holds anchors starts with `x-`.',
};
