import { isArgocdObject } from '../../core/argocd/application';
import { sameData } from '../../core/data';
import { isDestroyed } from '../../core/fate/outcome';
import { isChanged, latest, type Pair } from '../../core/fate/transition';
import { knownScope } from '../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../core/kubernetes/object';
import { asAutoscaler } from '../../core/kubernetes/stateful-set';
import type { Comparison } from '../../core/model/comparison';
import { isClaim, isClass, isCrd, isVolume, type Resource } from '../../core/model/resource';
import { dataAtRiskOf } from '../rules/data/data-at-risk';

/** The kinds whose objects refer to an object of another Application, or are referred to by one. */
const LINKED_KINDS = /^(PersistentVolume(Claim)?|(Sealed|External)?Secret|ServiceAccount)$/;

/** Labels change with every version of a chart, so metadata does not count. */
const contentOf = (resource?: Resource): unknown => resource && { ...resource.object, metadata: undefined };

/** Whether judging this object may take a CRD, a class or a user that an unaffected Application has. */
function dependsOnOthers(pair: Pair<Resource>, comparison: Comparison): boolean {
  const { before, after } = pair;
  const resource = latest(pair);
  const { object, kind } = resource;
  if (isArgocdObject(object)) return false;
  if (kind === 'Namespace' && isDestroyed(comparison.fateOf(pair))) return true;
  const lacksCrd =
    after && knownScope(groupKindOf(object)) === undefined && !comparison.transition.crdOf(object);
  // A new volume may take another's handle. For data that leaves, its class has the reclaim policy.
  const isStorage = after ? isVolume(resource) : dataAtRiskOf(resource)?.holdsData === true;
  const isLinked =
    isCrd(resource) ||
    (kind === 'Namespace' && !after) ||
    isStorage ||
    asAutoscaler(object) !== undefined ||
    lacksCrd ||
    (before && LINKED_KINDS.test(kind));
  return Boolean(isLinked) && !sameData(contentOf(before), contentOf(after));
}

/** Another Application may have a claim or a class of the same name, or the default class. */
const mayClash = (pair: Pair<Resource>): boolean =>
  pair.after !== undefined && (isClass(pair.after) || isClaim(pair.after)) && isChanged(pair);

/**
 * Whether the unaffected Applications have to be loaded and rendered too. A model of the whole cluster has all plain
 * manifests already, so a possible clash alone is not worth rendering every chart.
 */
export function needsContext(comparison: Comparison): boolean {
  return comparison.objects.some(
    (pair) => dependsOnOthers(pair, comparison) || (!comparison.after.isComplete && mayClash(pair)),
  );
}
