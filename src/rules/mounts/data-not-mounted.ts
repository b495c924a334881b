import { sameData } from '../../../core/data';
import type { Detail } from '../../../core/finding';
import { RANDOM_POD_NAME } from '../../../core/kubernetes/launch';
import { below, describePlace, isPersistent, type StorePath } from '../../../core/kubernetes/mounts';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type WorkloadResource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { containerChangesOf } from '../containers/changes';
import { dataMountsOf, instancesOf, isInit, likelyDataOf, type Instance } from '../containers/instance';
import { referencedPaths } from './moved-mounts';

/** Following a hint replaces the pod, which loses every file that is not on a volume. */
const COPY_FIRST = 'If the pod already runs, copy its data out first.';

function unmountedClaim({ workload, volumes }: Instance): StorePath | undefined {
  const used = workload.containers
    .flatMap((container) => [...container.volumeMounts, ...container.volumeDevices])
    .map(({ name }) => name);
  return [...volumes].find(([name, { store }]) => store.type === 'claim' && !used.includes(name))?.[1];
}

function mayBeConfigured({ launch }: Instance): boolean {
  return (
    launch.hasUnseenSettings ||
    (launch.files.length === 0 && launch.words.some((word) => /\.(conf|cnf|ya?ml)$/.test(word)))
  );
}

/** Finds a program that has a volume and keeps its data elsewhere. Without any volume, its data is meant to be temporary. */
function offVolume(instance: Instance): Detail | undefined {
  const { workload, program, launch, folders } = instance;
  const [folder] = folders;
  if (!folder || isPersistent(folder.place)) return undefined;
  const stray = likelyDataOf(instance).find(({ mountPath }) =>
    folders.every(
      ({ path, place }) => place?.mountPath !== mountPath && below(path, mountPath) === undefined,
    ),
  );
  const volume = stray ?? unmountedClaim(instance);
  if (!volume) return undefined;
  const isHidden = stray && !folder.place && below(stray.mountPath, folder.path) !== undefined;
  const hasOtherUse =
    stray && !isHidden && (folder.place !== undefined || referencedPaths(launch, stray.mountPath).length > 0);
  const isSure = !folder.isAssumed && !hasOtherUse && !mayBeConfigured(instance);
  const where = stray ? `at ${stray.mountPath}` : 'nowhere';
  const { imageVolume = '', path } = folder;
  const rightPath = imageVolume && below(imageVolume, path) !== undefined ? imageVolume : path;
  const hidden = isHidden
    ? ` The image has a volume of its own at ${imageVolume}, which hides that mount.`
    : '';
  return {
    severity: isSure ? 'error' : 'warning',
    message: `In ${workload.target}, ${program?.name} keeps its data in ${path}, but ${describePlace(volume)} is mounted ${where}.${hidden} ${isSure ? 'All' : 'Unless a setting that Git does not show moves the folder, all'} that it writes is lost with each pod.`,
    hint: `Mount the volume at ${rightPath}${folder.movedBy ? `, or point ${folder.movedBy} into it` : ''}. ${COPY_FIRST}`,
  };
}

function refusedMount(instance: Instance): Detail | undefined {
  const { workload, program, launch } = instance;
  const reason = dataMountsOf(instance)
    .map(({ mountPath }) => program?.refusesMount?.(mountPath, launch))
    .find(Boolean);
  if (reason === undefined) return undefined;
  return {
    message: `In ${workload.target}, ${program?.name} does not keep its data on its volume. ${reason}`,
    hint: `Mount the volume where the image expects it. ${COPY_FIRST}`,
  };
}

function randomNode({ workload, program, launch, folders }: Instance): Detail | undefined {
  const place = folders[0]?.place;
  if (!isPersistent(place) || !program?.nodeName?.(launch).includes(RANDOM_POD_NAME)) return undefined;
  return {
    message: `In ${workload.target}, ${program.name} files its data under the name of its pod, and each new pod has another. Every one starts empty beside the old data in ${describePlace(place)}.`,
    hint: 'Give the pod a hostname, or use a StatefulSet. If the pod already runs, copy its data out first, as an export.',
  };
}

function misplacedData(instance: Instance): Detail | undefined {
  if (instance.folders.length === 0 || isInit(instance)) return undefined;
  return refusedMount(instance) ?? offVolume(instance) ?? randomNode(instance);
}

function unmountedTemplate(instance: Instance | undefined): Detail | undefined {
  const claim = instance?.workload.kind === 'StatefulSet' ? unmountedClaim(instance) : undefined;
  if (!claim) return undefined;
  return {
    severity: 'warning',
    message: `No container of ${instance?.workload.target} mounts ${claim.store.label}. Whatever was meant to be kept there is lost with each pod.`,
    hint: `Mount the claim where the program keeps its data. ${COPY_FIRST}`,
  };
}

function observe(workload: WorkloadResource, cluster: Cluster): Observation[] {
  const pod = instancesOf(workload, cluster);
  const detail = pod.map(misplacedData).find(Boolean) ?? unmountedTemplate(pod[0]);
  return detail ? [{ ...detail, subject: workload }] : [];
}

function unmountedAfter(workload: WorkloadResource, comparison: Comparison): Observation | [] {
  const [observation] = observe(workload, comparison.after);
  if (!observation) return [];
  const changes = containerChangesOf(comparison).filter(({ after }) => after.workload === workload);
  const oldWorkload = changes[0]?.before.workload;
  if (oldWorkload && observe(oldWorkload, comparison.before).length > 0) {
    const message = `${observation.message} This change replaces the pods.`;
    return sameData(oldWorkload.pod, workload.pod) ? [] : { ...observation, severity: 'warning', message };
  }
  const hadData = changes.some(({ before }) =>
    before.folders[0] ? isPersistent(before.folders[0].place) : likelyDataOf(before).length > 0,
  );
  const supersededBy = hadData ? ['mount-changed', 'version-step', 'backend-changed'] : [];
  return { ...observation, supersededBy };
}

export const dataNotMounted = defineRule('data-not-mounted', 'check', {
  why: 'A known program has a volume, but writes its data outside that volume, or under a name that changes with each pod. Where a setting that Git does not show may move the folder, it is a warning. In `diff` it is also a warning for a workload that was like this before and now gets new pods.',
  fix: `Mount the volume at the image's data folder, or point that folder into the volume. ${COPY_FIRST}`,
  cluster: (cluster) => cluster.workloads.flatMap((workload) => observe(workload, cluster)),
  change: (comparison) =>
    comparison.objects.flatMap(({ after }) =>
      after && isWorkload(after) ? unmountedAfter(after, comparison) : [],
    ),
});
