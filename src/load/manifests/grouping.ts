import { groupBy, unique } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import { throughLast } from '../../../core/text';

/* Manifests that are written by hand may be for several clusters. Judged as one cluster, they would seem to clash. */

const fileOf = (resource: Resource): string => resource.locate([]).file ?? '';
const folderOf = (resource: Resource): string => throughLast(fileOf(resource), '/');
const idOf = ({ target, object }: Resource): string => `${target}/${object.metadata.namespace}`;

/** Several folders of one cluster may each declare the namespace or the project that they need. */
const mayRepeat = ({ kind }: Resource): boolean => kind === 'Namespace' || kind === 'AppProject';

/** Splits by folder, from the top down, until no two folders of a group declare the same object. */
function splitByFolder(resources: readonly Resource[], depth = 1): (readonly Resource[])[] {
  const hasClash = [...groupBy(resources, idOf).values()].some(
    (copies) => !mayRepeat(copies[0]) && unique(copies, folderOf).length > 1,
  );
  if (!hasClash) return [resources];
  const groups = groupBy(resources, (resource) => folderOf(resource).split('/', depth).join('/'));
  return [...groups.values()].flatMap((group) => splitByFolder(group, depth + 1));
}

/** If two files of a folder declare the same Application, each is probably for another cluster. */
function splitRepeatedApplications(resources: readonly Resource[]): (readonly Resource[])[] {
  const isRepeat = (resource: Resource): boolean =>
    resource.kind === 'Application' &&
    fileOf(resources.find((other) => idOf(other) === idOf(resource)) ?? resource) !== fileOf(resource);
  const repeats = resources.filter(isRepeat);
  return [resources.filter((resource) => !repeats.includes(resource)), ...groupBy(repeats, fileOf).values()];
}

/** Splits objects into groups that are each probably one cluster. A project that is declared only once is in all. */
export function probableClusters(resources: readonly Resource[]): Resource[][] {
  const projects = resources.filter(({ kind }) => kind === 'AppProject');
  const byTarget = groupBy(projects, ({ target }) => target);
  const shared = [...byTarget.values()].filter((copies) => copies.length === 1).flat();
  return splitByFolder(resources)
    .flatMap(splitRepeatedApplications)
    .map((group) => unique([...group, ...shared], (item) => (mayRepeat(item) ? idOf(item) : item)));
}
