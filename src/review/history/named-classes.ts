import { identityOf, type Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, type Resource } from '../../../core/model/resource';
import { defaultClassOf, namesNoClass } from '../../rules/data/reclaim';
import type { PastState } from './history';
import type { Version } from './versions';

/* A claim that named its class later was refused, unless that class was the default which it had got. */

/**
 * The last version of a claim that named no class, if the change takes the name out again. If the name did reach the
 * cluster, the sync only fails. This does not hold for a claim that would be recreated.
 */
export function versionBeforeClassNamed(
  pair: Pair<Resource>,
  states: readonly PastState[],
  comparison: Comparison,
): Version | undefined {
  const { before, after } = pair;
  if (!before || !isClaim(before) || namesNoClass(before) || !namesNoClass(after)) return undefined;
  if (comparison.fateOf(pair)?.fate !== 'refused' || defaultClassOf(comparison.before) === before.className)
    return undefined;
  for (const state of states) {
    if (state.state !== 'rendered') continue;
    const resource = state.objects.find((object) => identityOf(object) === identityOf(before));
    if (!resource) break;
    if (namesNoClass(resource)) return { commit: state.commit, resource };
  }
  return undefined;
}
