import type { Application, Source } from '../../../core/argocd/application';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Snapshot } from '../tree/snapshot';

/** One Kustomize source of an Application. */
export interface KustomizeJob {
  readonly snapshot: Snapshot;
  readonly folder: string;
  readonly source: Source;
  readonly application: Application;
  readonly facts: ClusterFacts;
  /** What the cluster serves beside the APIs of Kubernetes itself and those in `facts`. */
  readonly apiVersions: readonly string[];
}
