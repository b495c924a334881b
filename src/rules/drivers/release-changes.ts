import type { Path } from '../../../core/data';
import { inBoth } from '../../../core/fate/transition';
import type { Detail } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import { isCommit } from '../../../core/versions';

/** One thing about a release that may not change unnoticed. It is compared only where both sides have it. */
interface ReleaseProperty extends Pick<Detail, 'hint' | 'at'> {
  readonly name: string;
  readonly of: (release: Release, rendered: readonly Resource[]) => string | undefined;
  readonly effect: string;
  /** Whether a renamed Application is compared too, as its volumes outlast the name. */
  readonly followsRenames?: boolean;
}

export function changedProperty(comparison: Comparison, trait: ReleaseProperty): Risk[] {
  const { name, of, effect, hint, at, followsRenames } = trait;
  const read = (release: Release, { resources }: Cluster): string | undefined =>
    of(
      release,
      resources.filter(({ renderedBy }) => renderedBy === release),
    );
  return [...inBoth(comparison.releases), ...(followsRenames ? comparison.renamed : [])].flatMap(
    ({ before, after }) => {
      const states = [read(before, comparison.before), read(after, comparison.after)] as const;
      if (states.includes(undefined) || states[0] === states[1]) return [];
      return {
        subject: after,
        states,
        at,
        message: `The ${name} changes from ${states.join(' to ')}. ${effect}`,
        hint,
      };
    },
  );
}

/** The versions of each chart that stays, where they can be ordered. */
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
