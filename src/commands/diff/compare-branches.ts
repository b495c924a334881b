import { groupBy, unique } from '../../../core/data';
import { inBoth, isChanged, latest, type Pair } from '../../../core/fate/transition';
import { unchecked, type Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { ChangedFile, UncheckedInput } from '../../../core/model/unchecked-input';
import type { ApplicationNode } from '../../load/sources/application-node';
import { excuseOffline } from '../../load/sources/coverage';
import type { Surroundings } from '../../load/sources/application-loader';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import { needsContext } from './context';
import type { Reach } from './reach';
import { isClaim, isClass, type Resource } from '../../../core/model/resource';

export interface Compared {
  readonly comparisons: readonly Comparison[];
  /** What the change does not reach, and could not be read for context. */
  readonly skipped: readonly Unchecked[];
}

interface Job extends Surroundings {
  readonly edits: readonly ChangedFile[];
  /** Edits of manifests that no known Application reads. One that could not be followed may. */
  readonly strays: readonly string[];
  readonly render: boolean;
  /** The files of the input that cannot be used. */
  readonly unusable: Pair<readonly UncheckedInput[]>;
}

const UNTOUCHED = 'It is unchanged and does not render here, so the change is judged without its objects.';

const mayHideBranches = (branch: ApplicationNode): boolean =>
  branch.sources.some(({ mayHoldApplications }) => mayHoldApplications) && branch.gaps.length > 0;

/** Any other Application may have a claim of its name, or the default class. */
const mayClash = (pair: Pair<Resource>): boolean =>
  pair.after !== undefined && (isClass(pair.after) || isClaim(pair.after)) && isChanged(pair);

/** With one side unread, all that the other has would seem to come or go. */
function lopsided(pairs: readonly Pair<ApplicationNode>[]): Set<string> {
  const uneven = inBoth(pairs).filter(({ before, after }) => before.gaps.length !== after.gaps.length);
  return new Set(uneven.map(({ after }) => after.key));
}

async function compareAll(reach: Reach, job: Job, isWide: boolean): Promise<Compared> {
  const { renderer, facts, edits, strays } = job;
  const { before, after } = reach.installations;
  const blind = lopsided(reach.pairs);
  const reached = reach.reached.flatMap((pair) =>
    [pair.before, pair.after].filter((node) => node !== undefined),
  );
  const hiding =
    strays.length > 0 ? [before, after].flatMap(({ nodes }) => nodes.filter(mayHideBranches)) : [];
  const mayReadStrays = new Set(hiding.flatMap(({ uncheckedInputs }) => uncheckedInputs));
  const touched = new Set<UncheckedInput | Release>([
    ...[before, after].flatMap(({ unread }) => unread),
    ...reached.flatMap(({ uncheckedInputs, releases }) => [...uncheckedInputs, ...releases]),
    ...mayReadStrays,
  ]);
  const passedOver: Unchecked[] = [];

  const sideOf = async (installation: ArgocdInstance, name: string): Promise<Cluster> => {
    const whole = installation.clusterOf(name, facts, ({ key }) => blind.has(key));
    const wanted = whole.releases.filter((release) => job.render && (isWide || touched.has(release)));
    const rendered = await renderer.render(whole, wanted);
    const isKept = (render: (typeof rendered.renders)[number]): boolean =>
      render.state === 'rendered' || touched.has(render.release);
    const unrendered = rendered.renders.filter((render) => !isKept(render));
    if (installation === after)
      passedOver.push(...unrendered.map(({ release }) => unchecked(release, UNTOUCHED)));
    const caveats = whole.uncheckedInputs
      .filter((one) => isWide && !touched.has(one) && !one.isOnlyListed)
      .map(({ subject }) => ({ subject, reason: UNTOUCHED, isOnlyListed: true }));
    const unread = whole.uncheckedInputs
      .filter((one) => touched.has(one))
      .map((one) =>
        mayReadStrays.has(one)
          ? { ...one, reads: (path: string) => strays.includes(path) || one.reads?.(path) === true }
          : one,
      );
    const files = name === '' ? (job.unusable[installation === after ? 'after' : 'before'] ?? []) : [];
    return excuseOffline(
      rendered.with({
        renders: rendered.renders.filter(isKept),
        uncheckedInputs: [...unread, ...caveats, ...files],
      }),
      renderer.tools.options,
    );
  };
  const names = unique(
    [
      '',
      ...(isWide
        ? [...before.clusterNames, ...after.clusterNames]
        : [...reached, ...hiding].map(({ resource }) => resource.cluster)),
      before.home,
      after.home,
    ],
    String,
  );
  const comparisons = await Promise.all(
    names.map(
      async (name) =>
        new Comparison(...(await Promise.all([sideOf(before, name), sideOf(after, name)])), edits),
    ),
  );
  return { comparisons, skipped: passedOver };
}

/** Compares what a change reaches. The rest is loaded only for a chart that asks for CRDs, or an object that names others. */
export async function compareBranches(reach: Reach, job: Job): Promise<Compared> {
  await reach.load();
  const releases = job.render ? reach.reached.flatMap((pair) => latest(pair).releases) : [];
  const asks = await Promise.all(releases.map((release) => job.renderer.releases.asksForCrds(release)));
  if (asks.includes(true)) await reach.load(true);
  const narrow = await compareAll(reach, job, false);
  const isEnough = narrow.comparisons.every(
    (comparison) => !comparison.objects.some((pair) => needsContext(pair, comparison) || mayClash(pair)),
  );
  if (isEnough || !job.render) return narrow;
  await reach.load(true);
  return compareAll(reach, job, true);
}

/** Gives each cluster's comparison those of the states that it may pass through. */
export async function withInterims(final: Compared, interims: readonly Reach[], job: Job): Promise<Compared> {
  const passing = await Promise.all(interims.map((reach) => compareBranches(reach, { ...job, strays: [] })));
  const byCluster = groupBy(
    passing.flatMap(({ comparisons }) => comparisons),
    ({ after }) => after.facts.name,
  );
  const comparisons = final.comparisons.map((comparison) => {
    const own = byCluster.get(comparison.after.facts.name);
    return own ? new Comparison(comparison.before, comparison.after, comparison.edits, own) : comparison;
  });
  return { ...final, comparisons };
}
