import { groupBy, sameData, valueAt, withValue } from '../data';
import { Masker } from '../differences';
import { fate, fateOfClaims } from '../fate';
import { isDestroyed, type Outcome } from '../fate/outcome';
import { identityOf, inBoth, latest, pairObjects, pairUp, Transition, type Pair } from '../fate/transition';
import { once } from '../read';
import type { Cluster } from './cluster';
import type { Release, Render } from './release';
import type { Resource } from './resource';
import { maskOptionsFor } from './secret-texts';
import type { ChangedFile, UncheckedInput } from './unchecked-input';

const keyOf = (resource: Resource): string => resource.stableKey ?? identityOf(resource);

type Match = (before: Release, after: Release) => boolean;

const sameChart: Match = (a, b) => a.chartName === b.chartName;
const sameChartAndName: Match = (a, b) => sameChart(a, b) && a.releaseName === b.releaseName;
const sameChartAndNamespace: Match = (a, b) => sameChart(a, b) && a.namespace === b.namespace;

/** Removes from the two sets, and returns, the pairs that pass the first test, then the pairs that pass the next, and so on. */
function takePairs(olds: Set<Release>, news: Set<Release>, tests: Match[]): Required<Pair<Release>>[] {
  return tests.flatMap((matches) =>
    [...olds].flatMap((before) => {
      const after = [...news].find((candidate) => matches(before, candidate));
      if (!after) return [];
      olds.delete(before);
      news.delete(after);
      return { before, after };
    }),
  );
}

/** Pairs the releases of each Application by their charts. If each side has one left over, those two are a pair. */
function pairReleases(before: Cluster, after: Cluster): Pair<Release>[] {
  const oldByApplication = groupBy(before.releases, ({ target }) => target);
  const newByApplication = groupBy(after.releases, ({ target }) => target);
  return pairUp(before.releases, after.releases, ({ target }) => target).flatMap((pair) => {
    const olds = new Set(oldByApplication.get(latest(pair).target));
    const news = new Set(newByApplication.get(latest(pair).target));
    return [
      ...takePairs(olds, news, [sameChartAndName, sameChart, () => olds.size === 1 && news.size === 1]),
      ...[...olds].map((release) => ({ before: release })),
      ...[...news].map((release) => ({ after: release })),
    ];
  });
}

/** A chart that leaves one Application and arrives in a new Application has most likely been renamed. */
function renamedReleases(releases: readonly Pair<Release>[]): Required<Pair<Release>>[] {
  const removed = new Set(releases.filter(({ after }) => !after).map(latest));
  const added = new Set(releases.filter(({ before }) => !before).map(latest));
  return takePairs(removed, added, [sameChartAndName, sameChartAndNamespace, sameChart]);
}

/** The fields of an Application that neither change its objects nor what happens to them. */
const WITHOUT_EFFECT = ['spec.info', 'spec.revisionHistoryLimit', 'spec.syncPolicy.retry'];

function effectiveSettings(resource: Resource | undefined): unknown {
  if (!resource) return undefined;
  const { metadata, ...content } = WITHOUT_EFFECT.reduce(
    (object, path) => (valueAt(object, path) === undefined ? object : withValue(object, path, undefined)),
    resource.object,
  );
  return [content, valueAt(metadata, 'finalizers')];
}

/** One cluster before and after a change. */
export class Comparison {
  /** The objects in files, and the objects of the releases that could be rendered on both sides. */
  public readonly objects: readonly Pair<Resource>[];
  public readonly releases: readonly Pair<Release>[];
  /** The releases that move to an Application with another name. In `releases`, each is a removal and an addition. */
  public readonly renamed: readonly Required<Pair<Release>>[];
  public readonly renders: readonly Pair<Render>[];
  public readonly transition: Transition<Resource>;
  public readonly masker: Masker;
  /** The comparisons of the clusters that the same Argo CD syncs to, as far as they were made. */
  public destinations: readonly Comparison[] = [];
  /** From history: for an object of the base that the change starts again, its last version before it was paused. */
  public beforePause: ReadonlyMap<Resource, Resource> = new Map();
  private readonly byKey: ReadonlyMap<string, Pair<Resource>>;
  private readonly fates = once((resource: Resource) =>
    fate(this.transition.pairOf(resource) ?? {}, this.transition),
  );

  public constructor(
    public readonly before: Cluster,
    public readonly after: Cluster,
    public readonly changedFiles: readonly ChangedFile[] = [],
    /** The comparisons of the base with each state that the cluster may pass through while the change is partly synced. */
    public readonly interims: readonly Comparison[] = [],
  ) {
    this.releases = pairReleases(before, after);
    this.renamed = renamedReleases(this.releases);
    const renders = new Map([...before.renders, ...after.renders].map((render) => [render.release, render]));
    const renderOf = (release?: Release): Render | undefined => release && renders.get(release);
    this.renders = this.releases
      .map((pair) => ({ before: renderOf(pair.before), after: renderOf(pair.after) }))
      .filter((pair) => pair.before ?? pair.after);
    // If only one side has rendered, every object of the release would seem to be added or removed.
    const comparable = new Set(
      this.renders
        .filter((pair) => [pair.before, pair.after].every((render) => !render || render.state === 'rendered'))
        .flatMap((pair) => [pair.before?.release, pair.after?.release]),
    );
    // The files come last, so an object that both a chart and a file have counts as the file's.
    const objectsOf = ({ resources, written }: Cluster): Resource[] => [
      ...resources.filter(({ renderedBy }) => renderedBy && comparable.has(renderedBy)),
      ...written,
    ];
    const [oldObjects, newObjects] = [objectsOf(before), objectsOf(after)];
    const { argocd, kubernetes } = after.facts;
    this.transition = new Transition(
      oldObjects,
      newObjects,
      { argocd: argocd.version, kubernetes },
      { before: before.settings, after: after.settings },
    );
    this.objects = pairObjects(oldObjects, newObjects, keyOf);
    this.byKey = new Map(this.objects.map((pair) => [keyOf(latest(pair)), pair]));
    this.masker = new Masker(maskOptionsFor([before, after]));
  }

  /** Both sides of an object. It is empty for an object that neither side has. */
  public pairOf(resource: Resource | undefined): Pair<Resource> {
    return (resource && this.byKey.get(keyOf(resource))) ?? {};
  }

  public inBoth<T extends Resource>(is: (resource: Resource) => resource is T): Required<Pair<T>>[] {
    return inBoth(this.objects).flatMap(({ before, after }) =>
      is(before) && is(after) ? { before, after } : [],
    );
  }

  /** What could not be read, on one side or on both. */
  public get uncheckedInputs(): Pair<UncheckedInput>[] {
    return pairUp(
      this.before.uncheckedInputs,
      this.after.uncheckedInputs,
      ({ subject, reason }) => `${subject.target} ${reason}`,
    );
  }

  public objectOf(pair: Pair<UncheckedInput>): Pair<Resource> {
    return this.objects.find((object) => latest(object).target === latest(pair).subject.target) ?? {};
  }

  /** The changed files that a release or an unchecked input reads, on either side. */
  public filesReadBy({ before, after }: Pair<Pick<UncheckedInput, 'reads'>>): ChangedFile[] {
    return this.changedFiles.filter(({ path }) => before?.reads?.(path) || after?.reads?.(path));
  }

  /** Whether the change can alter what Argo CD renders from an unchecked input, or what it does with the result. */
  public touches(pair: Pair<UncheckedInput>): boolean {
    if (!pair.before || !pair.after || this.filesReadBy(pair).length > 0) return true;
    return this.altersOrDeletes(this.objectOf(pair));
  }

  /** The same for a release. One that has only got another owner or project renders as before. */
  public touchesRelease(pair: Pair<Release>): boolean {
    const { before, after } = pair;
    if (!before || !after || this.filesReadBy(pair).length > 0) return true;
    const inputsOf = ({ values, uncheckedReason, suppliedFrom }: Release, { facts }: Cluster): unknown => [
      values,
      uncheckedReason,
      suppliedFrom,
      facts.kubernetes,
      facts.apiVersions,
    ];
    // Only the cluster's copy of the Application has the namespace by which it is paired.
    const application = this.after.applications.find(({ object }) => object === after.application.object);
    return (
      !application ||
      !sameData(inputsOf(before, this.before), inputsOf(after, this.after)) ||
      this.altersOrDeletes(this.pairOf(application))
    );
  }

  private altersOrDeletes(pair: Pair<Resource>): boolean {
    return (
      !sameData(effectiveSettings(pair.before), effectiveSettings(pair.after)) ||
      isDestroyed(this.fateOf(pair))
    );
  }

  public fateOf(pair: Pair<Resource>): Outcome | undefined {
    return (pair.before ?? pair.after) ? this.fates(latest(pair)) : undefined;
  }

  public fateOfClaims(statefulSet: Pair<Resource>): Outcome | undefined {
    return fateOfClaims(statefulSet, this.transition);
  }

  /** The fate of an object's data, which for a StatefulSet is that of its claims. */
  public fateOfData(pair: Pair<Resource>): Outcome | undefined {
    return pair.before?.kind === 'StatefulSet' ? this.fateOfClaims(pair) : this.fateOf(pair);
  }
}
