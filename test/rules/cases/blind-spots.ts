import { object, rendered } from './given';

const blind = (state) => ({ ...rendered(), render: { state, reason: 'No luck.' } });

export const TABLES = {
  'not-judged': [
    [
      'a base that does not render',
      { before: blind('failed'), after: rendered(object('v1', 'PersistentVolumeClaim', 'data')) },
      'error Application/one',
      /at the base: No luck/,
    ],
    [
      'the same for a chart without data',
      { before: blind('failed'), after: rendered() },
      'warning Application/one',
    ],
    [
      'a new chart that only Argo CD can render',
      { before: {}, after: blind('skipped') },
      'warning Application/one',
    ],
    [
      'a chart that only Argo CD can render',
      { before: rendered(), after: blind('skipped') },
      'error Application/one',
    ],
    ['the removal of such a chart', { before: blind('skipped'), after: {} }, 'error Application/one'],
    [
      'a render that the change breaks, which has its own rule',
      { before: rendered(), after: blind('failed') },
    ],
    ['a chart that renders on both sides', { before: rendered(), after: rendered() }],
  ],
};
