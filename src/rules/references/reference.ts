import type { Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { ApplicationResource, Resource } from '../../../core/model/resource';

/** A place where one object names another. */
export interface Reference {
  readonly subject: Subject;
  /** The Application that syncs the subject. */
  readonly owner?: ApplicationResource;
  readonly at: Path;
  /** The start of a sentence that the name completes, such as `Deployment/web mounts the claim`. */
  readonly phrase: string;
  readonly name: string;
  /** Undefined if the target is cluster-scoped. */
  readonly namespace?: string;
}

/** An object that the cluster has once Git is synced. */
export interface Target {
  /** The name and the namespace may be globs. */
  readonly name: string;
  readonly namespace?: string;
  /** The object in Git that it is, or that it is made from. */
  readonly provider?: Resource;
  readonly outlivesMaker?: boolean;
}

/** All that differs between the kinds of reference. */
export interface ReferenceKind {
  /** The kind of the targets. */
  readonly kind: string;
  /** What happens if the target is missing, as a clause such as `the pod stays Pending`. */
  readonly effect: string;
  /** The hint for a target that resembles nothing in Git. */
  advice(reference: Reference, targets: readonly Target[]): string;
  references(cluster: Cluster): Reference[];
  /** Further targets, which `objectsProvidedBy` does not find. */
  moreTargets?(cluster: Cluster): Target[];
  /** Whether something in Git may create the target in a way that is not known. */
  mayBeMade?(reference: Reference, cluster: Cluster): boolean;
  /** Whether the base of a change shows that the target exists, although it does not create it. */
  isImplied?(reference: Reference, base: Cluster): boolean;
  /** Whether the repository would be expected to have the target. By default it is. */
  isExpected?(reference: Reference, cluster: Cluster, targets: readonly Target[]): boolean;
  /** Whether Git shows every target that the cluster has. Any resemblance is then a near miss. */
  isExhaustive?(cluster: Cluster): boolean;
  /** Whether targets may be created outside Git, so that even a near miss is only a warning. */
  mayBeHidden?(cluster: Cluster): boolean;
  /** The rules whose findings on the same subject say more. */
  readonly supersededBy?: readonly string[];
}
