import { canonical, type Data } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import { MOVE_ANNOTATION, type MoveRecord } from '../../core/model/move-record';

/** The `metadata` of a merge patch that sets or removes the note, and fails if the object has changed since it was read. */
export function recordPatch(object: KubeObject, record: MoveRecord | undefined): Data {
  const { resourceVersion } = object.metadata as Data;
  return { resourceVersion, annotations: { [MOVE_ANNOTATION]: record ? canonical(record) : null } };
}
