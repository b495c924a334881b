import { posix } from 'node:path';
import { InputError } from '../../../core/errors';
import type { Snapshot } from '../tree/snapshot';
import { isFolder, linkTargets, lookUp, type Place } from './places';
import { isHttp, mayBeRepository } from './remotes';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Finds what kustomizations name, and remembers all that it looked for. */
export class Finder {
  /** The paths that it has looked for in the repository under review. */
  public readonly inputs = new Set<string>();
  /** URLs that are yet to be fetched, each with whether it may be a base. */
  public readonly wanted = new Map<string, boolean>();

  public constructor(
    private readonly snapshot: Snapshot,
    private readonly fetched: ReadonlyMap<string, Place>,
  ) {}

  public note(from: Place, name: string): void {
    const path = posix.join(from.path, name).replace(/\/$/, '');
    if (from.snapshot === this.snapshot && !path.startsWith('../')) this.inputs.add(path);
  }

  /** Finds a file or a folder. A folder is not recorded as an input: only the files that are read in it are. */
  public lookUp(from: Place, name: string): Place | undefined {
    const top = { snapshot: from.snapshot, path: '.' };
    const place = lookUp(from, name, (path) => this.note(top, path));
    if (place && !isFolder(place)) this.note(top, place.path);
    return place;
  }

  public local(from: Place, name: string): Place {
    const place = this.lookUp(from, name);
    if (place) return place;
    throw new InputError(
      `${posix.join(from.path, name)}, which the kustomization needs, does not exist.`,
      'Check the path.',
    );
  }

  /** Undefined for a URL that is yet to be fetched. */
  public find(from: Place, name: string, mayBeBase: boolean): Place | undefined {
    if (
      isHttp(name) ||
      (mayBeBase && mayBeRepository(name) && !from.snapshot.has(posix.join(from.path, name)))
    ) {
      if (!this.fetched.has(name)) this.wanted.set(name, mayBeBase);
      return this.fetched.get(name);
    }
    const place = this.local(from, name);
    if (mayBeBase || !isFolder(place)) return place;
    throw new InputError(`${place.path} is a folder, where the kustomization needs a file.`, 'Name a file.');
  }

  public kustomization(folder: Place): Place {
    const [file, second] = KUSTOMIZATION_NAMES.flatMap((name) => this.lookUp(folder, name) ?? []).filter(
      (place) => !isFolder(place),
    );
    if (file && !second) return file;
    throw new InputError(
      `${folder.path} has ${file ? 'more than one kustomization' : 'no kustomization.yaml'}.`,
      'Give it exactly one.',
    );
  }

  public chart(from: Place, name: string): Place | undefined {
    const place = this.lookUp(from, name);
    if (!place || !isFolder(place)) return undefined;
    for (const path of [place.path, ...linkTargets(place)]) this.note({ ...place, path: '.' }, path);
    return place;
  }
}
