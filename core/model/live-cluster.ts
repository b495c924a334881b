import type { LiveApplication } from '../argocd/live-application';
import { COMPARE_OPTIONS, KEEP, splitOptions, syncOptionsOf } from '../argocd/names';
import { trackerOf } from '../argocd/tracking';
import type { Path } from '../data';
import type { Difference } from '../differences';
import { withoutLine, type Unchecked, type Subject } from '../finding';
import type { KubeNode } from '../kubernetes/node';
import { annotationOf, targetOf, type KubeObject } from '../kubernetes/object';
import type { Claim, Volume } from '../kubernetes/volume';
import type { Workload } from '../kubernetes/workload';
import type { Cluster } from './cluster';
import { classDrift, specDrift } from './drift';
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
  /** Those that hold something. Undefined when the Secret does not exist. */
  readonly keys?: readonly string[];
}

/** A provisioner that a release runs or a class names. */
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

/** What an API server has of a cluster. What may not be read is left out, and is in `unread` with the reason. */
export interface LiveCluster {
  readonly desired: Cluster;
  readonly applications: readonly Counterpart<LiveApplication>[];
  /** StorageClasses and then snapshot classes. Of each kind, those of `dist/` come first. */
  readonly classes: readonly Counterpart<Resource>[];
  readonly areClassesListed: boolean;
  readonly volumes?: readonly (Volume & { readonly name: string })[];
  /** Named `namespace/name`. */
  readonly claims: readonly (Claim & { readonly name: string })[];
  readonly secrets: readonly LiveSecret[];
  readonly nodes: readonly KubeNode[];
  readonly workloads: ReadonlyMap<Release, readonly LiveWorkload[]>;
  readonly drivers: readonly LiveDriver[];
  /** Argo CD's for Applications, read only where there is a wave to wait for. `isSet` counts the older form too. */
  readonly healthCheck?: { readonly script: string; readonly isSet: boolean };
  readonly unchecked: readonly Unchecked[];
}

/** For what is in the cluster and has no place in the input. */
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

/** By Argo CD's mark, or before Argo CD has taken over by the annotations that every generated class has. */
function wasGenerated({ facts }: Cluster, live: KubeObject): boolean {
  const owner = `${facts.argocd.namePrefix}storage-classes`;
  const tracker = trackerOf(live, owner);
  if (tracker !== undefined) return tracker === owner;
  const isKept = KEEP.every((option) => syncOptionsOf(live).includes(option));
  return isKept && splitOptions(annotationOf(live, COMPARE_OPTIONS)).includes('IgnoreExtraneous');
}

/** Pairs the classes of one kind with those that the cluster has, if they may be listed. */
export function pairClasses(
  desired: Cluster,
  kind: string,
  objects?: readonly KubeObject[],
): Counterpart<Resource>[] {
  const wanted = desired.ofKind(kind);
  if (objects === undefined) return wanted.map(notChecked);
  const all = objects.map((object) => toResource(object, liveSubject(desired, targetOf(object))));
  const others = all
    .filter(({ name }) => !wanted.some((resource) => resource.name === name))
    .map((live): Counterpart<Resource> => {
      const state = wasGenerated(desired, live.object) ? 'left over' : 'not managed';
      return { subject: live, kind, name: live.name, state, live, drift: [] };
    });
  return [
    ...wanted.map((resource) =>
      counterpart(
        resource,
        all.find(({ name }) => name === resource.name),
      ),
    ),
    ...others,
  ];
}

export function findStorageClass({ classes }: LiveCluster, name: string): Counterpart<Resource> | undefined {
  return classes.find((storageClass) => storageClass.kind === 'StorageClass' && storageClass.name === name);
}
