import { identityOf, type Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, type Resource } from '../../../core/model/resource';
import { defaultClassOf, namesNoClass } from '../../rules/data/reclaim';
import type { PastState } from './history';
import type { Version } from './versions';

/*
 * The API server refuses to add `storageClassName` to an existing claim, unless it is the default class that the claim
 * already has.
 */

/**
 * If the change removes `storageClassName` again, the last version of the claim without it. Should the cluster have the
 * name after all, the sync merely fails. This does not apply to a claim that would be recreated.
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
