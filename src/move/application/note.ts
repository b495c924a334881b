import { canonical, mapAt, textsAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import { MOVE_ANNOTATION, recordOn, type MoveRecord } from '../../../core/model/move-record';
import { CONFIG_MAP, reference, type Reference } from '../../load/live/api';
import type { Due } from '../move';
import { overridesIn, type Override } from '../overrides';
import { recordPatch } from '../record';
import type { Subject } from './subject';

/** The move keeps its note in a ConfigMap, because neither Application exists from the first step to the last. */
export interface Note extends MoveRecord {
  readonly to: string;
  /** What is switched off in Git until the old Application is gone. */
  readonly overrides: readonly Override[];
  /** The finalizers that no sync would take off or put back. */
  readonly liveFinalizers: readonly string[];
  /** A digest of each object as it was rendered under the old name. */
  readonly digests: Data;
}

export interface StoredNote {
  readonly object: KubeObject;
  readonly note: Note;
}

const MAX_NAME = 253;

function placeOf({ from, namespace }: Subject): Reference {
  return reference(CONFIG_MAP, `stowage-move-${from}`.slice(0, MAX_NAME), namespace);
}

/** Whether the move has switched the cascade off in Git. */
export const overridesCascade = (overrides: readonly Override[]): boolean =>
  overrides.some(({ path }) => !path.includes('syncOptions'));

/** Whether the Application had a cascade when the move began. */
export const hadCascade = ({ overrides, liveFinalizers }: Note): boolean =>
  liveFinalizers.length > 0 || overridesCascade(overrides);

export function howToGiveUp(subject: Subject): string {
  const { name, namespace } = placeOf(subject).metadata;
  return `revert its merges, but for the guards, and run \`kubectl delete configmap ${name} -n ${namespace}\``;
}

export async function readNote(subject: Subject): Promise<StoredNote | undefined> {
  const object = await subject.live.argocd.get(placeOf(subject));
  if (!object) return undefined;
  const record = recordOn(object);
  if (!record) {
    const message = `The ConfigMap ${object.metadata.name}, in which the move keeps its note, holds something else.`;
    throw new Failure(message, 'Delete it, and run the command again.');
  }
  if (record.to !== subject.to)
    throw new Failure(
      `Another move of the Application ${subject.from} is under way.`,
      `Finish it with \`${record.command}\`. To give it up, ${howToGiveUp(subject)}.`,
    );
  const note = {
    command: record.command,
    to: subject.to,
    overrides: overridesIn(record),
    liveFinalizers: textsAt(record, 'liveFinalizers'),
    digests: mapAt(record, 'digests'),
  };
  return { object, note };
}

export function writeNote(subject: Subject, stored: StoredNote | undefined, note: Note): Due {
  const place = placeOf(subject);
  const { argocd } = subject.live;
  const metadata = { ...place.metadata, annotations: { [MOVE_ANNOTATION]: canonical(note) } };
  return {
    needs: 'write',
    description: `Note the move in the ConfigMap ${subject.namespace}/${place.metadata.name}.`,
    write: () =>
      stored
        ? argocd.merge(place, { metadata: recordPatch(stored.object, note) })
        : argocd.create({ ...place, metadata }),
  };
}

export function removeNote({ live, namespace }: Subject, { object }: StoredNote): Due {
  return {
    needs: 'write',
    description: `Delete the ConfigMap ${namespace}/${object.metadata.name}, which holds the note of the move.`,
    write: () => live.argocd.delete(object, 'Background'),
  };
}
