import { isArgocdObject } from '../../../core/argocd/application';
import { sameData } from '../../../core/data';
import { latest, type Pair } from '../../../core/fate/transition';
import { unchecked, type Unchecked } from '../../../core/finding';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, type KubeObject } from '../../../core/kubernetes/object';
import { Comparison } from '../../../core/model/comparison';
import { isCrd, isVolume, type Resource } from '../../../core/model/resource';
import type { ClusterRenderer } from '../../load/helm/cluster-renderer';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import { asAutoscaler } from '../../../core/kubernetes/stateful-set';
import { isDestroyed } from '../../../core/fate/outcome';

/** Kinds that name an object of another release, or that one names. */
const LINKED_KINDS = /^(PersistentVolume(Claim)?|(Sealed|External)?Secret|ServiceAccount)$/;

/** Labels change with every version of a chart. */
const contentOf = (object?: KubeObject): unknown => object && { ...object, metadata: undefined };

export function needsContext(pair: Pair<Resource>, comparison: Comparison): boolean {
  const { transition } = comparison;
  const [resource, { before, after }] = [latest(pair), pair];
  const { object, kind } = resource;
  if (isArgocdObject(object)) return false;
  if (kind === 'Namespace' && isDestroyed(comparison.fateOf(pair))) return true;
  const lacksCrd = after && knownScope(groupKindOf(object)) === undefined && !transition.crdOf(object);
  // A new volume may take another's handle, and the class of what goes has its reclaim policy.
  const isStorage = after ? isVolume(resource) : dataAtRiskOf(resource)?.holdsData === true;
  const isLinked =
    isCrd(resource) ||
    (kind === 'Namespace' && !after) ||
    isStorage ||
    asAutoscaler(object) !== undefined ||
    lacksCrd ||
    (before && LINKED_KINDS.test(kind));
  return Boolean(isLinked) && !sameData(contentOf(before?.object), contentOf(after?.object));
}

/** Also renders the releases that a change does not reach, if one may hold a changed object's CRD, class or users. */
export async function withContext(comparison: Comparison, renderer: ClusterRenderer): Promise<Comparison> {
  const { before, after, objects } = comparison;
  const isAllRendered = after.renders.length === after.releases.length;
  if (isAllRendered || !objects.some((pair) => needsContext(pair, comparison))) return comparison;
  return new Comparison(
    ...(await Promise.all([renderer.renderContext(before), renderer.renderContext(after)])),
    comparison.edits,
  );
}

/** A release that the change does not touch blocks nothing, even when it does not render. */
export function missingContext({ after }: Comparison): Unchecked[] {
  const reason =
    'The release is unchanged and does not render here, so the change is judged without its objects.';
  return after.context.flatMap(({ state, release }) =>
    state === 'rendered' ? [] : unchecked(release, reason),
  );
}
