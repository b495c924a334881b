import { isGuessed, STAND_IN, STAND_IN_NOTICE, type StandInMark } from '../../../core/argocd/stand-in';
import { isLocal } from '../../../core/argocd/names';
import { sameData } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Render } from '../../../core/model/release';
import { isApplication, toResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { destinationSecret } from '../appsets/cluster-secrets';
import type { ClustersOfSet, ResolvedSource } from './resolved-source';
import type { RootSet } from './root-set';
import { counterpartOf } from './set';

/** The entries of `destinations`, as the cluster Secrets that they stand for. */
export const destinationSecrets = ({ facts }: RootSet): Resource[] =>
  (facts.destinations ?? []).map((entry) =>
    toResource(destinationSecret(entry), { cluster: '', locate: () => ({}) }),
  );

/** A child is in the stand-in cluster of its parent, unless it names a real cluster. */
export function standInOf(child: Resource, parent?: Resource): StandInMark | undefined {
  const mark = parent?.standIn;
  if (child.standIn !== undefined || mark === undefined) return child.standIn;
  const isSame = !isApplication(child) || isGuessed(child.destination, mark) || isLocal(child.destination);
  return isSame ? { ...mark, missingPath: undefined } : undefined;
}

/** Tells the user that a cluster is a stand-in. A report shows this once. */
export const standInNotices = (subject: Resource): UncheckedInput[] =>
  subject.standIn ? [{ subject, reason: STAND_IN_NOTICE, isOnlyListed: true, reads: () => false }] : [];

/** The source of an Application whose folder is gone. Git cannot tell whether its cluster is gone too. */
export function missingSource(subject: Resource, path: string): ResolvedSource {
  const reason = `${path} does not exist. If the set still selects such a cluster, its Application fails to sync and prunes nothing, so its data stays there.`;
  return {
    reads: () => false,
    mayHoldApplications: false,
    load: () => Promise.resolve({ uncheckedInputs: [{ subject, reason, losesNothing: true }] }),
  };
}

/**
 * A source that does not render for a stand-in may render for every real cluster, so it is unchecked and not broken.
 * It stays broken if it rendered for the same stand-in at the `base`.
 */
export function excuseGuesses(cluster: Cluster, base?: Cluster): Cluster {
  const guessed = cluster.applications.filter(({ standIn }) => standIn);
  if (guessed.length === 0) return cluster;
  const renderedAtBase = (target: string): boolean =>
    base !== undefined &&
    base.applications.some((application) => application.target === target) &&
    !base.renders.some(({ state, release }) => state !== 'rendered' && release.target === target) &&
    !base.uncheckedInputs.some(({ subject, isOnlyListed }) => !isOnlyListed && subject.target === target);
  const isExcused = (target: string, reason: string): boolean =>
    guessed.some(
      (application) =>
        application.target === target &&
        // The invented name of a release may be too long, and a label may need another value than the invented one.
        (reason.includes(STAND_IN) ||
          (application.standIn?.isSourceGuessed === true && !renderedAtBase(target))),
    );
  return cluster.with({
    renders: cluster.renders.map((render): Render =>
      render.state === 'failed' && isExcused(render.release.target, render.reason)
        ? { ...render, state: 'skipped' }
        : render,
    ),
    uncheckedInputs: cluster.uncheckedInputs.map((input) =>
      input.isBroken && isExcused(input.subject.target, input.reason) ? { ...input, isBroken: false } : input,
    ),
  });
}

/** The base's sets with the stand-ins that the head has added. Undefined if it has added none. */
export function withAddedStandIns(
  base: readonly ClustersOfSet[],
  head: readonly ClustersOfSet[],
): ClustersOfSet[] | undefined {
  const updated = base.map((old) => {
    const current = head.find(({ set }) => counterpartOf(set, base) === old)?.clusters;
    const isSame = !current || sameData(current.standIns, old.clusters.standIns);
    return isSame ? old : { ...old, clusters: { ...old.clusters, standIns: current.standIns } };
  });
  return updated.some((entry, index) => entry !== base[index]) ? updated : undefined;
}
