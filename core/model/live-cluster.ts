import { withoutZeros, type LiveApplication } from '../argocd/live-application';
import { COMPARE_OPTIONS, isGuarded, splitOptions } from '../argocd/names';
import { trackerOf } from '../argocd/tracking';
import { formatPath, sameData, valueAt, type Data, type Path } from '../data';
import { differences, Masker, type Difference } from '../differences';
import { withoutLine, type Subject, type Unchecked } from '../finding';
import {
  annotationOf,
  BETA_DEFAULT_CLASS,
  DEFAULT_CLASS,
  targetOf,
  type KubeObject,
} from '../kubernetes/object';
import type { KubeNode } from '../kubernetes/scheduling';
import {
  asSnapshotClass,
  asStorageClass,
  DEFAULT_SNAPSHOT_CLASS,
  immutableClassFields,
} from '../kubernetes/storage-class';
import type { Claim, Volume } from '../kubernetes/volume';
import type { Workload } from '../kubernetes/workload';
import { listed } from '../text';
import type { Cluster } from './cluster';
import type { Release } from './release';
import { isClass, toResource, type Resource } from './resource';

export const HEALTH_CHECK_KEY = 'resource.customizations.health.argoproj.io_Application';

/** An object as `dist/` wants it and as the cluster has it. Either may be absent. */
export interface Counterpart<Live> extends Pick<Resource, 'kind' | 'name'> {
  readonly subject: Subject;
  readonly state: 'in step' | 'drifted' | 'missing' | 'left over' | 'not managed' | 'not checked';
  readonly wanted?: Resource;
  readonly live?: Live;
  readonly drift: readonly Difference[];
}

export interface SecretUse {
  readonly subject: Subject;
  readonly at: Path;
  readonly namespace: string;
  readonly name: string;
  readonly key?: string;
}

export interface LiveSecret {
  /** `namespace/name`. */
  readonly id: string;
  readonly uses: readonly SecretUse[];
  /** The keys that hold a value. Undefined when the Secret does not exist. */
  readonly keys?: readonly string[];
}

/** A provisioner that a release runs or a class refers to. */
export interface LiveDriver {
  readonly name: string;
  readonly subject: Subject;
  readonly release?: Release;
  /** Whether it is known, or declared by a CSIDriver, to be a CSI driver. */
  readonly isCsi?: boolean;
  /** The nodes whose CSINode lists it. */
  readonly registeredOn: ReadonlySet<string>;
}

export type LiveWorkload = Workload & Pick<Resource, 'kind' | 'name'>;

/** A move that is under way, as its notes in the cluster show it. */
export interface LiveMove {
  /** The command that continues the move, without the flags for cluster access. */
  readonly command: string;
  /** The objects that have its note, as `Kind/name`. */
  readonly notedOn: readonly string[];
  /** Each is written as `namespace/name`. */
  readonly claims: readonly string[];
}

/** What was read from a cluster's API server. Anything that the user may not read is listed in `unchecked`, with the reason. */
export interface LiveCluster {
  readonly desired: Cluster;
  readonly applications: readonly Counterpart<LiveApplication>[];
  /** StorageClasses and then snapshot classes. Of each kind, the classes of `dist/` come first. */
  readonly classes: readonly Counterpart<Resource>[];
  readonly areClassesListed: boolean;
  readonly volumes?: readonly (Volume & { readonly name: string })[];
  /** Each claim's name is written as `namespace/name`. */
  readonly claims: readonly (Claim & { readonly name: string })[];
  readonly moves?: readonly LiveMove[];
  readonly secrets: readonly LiveSecret[];
  readonly nodes: readonly KubeNode[];
  readonly workloads: ReadonlyMap<Release, readonly LiveWorkload[]>;
  readonly drivers: readonly LiveDriver[];
  /** Argo CD's health check for Applications, read only if there are sync waves. `isSet` counts its older key too. */
  readonly healthCheck?: { readonly script: string; readonly isSet: boolean };
  readonly unchecked: readonly Unchecked[];
}

/** The subject of a finding about something that is in the cluster, and has no line in the input. */
export function liveSubject({ facts }: Cluster, target = `Cluster/${facts.name}`): Subject {
  return withoutLine({ cluster: facts.name, target });
}

export function notChecked(wanted: Resource): Counterpart<never> {
  return { subject: wanted, kind: wanted.kind, name: wanted.name, state: 'not checked', wanted, drift: [] };
}

export function counterpart<Live extends { object: KubeObject }>(
  wanted: Resource,
  live?: Live,
): Counterpart<Live> {
  if (live === undefined) return { ...notChecked(wanted), state: 'missing' };
  const drift = (isClass(wanted) ? classDrift : specDrift)(wanted.object, live.object);
  return { ...notChecked(wanted), state: drift.length > 0 ? 'drifted' : 'in step', live, drift };
}

/** Whether Stowage generated a live class, going by its tracking, or else by the annotations that Stowage sets. */
function wasGenerated({ facts }: Cluster, live: KubeObject): boolean {
  const owner = `${facts.argocd.namePrefix}storage-classes`;
  const tracker = trackerOf(live, owner);
  if (tracker !== undefined) return tracker === owner;
  const isKept = isGuarded(live);
  return isKept && splitOptions(annotationOf(live, COMPARE_OPTIONS)).includes('IgnoreExtraneous');
}

/** Pairs the wanted classes of one kind with the live ones. `objects` is undefined if they may not be listed. */
export function pairClasses(
  desired: Cluster,
  kind: string,
  objects?: readonly KubeObject[],
): Counterpart<Resource>[] {
  const wanted = desired.ofKind(kind);
  if (objects === undefined) return wanted.map(notChecked);
  const liveClasses = objects.map((object) => toResource(object, liveSubject(desired, targetOf(object))));
  const others = liveClasses
    .filter(({ name }) => !wanted.some((resource) => resource.name === name))
    .map((live): Counterpart<Resource> => {
      const state = wasGenerated(desired, live.object) ? 'left over' : 'not managed';
      return { subject: live, kind, name: live.name, state, live, drift: [] };
    });
  const liveOf = ({ name }: Resource): Resource | undefined => liveClasses.find((live) => live.name === name);
  return [...wanted.map((resource) => counterpart(resource, liveOf(resource))), ...others];
}

export function findStorageClass({ classes }: LiveCluster, name: string): Counterpart<Resource> | undefined {
  return classes.find((storageClass) => storageClass.kind === 'StorageClass' && storageClass.name === name);
}

/** The move that an Application takes part in. The claims of a StatefulSet have its name between two dashes. */
export function moveOf(
  { moves = [] }: LiveCluster,
  { name, resources }: LiveApplication,
): LiveMove | undefined {
  const isSynced = (claim: string): boolean =>
    resources.some(({ kind, namespace, name: own }) =>
      kind === 'StatefulSet'
        ? claim.startsWith(`${namespace}/`) && claim.includes(`-${own}-`)
        : kind === 'PersistentVolumeClaim' && claim === `${namespace}/${own}`,
    );
  const isNamedBy = (command: string): boolean =>
    command.includes(' Application/') &&
    [`/${name} `, `--to ${name} `].some((word) => `${command} `.includes(word));
  return moves.find(({ command, claims }) => isNamedBy(command) || claims.some(isSynced));
}

/* In the differences below, `before` is the wanted object, and `after` is the live object. */

const DEFAULT_ANNOTATIONS = [DEFAULT_CLASS, BETA_DEFAULT_CLASS, DEFAULT_SNAPSHOT_CLASS];

export function specDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const changes = differences(withoutZeros(wanted.spec), withoutZeros(live.spec), ['spec']);
  // The server drops a null.
  return changes.filter(({ before, after }) => !sameData(before, after));
}

export function immutableDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  if (wanted.kind !== 'StorageClass') return [];
  return differences(immutableClassFields(wanted), immutableClassFields(live));
}

function classFields(object: KubeObject): Data {
  if (object.kind === 'StorageClass') {
    const { isDefault, deletes, ...fields } = asStorageClass(object);
    return { ...fields, default: isDefault };
  }
  const { isDefault, provisioner, ...fields } = asSnapshotClass(object);
  return { ...fields, driver: provisioner, default: isDefault };
}

/** Compares the labels and annotations that `wanted` has. Extra keys on the live object are not drift. */
export function metadataDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const { labels = {}, annotations = {} } = wanted.metadata;
  return Object.entries({ labels, annotations })
    .flatMap(([section, entries]) => Object.keys(entries).map((key) => ['metadata', section, key]))
    .flatMap((path) => differences(valueAt(wanted, path), valueAt(live, path), path));
}

export function classDrift(wanted: KubeObject, live: KubeObject): Difference[] {
  const marks = metadataDrift(wanted, live).filter(
    ({ path }) => !DEFAULT_ANNOTATIONS.includes(String(path[2])),
  );
  return [...differences(classFields(wanted), classFields(live)), ...marks];
}

export function describeDrift(drift: readonly Difference[]): string {
  const show = (value: unknown, path: Path): string =>
    value === undefined ? 'not set' : new Masker().show(value, path);
  const describe = ({ path, before, after }: Difference): string =>
    `${formatPath(path)} is ${show(after, path)} in the cluster and ${show(before, path)} in the repository`;
  return listed(drift.map(describe), 5, '; ');
}

/** Lists the paths without their values, as a value that somebody typed into a live Application may be a secret. */
export function driftPaths(drift: readonly Difference[]): string {
  return listed(drift.map(({ path }) => formatPath(path)));
}
