import { isMap, type Data } from '../data';
import { unlessThrows } from '../errors';
import { annotationOf, type KubeObject } from '../kubernetes/object';

/**
 * A move that is under way is noted on one live object that outlives it, such as the volume. The note holds only what
 * neither Git nor the cluster would show later. The last step removes it.
 */
export const MOVE_ANNOTATION = 'stowage/move';

export interface MoveRecord extends Data {
  /** The command that continues the move. */
  readonly command: string;
}

export function recordOn(object: KubeObject | undefined): MoveRecord | undefined {
  const text = object && annotationOf(object, MOVE_ANNOTATION);
  const record = unlessThrows((): unknown => JSON.parse(text ?? ''));
  return isMap(record) && typeof record.command === 'string' ? (record as MoveRecord) : undefined;
}
