import { textAt } from '../data';
import { annotationOf, groupKindOf, type KubeObject } from '../kubernetes/object';

const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const ARGOCD_LABEL = 'argocd.argoproj.io/instance';
/** Argo CD's mark before 3.0, and also the label that most charts give their release name. */
const SHARED_LABEL = 'app.kubernetes.io/instance';

function labelOf(object: KubeObject, key: string): string | undefined {
  return textAt(object, ['metadata', 'labels', key]);
}

/** The Application whose mark an object bears. The label that Helm uses too counts only if it says `expected`. */
export function trackerOf(live: KubeObject, expected: string): string | undefined {
  const [, application, groupKind, name] =
    /^([^:]+):([^:]*):[^/]*\/(.*)$/.exec(annotationOf(live, TRACKING_ID) ?? '') ?? [];
  const { group, kind } = groupKindOf(live);
  // Argo CD disregards an annotation that was copied from another object.
  if (groupKind === `${group}/${kind}` && name === live.metadata.name) return application;
  return labelOf(live, ARGOCD_LABEL) ?? (labelOf(live, SHARED_LABEL) === expected ? expected : undefined);
}

/** Whether a workload comes from this Application or Helm release. */
export function belongsTo(live: KubeObject, application: string, releaseName: string): boolean {
  const tracker = trackerOf(live, application);
  return tracker === undefined ? labelOf(live, SHARED_LABEL) === releaseName : tracker === application;
}
