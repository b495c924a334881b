import { IN_CLUSTER } from '../../core/argocd/names';
import { compareText, groupBy, sameData } from '../../core/data';
import { isChanged, latest, type Pair } from '../../core/fate/transition';
import type { Location } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { Resource } from '../../core/model/resource';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ApplicationGraph } from '../load/sources/discovery';
import { nodesOf, whyUnrendered } from '../load/sources/rendering';
import type { AffectedApplications } from './affected-applications';

/**
 * A change reaches an Application that is `unchanged`, and it renders as before. It does not reach one that is `untouched`.
 * Without a change, an Application is `rendered` or not.
 */
export type ApplicationState =
  'added' | 'removed' | 'changed' | 'unchanged' | 'untouched' | 'rendered' | 'not rendered';

/** An Application or an ApplicationSet, with those that it creates. */
export interface ApplicationTree extends Location {
  readonly target: string;
  /** The cluster that it syncs to. */
  readonly cluster: string;
  readonly state: ApplicationState;
  /** Why some of its objects are not known. */
  readonly reason?: string;
  /** How many objects it has, where all Applications are rendered. */
  readonly objects?: number;
  readonly children: readonly ApplicationTree[];
}

const identify = ({ resource }: ApplicationNode): Location & Pick<ApplicationTree, 'target' | 'cluster'> => ({
  target: resource.target,
  cluster: resource.cluster || IN_CLUSTER.name,
  ...resource.locate([]),
});

const byName = (trees: ApplicationTree[]): ApplicationTree[] =>
  trees.sort((a, b) => compareText(a.target, b.target) || compareText(a.cluster, b.cluster));

/** The Applications of a command that renders them all. */
export function renderedApplications(
  graphs: readonly ApplicationGraph[],
  clusters: readonly Cluster[],
): ApplicationTree[] {
  const objectsByRelease = new Map(
    clusters.flatMap(({ rendered }) => rendered).map(({ release, resources }) => [release, resources.length]),
  );
  const treeOf = (node: ApplicationNode): ApplicationTree => {
    const reason = whyUnrendered(node, clusters);
    return {
      ...identify(node),
      state: reason === undefined ? 'rendered' : 'not rendered',
      reason,
      objects: node.releases.reduce(
        (sum, release) => sum + (objectsByRelease.get(release) ?? 0),
        node.children.length + node.resources.length,
      ),
      children: byName(node.children.map(treeOf)),
    };
  };
  return nodesOf(graphs)
    .filter(({ parent }) => !parent)
    .map(treeOf);
}

const keyOf = ({ cluster, target }: Resource): string => `${cluster} ${target}`;

/** The Applications and sets of which an object changes, arrives or leaves. */
function changedOwners(comparisons: readonly Comparison[]): Set<string> {
  const ownersOf = ({ before, after }: Pair<Resource>): string[] =>
    [before, after].flatMap((side) => side?.owner ?? side?.generatedBy ?? []).map(keyOf);
  const pairs = comparisons.flatMap(({ objects }) => objects);
  return new Set(
    pairs.filter((pair) => isChanged(pair) || new Set(ownersOf(pair)).size > 1).flatMap(ownersOf),
  );
}

/** The Applications of both sides of a change, as far as the review has loaded them. */
export function reviewedApplications(
  instances: readonly AffectedApplications[],
  comparisons: readonly Comparison[],
): ApplicationTree[] {
  const owners = changedOwners(comparisons);
  const clusters = comparisons.flatMap(({ before, after }) => [before, after]);
  return instances.flatMap(({ pairs, affected, render }) => {
    const whyUnknown = (node: ApplicationNode): string | undefined =>
      whyUnrendered(node, clusters) ??
      (render || node.releases.every(({ isInflated }) => isInflated)
        ? undefined
        : 'Its chart is not rendered in this run.');
    const reached = new Set(affected.map((pair) => latest(pair).key));
    const byParent = groupBy(pairs, (pair) => latest(pair).parent?.key);
    const stateOf = ({ before, after }: Pair<ApplicationNode>, reason?: string): ApplicationState => {
      if (!before || !after) return after ? 'added' : 'removed';
      if (!reached.has(after.key)) return 'untouched';
      if (reason !== undefined) return 'not rendered';
      const isSame = sameData(before.resource.object, after.resource.object);
      return isSame && !owners.has(keyOf(after.resource)) ? 'unchanged' : 'changed';
    };
    const treeOf = (pair: Pair<ApplicationNode>, parent: Pair<ApplicationNode> = {}): ApplicationTree => {
      const node = latest(pair);
      // Below a parent that is unreadable on one side, an Application only seems to arrive or to leave.
      const lacking = pair.before ? !pair.after && parent.after : parent.before;
      const isGuess =
        lacking && lacking.uncheckedSources.length > (node.parent?.uncheckedSources.length ?? 0);
      const reason = isGuess
        ? 'Its parent could not be read on one side of the change.'
        : ((pair.after && whyUnknown(pair.after)) ?? (pair.before && whyUnknown(pair.before)));
      return {
        ...identify(node),
        state: isGuess ? 'not rendered' : stateOf(pair, reason),
        reason: reached.has(node.key) || node.uncheckedSources.length > 0 ? reason : undefined,
        children: byName((byParent.get(node.key) ?? []).map((child) => treeOf(child, pair))),
      };
    };
    return (byParent.get(undefined) ?? []).map((root) => treeOf(root));
  });
}
