import type { Construct } from 'constructs';
import { FINALIZER, SYNC_WAVE } from '../../core/argocd/names';
import { unique, unlessEmpty } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import { AppProject, type AppProjectSpec } from '../../imports/appproject-argoproj.io';
import { WAVES, withUserData, type Labelled } from './metadata';

export interface ProjectObjectProps extends Labelled {
  readonly facts: ClusterFacts;
  /** Without the cluster's prefix. */
  readonly name: string;
  readonly spec: AppProjectSpec;
}

/** An AppProject. Its finalizer makes it outlive the Applications that refer to it. */
export class ProjectObject extends AppProject {
  private readonly given: Labelled;

  public constructor(scope: Construct, id: string, props: ProjectObjectProps) {
    const { facts, name, spec } = props;
    super(scope, id, {
      metadata: {
        name: facts.argocd.namePrefix + name,
        namespace: facts.argocd.namespace,
        annotations: { [SYNC_WAVE]: String(WAVES.projects) },
        finalizers: [FINALIZER],
      },
      spec: {
        ...spec,
        sourceRepos: unique(spec.sourceRepos ?? []),
        destinations: unique(spec.destinations ?? []),
        clusterResourceWhitelist: unlessEmpty(unique(spec.clusterResourceWhitelist ?? [])),
      },
    });
    this.given = props;
  }

  public override toJson(): KubeObject {
    return withUserData(super.toJson(), this.given);
  }
}
