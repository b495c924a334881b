import { isArgocdObject } from '../../../core/argocd/application';
import { latest, type Pair } from '../../../core/fate/transition';
import { unchecked, type Unchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Release, Render, RenderedRelease } from '../../../core/model/release';
import { defineRule, type Risk } from '../../../core/model/rule';
import { asUnchecked, type UncheckedInput } from '../../../core/model/unchecked-input';
import { dataAtRiskOf } from '../data/data-at-risk';
import { unknownUpdates } from './unknown-updates';

const HINT = 'Make it readable, or review what it does to the cluster by hand and waive this.';
const COMPARE_BY_HAND = 'Compare what it renders now with what runs in the cluster, and waive this.';
const NO_DATA = 'Nothing shows that data is at stake, so this does not block. Review it by hand.';
const WAIVER_FILE = /(^|\/)stowage\.yaml$/;

function fileDigests(pair: Pair<Pick<UncheckedInput, 'reads'>>, comparison: Comparison): string[] {
  // A digest must not depend on a file that its waiver may be written to.
  const files = comparison.filesReadBy(pair).filter(({ path }) => !WAIVER_FILE.test(path));
  return files.map((file) => `${file.path} ${file.digest()}`);
}

function ofInput(pair: Pair<UncheckedInput>, comparison: Comparison): Risk | Unchecked | [] {
  const { subject, reason, failure, isOnlyListed } = latest(pair);
  if (isOnlyListed || !comparison.touches(pair)) return pair.after ? asUnchecked(pair.after) : [];
  // A reason that contains a version differs between the sides. The finding for the working tree is enough.
  const isNewForSubject = ({ before, after }: Pair<UncheckedInput>): boolean =>
    !before && after?.subject.target === subject.target && !after.isOnlyListed;
  if (!pair.after && comparison.uncheckedInputs.some(isNewForSubject)) return [];
  // Input that Argo CD cannot read either is a failed render. A failure of this machine ends the run with exit code 2.
  if (pair.after?.isBroken) return [];
  if (failure) return asUnchecked(latest(pair));
  const { before, after } = comparison.objectOf(pair);
  const message = `What the change does to ${subject.target} is not judged. ${pair.after ? '' : 'At the base: '}${reason}`;
  const states = [before?.object, [after?.object, fileDigests(pair, comparison)]];
  // A new Application has no data yet.
  const isNew = !pair.before && !before && after !== undefined && isArgocdObject(after.object);
  const isAtStake =
    !isNew &&
    !pair.after?.losesNothing &&
    [pair.before, pair.after].some((input) => input && (input.isDataAtStake?.() ?? true));
  return isAtStake
    ? { subject, states, message, hint: HINT }
    : { subject, states, message, hint: NO_DATA, severity: 'warning' };
}

const statesOf = (releases: Pair<Release>, comparison: Comparison): Risk['states'] => [
  releases.before?.source.written,
  [releases.after?.source.written, fileDigests(releases, comparison)],
];

/** The values of the base were rendered with the new chart, so only the difference between the charts is unknown. */
function ofSubstitute(before: RenderedRelease, after: Release | undefined, comparison: Comparison): Risk {
  const { release, whySubstituted = '', losesNothing } = before;
  return {
    severity: losesNothing ? 'warning' : 'error',
    subject: after ?? release,
    states: statesOf({ before: release, after }, comparison),
    message: `What the new chart itself changes in ${release.target} is not judged, such as the name of a claim. The old and the new values were compared with the new chart, as the old one is not available: ${whySubstituted.slice(0, 2000)}`,
    hint: losesNothing ? NO_DATA : COMPARE_BY_HAND,
  };
}

function ofRender({ before, after }: Pair<Render>, comparison: Comparison): Risk | Unchecked | [] {
  if (before?.state === 'rendered' && before.whySubstituted !== undefined)
    return ofSubstitute(before, after?.release, comparison);
  const unrendered = [after, before].find((render) => render && render.state !== 'rendered');
  // Here too, a failed render and a failure of this machine are reported elsewhere.
  if (!unrendered || unrendered.state === 'rendered' || unrendered.failure || after?.state === 'failed')
    return [];
  const releases = { before: before?.release, after: after?.release };
  if (before?.state === 'skipped' && after?.state === 'skipped' && !comparison.touchesRelease(releases))
    return unchecked(after.release, after.reason);
  const { chartName, target } = unrendered.release;
  const isAtBase = unrendered === before;
  // A new release has no data yet. If the base does not render, the working tree shows whether the chart has any.
  const isHarmless =
    !before ||
    before.losesNothing === true ||
    (before.state === 'failed' &&
      after?.state === 'rendered' &&
      !after.resources.some((resource) => dataAtRiskOf(resource)));
  const hint = isAtBase ? COMPARE_BY_HAND : HINT;
  return {
    severity: isHarmless ? 'warning' : 'error',
    subject: latest(releases),
    states: statesOf(releases, comparison),
    message: `What the change does to the objects of ${target} is not judged, as ${chartName} does not render${isAtBase ? ' at the base' : ''}: ${unrendered.reason.slice(0, 2000)}`,
    hint: isHarmless ? NO_DATA : hint,
  };
}

export const notJudged = defineRule('not-judged', 'diff', {
  why: 'The change touches something that Stowage cannot read or render, before it or after it. That is an error if it holds or mounts data, or if nothing is known of what it holds, and a warning otherwise. A root that cannot be read is always an error.',
  fix: 'Remove the cause that the finding names, or review that part by hand and waive it.',
  change: (comparison) => [
    ...comparison.uncheckedInputs.flatMap((pair) => ofInput(pair, comparison)),
    ...comparison.renders.flatMap((pair) => ofRender(pair, comparison)),
    ...unknownUpdates(comparison),
  ],
});
