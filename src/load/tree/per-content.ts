import { cached } from '../../../core/data';
import type { Snapshot } from './snapshot';

type Examine<T> = (snapshot: Snapshot, path: string) => T;

/** Examines a file once for all revisions that have it unchanged at that path. */
export function perContent<T>(examine: Examine<T>): Examine<T> {
  const known = new Map<string, T>();
  return (snapshot, path) => {
    const id = snapshot.contentId(path);
    return id ? cached(known, `${id} ${path}`, () => examine(snapshot, path)) : examine(snapshot, path);
  };
}
