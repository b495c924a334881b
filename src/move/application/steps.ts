import { syncOptionsOf } from '../../../core/argocd/names';
import type { ApplicationResource } from '../../../core/model/resource';
import type { Due, Permission, Plan, Step } from '../move';
import { followsGit } from './cascade';
import { hadCascade, howToGiveUp, type Note } from './note';
import type { Subject } from './subject';

export type StepName = 'note' | 'prepareDeletion' | 'rename' | 'takeOver' | 'restore' | 'finish';

/** The step that is due, and the Applications that must be Synced for it. */
export interface Position {
  readonly step: StepName;
  readonly due: Due;
  readonly applications?: readonly ApplicationResource[];
}

function stepsOf(subject: Subject, note: Note | undefined): [StepName, Step][] {
  const { from, to, application } = subject;
  const overrides = note?.overrides ?? [];
  const set = overrides.find(({ kind }) => kind === 'ApplicationSet');
  const switched = [
    ...(note && hadCascade(note) ? ['the finalizer'] : []),
    ...(overrides.some(({ path }) => path.includes('syncOptions')) ? ['FailOnSharedResource'] : []),
  ].join(' and ');
  const siblings = set
    ? ` This is a setting of the ApplicationSet ${set.name}, so until it is put back it holds for all its Applications. Their data is guarded too.`
    : '';
  const where = overrides.length > 0 ? 'git' : 'cluster';
  const giveUp = `To give up the move, ${howToGiveUp(subject)}.`;
  const renameAgain = `Finish the move, and then run \`stowage move Application/${to} --to ${from}\`.`;
  const isByHand = !application.generatedBy && !followsGit(subject);
  const steps: Record<StepName, Step> = {
    note: {
      where: 'cluster',
      title: 'Note the move in a ConfigMap beside the Application.',
      wayBack: giveUp,
    },
    prepareDeletion: {
      where,
      title: `Take ${switched} off ${from}, and guard what holds data.${siblings}`,
      wayBack: giveUp,
    },
    rename: {
      where: 'git',
      title: `Rename ${from} to ${to}, and pin what follows the name, such as the name of a Helm release.`,
      wayBack: isByHand ? giveUp : `Revert this merge, which has ${from} take its objects back.`,
    },
    takeOver: {
      where: 'cluster',
      title: `${isByHand ? `Create ${to}, as nothing in Git syncs it. ` : ''}See that ${from} is gone, or delete it without its objects, and that ${to} has taken them over. Its first sync runs its hooks.`,
      wayBack: renameAgain,
    },
    restore: { where, title: `Put ${switched} back. The guards stay.`, wayBack: renameAgain },
    finish: { where: 'cluster', title: 'Remove the note.', wayBack: renameAgain },
  };
  return (Object.entries(steps) as [StepName, Step][]).filter(
    ([name]) => switched !== '' || (name !== 'prepareDeletion' && name !== 'restore'),
  );
}

/** Whether Argo CD itself deletes the old Application once it has left Git. */
export function isPrunedByParent({ application: { owner }, liveOld }: Subject): boolean {
  const options = [...(liveOld ? syncOptionsOf(liveOld.object) : []), ...(owner?.syncOptions ?? [])];
  return owner?.automated?.prune === true && !options.some((option) => /^Prune=(false|confirm)/.test(option));
}

function permissionsOf(subject: Subject, note: Note | undefined): Permission[] {
  const { namespace, application } = subject;
  const verbs = [
    ...(isPrunedByParent(subject) ? [] : ['delete']),
    ...(!followsGit(subject) || note?.liveFinalizers.length ? ['patch'] : []),
    ...(!followsGit(subject) && !application.generatedBy ? ['create'] : []),
  ];
  return [
    ...['create', 'patch', 'delete'].map((verb) => ({
      verb,
      resource: 'configmaps',
      namespace,
      isWithArgocd: true,
    })),
    ...verbs.map((verb) => ({ verb, group: 'argoproj.io', resource: 'applications', namespace })),
  ];
}

/** Builds the plan. The move is done if there is no position. */
export function planOf(subject: Subject, note?: Note, position?: Position): Plan {
  const steps = stepsOf(subject, note);
  const index = steps.findIndex(([name]) => name === position?.step);
  return {
    title: `Rename the Application ${subject.from} to ${subject.to}`,
    steps: steps.map(([, step]) => step),
    position: position ? Math.max(index, 0) : steps.length,
    due: position?.due,
    applications: position?.applications ?? [],
    permissions: position ? permissionsOf(subject, note) : [],
  };
}
