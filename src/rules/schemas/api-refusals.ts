import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import type { Observation } from '../../../core/model/rule';
import { atLeast } from '../../../core/versions';
import { apiMismatchesOf, describeMismatch, placeOf, type ApiMismatch } from './api-mismatches';

/** These rules report some of the same errors in the terms of the user's cluster file. */
const INPUT_RULES = ['invalid-name', 'invalid-value'];

/** Before Kubernetes 1.34, the API server only reads a StatefulSet's templates, and checks what is made from them. */
function isCheckedLater({ kind }: Resource, { path, isUnreadable, isUnknown }: ApiMismatch): boolean {
  const isInTemplate =
    path[1] === 'template'
      ? path[2] === 'spec'
      : ['volumeClaimTemplates', 'serviceName'].includes(String(path[1]));
  return kind === 'StatefulSet' && isInTemplate && !isUnreadable && !isUnknown;
}

const refusalsOf = (resource: Resource, cluster: Cluster): ApiMismatch[] =>
  apiMismatchesOf(resource, cluster).filter(({ kind }) => kind !== 'dropped');

/** Whether this version of an object cannot have reached the cluster, which may have been an older release then. */
export function isRefusedByApi(resource: Resource, cluster: Cluster): boolean {
  const { kubernetes, isKubernetesStated } = cluster.facts;
  const mayHaveBeenTaken = (refusal: ApiMismatch): boolean =>
    refusal.path[0] === 'apiVersion'
      ? /\d(alpha|beta)\d$/.test(resource.object.apiVersion)
      : isCheckedLater(resource, refusal) && !(isKubernetesStated && atLeast(kubernetes, '1.34'));
  return refusalsOf(resource, cluster).some((refusal) => !refusal.whyUncertain && !mayHaveBeenTaken(refusal));
}

function effectOf(subject: Resource, refusal: ApiMismatch): string {
  if (refusal.whyUncertain) return `${refusal.whyUncertain} Otherwise the sync fails.`;
  if (refusal.isUnknown) return 'A server-side apply refuses it, so the sync fails.';
  return isCheckedLater(subject, refusal)
    ? 'The API server refuses the StatefulSet, or the pods and claims that are made from it.'
    : 'The API server refuses the object, so the sync fails.';
}

/** One observation for each reason for which the API server refuses an object. */
export function refusedObjects(cluster: Cluster): Observation[] {
  return cluster.resources.flatMap((subject) =>
    refusalsOf(subject, cluster).map((refusal, _, all) => ({
      ...placeOf(subject, refusal, all),
      severity: refusal.whyUncertain ? 'warning' : 'error',
      supersededBy: INPUT_RULES,
      message: `${describeMismatch(subject, refusal)}. ${effectOf(subject, refusal)}`,
      hint:
        subject.renderedBy && refusal.hint === 'Quote it.'
          ? 'Quote it. If a chart drops the quotes, put a second pair inside the first.'
          : refusal.hint,
    })),
  );
}
