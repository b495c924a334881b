import { ApiObject } from 'cdk8s';
// Only the plain objects: the rest of cdk8s-plus would slow every start.
import * as k8s from 'cdk8s-plus-30/lib/imports/k8s';
import type { Construct } from 'constructs';
import { CLIENT_SIDE, FORCE } from '../../core/argocd/names';
import { unlessEmpty } from '../../core/data';
import { DEFAULT_CLASS, SNAPSHOT_API, type KubeObject } from '../../core/kubernetes/object';
import { DEFAULT_SNAPSHOT_CLASS } from '../../core/kubernetes/storage-class';
import type { ClassPlan } from '../plan/classes';
import type { SnapshotPlan } from '../plan/components';
import type { NamespacePlan } from '../plan/namespaces';
import { inWave, keptAnnotations, render } from './metadata';

export const classOptions = (recreate: boolean): string[] => [...(recreate ? [FORCE] : []), CLIENT_SIDE];

/** A StorageClass that Argo CD never deletes, unless `recreate` asks for it. */
export function storageClassObject(scope: Construct, plan: ClassPlan): KubeObject {
  const { name, provisioner, parameters, props } = plan;
  const storageClass = new k8s.KubeStorageClass(scope, 'class', {
    metadata: { name },
    provisioner,
    reclaimPolicy: props.reclaimPolicy,
    volumeBindingMode: props.volumeBindingMode,
    allowVolumeExpansion: props.allowVolumeExpansion,
    mountOptions: unlessEmpty(props.mountOptions?.slice()),
    allowedTopologies: unlessEmpty(props.allowedTopologies) as k8s.TopologySelectorTerm[] | undefined,
  });
  const annotations = {
    ...keptAnnotations(props.annotations, classOptions(props.recreate)),
    ...(props.default && { [DEFAULT_CLASS]: 'true' }),
  };
  return render(storageClass, { labels: props.labels, annotations }, { parameters: unlessEmpty(parameters) });
}

/** A VolumeSnapshotClass. It syncs after the StorageClasses, so that a missing CRD holds none of them back. */
export function snapshotClassObject(scope: Construct, plan: SnapshotPlan): KubeObject {
  const { name, driver, deletionPolicy, parameters } = plan;
  const snapshotClass = new ApiObject(scope, 'snapshot-class', {
    apiVersion: SNAPSHOT_API,
    kind: 'VolumeSnapshotClass',
    metadata: { name },
    driver,
    deletionPolicy,
  });
  const annotations = {
    ...keptAnnotations(inWave(1), ['SkipDryRunOnMissingResource=true', CLIENT_SIDE]),
    ...(plan.default && { [DEFAULT_SNAPSHOT_CLASS]: 'true' }),
  };
  return render(snapshotClass, { annotations }, { parameters: unlessEmpty(parameters) });
}

/** A Namespace that Argo CD never deletes, because that would delete its claims too. */
export function namespaceObject(scope: Construct, { name, labels, annotations }: NamespacePlan): KubeObject {
  const namespace = new k8s.KubeNamespace(scope, 'namespace', { metadata: { name } });
  return render(namespace, { labels, annotations: keptAnnotations(annotations) });
}
