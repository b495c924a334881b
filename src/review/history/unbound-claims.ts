import { identityOf } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, type ClaimResource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import { holdsAllClasses } from '../../rules/references/kinds';
import { unknownClass } from '../../rules/references/rules';
import type { History } from './history';

/** Whether a commit added the claim with this class, and it has kept the class since. */
async function alwaysHadClass(
  claim: ClaimResource,
  node: ApplicationNode,
  history: History,
): Promise<boolean> {
  for await (const state of history.statesOf(node)) {
    if (state.state === 'unknown') return false;
    if (state.state === 'absent') return state.commit !== '';
    if (state.state !== 'rendered') continue;
    const past = state.objects.filter(isClaim).find((object) => identityOf(object) === identityOf(claim));
    if (past?.className !== claim.className) return past === undefined;
  }
  return false;
}

async function wasEverDeclared(className: string, history: History): Promise<boolean> {
  const log = await history.log;
  // The pattern finds the class as a name, a key or an item of a list, but not after a claim's `storageClassName`.
  const pattern = `(name"?: *|- |[[,] *|^ *)["']?${className.replace(/[^\w-]/g, '.')}([^a-z0-9-]|$)`;
  return log.whyIncomplete !== undefined || (await log.changing(pattern, log.commits, [])).length > 0;
}

/** The removed claims that never got a volume, because the cluster surely lacks their class and always has. */
export async function claimsNeverBound(
  comparison: Comparison,
  nodes: readonly ApplicationNode[],
  history: History,
): Promise<ClaimResource[]> {
  const removed = comparison.objects.flatMap(({ before, after }) =>
    before && !after && isClaim(before) ? before : [],
  );
  if (removed.length === 0 || !holdsAllClasses(comparison.before)) return [];
  const pending = (unknownClass.cluster?.(comparison.before) ?? []).flatMap((result) =>
    'subject' in result && result.severity === 'error' ? result.subject : [],
  );
  const neverBound: ClaimResource[] = [];
  for (const claim of removed.filter((candidate) => pending.includes(candidate))) {
    const node = nodes.find(({ resource }) => resource.object === claim.owner?.object);
    if (
      node &&
      (await alwaysHadClass(claim, node, history)) &&
      !(await wasEverDeclared(claim.className, history))
    )
      neverBound.push(claim);
  }
  return neverBound;
}
