import { mapsAt, valueAt } from '../../../core/data';
import { describePlace } from '../../../core/kubernetes/mounts';
import { isSameWhenStored } from '../../../core/kubernetes/normal-form';
import { repels } from '../../../core/kubernetes/scheduling';
import type { Comparison } from '../../../core/model/comparison';
import type { WorkloadResource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import * as read from '../../../core/read';
import type { ContainerChange } from '../containers/changes';
import { imageStep } from '../versions/version-step';
import { asWriter, EFFECTS, isForOnePod, type Writer } from './writers';

const deploymentSpec = read.shape({
  paused: read.flag,
  strategy: read.shape({
    type: read.text,
    rollingUpdate: read.shape({ maxSurge: read.anything, maxUnavailable: read.anything }),
  }),
});

/** A number of pods or a percentage, for a Deployment with one replica. The default is 25%. */
function podsOf(value: unknown, round: (pods: number) => number): number {
  if (typeof value === 'number') return value;
  return round(parseInt(typeof value === 'string' ? value : '25%') / 100);
}

/** Whether the old pod stays until the new one is ready. A new pod that cannot lock the data folder never becomes ready. */
function waitsForReadiness({ workload, container }: Writer): boolean {
  const { maxUnavailable } = deploymentSpec(workload.object.spec).strategy.rollingUpdate;
  const written = mapsAt(workload.object, 'spec.template.spec.containers').find(
    ({ name }) => name === container.name,
  );
  return (
    podsOf(maxUnavailable, Math.floor) === 0 && Boolean(written?.readinessProbe ?? written?.startupProbe)
  );
}

function restartsWithSurge(before: WorkloadResource, after: WorkloadResource): boolean {
  const { paused, strategy } = deploymentSpec(after.object.spec);
  if (after.kind !== 'Deployment' || paused || before.replicas === 0 || after.replicas !== 1) return false;
  if (strategy.type === 'Recreate' || podsOf(strategy.rollingUpdate.maxSurge, Math.ceil) === 0) return false;
  const [oldTemplate, newTemplate] = [before, after].map(({ object }) => valueAt(object, 'spec.template'));
  return !isSameWhenStored('spec.template', oldTemplate, newTemplate);
}

/** The new pod must go to another node, and cannot have the folder there. */
function isKeptApart({ workload, isOnNode, accessModes }: Writer): boolean {
  return repels(workload, workload) && (isOnNode || accessModes.includes('ReadWriteOnce'));
}

/** A Deployment starts the new pod of a server while the old one still has the data folder. */
export function byRollingUpdate(change: ContainerChange, comparison: Comparison): Risk | [] {
  const [old, writer] = [
    asWriter(change.before, comparison.before),
    asWriter(change.after, comparison.after),
  ];
  if (!old || old.folderId !== writer?.folderId || isForOnePod(writer) || isKeptApart(writer)) return [];
  const { workload, program, place, secondServer, folderState } = writer;
  const pair = comparison.pairOf(workload);
  if (!pair.before || !restartsWithSurge(old.workload, workload)) return [];
  const isLockedOut = secondServer === 'locked-out';
  if (comparison.fateOf(pair)?.fate !== 'updated' || (isLockedOut && !waitsForReadiness(writer))) return [];
  const step = imageStep(change);
  return {
    subject: workload,
    states: [folderState, 'rolling-update'],
    severity: 'warning',
    supersededBy: step && step.severity !== 'warning' ? ['version-step'] : [],
    message: `This change restarts ${workload.target} with a rolling update, so the new pod of ${program?.name} starts while the old one still uses ${describePlace(place)}. ${EFFECTS[secondServer]}${isLockedOut ? ' The rollout hangs.' : ''}`,
    hint: 'In this same change, set spec.strategy.type to Recreate, with no rollingUpdate. Under server-side apply, which refuses that switch, set maxSurge to 0 and maxUnavailable to 1 instead.',
  };
}
