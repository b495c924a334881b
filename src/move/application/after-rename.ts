import type { LiveApplication } from '../../../core/argocd/live-application';
import { withValue } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBeingDeleted } from '../../../core/kubernetes/object';
import type { Due, Plan } from '../move';
import { undoOverrides } from '../overrides';
import { notMerged } from './before-rename';
import { FAIL_ON_SHARED, followsGit, setLiveFinalizers } from './cascade';
import { removeNote, writeNote, type Note, type StoredNote } from './note';
import { requireNoDeleteHooks } from './refusals';
import { digestsOf, requireSameObjects, requireSuccessor } from './same-objects';
import { isPrunedByParent, planOf, type Position } from './steps';
import type { Subject } from './subject';

function creation({ application: { object }, live, namespace, to }: Subject): Due {
  return {
    needs: 'write',
    description: `Create the Application ${to} as the working tree has it.`,
    write: () => live.argocd.create(withValue(object, 'metadata.namespace', namespace)),
  };
}

/** The working tree has the new name, and the cluster does not. */
function awaitRename(subject: Subject, note: Note): Position {
  const { application, liveOld, to } = subject;
  requireSameObjects(subject, note.digests);
  const { generatedBy, owner, syncsItself } = application;
  // A root that syncs itself may prune itself before it has created its successor.
  const isLeftToUs = !generatedBy && !owner && (!syncsItself || !liveOld);
  return isLeftToUs
    ? { step: 'takeOver', due: creation(subject) }
    : {
        step: 'rename',
        due: generatedBy
          ? notMerged(subject)
          : { needs: 'merge', because: `The cluster has no Application ${to} yet.` },
      };
}

function retire(subject: Subject, liveOld: LiveApplication): Due {
  const { from, live } = subject;
  if (isBeingDeleted(liveOld.object) || isPrunedByParent(subject))
    return { needs: 'time', because: `The Application ${from} is not gone yet.` };
  requireNoDeleteHooks(liveOld);
  return {
    needs: 'write',
    description: `Delete the Application ${from}. It has no finalizer, so its objects stay.`,
    write: () => live.argocd.delete(liveOld.object, 'Background'),
  };
}

/** Argo CD has a condition for each object that still has the tracking mark of another Application. */
function awaitTakeover({ from, to }: Subject, liveNew: LiveApplication): Due | undefined {
  const { conditions, sync, describesSpec, automated } = liveNew;
  const shared = conditions.find(
    ({ type, message }) =>
      type === 'SharedResourceWarning' &&
      message.split(/[ /]/).at(-1) === from &&
      // Argo CD puts no mark on a CRD, and the label of a chart stays as it is.
      !message.startsWith('CustomResourceDefinition/'),
  );
  if (!shared && describesSpec && sync.status === 'Synced') return undefined;
  const state = shared ? `has not taken over ${shared.message.split(' ')[0]} yet` : 'is not Synced yet';
  return automated
    ? { needs: 'time', because: `The Application ${to} ${state}. If it does not sync by itself, sync it.` }
    : { needs: 'merge', because: `The Application ${to} ${state}. It has no automated sync, so sync it.` };
}

async function restore(subject: Subject, liveNew: LiveApplication, note: Note): Promise<Due | undefined> {
  const { application, desired, live, to } = subject;
  const overrides = note.overrides.map((entry) =>
    entry.kind === 'Application' ? { ...entry, name: to } : entry,
  );
  const undoing = await undoOverrides(overrides, desired, live.argocd);
  if (undoing?.needs === 'edit') return undoing;
  if (undoing && (application.generatedBy ?? followsGit(subject))) return notMerged(subject);
  if (note.liveFinalizers.length > 0 && !liveNew.cascades)
    return setLiveFinalizers(subject, liveNew, note.liveFinalizers);
  const { syncOptions } = application;
  if (
    followsGit(subject) ||
    !syncOptions.includes(FAIL_ON_SHARED) ||
    liveNew.syncOptions.includes(FAIL_ON_SHARED)
  )
    return undefined;
  return {
    needs: 'write',
    description: `Give the Application ${to} the option ${FAIL_ON_SHARED}.`,
    write: () => live.argocd.merge(liveNew.object, { spec: { syncPolicy: { syncOptions } } }),
  };
}

/** The step that is due when Git has the new name too early, while the old Application still has its finalizer. */
function stopCascade(subject: Subject, liveOld: LiveApplication): Due {
  const { from, to, liveNew } = subject;
  if (liveNew ?? isBeingDeleted(liveOld.object)) return setLiveFinalizers(subject, liveOld, []);
  throw new Failure(
    `The working tree has the name ${to}, but in the cluster ${from} still has its finalizer. A merge would delete its objects.`,
    `Do not merge this. Put the name ${from} back, and run the command again, which takes the finalizer off first.`,
  );
}

/** The plan once the working tree has the new name. */
export async function planAfterRename(
  subject: Subject,
  stored: StoredNote | undefined,
  command: string,
): Promise<Plan> {
  const { application, from, to, liveOld, liveNew } = subject;
  if (!stored && !liveOld) {
    if (liveNew) return planOf(subject);
    throw new Failure(
      `The cluster has no Application ${from}, and none named ${to}.`,
      'Name the right cluster with --context.',
    );
  }
  if (!stored && liveOld) requireSuccessor(subject, liveOld);
  const note = stored?.note ?? {
    command,
    to,
    overrides: [],
    liveFinalizers: [],
    digests: digestsOf(subject),
  };
  const plan = (position: Position): Plan => planOf(subject, note, position);
  if (liveOld?.cascades) return plan({ step: 'takeOver', due: stopCascade(subject, liveOld) });
  if (liveOld && !liveNew) requireNoDeleteHooks(liveOld);
  if (!stored) return plan({ step: 'note', due: writeNote(subject, stored, note) });
  if (!liveNew) return plan(awaitRename(subject, note));
  if (isBeingDeleted(liveNew.object))
    throw new Failure(
      `The Application ${to} is being deleted.`,
      'If the rename was reverted, run `git pull`, and then the command again.',
    );

  const takingOver = liveOld ? retire(subject, liveOld) : awaitTakeover(subject, liveNew);
  if (takingOver) return plan({ step: 'takeOver', due: takingOver });
  const restoring = await restore(subject, liveNew, note);
  const applications = [application];
  return plan(
    restoring
      ? { step: 'restore', due: restoring, applications }
      : { step: 'finish', due: removeNote(subject, stored), applications },
  );
}
