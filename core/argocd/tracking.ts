import { getOwn, textAt } from '../data';
import { annotationOf, groupKindOf, type KubeObject } from '../kubernetes/object';

const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
export const ARGOCD_LABEL = 'argocd.argoproj.io/instance';
/** Argo CD's mark before 3.0, and also the label that most charts give their release name. */
export const INSTANCE_LABEL = 'app.kubernetes.io/instance';

const labelOf = (object: KubeObject, key: string): string | undefined =>
  textAt(object, ['metadata', 'labels', key]);

/** Whether the object was read from a cluster. */
export function isLive({ metadata }: KubeObject): boolean {
  return ['uid', 'resourceVersion', 'managedFields'].some((key) => getOwn<unknown>(metadata, key));
}

/**
 * The Application whose mark an object bears: `namespace_name` for one outside Argo CD's own namespace. The label that
 * Helm uses too counts only if it says `expected`, or without that on an object from a cluster.
 */
export function trackerOf(object: KubeObject, expected?: string): string | undefined {
  const [, application, groupKind, name] =
    /^([^:]+):([^:]*):[^/]*\/(.*)$/.exec(annotationOf(object, TRACKING_ID) ?? '') ?? [];
  const { group, kind } = groupKindOf(object);
  // Argo CD disregards an annotation that was copied from another object.
  if (groupKind === `${group}/${kind}` && name === object.metadata.name) return application;
  const instance = labelOf(object, INSTANCE_LABEL);
  const isMark = expected === undefined ? isLive(object) : instance === expected;
  return labelOf(object, ARGOCD_LABEL) ?? (isMark ? instance : undefined);
}

/** The same Application, without its namespace. */
export function trackerNameOf(object: KubeObject): string | undefined {
  return trackerOf(object)?.split('_').at(-1);
}

/** Whether a workload comes from this Application or Helm release. */
export function belongsTo(live: KubeObject, application: string, releaseName: string): boolean {
  const tracker = trackerOf(live, application);
  return tracker === undefined ? labelOf(live, INSTANCE_LABEL) === releaseName : tracker === application;
}
