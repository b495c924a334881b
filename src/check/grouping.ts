import { isLocal } from '../../charts/argocd';
import { groupBy, unique } from '../../charts/data';
import { throughLast } from '../../charts/text';
import type { WrittenManifest } from '../manifests/documents';
import { asApplication } from '../../core/argocd/application';

/* Somebody's manifests may be for several clusters. Judged as one, they would all seem to clash. */

const identify = ({ target, object }: WrittenManifest): string => `${target}/${object.metadata.namespace}`;

/** Splits by folder, from the top down, until no two files of a part declare the same object. */
function byFolder(manifests: readonly WrittenManifest[], depth = 0): (readonly WrittenManifest[])[] {
  const folderAt = ({ file }: WrittenManifest): string =>
    file
      .split('/')
      .slice(0, -1)
      .slice(0, depth + 1)
      .join('/');
  const twins = [
    ...groupBy(
      manifests.filter(({ object }) => !/^(Namespace|AppProject)$/.test(object.kind)),
      identify,
    ).values(),
  ];
  const folders = (copies: readonly WrittenManifest[]): number =>
    unique(copies, ({ file }) => throughLast(file, '/')).length;
  if (!twins.some((copies) => folders(copies) > 1)) return [manifests];
  return [...groupBy(manifests, folderAt).values()].flatMap((part) => byFolder(part, depth + 1));
}

/** Other objects name no destination, so where Applications have several, those are judged apart from all. */
function byDestination(manifests: readonly WrittenManifest[]): (readonly WrittenManifest[])[] {
  const place = ({ object }: WrittenManifest): string => {
    const destination = asApplication(object).destination;
    return isLocal(destination) ? '' : (destination.name ?? destination.server ?? '');
  };
  const [applications, others] = [true, false].map((is) =>
    manifests.filter(({ object }) => (object.kind === 'Application') === is),
  );
  const groups = [...groupBy(applications ?? [], place).values()];
  return groups.length > 1 ? [...groups, others ?? []] : [manifests];
}

/** An Application that two files of a folder declare is most likely one per cluster. The later ones are judged alone. */
function withoutTwins(manifests: readonly WrittenManifest[]): (readonly WrittenManifest[])[] {
  const isLater = (one: WrittenManifest): boolean =>
    one.object.kind === 'Application' &&
    manifests.find((other) => identify(other) === identify(one))?.file !== one.file;
  const later = manifests.filter(isLater);
  return [manifests.filter((one) => !later.includes(one)), ...groupBy(later, ({ file }) => file).values()];
}

/** The parts that can each be taken for one cluster. Each part also gets the projects that only exist elsewhere. */
export function probableClusters(manifests: readonly WrittenManifest[]): WrittenManifest[][] {
  const projects = groupBy(
    manifests.filter(({ object }) => object.kind === 'AppProject'),
    ({ target }) => target,
  );
  return byFolder(manifests)
    .flatMap(withoutTwins)
    .flatMap(byDestination)
    .map((part) => {
      const shared = [...projects.values()]
        .filter(([first, second]) => !second && !part.includes(first))
        .map(([first]) => first);
      // Several folders may each bring the namespace or the project that they need.
      const once = ({ object }: WrittenManifest): boolean => /^(Namespace|AppProject)$/.test(object.kind);
      return unique([...part, ...shared], (one) => (once(one) ? identify(one) : one));
    });
}
