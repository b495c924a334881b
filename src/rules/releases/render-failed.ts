import { skipped, type Skipped } from '../../../core/finding';
import type { Render } from '../../../core/model/release';
import type { Observation, Rule } from '../../../core/model/rule';

function unrendered(render: Render | undefined): (Observation | Skipped)[] {
  if (render === undefined || render.state === 'rendered') return [];
  const { release, reason } = render;
  if (render.state === 'skipped') return [skipped(release, reason)];
  const message = `${release.chartName} ${release.revision} does not render: ${reason.slice(0, 2000)}`;
  return [{ subject: release, at: ['values'], message, hint: 'Correct the values that Helm names.' }];
}

export const renderFailed: Rule = {
  id: 'render-failed',
  stage: 'check',
  severity: 'error',
  why: 'Helm cannot render the chart with these values, so Argo CD cannot either.',
  fix: "The finding quotes Helm's reason.",
  cluster: ({ renders }) => renders.flatMap(unrendered),
  // What was broken before, or only Stowage cannot render, is `not-judged`.
  change: ({ renders }) =>
    renders.flatMap(({ before, after }) => [
      ...(before?.state === 'skipped' && before.failure && after?.state !== 'skipped'
        ? unrendered(before)
        : []),
      ...(after?.state === 'skipped' && !after.failure ? [] : unrendered(after)),
    ]),
};
