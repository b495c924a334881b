/*
 * A move does its work over several merges, and records its progress in a note: an annotation in the cluster. A guard
 * is a setting that keeps data from being deleted: Prune=false, Delete=false, or Retain in a volume or in a
 * StatefulSet's retention policy. The guards that a move adds to data stay afterwards, because removing one is
 * `protection-lifted`. An object that the move adds need not have one, and an Application may get its finalizer back
 * once its data is guarded.
 */
import type { KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { ApplicationResource, Resource } from '../../core/model/resource';
import type { FieldChange } from '../../systems/common/references';
import type { Clusters } from '../load/live/connect';

/**
 * What one object of the working tree must become. `edit` changes it where it is, also its name. `remove` takes it out.
 * `add` puts a new object beside it, into the same Application. `hint` tells a chart's user which value is likely to do it.
 */
export type ObjectChange = { readonly resource: Resource; readonly hint?: string } & (
  | { readonly action: 'edit'; readonly fields: readonly FieldChange[] }
  | { readonly action: 'remove' }
  | { readonly action: 'add'; readonly object: KubeObject }
);

/** A step as the plan shows it. Each text is one or more whole sentences. */
export interface Step {
  readonly where: 'git' | 'cluster';
  readonly title: string;
  /** What is down once this step has been done. */
  readonly down?: string;
  /** How to undo the move once this step has been done. */
  readonly wayBack: string;
}

/** The right to do something in the cluster, as a SelfSubjectAccessReview asks for it. */
export interface Permission {
  readonly verb: string;
  readonly group?: string;
  readonly resource: string;
  readonly namespace?: string;
  /** Set for an object that is in Argo CD's namespace, and is not one of Argo CD's own kinds. */
  readonly isWithArgocd?: boolean;
}

/** What the step that is due needs now. */
export type Due =
  /** The working tree lacks these changes. */
  | { readonly needs: 'edit'; readonly changes: readonly ObjectChange[] }
  /** The working tree has the step, and the cluster does not show it yet. */
  | { readonly needs: 'merge'; readonly because: string }
  /** Kubernetes is at work, as in binding a claim or running a Job. */
  | { readonly needs: 'time'; readonly because: string }
  /** One write, which is safe to repeat and fails if the object has changed since it was read. */
  | { readonly needs: 'write'; readonly description: string; write(): Promise<unknown> };

/** Where a move stands. */
export interface Plan {
  /** Such as `Rename the claim wiki/data to pages`. */
  readonly title: string;
  readonly steps: readonly Step[];
  /** The index of the step that is due. The move is done when there is no `due`. */
  readonly position: number;
  readonly due?: Due;
  /** The Applications that must be Synced before an edit or a write. A step that expects one to lag leaves it out. */
  readonly applications: readonly ApplicationResource[];
  /** What the remaining steps need. They are checked before the first edit or write of a run. */
  readonly permissions: readonly Permission[];
  /** What is left for the user once the move is done, such as deleting the source of a copy. */
  readonly afterwards?: readonly string[];
}

/** What a move can look at. */
export interface Situation {
  /** The cluster as the working tree declares it, with its charts rendered. */
  readonly desired: Cluster;
  /** The same for the cluster that runs its Argo CD. Most often it is `desired`. */
  readonly home: Cluster;
  readonly live: Clusters;
  /** Whether the working tree has a file. The path starts at the top of the checkout. */
  readonly hasFile?: (path: string) => boolean;
}

/** A move keeps no state on this machine, so anybody with the repository and the cluster can go on with it. */
export interface Move {
  /** The command that continues the move, without the flags for cluster access. */
  readonly command: string;
  /** Whether a cluster of the repository has what is moved, under its old or its new name. */
  concerns(cluster: Cluster): boolean;
  /** Only reads. Throws a Failure that names the cause if the move cannot start or go on. */
  plan(situation: Situation): Promise<Plan>;
}
