import { MOVE_ANNOTATION } from '../../../core/model/move-record';
import { listed } from '../../../core/text';
import type { Permission, Step } from '../move';
import type { Copy } from './request';

export const STEP = { note: 0, stop: 1, copy: 2, switch: 3, finish: 4, done: 5 };

export const titleOf = ({ namespace, name, to, className }: Copy): string =>
  `Copy the claim ${namespace}/${name} to ${to} in the class ${className}`;

export function stepsOf({ name, to, className }: Copy, writers: readonly string[]): Step[] {
  const down =
    writers.length > 0 ? `${listed(writers)}, until step ${STEP.switch + 1} is merged.` : undefined;
  const restart = `Start the writers again in Git, and keep the guards. Removing ${to} takes a waiver. Then go back as from step ${STEP.note + 1}.`;
  const switchBack = `Bring ${name} back into Git, and point pods and backups at it. Keep the claim ${to}: ${name} lacks what has been written since.`;
  return [
    {
      where: 'cluster',
      title: `Retain the volume of ${name}, and note the move on it.`,
      wayBack: `Give the volume the policy that its annotation ${MOVE_ANNOTATION} names, and remove that annotation.`,
    },
    {
      where: 'git',
      title: `Guard ${name}, add the claim ${to} in the class ${className}, and stop the writers.`,
      down,
      wayBack: restart,
    },
    {
      where: 'cluster',
      title: `Copy the files to ${to} with a Job, which verifies them.`,
      down,
      wayBack: `Delete the Job if it is still there. ${restart}`,
    },
    {
      where: 'git',
      title: `Point pods and backups at ${to}, and start the writers. ${name} leaves Git, and stays in the cluster.`,
      wayBack: switchBack,
    },
    {
      where: 'cluster',
      title: 'Give the old volume its reclaim policy back, and remove the note.',
      wayBack: switchBack,
    },
  ];
}

export function permissionsOf({ namespace }: Copy): Permission[] {
  return [
    { verb: 'patch', resource: 'persistentvolumes' },
    { verb: 'list', resource: 'pods', namespace },
    ...['get', 'create', 'delete'].map((verb) => ({ verb, group: 'batch', resource: 'jobs', namespace })),
  ];
}

export function afterwardsOf({ namespace, name, to }: Copy): string[] {
  return [
    `The claim ${name} still has the old data. Once you have seen that ${to} has all of it, and has been backed up, delete the old claim: \`kubectl delete pvc ${name} --namespace ${namespace}\``,
    `After that, \`stowage move ${namespace}/${to} --to ${name}\` gives the new claim the old name.`,
  ];
}
