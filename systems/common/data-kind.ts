import { valueAt, type Data } from '../../core/data';
import { parseImage } from '../../core/kubernetes/image';
import type { GroupKind, KubeObject, StringMap } from '../../core/kubernetes/object';

/** The other objects of a kind in the same cluster, as far as Git has them. */
export type FindObjects = (kind: string) => readonly KubeObject[];

/** The effect of deleting an object that is itself the storage, such as a pool. */
export interface DataLoss {
  /** Whole sentences, such as `Ceph deletes the pool and every image in it.` */
  readonly text: string;
  /** True where a setting keeps the data, so that removing the object is only a warning. */
  readonly isKept?: boolean;
  /** True where Git does not show whether the data goes, which is a warning too. */
  readonly isUncertain?: boolean;
  readonly safeWay?: string;
  /** Set if the data is not among the objects in Git, as with a cloud's bucket or the claims of another tool's release. */
  readonly external?: {
    /** Such as `the bucket invoices`. */
    readonly label: string;
    /** The name that it has there, if Git shows it. Another name means other data. */
    readonly name?: string;
    /** True if it is in a Kubernetes cluster, so that a new cluster does not find it again. */
    readonly isInCluster?: boolean;
    /** Why a new cluster's object does not take it over, as a clause. */
    readonly whyNotAdopted?: string;
  };
}

export type DataKindOf = (object: KubeObject) => DataKind | undefined;

interface ProgramVersion {
  /** One of postgres, mysql, mariadb, mongodb, elasticsearch, rabbitmq, minio and ceph. */
  readonly program: string;
  /** As it is written: a number, or the tag of an image. */
  readonly version: string;
  /** Such as `spec.imageName`. */
  readonly field: string;
  /** Whether the operator itself migrates the data to a higher major version. */
  readonly upgradesInPlace?: boolean;
}

/**
 * What an operator does when claims leave the spec. `drained` claims are deleted once their data has moved.
 * `handed-over` claims stay in use or are no longer needed.
 */
export type Dropping = 'deleted' | 'left' | 'refused' | 'drained' | 'handed-over' | 'unknown';

/** A custom resource for which an operator keeps data. `loss` applies if the resource has no claims. */
export interface DataKind extends GroupKind {
  /** The claims that the operator creates for the object. Empty if its storage is ephemeral. */
  claims?(object: KubeObject, find: FindObjects): ClaimSet[];
  /** What happens to claims that `object` no longer declares. By default they are `left`. */
  whenDropped?(claims: ClaimSet, object: KubeObject, find: FindObjects): Dropping;
  /** How to replace its claims safely, if the operator has a way of its own. */
  readonly replacing?: string;
  /** Whether the operator rejects a change that claims cannot follow, instead of ignoring it. */
  readonly refusesChanges?: boolean;
  /** Whether the object can be deleted and recreated without harm, as long as its claims stay. */
  readonly survivesRecreation?: boolean;
  /** For a kind that is the storage itself, such as a pool or a bucket. Undefined if the object holds no data. */
  loss?(object: KubeObject, find: FindObjects): DataLoss | undefined;
  /**
   * Each way in which its own settings can expose data, such as `its pools go with it`, and whether that applies now.
   * One that starts to apply is reported as `protection-lifted`.
   */
  exposures?(object: KubeObject, find: FindObjects): Readonly<Record<string, boolean>>;
  versions?(object: KubeObject): ProgramVersion[];
}

export function versionAt(object: KubeObject, field: string, program: string): ProgramVersion[] {
  const value = valueAt(object, field);
  const isSet = typeof value === 'number' || (typeof value === 'string' && value !== '');
  return isSet ? [{ program, version: String(value), field }] : [];
}

/** Reads the version from the image reference in a field. */
export function imageVersionAt(object: KubeObject, field: string, program: string): ProgramVersion[] {
  return versionAt(object, field, program).map((programVersion) => ({
    ...programVersion,
    version: parseImage(programVersion.version).tag,
  }));
}

export interface Retention {
  /** Undefined for an operator that is not known. */
  readonly areDeleted?: boolean;
  /** The reason, such as `deleteClaim is true`. */
  readonly because: string;
}

/** Claims that an operator creates from one place in a spec. */
export interface ClaimSet extends Retention {
  /** Identifies the set among the object's claim sets. A new name means new claims. */
  readonly name: string;
  readonly field: string;
  readonly size?: string;
  /** Undefined means the cluster's default class. */
  readonly className?: string;
  /** The other settings that cannot change on an existing claim. */
  readonly fixed: Data;
  /** Into how many parts the data is split. Replicas hold copies, and do not count. */
  readonly shards?: number;
  /** The labels and annotations that the operator gives the claims, by which a backup may select them. */
  readonly metadata?: { readonly labels: StringMap; readonly annotations: StringMap };
  /** Set if the claims may have no owner, not even a StatefulSet. Argo CD then tracks them by their labels. */
  readonly unowned?: { readonly labels: StringMap; readonly annotations: StringMap };
}

/** The loss of one composed resource. `template` is its name in the composition. */
export type DroppedData = DataLoss & { readonly template: unknown };
