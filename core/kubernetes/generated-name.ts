import { textAt } from '../data';
import type { KubeObject } from './object';

/* An object with `generateName` gets a new name each time it is created. The model gives it one that ends in `xxxxx`. */

const SUFFIX_LENGTH = 5;
/** The API server cuts the prefix, so that the name fits into a label. */
const MAX_PREFIX_LENGTH = 63 - SUFFIX_LENGTH;

const prefixOf = (object: unknown): string =>
  (textAt(object, 'metadata.generateName') ?? '').slice(0, MAX_PREFIX_LENGTH);

/** Names the objects of one source. Those with the same kind and prefix are numbered, as they do not replace each other. */
export class GeneratedNames {
  private readonly counts = new Map<string, number>();

  public next(object: unknown): string {
    const key = `${textAt(object, 'kind')}/${prefixOf(object)}`;
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return prefixOf(object) + (count === 1 ? '' : String(count)).padStart(SUFFIX_LENGTH, 'x');
  }
}

export function hasGeneratedName(object: KubeObject): boolean {
  const { name } = object.metadata;
  return /x[x\d]{4}$/.test(name) && name.slice(0, -SUFFIX_LENGTH) === prefixOf(object);
}
