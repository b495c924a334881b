import type { LiveApplication } from '../../../core/argocd/live-application';
import { sameData } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { awaitGuards } from '../guards';
import type { Due, ObjectChange, Plan } from '../move';
import { mergeOverrides, setOverrides } from '../overrides';
import {
  cascadeFinalizers,
  dataOf,
  FAIL_ON_SHARED,
  followsGit,
  guarding,
  missingOverrides,
  setLiveFinalizers,
} from './cascade';
import { hadCascade, overridesCascade, writeNote, type Note, type StoredNote } from './note';
import { projectChanges, releasePins, variablePins } from './pins';
import { requireFreeInCluster, requireRenamable } from './refusals';
import { digestsOf } from './same-objects';
import { renameInSet } from './sets';
import { planOf, type StepName } from './steps';
import type { Subject } from './subject';

function noteFor(subject: Subject, liveOld: LiveApplication, command: string, noted?: Note): Note {
  const overrides = mergeOverrides(noted?.overrides ?? [], missingOverrides(subject));
  const isLeftToGit = followsGit(subject) && overridesCascade(overrides);
  const present = isLeftToGit ? [] : cascadeFinalizers(liveOld.object);
  const liveFinalizers = present.length > 0 ? present : (noted?.liveFinalizers ?? []);
  return {
    command: noted?.command ?? command,
    to: subject.to,
    overrides,
    liveFinalizers,
    digests: digestsOf(subject),
  };
}

function unreachableSetting({ from }: Subject, setting: string): Failure {
  return new Failure(
    `The Application ${from} gets ${setting} from the templatePatch of its set, or from the template of a generator.`,
    'First merge a change that takes it off there. Put it back after the move.',
  );
}

/**
 * The next step towards deleting the old Application without its objects. Undefined once Git and the cluster are both
 * ready.
 */
async function prepareDeletion(
  subject: Subject,
  liveOld: LiveApplication,
  note: Note,
): Promise<Due | undefined> {
  const { application, desired, live, from } = subject;
  const { generatedBy: set } = application;
  const data = hadCascade(note) ? dataOf(subject) : [];
  const overriding = await setOverrides(note.overrides, desired, live.argocd);
  const changes = [...guarding(data), ...(overriding?.needs === 'edit' ? overriding.changes : [])];
  if (changes.length > 0) return { needs: 'edit', changes };
  if (application.cascades) throw unreachableSetting(subject, 'its finalizer');
  if (application.syncOptions.includes(FAIL_ON_SHARED)) throw unreachableSetting(subject, FAIL_ON_SHARED);

  const unguarded = await awaitGuards(data, live.destination);
  if (unguarded) return unguarded;
  if (overriding && (set ?? followsGit(subject))) return notMerged(subject);
  if (!liveOld.cascades) return undefined;
  if (note.liveFinalizers.length > 0) return setLiveFinalizers(subject, liveOld, []);
  return {
    needs: 'time',
    because: `The Application ${from} still has its finalizer. If no sync takes it off, do that with kubectl.`,
  };
}

/** Waits until the cluster shows a change to the Application, or to its ApplicationSet. */
export function notMerged({ application }: Subject): Due {
  const holder = application.generatedBy ?? application;
  const byHand =
    (holder.owner ?? holder.syncsItself) ? '' : ' Nothing in Git syncs it, so apply it after the merge.';
  return {
    needs: 'merge',
    because: `In the cluster, the ${holder.kind} ${holder.name} is not as it is here yet.${byHand}`,
  };
}

function renaming(subject: Subject): ObjectChange[] {
  const { application, to } = subject;
  const pins = [...releasePins(subject), ...variablePins(subject)];
  const change: ObjectChange = application.generatedBy
    ? renameInSet(subject, application.generatedBy, pins)
    : { action: 'edit', resource: application, fields: [...pins, { path: ['metadata', 'name'], value: to }] };
  return [change, ...projectChanges(subject)];
}

/** The plan while the working tree has the old name. */
export async function planBeforeRename(
  subject: Subject,
  stored: StoredNote | undefined,
  command: string,
): Promise<Plan> {
  const liveOld = requireRenamable(subject);
  // After a revert, a parent that does not prune has left the new Application behind.
  if (!stored) await requireFreeInCluster(subject);
  const note = noteFor(subject, liveOld, command, stored?.note);
  const plan = (step: StepName, due: Due): Plan =>
    planOf(subject, note, { step, due, applications: [subject.application] });
  const loosening = await prepareDeletion(subject, liveOld, note);
  if (!sameData(stored?.note, note)) return plan('note', writeNote(subject, stored, note));
  return loosening
    ? plan('prepareDeletion', loosening)
    : plan('rename', { needs: 'edit', changes: renaming(subject) });
}
