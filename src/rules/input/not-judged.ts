import { latest, type Pair } from '../../../core/fate/transition';
import type { Unchecked } from '../../../core/finding';
import { editsOf, type Comparison } from '../../../core/model/comparison';
import type { Release, Render } from '../../../core/model/release';
import type { Risk, Rule } from '../../../core/model/rule';
import { asUnchecked, type UncheckedInput } from '../../../core/model/unchecked-input';
import { altersUnfollowed } from './unfollowed';
import type { Resource } from '../../../core/model/resource';

const HINT = 'Make it readable, or review what it does to the cluster by hand and waive this.';

function digestsOf(pair: Pair<Pick<UncheckedInput, 'reads'>>, { edits }: Comparison): string[] {
  return editsOf(pair, edits).map((edit) => `${edit.path} ${edit.digest()}`);
}

function ofUnread(pair: Pair<UncheckedInput>, comparison: Comparison): (Risk | Unchecked)[] {
  const { subject, reason } = latest(pair);
  const [edits, own] = [digestsOf(pair, comparison), comparison.objectOf(pair)];
  if (!comparison.touches(pair) || latest(pair).isOnlyListed)
    return pair.after ? [asUnchecked(pair.after)] : [];
  // A reason that names a version differs between the sides, and one finding is enough.
  const isNew = ({ before, after }: Pair<UncheckedInput>): boolean =>
    !before && after?.subject.target === subject.target && !after.isOnlyListed;
  if (!pair.after && comparison.uncheckedInputs.some(isNew)) return [];
  // That is a failed render, and no blind spot.
  if (pair.after?.isBroken) return [];
  // The machine's failure is exit 2.
  if (latest(pair).failure) return [asUnchecked(latest(pair))];
  const message = `What the change does to ${subject.target} is not judged. ${pair.after ? '' : 'At the base: '}${reason}`;
  return [{ subject, states: [own.before?.object, [own.after?.object, edits]], message, hint: HINT }];
}

function ofRender({ before, after }: Pair<Render>, comparison: Comparison): Risk[] {
  const blind = [after, before].find((render) => render && render.state !== 'rendered');
  // A failed render is an error already, and the machine's failure is exit 2.
  if (!blind || blind.state === 'rendered' || blind.failure || after?.state === 'failed') return [];
  const releases = { before: before?.release, after: after?.release };
  const stateOf = (release?: Release): unknown =>
    release && [release.source.written, release.uncheckedReason];
  const { chartName, target } = blind.release;
  return [
    {
      subject: latest(releases),
      states: [stateOf(releases.before), [stateOf(releases.after), digestsOf(releases, comparison)]],
      message: `What the change does to the objects of ${target} is not judged, as ${chartName} does not render${blind === after ? '' : ' at the base'}: ${blind.reason.slice(0, 2000)}`,
      hint:
        blind === after ? HINT : 'Compare what it renders now with what runs in the cluster, and waive this.',
    },
  ];
}

function ofUnfollowed(pair: Pair<Resource>, comparison: Comparison): Risk[] {
  if (!altersUnfollowed(pair, comparison)) return [];
  const subject = latest(pair);
  if (comparison.uncheckedInputs.some((one) => latest(one).subject.target === subject.target)) return [];
  return [
    {
      subject,
      states: [pair.before?.object.spec, pair.after?.object.spec],
      message: `What the change does to the objects of ${subject.target} is not judged. From dist/, only the charts and plain folders that it names itself are followed.`,
      hint: 'Review what it does to the cluster by hand, and waive this.',
    },
  ];
}

export const notJudged: Rule = {
  id: 'not-judged',
  stage: 'diff',
  severity: 'error',
  why: 'The change touches something that Stowage cannot read or render, before it or after it. A green gate means that all was judged, so this is an error.',
  fix: 'Remove the cause that the finding names, or review that part by hand and waive it.',
  change(comparison) {
    const { uncheckedInputs, renders } = comparison;
    return [
      ...uncheckedInputs.flatMap((pair) => ofUnread(pair, comparison)),
      ...comparison.objects.flatMap((pair) => ofUnfollowed(pair, comparison)),
      ...renders.flatMap((pair) => ofRender(pair, comparison)),
    ];
  },
};
