import { unique } from '../../core/data';
import { inBoth, latest, type Pair } from '../../core/fate/transition';
import type { Subject } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import { Comparison } from '../../core/model/comparison';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import type { ClusterRenderer } from '../load/helm/cluster-renderer';
import type { ApplicationNode } from '../load/sources/application-node';
import type { ArgocdInstance } from '../load/sources/argocd-instance';
import { excuseOffline } from '../load/sources/rendering';
import type { AffectedApplications } from './affected-applications';
import { needsContext } from './context';

export interface CompareOptions {
  readonly helm: ClusterRenderer;
  /** False for `--no-render`. */
  readonly render: boolean;
  /** Changed manifests that no known Application reads. An Application that could not be discovered may read them. */
  readonly strayFiles?: readonly string[];
  /** The comparisons for the states that each cluster may pass through, by the cluster's name. */
  readonly interims?: ReadonlyMap<string, readonly Comparison[]>;
}

const UNAFFECTED = 'It is unchanged and does not render here, so the change is judged without its objects.';

const mayHideApplications = (node: ApplicationNode): boolean =>
  node.sources.some((source) => source.mayHoldApplications) && node.uncheckedSources.length > 0;

const isPlainFolder = ({ sources }: ApplicationNode): boolean =>
  sources.every(({ type, folder }) => type === 'directory' && folder !== undefined);

const bothSides = <T>({ before, after }: Pair<T>): T[] =>
  [before, after].filter((side) => side !== undefined);

/** With `withContext`, the Applications that the change does not affect are rendered too. They block nothing. */
async function compareClusters(
  applications: AffectedApplications,
  { helm, render, strayFiles = [], interims }: CompareOptions,
  withContext: boolean,
): Promise<Comparison[]> {
  const { before, after } = applications.instances;
  // If a source is unchecked on one side only, all objects of the other side would seem to come or go.
  const uncheckedOnOneSide = new Set(
    inBoth(applications.pairs)
      .filter((pair) => pair.before.uncheckedSources.length !== pair.after.uncheckedSources.length)
      .map((pair) => pair.after.key),
  );
  const affected = applications.affected.flatMap(bothSides);
  const hiding = strayFiles.length > 0 ? [...before.nodes, ...after.nodes].filter(mayHideApplications) : [];
  const mayReadStrays = new Set(hiding.flatMap(({ uncheckedInputs }) => uncheckedInputs));
  const affectedInputs = new Set(
    [before, after, ...affected, ...hiding].flatMap(({ uncheckedInputs }) => uncheckedInputs),
  );
  const affectedReleases = new Set(affected.flatMap(({ releases }) => releases));

  const renderedSide = (instance: ArgocdInstance, name: string): Promise<Cluster> => {
    const cluster = instance.clusterOf(name, ({ key }) => uncheckedOnOneSide.has(key));
    const wanted = cluster.releases.filter(
      (release) => render && (withContext || affectedReleases.has(release)),
    );
    return helm.render(cluster, wanted);
  };
  const onlyListed = (subject: Subject): UncheckedInput => ({
    subject,
    reason: UNAFFECTED,
    isOnlyListed: true,
  });
  const relevantInputs = ({ uncheckedInputs, isComplete }: Cluster): UncheckedInput[] =>
    uncheckedInputs.flatMap((input) => {
      if (mayReadStrays.has(input))
        return {
          ...input,
          reads: (path: string) => strayFiles.includes(path) || input.reads?.(path) === true,
        };
      if (affectedInputs.has(input)) return input;
      return (withContext || isComplete) && !input.isOnlyListed ? onlyListed(input.subject) : [];
    });

  const compare = async (name: string): Promise<Comparison> => {
    const sides = await Promise.all([renderedSide(before, name), renderedSide(after, name)]);
    // An unaffected Application that does not render on one side is left out of both.
    const failed = sides
      .flatMap(({ renders }) => renders)
      .filter(({ state, release }) => state !== 'rendered' && !affectedReleases.has(release))
      .map(({ release }) => release);
    const leftOut = new Map(failed.map((release) => [release.target, release]));
    const finished = (cluster: Cluster): Cluster => {
      const renders = cluster.renders.filter(
        ({ release }) => affectedReleases.has(release) || !leftOut.has(release.target),
      );
      const context = renders
        .map(({ release }) => release)
        .filter((release) => !affectedReleases.has(release));
      const uncheckedInputs = [...relevantInputs(cluster), ...[...leftOut.values()].map(onlyListed)];
      return excuseOffline(cluster.with({ renders, context, uncheckedInputs }), helm.tools.options);
    };
    return new Comparison(
      finished(sides[0]),
      finished(sides[1]),
      applications.changedFiles.files,
      interims?.get(name),
    );
  };
  const destinations = withContext
    ? [...before.clusterNames, ...after.clusterNames]
    : [...affected, ...hiding].map(({ resource }) => resource.cluster);
  return Promise.all(
    unique([after.home, ...destinations, before.clusterOfUnowned, after.clusterOfUnowned], String).map(
      compare,
    ),
  );
}

/** Loads what a change affects. A model of the whole cluster also gets all plain manifests, which cost little. */
export function loadAffected(applications: AffectedApplications, render: boolean): Promise<void> {
  const { isComplete } = applications.instances.after.loader.rootSet;
  return applications.load(
    (node) => isComplete && isPlainFolder(node),
    (node) => render || !node.hasOnlyCharts,
  );
}

/**
 * Compares each cluster that the loaded change affects. All other Applications are loaded only for a chart that asks
 * which CRDs there are, or for a changed object that may depend on them.
 */
export async function compareAffected(
  applications: AffectedApplications,
  options: CompareOptions,
): Promise<Comparison[]> {
  if (!options.render) return compareClusters(applications, options, false);
  const releases = applications.affected.flatMap((pair) => latest(pair).releases);
  const asksForCrds = await Promise.all(
    releases.map((release) => options.helm.releases.asksForCrds(release)),
  );
  if (asksForCrds.includes(true)) await applications.load(() => true);
  const comparisons = await compareClusters(applications, options, false);
  const hasAll =
    applications.instances.after.nodes.every(({ isLoaded }) => isLoaded) && comparisons.every(isAllRendered);
  if ((hasAll && comparisons.length === 1) || !comparisons.some(needsContext)) return comparisons;
  await applications.load(() => true);
  return compareClusters(applications, options, true);
}

const isAllRendered = ({ after }: Comparison): boolean =>
  after.isComplete && after.renders.length === after.releases.length;
