import { mapsAt, textAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { reference, type KubeApi } from '../../load/live/api';
import { isRefusal } from '../../load/live/errors';
import { healthOf } from './readiness';

/** The built-in kinds that Argo CD can call Degraded. */
const CAN_DEGRADE = /^(Deployment|Job|PersistentVolumeClaim|Pod)$/;

function troubleOf(object: KubeObject | undefined): string | undefined {
  const phase = textAt(object, 'status.phase');
  const condition = mapsAt(object, 'status.conditions').find(
    ({ type, status, reason }) =>
      reason === 'ProgressDeadlineExceeded' || (type === 'Failed' && status === 'True'),
  );
  return (
    textAt(condition, 'message') ?? (phase === 'Lost' || phase === 'Failed' ? `It is ${phase}.` : undefined)
  );
}

/** Argo CD 3 stores no health for each resource, so the resources are asked why their Application is Degraded. */
export async function withResourceHealth(application: KubeObject, destination: KubeApi): Promise<KubeObject> {
  const resources = mapsAt(application, 'status.resources');
  if (healthOf(application) !== 'Degraded' || resources.some(({ health }) => health)) return application;
  const examined = resources.map(async (resource) => {
    const [group, version, kind = '', name = '', namespace] = [
      'group',
      'version',
      'kind',
      'name',
      'namespace',
    ].map((key) => textAt(resource, key));
    if (!CAN_DEGRADE.test(kind)) return resource;
    const apiVersion = [group, version].filter(Boolean).join('/');
    const live = await destination
      .get(reference({ apiVersion, kind }, name, namespace))
      .catch((error: unknown) => {
        if (isRefusal(error, 403)) return undefined;
        throw error;
      });
    const message = troubleOf(live);
    return message ? { ...resource, health: { status: 'Degraded', message } } : resource;
  });
  return {
    ...application,
    status: { ...(application.status as object), resources: await Promise.all(examined) },
  };
}
