import { hookOf } from '../../../core/argocd/hooks';
import { groupBy } from '../../../core/data';
import { applyModeOf, applyRefusal, fateWhenApplied } from '../../../core/fate/applying';
import { blockedChanges } from '../../../core/fate/patching';
import { identityOf, isChanged, Transition, type Pair } from '../../../core/fate/transition';
import { finding, unchecked, withoutLine, type Finding, type Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import {
  describeClassTakenOut,
  describeFailedUpgrade,
  describeNeverBound,
  describeNeverSynced,
  neverSynced,
} from '../../rules/argocd/never-synced';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import { isRefusedByApi } from '../../rules/schemas/api-refusals';
import { shortId } from './commits';
import { failedUpgrades } from './failed-upgrades';
import type { History, PastState } from './history';
import { versionBeforeClassNamed } from './named-classes';
import { hasImpossibleIdentity } from './impossible-identity';
import { claimsNeverBound } from './unbound-claims';
import { withVersions, type Version } from './versions';

/* If Argo CD or the API server refused an earlier change, the base has it and the cluster does not. */

/** A cluster compared with itself, for its classes, CRDs and projects. */
const unchanged = once(
  ({ resources, facts }: Cluster) =>
    new Transition(resources, resources, { argocd: facts.argocd.version, kubernetes: facts.kubernetes }),
);

/** The Applications of which Argo CD syncs nothing, because their project denies one of their objects. */
const deniedApplications = once(({ resources, projects, facts }: Cluster) => {
  const transition = new Transition([], projects, {
    argocd: facts.argocd.version,
    kubernetes: facts.kubernetes,
  });
  const denied = resources.filter(
    (resource) => resource.owner && !transition.permits(resource.owner, resource),
  );
  return new Set(denied.map(({ owner }) => owner?.object));
});

const isDenied = ({ owner }: Resource, cluster: Cluster): boolean =>
  deniedApplications(cluster).has(owner?.object);

const isInvalid = (resource: Resource, cluster: Cluster): boolean =>
  isRefusedByApi(resource, cluster) || applyRefusal(resource, cluster.facts.argocd.version) !== undefined;

/** Whether each sync creates the object from nothing, so that no immutable field is in its way. */
function isCreatedAtEachSync({ object }: Resource): boolean {
  const hook = hookOf(object);
  return hook !== undefined && (hook.isDeletedBeforeCreation || hook.isDeletedOnSuccess);
}

/** Whether a sync of this version leaves the live object as it is. A removal is never refused. */
function isRefused(live: Resource | undefined, { resource, cluster }: Omit<Version, 'commit'>): boolean {
  if (!resource || !cluster) return false;
  if (isDenied(resource, cluster) || isInvalid(resource, cluster)) return true;
  return live !== undefined && fateWhenApplied(live, resource, unchanged(cluster))?.fate === 'refused';
}

/** The version that is live once these versions, newest first, have been synced in turn from the oldest on. */
const liveAfter = (versions: readonly Version[]): Version =>
  versions.reduceRight((live, next) => (isRefused(live.resource, next) ? live : next));

/** Whether the verdict on a changed object may rest on a version of it that was refused. It reads no history. */
function mayHaveBeenRefused({ before, after }: Pair<Resource>, comparison: Comparison): boolean {
  if (!before?.owner || (after && identityOf(before) !== identityOf(after))) return false;
  const matters = isWorkload(before) || dataAtRiskOf(before) !== undefined;
  if ((!after && !matters) || !isChanged({ before, after })) return false;
  const isBlocked =
    after &&
    !isCreatedAtEachSync(before) &&
    blockedChanges(before, after, applyModeOf(after), comparison.transition);
  if (isBlocked && comparison.fateOf({ before, after })?.fate !== 'updated') return true;
  return matters && (isInvalid(before, comparison.before) || isDenied(before, comparison.before));
}

/**
 * The earlier version that the cluster still runs, if the change can be applied to it. Someone may have recreated the
 * object by hand at any time. So any version counts if all later ones were refused.
 */
function liveVersion(
  pair: Required<Pick<Pair<Resource>, 'before'>> & Pair<Resource>,
  states: readonly PastState[],
  comparison: Comparison,
): Version | undefined {
  const { before, after } = pair;
  const base: Version = { commit: '', resource: before, cluster: comparison.before };
  const versions = [base];
  for (const state of states) {
    if (state.state === 'rendered') {
      const resource = state.objects.find((object) => identityOf(object) === identityOf(before));
      versions.push({ commit: state.commit, resource, cluster: state.cluster });
      if (!resource) break;
    }
    // The first commit of a repository, or a project that has always denied it, may describe what was running already.
    // An invalid object cannot have been running, though, so it may be corrected.
    const isCorrected =
      (after !== undefined || hasImpossibleIdentity(before, comparison.before)) &&
      versions.every(({ resource }) => !resource || isInvalid(resource, comparison.before));
    if (
      state.state === 'absent' &&
      (state.commit !== '' || isCorrected) &&
      !isDenied(before, comparison.before)
    )
      versions.push({ commit: state.commit });
  }
  if (!isChanged({ before, after: liveAfter(versions).resource })) return undefined;
  return versions.find(
    (version, index) =>
      index > 0 &&
      !isRefused(undefined, version) &&
      liveAfter(versions.slice(0, index + 1)) === version &&
      (after
        ? !isRefused(version.resource, { resource: after, cluster: comparison.after })
        : !version.resource),
  );
}

/** Compares each object whose version at the base was refused with the last version that could be applied. */
export async function withoutRefusedChanges(
  comparison: Comparison,
  { nodes, loader }: ArgocdInstance,
  history: History,
): Promise<{ comparison: Comparison; results: (Finding | Unchecked)[] }> {
  const { waivers = [] } = loader.rootSet;
  const suspects = comparison.objects
    .filter((pair) => mayHaveBeenRefused(pair, comparison))
    .flatMap(({ before, after }) =>
      before?.cluster === comparison.before.facts.name ? { before, after } : [],
    );
  const versions = new Map<string, Version>();
  const results: (Finding | Unchecked)[] = [];
  for (const [owner, pairs] of groupBy(suspects, ({ before }) => before.owner?.object)) {
    const node = nodes.find(({ resource }) => resource.object === owner);
    if (!node) continue;
    const identities = new Set(pairs.map(({ before }) => identityOf(before)));
    const states: PastState[] = [];
    for await (const state of history.statesOf(node)) {
      states.push(state);
      if (state.state === 'rendered' && !state.objects.some((object) => identities.has(identityOf(object))))
        break;
    }
    const oldest = states.at(-1);
    for (const pair of pairs) {
      const subject = pair.after ?? withoutLine(pair.before);
      const live = liveVersion(pair, states, comparison);
      const unnamed = versionBeforeClassNamed(pair, states, comparison);
      if (live) {
        versions.set(identityOf(pair.before), live);
        results.push(
          finding(
            neverSynced,
            subject,
            describeNeverSynced(pair.before, live.resource && shortId(live.commit)),
          ),
        );
      } else if (unnamed) {
        versions.set(identityOf(pair.before), unnamed);
        results.push(
          finding(neverSynced, subject, describeClassTakenOut(pair.before, shortId(unnamed.commit))),
        );
      } else if (oldest?.state === 'unknown') {
        results.push(
          unchecked(
            subject,
            `Whether its version at the base ever reached the cluster is not known. ${oldest.reason}`,
          ),
        );
      }
    }
  }
  for (const claim of await claimsNeverBound(comparison, nodes, history)) {
    versions.set(identityOf(claim), { commit: '' });
    results.push(finding(neverSynced, withoutLine(claim), describeNeverBound(claim)));
  }
  for (const { workload, version } of await failedUpgrades(comparison, nodes, waivers, history)) {
    if (versions.has(identityOf(workload))) continue;
    versions.set(identityOf(workload), version);
    results.push(finding(neverSynced, workload, describeFailedUpgrade(workload, shortId(version.commit))));
  }
  if (versions.size === 0) return { comparison, results };
  const { before, after, changedFiles, interims } = comparison;
  const rewound = interims.map(
    (interim) => new Comparison(withVersions(interim.before, versions), interim.after, changedFiles),
  );
  return {
    comparison: new Comparison(withVersions(before, versions), after, changedFiles, rewound),
    results,
  };
}
