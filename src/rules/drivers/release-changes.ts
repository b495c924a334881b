import type { Path } from '../../../core/data';
import { inBoth } from '../../../core/fate/transition';
import type { Detail } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { isCommit } from '../../../core/versions';

/** A property of a release whose change is a risk. It is compared only where both sides have it. */
interface ReleaseProperty extends Pick<Detail, 'hint' | 'at'> {
  readonly name: string;
  readonly of: (release: Release, rendered: readonly Resource[]) => string | undefined;
  readonly effect: string;
}

export function changedProperty(comparison: Comparison, property: ReleaseProperty): Risk[] {
  const { name, of, effect, hint, at } = property;
  const read = (release: Release, { resources }: Cluster): string | undefined => {
    const rendered = resources.filter(({ renderedBy }) => renderedBy === release);
    return of(release, rendered);
  };
  return inBoth(comparison.releases).flatMap(({ before, after }) => {
    const states = [read(before, comparison.before), read(after, comparison.after)] as const;
    if (states.includes(undefined) || states[0] === states[1]) return [];
    const message = `The ${name} changes from ${states.join(' to ')}. ${effect}`;
    return { subject: after, states, at, message, hint };
  });
}

/** The versions of each chart that stays. Commits are left out, since they have no order. */
export function versionSteps({
  releases,
}: Comparison): { subject: Release; states: [string, string]; at: Path }[] {
  return inBoth(releases)
    .filter(
      ({ before, after }) =>
        before.chartName === after.chartName && !isCommit(before.revision) && !isCommit(after.revision),
    )
    .map(({ before, after }) => ({
      subject: after,
      states: [before.revision, after.revision],
      at: ['version'],
    }));
}
