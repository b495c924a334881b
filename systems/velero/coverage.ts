import { textAt } from '../../core/data';
import { annotationOf } from '../../core/kubernetes/object';
import { DEFAULT_SNAPSHOT_CLASS } from '../../core/kubernetes/storage-class';
import type { Cluster } from '../../core/model/cluster';
import type { ClaimUser, Dataset, DatasetClaim } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { BackupReference, Coverage } from '../common/backup';
import { isRunning } from '../common/backup-objects';
import { EXCLUDE_LABEL, hasExcludeLabel, OPT_IN, OPT_OUT, SNAPSHOT_CLASS } from './names';
import { unseenPodsOf, isMounted, passedOn, volumesListed } from './pods';
import { actionFor, type Policies } from './policies';
import { isExcludedPod, type Selection } from './selection';
import type { Server } from './server';
import type { Template } from './template';
import { cloudOf, isBlock, isCsi, volumeTypeOf } from './volumes';

/** All that decides what one Schedule takes. */
export interface Plan {
  readonly cluster: Cluster;
  readonly schedule: Resource;
  readonly template: Template;
  readonly server: Server;
  readonly policies: Policies;
  readonly selection: Selection;
  readonly excludedNamespaces: ReadonlySet<string>;
  readonly snapshotLocations: readonly Resource[];
  readonly missing: readonly BackupReference[];
}

const NO_AGENT = "Velero's node agent is not deployed";

const nothing = (because: string): Coverage => ({ takes: 'nothing', because });

/** Adds an assumption to a coverage that takes something. */
export function assuming(coverage: Coverage, assumption: string | false | undefined): Coverage {
  if (!assumption || coverage.takes === 'nothing') return coverage;
  return { ...coverage, assumes: [coverage.assumes, assumption].filter(Boolean).join(', and ') };
}

/** `users` are the running pods whose volume is meant for a file backup. There are none if Git does not show the pod. */
function fileBackup(claim: DatasetClaim, users: readonly ClaimUser[], { selection, server }: Plan): Coverage {
  if (!selection.takesPods) return nothing('its resource filters leave out pods, which a file backup needs');
  const included = users.filter(({ workload }) => !isExcludedPod(workload));
  if (users.length > 0 && included.length === 0) return nothing(`the pod has the label ${EXCLUDE_LABEL}`);
  if (!server.hasNodeAgent) return nothing(NO_AGENT);
  if (volumeTypeOf(claim) === 'hostPath') return nothing('a file backup skips hostPath volumes');
  if (isBlock(claim)) return nothing('a file backup skips block volumes');
  if (users.length === 0) return { takes: 'copy', assumes: 'a pod that Git does not show mounts the claim' };
  return included.some(isMounted) ? { takes: 'copy' } : nothing('no container of the pod mounts the volume');
}

/** The snapshot class that Velero picks among those of a driver. */
function chosenClass(
  classes: readonly Resource[],
  claim: DatasetClaim,
  { schedule }: Plan,
): Resource | undefined {
  const named = [
    annotationOf(claim.object, SNAPSHOT_CLASS),
    annotationOf(schedule.object, `${SNAPSHOT_CLASS}_${claim.provisioner?.toLowerCase()}`),
  ].map((name) => name?.toLowerCase());
  const isChosen = ({ name, object }: Resource): boolean =>
    named.includes(name) ||
    textAt(object, ['metadata', 'labels', SNAPSHOT_CLASS]) !== undefined ||
    annotationOf(object, DEFAULT_SNAPSHOT_CLASS) !== undefined;
  return classes.length === 1 ? classes[0] : classes.find(isChosen);
}

function csiSnapshot(claim: DatasetClaim, plan: Plan): Coverage {
  const { template, server, cluster } = plan;
  if (claim.volume && !claim.className) return nothing('a CSI snapshot needs a claim with a StorageClass');
  const classes = cluster.snapshotClasses.filter(({ provisioner }) => provisioner === claim.provisioner);
  const reliesOn = chosenClass(classes, claim, plan);
  if (!reliesOn && classes.length > 0)
    return nothing(
      `none of the VolumeSnapshotClasses of ${claim.provisioner} has the label ${SNAPSHOT_CLASS}`,
    );
  const showsAllClasses = cluster.isComplete && cluster.rendered.length === cluster.releases.length;
  if (!reliesOn && claim.storageClass && showsAllClasses)
    return nothing(`Git declares no VolumeSnapshotClass for ${claim.provisioner}`);
  const movesData = template.snapshotMoveData ?? server.movesDataByDefault;
  if (movesData && !server.hasNodeAgent) return nothing(`${NO_AGENT}, and snapshotMoveData needs it`);
  const coverage: Coverage =
    movesData || cloudOf(claim)
      ? { takes: 'copy' }
      : { takes: 'snapshot', because: 'snapshotMoveData is off' };
  return reliesOn
    ? { ...coverage, reliesOn }
    : assuming(coverage, "the volume's driver has a VolumeSnapshotClass");
}

/** A snapshot by the plugin of a cloud provider. */
function nativeSnapshot(claim: DatasetClaim, { selection, server, snapshotLocations }: Plan): Coverage {
  const providers = snapshotLocations.map(({ object }) =>
    textAt(object, 'spec.provider')?.replace('velero.io/', ''),
  );
  const cloud = cloudOf(claim);
  const isUnknown = !claim.volume && claim.provisioner === undefined;
  if (!cloud && !(isUnknown && providers.some(Boolean)))
    return nothing(isCsi(claim) === false ? 'its volume has no snapshots' : 'the feature EnableCSI is off');
  if (!selection.takesVolumes) return nothing('its resource filters leave out the PersistentVolume');
  if (claim.volume && hasExcludeLabel(claim.volume.object))
    return nothing(`the PersistentVolume has the label ${EXCLUDE_LABEL}`);
  if (!cloud)
    return { takes: 'copy', assumes: 'the volume is a disk of the cloud that Velero takes snapshots in' };
  if (providers.includes(cloud)) return { takes: 'copy' };
  return server.subject
    ? nothing(`Git declares no VolumeSnapshotLocation for ${cloud}`)
    : { takes: 'copy', assumes: `Velero has a VolumeSnapshotLocation for ${cloud}` };
}

function snapshot(claim: DatasetClaim, plan: Plan): Coverage {
  return plan.server.hasCsi && isCsi(claim) !== false
    ? csiSnapshot(claim, plan)
    : nativeSnapshot(claim, plan);
}

function whyNoFileBackup(users: readonly ClaimUser[], isOptOut: boolean, isPodUnseen: boolean): string {
  const [user] = users;
  if (!user && !isPodUnseen) return 'no running pod mounts the claim';
  const volume = user ? `the volume ${user.volumeName}` : 'the volume';
  return isOptOut
    ? `the pod lists ${volume} in ${OPT_OUT}`
    : `defaultVolumesToFsBackup is off, the pod does not list ${volume} in ${OPT_IN}`;
}

/** Without a policy, the pods' annotations choose a file backup. Only a volume that they do not choose gets a snapshot. */
function byAnnotations(dataset: Dataset, claim: DatasetClaim, plan: Plan): Coverage {
  const { template, server, cluster } = plan;
  const isOptOut =
    template.defaultVolumesToRestic || (template.defaultVolumesToFsBackup ?? server.copiesFilesByDefault);
  const running = claim.users.filter(({ workload }) => isRunning(workload));
  const chosen = running.filter(({ workload, volumeName }) =>
    isOptOut
      ? !volumesListed(workload, OPT_OUT).includes(volumeName)
      : volumesListed(workload, OPT_IN).includes(volumeName),
  );
  const unseenPods = unseenPodsOf(dataset, claim, cluster);
  const isPodUnseen = unseenPods.length > 0;
  if (chosen.length > 0 || (isPodUnseen && (isOptOut || passedOn(unseenPods, OPT_IN))))
    return fileBackup(claim, chosen, plan);
  const coverage =
    template.snapshotVolumes === false ? nothing('snapshotVolumes is false') : snapshot(claim, plan);
  if (coverage.takes === 'copy') return coverage;
  return {
    ...coverage,
    because: `${whyNoFileBackup(running, isOptOut, isPodUnseen)}, and ${coverage.because}`,
  };
}

function byAction(action: string, dataset: Dataset, claim: DatasetClaim, plan: Plan): Coverage {
  if (action === 'skip') return nothing('a volume policy skips it');
  if (action === 'snapshot') return snapshot(claim, plan);
  if (action === 'custom')
    return { takes: 'copy', assumes: "a plugin carries out the policy's custom action" };
  const running = claim.users.filter(({ workload }) => isRunning(workload));
  return running.length > 0 || unseenPodsOf(dataset, claim, plan.cluster).length > 0
    ? fileBackup(claim, running, plan)
    : nothing('no running pod mounts the claim');
}

/** Why a claim that the namespaces and label selectors choose is still not in the backup. */
function whyLeftOut(dataset: Dataset, claim: DatasetClaim, plan: Plan): string | undefined {
  if (plan.excludedNamespaces.has(dataset.subject.namespace ?? ''))
    return `the namespace has the label ${EXCLUDE_LABEL}`;
  const inherited = claim.isFullyKnown ? undefined : passedOn(dataset.subject.object.spec, EXCLUDE_LABEL);
  if (hasExcludeLabel(claim.object) || inherited === 'true')
    return `the claim has the label ${EXCLUDE_LABEL}`;
  return plan.selection.takesClaims ? undefined : 'its resource filters leave out PersistentVolumeClaims';
}

export function coverageOf(dataset: Dataset, claim: DatasetClaim, plan: Plan): Coverage | undefined {
  const { selection, policies } = plan;
  if (!selection.hasNamespace(dataset.subject.namespace ?? '') || !selection.reached.has(claim))
    return undefined;
  const leftOutBecause = whyLeftOut(dataset, claim, plan);
  if (leftOutBecause) return nothing(leftOutBecause);
  if (plan.missing.some(({ kind }) => kind === 'ConfigMap'))
    return { takes: 'copy', assumes: 'its resource policy has the volume copied' };
  const { type, isCertain } = actionFor(claim, policies);
  const coverage = type ? byAction(type, dataset, claim, plan) : byAnnotations(dataset, claim, plan);
  return assuming(coverage, !isCertain && 'no volume policy skips it');
}
