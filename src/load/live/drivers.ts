import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { belongsTo } from '../../../core/argocd/tracking';
import { groupBy, mapsAt, unique } from '../../../core/data';
import { KINDS } from '../../../core/kubernetes/object';
import { asNode } from '../../../core/kubernetes/scheduling';
import { asWorkload } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import {
  liveSubject,
  type LiveCluster,
  type LiveDriver,
  type LiveWorkload,
} from '../../../core/model/live-cluster';
import type { Release } from '../../../core/model/release';
import { CSI_DRIVER, CSI_NODE, NODE, WORKLOADS, type KubeApi } from './api';
import type { Gaps } from './gaps';

const PURPOSE = 'Controller replicas and driver registration';

type Provisioner = Omit<LiveDriver, 'registeredOn'>;

/** Those of the known drivers, with or without a class, and those that classes name. None that is known not to be CSI. */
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
    // The name of a CSI driver has no slash. A known type without a chart is one that the distribution runs.
    const isCsi = storageClass.provisioner.includes('/')
      ? false
      : driverBehind(storageClass, { releases, facts }).driver && true;
    return { name: storageClass.provisioner, subject: release ?? storageClass, release, isCsi };
  });
  return unique([...installed, ...named], ({ name }) => name).filter(({ isCsi }) => isCsi !== false);
}

async function readRegistrations(api: KubeApi, provisioners: readonly Provisioner[]): Promise<LiveDriver[]> {
  if (provisioners.length === 0) return [];
  const [nodes, declared] = await Promise.all([
    api.list(CSI_NODE, (object) => ({
      node: object.metadata.name,
      drivers: mapsAt(object, 'spec.drivers').map(({ name }) => name),
    })),
    provisioners.every(({ isCsi }) => isCsi)
      ? undefined
      : api.list(CSI_DRIVER, ({ metadata }) => metadata.name),
  ]);
  return provisioners.map((provisioner) => ({
    ...provisioner,
    isCsi: provisioner.isCsi ?? declared?.includes(provisioner.name),
    registeredOn: new Set(
      nodes.flatMap(({ node, drivers }) => (drivers.includes(provisioner.name) ? node : [])),
    ),
  }));
}

async function readWorkloads(
  api: KubeApi,
  { releases }: Cluster,
  gaps: Gaps,
): Promise<LiveCluster['workloads']> {
  const workloads = new Map<Release, LiveWorkload[]>();
  for (const [namespace, sharing] of groupBy(releases, (release) => release.namespace)) {
    const listing = Promise.all(WORKLOADS.map((kind) => api.list(kind, (object) => object, namespace)));
    for (const release of sharing) {
      const own = (await gaps.unlessForbidden(release, PURPOSE, listing))
        ?.flat()
        .filter((object) => belongsTo(object, release.application.name, release.releaseName))
        .map((object) => ({ ...asWorkload(object), kind: object.kind, name: object.metadata.name }));
      if (own) workloads.set(release, own);
    }
  }
  return workloads;
}

/** The nodes, what each release runs on them, and where each driver has registered. */
export async function readDrivers(
  api: KubeApi,
  desired: Cluster,
  gaps: Gaps,
): Promise<Pick<LiveCluster, 'nodes' | 'workloads' | 'drivers'>> {
  const subject = liveSubject(desired);
  const nodes = await gaps.unlessForbidden(subject, PURPOSE, api.list(NODE, asNode));
  if (nodes === undefined) return { nodes: [], workloads: new Map(), drivers: [] };
  const workloads = await readWorkloads(api, desired, gaps);
  const provisioners = provisionersOf(desired).filter(({ release }) => !release || workloads.has(release));
  const drivers = await gaps.unlessForbidden(
    subject,
    'Driver registration',
    readRegistrations(api, provisioners),
  );
  return { nodes, workloads, drivers: drivers ?? [] };
}
