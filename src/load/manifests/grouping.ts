import { asApplication } from '../../../core/argocd/application';
import { isLocal } from '../../../core/argocd/names';
import { groupBy, unique } from '../../../core/data';
import { throughLast } from '../../../core/text';
import type { WrittenResource } from './documents';

/* Somebody's manifests may be for several clusters. Judged as one, they would all seem to clash. */

const identify = ({ target, object }: WrittenResource): string => `${target}/${object.metadata.namespace}`;

/** Splits by folder, from the top down, until no two files of a part declare the same object. */
function byFolder(resources: readonly WrittenResource[], depth = 0): (readonly WrittenResource[])[] {
  const folderAt = ({ file }: WrittenResource): string =>
    file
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
  const folders = (copies: readonly WrittenResource[]): number =>
    unique(copies, ({ file }) => throughLast(file, '/')).length;
  if (!twins.some((copies) => folders(copies) > 1)) return [resources];
  return [...groupBy(resources, folderAt).values()].flatMap((part) => byFolder(part, depth + 1));
}

/** Other objects name no destination, so where Applications have several, those are judged apart from all. */
function byDestination(resources: readonly WrittenResource[]): (readonly WrittenResource[])[] {
  const place = ({ object }: WrittenResource): string => {
    const destination = asApplication(object).destination;
    return isLocal(destination) ? '' : (destination.name ?? destination.server ?? '');
  };
  const [applications, others] = [true, false].map((is) =>
    resources.filter(({ object }) => (object.kind === 'Application') === is),
  );
  const groups = [...groupBy(applications ?? [], place).values()];
  return groups.length > 1 ? [...groups, others ?? []] : [resources];
}

/** An Application that two files of a folder declare is most likely one per cluster. The later ones are judged alone. */
function withoutTwins(resources: readonly WrittenResource[]): (readonly WrittenResource[])[] {
  const isLater = (one: WrittenResource): boolean =>
    one.object.kind === 'Application' &&
    resources.find((other) => identify(other) === identify(one))?.file !== one.file;
  const later = resources.filter(isLater);
  return [resources.filter((one) => !later.includes(one)), ...groupBy(later, ({ file }) => file).values()];
}

/** The parts that can each be taken for one cluster. Each part also gets the projects that only exist elsewhere. */
export function probableClusters(resources: readonly WrittenResource[]): WrittenResource[][] {
  const projects = groupBy(
    resources.filter(({ object }) => object.kind === 'AppProject'),
    ({ target }) => target,
  );
  return byFolder(resources)
    .flatMap(withoutTwins)
    .flatMap(byDestination)
    .map((part) => {
      const shared = [...projects.values()]
        .filter(([first, second]) => !second && !part.includes(first))
        .map(([first]) => first);
      // Several folders may each bring the namespace or the project that they need.
      const once = ({ object }: WrittenResource): boolean => /^(Namespace|AppProject)$/.test(object.kind);
      return unique([...part, ...shared], (one) => (once(one) ? identify(one) : one));
    });
}
