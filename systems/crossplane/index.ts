import { firstMerge } from '../../core/advice';
import { mapAt, mapsAt, textAt } from '../../core/data';
import { annotationOf, groupKindOf, isKubeObject, type KubeObject } from '../../core/kubernetes/object';
import { asStatefulSet } from '../../core/kubernetes/stateful-set';
import type { DataKind, DataKindOf, DataLoss, FindObjects } from '../common/data-kind';
import { releaseKind, withOverrides, type ChartInstaller } from '../common/helm-release';
import type { System } from '../common/system';
import { compositeLoss, definitionOf, droppedByComposition, mayBeComposite } from './composite';
import { howToOrphan, managedKindOf, orphanedBy } from './managed';

const HELM_PROVIDER: ChartInstaller = {
  name: 'Crossplane',
  chartOf: (object) => ({
    releaseName: annotationOf(object, 'crossplane.io/external-name') ?? object.metadata.name,
    chart: textAt(object, 'spec.forProvider.chart.name'),
    values: withOverrides(
      mapAt(object, 'spec.forProvider.values'),
      mapsAt(object, 'spec.forProvider.set').map((item) => [textAt(item, 'name') ?? '', item.value]),
    ),
  }),
  orphanedBy,
  howToOrphan,
};

function holdsData(manifest: KubeObject, find: FindObjects, dataKindOf: DataKindOf): boolean {
  if (manifest.apiVersion === 'v1')
    return ['PersistentVolumeClaim', 'PersistentVolume', 'Namespace'].includes(manifest.kind);
  const kind = dataKindOf(manifest);
  const loss = kind?.loss?.(manifest, find);
  const claims = kind?.claims?.(manifest, find) ?? [];
  return asStatefulSet(manifest)?.hasClaims ?? (claims.length > 0 || (loss !== undefined && !loss.isKept));
}

/** An Object of the Kubernetes provider applies one manifest, and deletes it when it goes. */
function objectLoss(object: KubeObject, find: FindObjects, dataKindOf: DataKindOf): DataLoss | undefined {
  const written = mapAt(object, 'spec.forProvider.manifest');
  const manifest = { ...written, metadata: { name: object.metadata.name, ...mapAt(written, 'metadata') } };
  if (!isKubeObject(manifest) || !holdsData(manifest, find, dataKindOf)) return undefined;
  const external = {
    label: `${manifest.kind}/${manifest.metadata.name}`,
    name: manifest.metadata.name,
    isInCluster: true,
  };
  const keeper = orphanedBy(object);
  if (keeper)
    return { text: `With ${keeper}, Crossplane leaves ${external.label} in place.`, isKept: true, external };
  return {
    text: `Crossplane deletes ${external.label}, and its data is lost or left behind.`,
    external,
    safeWay: `Keep it under its name. To let go of it and keep ${external.label}, ${firstMerge(howToOrphan(object))}.`,
  };
}

function providerKindOf(object: KubeObject, dataKindOf: DataKindOf): DataKind | undefined {
  const groupKind = groupKindOf(object);
  const id = `${groupKind.group.replace('.m.', '.')}/${groupKind.kind}`;
  if (id === 'helm.crossplane.io/Release') return releaseKind(groupKind, HELM_PROVIDER);
  if (id !== 'kubernetes.crossplane.io/Object') return managedKindOf(object);
  return { ...groupKind, loss: (resource, find) => objectLoss(resource, find, dataKindOf) };
}

export const crossplane: System = {
  matchKind: providerKindOf,
  composites: {
    group: 'apiextensions.crossplane.io',
    mayBeComposite,
    loss: compositeLoss,
    definitionOf,
    dropped: droppedByComposition,
  },
};
