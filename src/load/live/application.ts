import {
  asLiveApplication,
  type LiveApplication,
  type SyncedResource,
} from '../../../core/argocd/live-application';
import * as read from '../../../core/read';
import { reference, type KubeApi, type Reference } from './api';
import type { Clusters } from './connect';
import { ignoring } from './errors';

/** The built-in kinds that Argo CD can call Degraded. */
const CAN_DEGRADE = /^(Deployment|Job|PersistentVolumeClaim|Pod)$/;

const statusOf = read.shape({
  phase: read.text,
  conditions: read.list(
    read.shape({ type: read.text, status: read.text, reason: read.text, message: read.text }),
  ),
});

async function withHealth(api: KubeApi, resource: SyncedResource): Promise<SyncedResource> {
  const { group, version, kind, name, namespace } = resource;
  if (!CAN_DEGRADE.test(kind)) return resource;
  const apiVersion = group ? `${group}/${version}` : version;
  const live = await api.get(reference({ apiVersion, kind }, name, namespace)).catch(ignoring(403));
  const { phase, conditions } = statusOf(live?.status);
  const failure = conditions.find(
    ({ type, status, reason }) =>
      reason === 'ProgressDeadlineExceeded' || (type === 'Failed' && status === 'True'),
  );
  const message = failure?.message || (phase === 'Lost' || phase === 'Failed' ? `is ${phase}.` : '');
  return message ? { ...resource, health: { status: 'Degraded', message } } : resource;
}

/** Argo CD 3 does not store the health of each resource. So the resources of a Degraded Application are read too. */
export async function readLiveApplication(
  { argocd, destination }: Clusters,
  reference: Reference,
): Promise<LiveApplication | undefined> {
  const object = await argocd.get(reference);
  const live = object && asLiveApplication(object);
  if (live?.health.status !== 'Degraded' || live.resources.some(({ health }) => health)) return live;
  const resources = await Promise.all(live.resources.map((resource) => withHealth(destination, resource)));
  return { ...live, resources };
}
