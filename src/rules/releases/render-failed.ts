import { unchecked, type Unchecked } from '../../../core/finding';
import type { Render } from '../../../core/model/release';
import { defineRule, type Observation } from '../../../core/model/rule';
import type { UncheckedInput } from '../../../core/model/unchecked-input';

function unrendered(render: Render | undefined): (Observation | Unchecked)[] {
  if (render === undefined || render.state === 'rendered') return [];
  const { release, reason } = render;
  if (render.state === 'skipped') return [unchecked(release, reason)];
  const message = `${release.chartName} ${release.revision} does not render: ${reason.slice(0, 2000)}`;
  return [
    { subject: release, at: ['values'], message, hint: render.hint || 'Correct the values that Helm names.' },
  ];
}

function brokenSource({ subject, reason, hint }: UncheckedInput): Observation {
  const message = `${subject.target} does not render: ${reason.slice(0, 2000)}`;
  return { subject, message, hint: `${hint || 'Correct it.'} Until then, Argo CD syncs nothing of it.` };
}

/** Argo CD syncs nothing of an Application that does not render, so a change to it has no effect until it is repaired. */
function asOldFault(result: Observation | Unchecked): Observation | Unchecked {
  if (!('subject' in result)) return result;
  return {
    ...result,
    severity: 'warning',
    hint: `It did not render before this change either. ${result.hint}`,
  };
}

export const renderFailed = defineRule('render-failed', 'check', {
  why: 'A chart does not render with its values, a kustomization does not build, a manifest or a path is broken, or an ApplicationSet generates nothing valid. Argo CD fails at it too. In `diff` it is a warning if the base did not render either.',
  fix: 'The finding quotes the reason.',
  cluster: ({ renders, uncheckedInputs }) => [
    ...renders.flatMap(unrendered),
    ...uncheckedInputs.filter(({ isBroken }) => isBroken).map(brokenSource),
  ],
  change: (comparison) => [
    // `diff` reports a failed render whether Argo CD would fail too or only this machine did.
    ...comparison.renders.flatMap(({ before, after }) => {
      if (after?.state === 'skipped') return after.failure ? unrendered(after) : [];
      if (before?.state === 'failed') return unrendered(after).map(asOldFault);
      return [before?.state === 'skipped' && before.failure ? before : undefined, after].flatMap(unrendered);
    }),
    ...comparison.uncheckedInputs.flatMap((pair) => {
      if (!pair.after?.isBroken || !comparison.touches(pair)) return [];
      const observation = brokenSource(pair.after);
      const wasBroken = comparison.before.uncheckedInputs.some(
        ({ subject, isBroken, reason }) =>
          (isBroken === true || reason === pair.after?.reason) &&
          subject.target === observation.subject.target,
      );
      return wasBroken ? asOldFault(observation) : observation;
    }),
  ],
});
