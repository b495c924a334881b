import { inBoth } from '../../../core/fate/transition';
import type { Detail } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';

/** A property of a release whose change is a risk. It is compared only where both sides have it. */
interface ReleaseProperty extends Pick<Detail, 'hint' | 'at'> {
  readonly name: string;
  readonly of: (release: Release, rendered: readonly Resource[]) => string | undefined;
  readonly effect: string;
}

export type ReleaseRisk = Risk & { readonly subject: Release };

export function changedProperty(comparison: Comparison, property: ReleaseProperty): ReleaseRisk[] {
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
