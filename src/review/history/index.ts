import type { Pair } from '../../../core/fate/transition';
import type { Finding, Unchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Risk } from '../../../core/model/rule';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import {
  applicationsThatStartDeleting,
  leftoverDeleted,
  riskToWaived,
} from '../../rules/data/leftover-deleted';
import { judgeChange } from '../../rules/judge';
import { History } from './history';
import { rewindBroken } from './last-rendered';
import { risksToLeftovers } from './left-behind';
import { markTypos, typosCorrectedIn } from './mistyped-revisions';
import { versionsBeforePause } from './pauses';
import { withoutRefusedChanges } from './refused-changes';
import { untracedRemovals } from './waived-removals';
import { reloadWithdrawn } from './withdrawn-sources';

/** The Applications of one Argo CD, before and after a change. */
interface Applications {
  readonly instances: Required<Pair<ArgocdInstance>>;
  readonly affected: readonly Pair<ApplicationNode>[];
  readonly render: boolean;
  load(which: 'affected'): Promise<void>;
}

async function judgeLeftovers(
  comparison: Comparison,
  base: ArgocdInstance,
  history: History,
): Promise<(Finding | Unchecked)[]> {
  const sweeping = applicationsThatStartDeleting(comparison);
  if (sweeping.length === 0) return [];
  const { nodes } = base;
  const risks: (Risk | Unchecked)[] = [];
  const seen: string[] = [];
  for (const application of sweeping) {
    const node = nodes.find(({ resource }) => resource.object === application.object);
    const found = node && (await risksToLeftovers(node, application, comparison, history));
    risks.push(...(found?.results ?? []));
    seen.push(...(found?.seen ?? []));
  }
  const waived = await untracedRemovals(base.loader.rootSet.waivers ?? [], seen, comparison, history);
  risks.push(...waived.flatMap((target) => riskToWaived(target, sweeping, comparison)));
  return judgeChange(comparison, [{ ...leftoverDeleted, change: () => risks }]);
}

/**
 * Compares a change with what the cluster runs, where Git's history shows that this is not the base. History is read only
 * for an Application that does not render at the base, an object whose change would be refused, or a change that
 * starts to delete or ends a pause. `compare` is called again once the base has been corrected.
 */
export async function compareWithHistory(
  applications: Applications,
  review: { readonly top: string; readonly commit: string },
  compare: () => Promise<Comparison[]>,
): Promise<{ comparisons: Comparison[]; results: (Finding | Unchecked)[] }> {
  const { instances } = applications;
  const history = new History(instances.before, review, applications.render);
  const results: (Finding | Unchecked)[] = [];
  if (applications.render && (await reloadWithdrawn(applications.affected, instances.before)))
    await applications.load('affected');
  for (const pair of applications.affected) {
    const typos = typosCorrectedIn(pair);
    history.typos.push(...typos);
    if (pair.before) markTypos(pair.before, typos);
  }
  let withBase = await compare();
  // A parent that is put back may bring children that do not render either.
  for (const tried = new Set<ApplicationNode | undefined>(); ;) {
    const pairs = applications.affected.filter(({ before }) => !tried.has(before));
    for (const { before } of pairs) tried.add(before);
    const { hasRewound, notes } = await rewindBroken(pairs, withBase, instances, history);
    results.push(...notes);
    if (!hasRewound) break;
    await applications.load('affected');
    withBase = await compare();
  }

  const comparisons: Comparison[] = [];
  for (const original of withBase) {
    const { comparison, results: refusals } = await withoutRefusedChanges(
      original,
      instances.before,
      history,
    );
    comparison.beforePause = await versionsBeforePause(comparison, instances.before.nodes, history);
    comparisons.push(comparison);
    results.push(...refusals, ...(await judgeLeftovers(comparison, instances.before, history)));
  }
  return { comparisons, results };
}
