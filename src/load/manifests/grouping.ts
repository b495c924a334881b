import { groupBy, unique } from '../../../core/data';
import { throughLast } from '../../../core/text';
import type { Resource } from '../../../core/model/resource';

/* Somebody's manifests may be for several clusters. Judged as one, they would all seem to clash. */

const fileOf = (resource: Resource): string => resource.locate([]).file ?? '';
const identify = ({ target, object }: Resource): string => `${target}/${object.metadata.namespace}`;

/** Splits by folder, from the top down, until no two files of a part declare the same object. */
function byFolder(resources: readonly Resource[], depth = 0): (readonly Resource[])[] {
  const folderAt = (resource: Resource): string =>
    fileOf(resource)
      .split('/')
      .slice(0, -1)
      .slice(0, depth + 1)
      .join('/');
  const twins = [
    ...groupBy(
      resources.filter(({ object }) => !/^(Namespace|AppProject)$/.test(object.kind)),
      identify,
    ).values(),
  ];
  const folders = (copies: readonly Resource[]): number =>
    unique(copies, (copy) => throughLast(fileOf(copy), '/')).length;
  if (!twins.some((copies) => folders(copies) > 1)) return [resources];
  return [...groupBy(resources, folderAt).values()].flatMap((part) => byFolder(part, depth + 1));
}

/** An Application that two files of a folder declare is most likely one per cluster. The later ones are judged alone. */
function withoutTwins(resources: readonly Resource[]): (readonly Resource[])[] {
  const isLater = (resource: Resource): boolean =>
    resource.object.kind === 'Application' &&
    fileOf(resources.find((other) => identify(other) === identify(resource)) ?? resource) !==
      fileOf(resource);
  const later = resources.filter(isLater);
  return [resources.filter((resource) => !later.includes(resource)), ...groupBy(later, fileOf).values()];
}

/** The parts that can each be taken for one cluster. Each part also gets the projects that only exist elsewhere. */
export function probableClusters(resources: readonly Resource[]): Resource[][] {
  const projects = groupBy(
    resources.filter(({ object }) => object.kind === 'AppProject'),
    ({ target }) => target,
  );
  return byFolder(resources)
    .flatMap(withoutTwins)
    .map((part) => {
      const shared = [...projects.values()]
        .filter(([first, second]) => !second && !part.includes(first))
        .map(([first]) => first);
      // Several folders may each bring the namespace or the project that they need.
      const once = ({ object }: Resource): boolean => /^(Namespace|AppProject)$/.test(object.kind);
      return unique([...part, ...shared], (resource) => (once(resource) ? identify(resource) : resource));
    });
}
