import type { GroupKind, KubeObject } from '../../core/kubernetes/object';
import type { ClaimSet } from './claim-set';

/** The other objects of a kind in the same cluster, as far as Git has them. */
export type FindObjects = (kind: string) => readonly KubeObject[];

/** What deleting an object does, where it is the storage itself. */
export interface Loss {
  /** Whole sentences, such as `Ceph deletes the pool and every image in it.` */
  readonly text: string;
  /** True where a setting keeps the data, so that removing the object is only a warning. */
  readonly isKept?: boolean;
  readonly safeWay?: string;
}

export interface ProgramVersion {
  /** One of postgres, mysql, mariadb, mongodb, elasticsearch, rabbitmq, minio and ceph. */
  readonly program: string;
  /** As it is written: a number, or the tag of an image. */
  readonly version: string;
  /** Such as `spec.imageName`. */
  readonly field: string;
  /** Whether the operator itself takes the data to a higher major. */
  readonly upgradesInPlace?: boolean;
}

/** A custom resource for which an operator keeps data. It has `claims` or `loss`. */
export interface DataKind extends GroupKind {
  /** The claims that the operator makes for it. None where its storage is ephemeral. */
  claims?(object: KubeObject, find: FindObjects): ClaimSet[];
  /** For a kind that is the storage itself, such as a pool or a bucket. Undefined where this one holds no data. */
  loss?(object: KubeObject, find: FindObjects): Loss | undefined;
  /**
   * Each way in which a setting of its own exposes data, such as `its pools go with it`, and whether that way is open.
   * One that opens is a lifted protection. Waivers digest the texts.
   */
  exposures?(object: KubeObject): Readonly<Record<string, boolean>>;
  versions?(object: KubeObject): ProgramVersion[];
}
