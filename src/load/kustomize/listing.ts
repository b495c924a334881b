import { posix } from 'node:path';
import { cached, textsAt } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { once } from '../../../core/read';
import { pathIn } from '../manifests/source-files';
import { perContent } from '../tree/file-facts';
import type { Snapshot } from '../tree/snapshot';
import { KUSTOMIZATION_NAMES, mayBeRepository } from './finder';
import { dataOf, readDocuments } from './places';

const LISTS = ['resources', 'bases', 'components'];

export const isKustomization = (path: string): boolean =>
  KUSTOMIZATION_NAMES.includes(path.slice(path.lastIndexOf('/') + 1));

const namesListedIn = perContent('lists', (snapshot, path): string[] => {
  const data = dataOf(readDocuments({ snapshot, path })[0]);
  return LISTS.flatMap((list) => textsAt(data, list)).filter((name) => !mayBeRepository(name));
});

/** The paths in a kustomization's lists, without the URLs. */
function entriesOf(snapshot: Snapshot, kustomization: string): string[] {
  const names = unlessThrows(() => namesListedIn(snapshot, kustomization)) ?? [];
  return names.map((name) => pathIn(posix.dirname(kustomization), name));
}

/**
 * Which files the kustomizations of a repository list. It reads each kustomization once and checks nothing, so it is
 * cheap enough for all of them. `surveyKustomization` has the exact inputs of one build.
 */
export class KustomizeListing {
  private readonly direct = new Map<string, string[]>();

  public constructor(private readonly snapshot: Snapshot) {}

  /** The kustomizations in or below a folder. */
  public below(folder: string): string[] {
    return this.snapshot.below(folder).filter(isKustomization);
  }

  /** The manifests and the kustomizations that a kustomization lists itself. */
  public listedIn(kustomization: string): string[] {
    return cached(this.direct, kustomization, () =>
      entriesOf(this.snapshot, kustomization)
        .flatMap((path) => [
          path,
          ...KUSTOMIZATION_NAMES.map((name) => (path === '.' ? name : `${path}/${name}`)),
        ])
        .filter((path) => this.snapshot.below(path)[0] === path),
    );
  }

  /** Whether a kustomization lists a file or a folder that does not exist. */
  public listsMissingFile(kustomization: string): boolean {
    return entriesOf(this.snapshot, kustomization).some((path) => !this.snapshot.has(path));
  }

  /** A kustomization, and every file that it lists, directly or through its bases. */
  public reachedFrom(kustomization: string): string[] {
    const reached = new Set([kustomization]);
    for (const path of reached)
      if (isKustomization(path)) for (const listed of this.listedIn(path)) reached.add(listed);
    return [...reached];
  }
}

export const listingOf = once((snapshot: Snapshot) => new KustomizeListing(snapshot));
