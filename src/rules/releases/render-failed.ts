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
  // A release that the change breaks is an error. One that was broken before only leaves nothing to compare with.
  change: ({ renders }) =>
    renders.flatMap(({ before, after }) => {
      if (!before || before.state === 'rendered' || (after && after.state !== 'rendered'))
        return unrendered(after);
      return skipped(
        (after ?? before).release,
        `What the chart renders is not compared, as the base gives nothing: ${before.reason}`,
      );
    }),
};
