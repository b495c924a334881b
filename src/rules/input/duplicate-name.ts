import { groupBy } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { identityOf } from '../../../core/fate/transition';

function duplicates<T extends Subject>(
  items: readonly T[],
  identify: (item: T) => string,
  describe = identify,
): Observation[] {
  return [...groupBy(items, identify).values()].flatMap(([first, ...others]) =>
    others.map((subject) => {
      const { file, line } = first.locate([]);
      const message = `${describe(subject)} is declared twice. The other is at ${file}${line ? `:${line}` : ''}.`;
      return { subject, message, hint: 'Rename or remove one of the two.' };
    }),
  );
}

const identityAsWritten = ({ object, kind, name }: Resource): string =>
  [groupKindOf(object).group, kind, object.metadata.namespace, name].join('/');

export const duplicateObjects = (resources: readonly Resource[]): Observation[] =>
  duplicates(resources, identityAsWritten, ({ target }) => target);

export const duplicateReleases = (releases: readonly Release[]): Observation[] =>
  duplicates(releases, ({ namespace, releaseName }) => `The release ${releaseName} in ${namespace}`);

export const duplicateName = defineRule('duplicate-name', 'input', {
  why: 'Two objects, releases or clusters have one name, so one would overwrite the other.',
  fix: 'Rename one. Clusters that share an Argo CD need different name prefixes and destinations.',
  cluster: ({ written }) => [
    ...duplicateObjects(written.filter(({ owner }) => !owner)),
    // Within one Application, Argo CD takes the last copy.
    ...duplicates(
      written.filter(({ owner }) => owner),
      (resource) => `${resource.owner?.target} ${identityOf(resource)}`,
      ({ target }) => target,
    ).map((observation) => ({ ...observation, severity: 'warning' as const })),
  ],
});
