import { ApiObject } from 'cdk8s';
// Only the plain objects: the rest of cdk8s-plus would slow every start.
import * as k8s from 'cdk8s-plus-30/lib/imports/k8s';
import type { Construct } from 'constructs';
import { CLIENT_SIDE, FORCE, SYNC_WAVE } from '../../core/argocd/names';
import { unlessEmpty } from '../../core/data';
import { DEFAULT_CLASS, SNAPSHOT_API, type KubeObject } from '../../core/kubernetes/object';
import { DEFAULT_SNAPSHOT_CLASS } from '../../core/kubernetes/storage-class';
import type { ClassPlan } from '../plan/classes';
import type { SnapshotPlan } from '../plan/components';
import { keptAnnotations, withUserData } from './metadata';

export const classOptions = (recreate: boolean): string[] => [...(recreate ? [FORCE] : []), CLIENT_SIDE];

/** A StorageClass that Argo CD never deletes, unless `recreate` asks for it. */
export class StorageClassObject extends k8s.KubeStorageClass {
  private readonly plan: ClassPlan;

  public constructor(scope: Construct, id: string, plan: ClassPlan) {
    const { props } = plan;
    super(scope, id, {
      metadata: { name: plan.name },
      provisioner: plan.provisioner,
      reclaimPolicy: props.reclaimPolicy,
      volumeBindingMode: props.volumeBindingMode,
      allowVolumeExpansion: props.allowVolumeExpansion,
      mountOptions: unlessEmpty(props.mountOptions?.slice()),
      allowedTopologies: unlessEmpty(props.allowedTopologies) as k8s.TopologySelectorTerm[] | undefined,
    });
    this.plan = plan;
  }

  public override toJson(): KubeObject {
    const { props, parameters } = this.plan;
    const annotations = {
      ...keptAnnotations(props.annotations, classOptions(props.recreate)),
      ...(props.default && { [DEFAULT_CLASS]: 'true' }),
    };
    return withUserData(
      super.toJson(),
      { labels: props.labels, annotations },
      { parameters: unlessEmpty(parameters) },
    );
  }
}

/** A VolumeSnapshotClass. It syncs after the StorageClasses, so that a missing CRD holds none of them back. */
export class SnapshotClassObject extends ApiObject {
  private readonly plan: SnapshotPlan;

  public constructor(scope: Construct, id: string, plan: SnapshotPlan) {
    const { name, driver, deletionPolicy } = plan;
    super(scope, id, {
      apiVersion: SNAPSHOT_API,
      kind: 'VolumeSnapshotClass',
      metadata: { name },
      driver,
      deletionPolicy,
    });
    this.plan = plan;
  }

  public override toJson(): KubeObject {
    const annotations = {
      ...keptAnnotations({ [SYNC_WAVE]: '1' }, ['SkipDryRunOnMissingResource=true', CLIENT_SIDE]),
      ...(this.plan.default && { [DEFAULT_SNAPSHOT_CLASS]: 'true' }),
    };
    return withUserData(super.toJson(), { annotations }, { parameters: unlessEmpty(this.plan.parameters) });
  }
}
