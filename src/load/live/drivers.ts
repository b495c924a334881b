import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { belongsTo } from '../../../core/argocd/tracking';
import { groupBy, mapsAt, unique } from '../../../core/data';
import { KINDS } from '../../../core/kubernetes/object';
import { asNode } from '../../../core/kubernetes/scheduling';
import { asWorkload } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import type { LiveCluster, LiveDriver, LiveWorkload } from '../../../core/model/live-cluster';
import type { Release } from '../../../core/model/release';
import { CSI_DRIVER, CSI_NODE, NODE, WORKLOADS, type KubeApi } from './api';
import type { ClusterReader } from './reader';

const PURPOSE = 'Controller replicas and driver registration';

type Provisioner = Omit<LiveDriver, 'registeredOn'>;

/** The provisioners that releases run or that classes refer to. Known non-CSI provisioners are left out. */
function provisionersOf({ storageClasses, releases, facts }: Cluster): Provisioner[] {
  const installed = releases.flatMap((release) => {
    const name = providedBy(release);
    const kinds = driverOf(release)?.chart?.clusterKinds(release.installation.values) ?? [];
    return name ? [{ name, subject: release, release, isCsi: kinds.includes(KINDS.csiDriver) }] : [];
  });
  const named = storageClasses.map((storageClass): Provisioner => {
    const release = releases.find(
      ({ application }) => application.component?.name === storageClass.component?.name,
    );
    // The name of a CSI driver has no slash. If a known driver has no chart, the distribution runs it.
    const isCsi = storageClass.provisioner.includes('/')
      ? false
      : driverBehind(storageClass, { releases, facts }).driver && true;
    return { name: storageClass.provisioner, subject: release ?? storageClass, release, isCsi };
  });
  return unique([...installed, ...named], ({ name }) => name).filter(({ isCsi }) => isCsi !== false);
}

async function readRegistrations(api: KubeApi, provisioners: readonly Provisioner[]): Promise<LiveDriver[]> {
  if (provisioners.length === 0) return [];
  const isAnyUnknown = provisioners.some(({ isCsi }) => !isCsi);
  const [nodes, declared] = await Promise.all([
    api.list(CSI_NODE, (node) => ({ name: node.metadata.name, drivers: mapsAt(node, 'spec.drivers') })),
    isAnyUnknown ? api.list(CSI_DRIVER, ({ metadata }) => metadata.name) : undefined,
  ]);
  return provisioners.map((provisioner) => {
    const registered = nodes.filter(({ drivers }) => drivers.some(({ name }) => name === provisioner.name));
    const isCsi = provisioner.isCsi ?? declared?.includes(provisioner.name);
    return { ...provisioner, isCsi, registeredOn: new Set(registered.map(({ name }) => name)) };
  });
}

async function readWorkloads(reader: ClusterReader): Promise<LiveCluster['workloads']> {
  const workloads = new Map<Release, LiveWorkload[]>();
  for (const [namespace, releases] of groupBy(reader.desired.releases, (release) => release.namespace)) {
    const listing = Promise.all(
      WORKLOADS.map((kind) => reader.api.list(kind, (object) => object, namespace)),
    );
    for (const release of releases) {
      const ofRelease = (await reader.unlessForbidden(PURPOSE, listing, release))
        ?.flat()
        .filter((object) => belongsTo(object, release.application.name, release.releaseName))
        .map((object) => ({ ...asWorkload(object), kind: object.kind, name: object.metadata.name }));
      if (ofRelease) workloads.set(release, ofRelease);
    }
  }
  return workloads;
}

export async function readDrivers(
  reader: ClusterReader,
): Promise<Pick<LiveCluster, 'nodes' | 'workloads' | 'drivers'>> {
  const { api, desired } = reader;
  const nodes = await reader.unlessForbidden(PURPOSE, api.list(NODE, asNode));
  if (nodes === undefined) return { nodes: [], workloads: new Map(), drivers: [] };
  const workloads = await readWorkloads(reader);
  const provisioners = provisionersOf(desired).filter(({ release }) => !release || workloads.has(release));
  const drivers = await reader.unlessForbidden('Driver registration', readRegistrations(api, provisioners));
  return { nodes, workloads, drivers: drivers ?? [] };
}
