import { getOwn, textAt } from '../data';
import { annotationOf, groupKindOf, type KubeObject } from '../kubernetes/object';

export const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
export const ARGOCD_LABEL = 'argocd.argoproj.io/instance';
/** The label by which Argo CD tracked objects before 3.0. Most charts also set it, to their release name. */
export const INSTANCE_LABEL = 'app.kubernetes.io/instance';

const labelOf = (object: KubeObject, key: string): string | undefined =>
  textAt(object, ['metadata', 'labels', key]);

export function isLive({ metadata }: KubeObject): boolean {
  return ['uid', 'resourceVersion', 'managedFields'].some((key) => getOwn<unknown>(metadata, key));
}

/**
 * The name of the Application that tracks an object, or `namespace_name` if the Application is outside Argo CD's own
 * namespace. Helm sets INSTANCE_LABEL too, so that label counts only if it equals `expected`. Without `expected`, it counts
 * only on an object that was read from a cluster.
 */
export function trackerOf(object: KubeObject, expected?: string): string | undefined {
  const [, application, groupKind, name] =
    /^([^:]+):([^:]*):[^/]*\/(.*)$/.exec(annotationOf(object, TRACKING_ID) ?? '') ?? [];
  const { group, kind } = groupKindOf(object);
  // Argo CD disregards an annotation that was copied from another object.
  if (groupKind === `${group}/${kind}` && name === object.metadata.name) return application;
  const instance = labelOf(object, INSTANCE_LABEL);
  const isTrackingLabel = expected === undefined ? isLive(object) : instance === expected;
  return labelOf(object, ARGOCD_LABEL) ?? (isTrackingLabel ? instance : undefined);
}

/** The name of the Application that tracks an object, without its namespace. */
export function trackerNameOf(object: KubeObject): string | undefined {
  return trackerOf(object)?.split('_').at(-1);
}

/** Whether a workload comes from this Application or Helm release. */
export function belongsTo(live: KubeObject, application: string, releaseName: string): boolean {
  const tracker = trackerOf(live, application);
  return tracker === undefined ? labelOf(live, INSTANCE_LABEL) === releaseName : tracker === application;
}
