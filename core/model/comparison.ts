import { groupBy, sameData } from '../data';
import type { Masker } from '../differences';
import { fate, fateOfClaims, mayGoWhileInGit } from '../fate';
import type { Outcome } from '../fate/outcome';
import {
  identityOf,
  inBoth,
  isChanged,
  latest,
  pairObjects,
  pairUp,
  Transition,
  type Pair,
} from '../fate/transition';
import { once } from '../read';
import type { Cluster } from './cluster';
import type { Release, Render } from './release';
import { type Resource } from './resource';
import { maskerFor } from './secret-texts';
import type { ChangedFile, UncheckedInput } from './unchecked-input';

/** An Application's releases go by their charts. Where each side has one left over, those two are the same release. */
function pairReleases(before: Cluster, after: Cluster): Pair<Release>[] {
  const byTarget = [before, after].map(({ releases }) => groupBy(releases, ({ target }) => target));
  return pairUp(before.releases, after.releases, ({ target }) => target).flatMap((pair) => {
    const [old = [], fresh = []] = byTarget.map((side): Release[] => [
      ...(side.get(latest(pair).target) ?? []),
    ]);
    const take = (isSame: (a: Release, b: Release) => boolean): Pair<Release>[] =>
      old.slice().flatMap((release) => {
        const index = fresh.findIndex((other) => isSame(release, other));
        return index === -1
          ? []
          : { before: old.splice(old.indexOf(release), 1)[0], after: fresh.splice(index, 1)[0] };
      });
    return [
      ...take((a, b) => a.chartName === b.chartName && a.releaseName === b.releaseName),
      ...take((a, b) => a.chartName === b.chartName),
      ...take(() => old.length === 1 && fresh.length === 1),
      ...old.map((release) => ({ before: release })),
      ...fresh.map((release) => ({ after: release })),
    ];
  });
}

/** All that decides what a release renders and what Argo CD does with that. */
function inputsOf(release: Release, { facts, projects }: Cluster): unknown {
  const { source, application, values, suppliedFrom, uncheckedReason } = release;
  const { name, destination, destinationNamespace, syncOptions, project } = application;
  const rights = projects.find((resource) => resource.name === project)?.object.spec;
  return [
    source.written,
    values,
    suppliedFrom,
    uncheckedReason,
    name,
    destination,
    destinationNamespace,
    syncOptions,
    rights,
    facts.kubernetes,
    facts.apiVersions,
  ];
}

/** The edits of the files that either side reads. */
export function editsOf(
  { before, after }: Pair<Pick<UncheckedInput, 'reads'>>,
  edits: readonly ChangedFile[],
): ChangedFile[] {
  return edits.filter(({ path }) => before?.reads?.(path) || after?.reads?.(path));
}

/** A chart that leaves one Application and arrives in a new one has most likely been renamed. */
function renamedReleases(releases: readonly Pair<Release>[]): Required<Pair<Release>>[] {
  const added = releases.flatMap(({ before, after }) => (before ? [] : (after ?? [])));
  return releases.flatMap(({ before, after }) => {
    const alike = after ? [] : added.filter(({ chartName }) => chartName === before?.chartName);
    const heir =
      alike.find(({ releaseName }) => releaseName === before?.releaseName) ??
      alike.find(({ namespace }) => namespace === before?.namespace) ??
      alike[0];
    return before && heir ? { before, after: added.splice(added.indexOf(heir), 1)[0] as Release } : [];
  });
}

/** The releases that a change can reach. One source of an Application takes the others along, as they sync together. */
export function affectedReleases(
  before: Cluster,
  after: Cluster,
  edits: readonly ChangedFile[] = [],
): Pair<Release>[] {
  const isAffected = (pair: Pair<Release>): boolean =>
    !pair.before ||
    !pair.after ||
    !sameData(inputsOf(pair.before, before), inputsOf(pair.after, after)) ||
    editsOf(pair, edits).length > 0 ||
    mayGoWhileInGit(pair.after.application.object);
  const byApplication = groupBy(pairReleases(before, after), (pair) => latest(pair).target);
  return [...byApplication.values()].filter((pairs) => pairs.some(isAffected)).flat();
}

/** One cluster before and after a change. */
export class Comparison {
  /** What is in files, and what the releases render that both sides could render. */
  public readonly objects: readonly Pair<Resource>[];
  public readonly releases: readonly Pair<Release>[];
  /** The releases that go on under another Application's name. In `releases`, one leaves and one comes. */
  public readonly renamed: readonly Required<Pair<Release>>[];
  public readonly renders: readonly Pair<Render>[];
  public readonly transition: Transition<Resource>;
  public readonly masker: Masker;
  private readonly byKey: ReadonlyMap<string, Pair<Resource>>;
  private readonly fates = once((resource: Resource) =>
    fate(this.transition.pairOf(resource) ?? {}, this.transition),
  );

  public constructor(
    public readonly before: Cluster,
    public readonly after: Cluster,
    public readonly edits: readonly ChangedFile[] = [],
    /** From the base to each state that the cluster may pass through, while only a part of the change has arrived. */
    public readonly interims: readonly Comparison[] = [],
  ) {
    this.releases = pairReleases(before, after);
    this.renamed = renamedReleases(this.releases);
    const renders = new Map([...before.renders, ...after.renders].map((render) => [render.release, render]));
    const renderOf = (release?: Release): Render | undefined => release && renders.get(release);
    this.renders = this.releases
      .map((pair) => ({ before: renderOf(pair.before), after: renderOf(pair.after) }))
      .filter((pair) => pair.before ?? pair.after);
    // With one side missing, every object of the release would seem to come or go.
    const whole = this.renders.filter((pair) =>
      [pair.before, pair.after].every((render) => !render || render.state === 'rendered'),
    );
    const comparable = new Set(whole.flatMap((pair) => [pair.before?.release, pair.after?.release]));
    // An object that a chart and a file both have counts as the file's.
    const [old = [], fresh = []] = [before, after].map(({ resources, written }) => [
      ...resources.filter(({ renderedBy }) => renderedBy && comparable.has(renderedBy)),
      ...written,
    ]);
    const { argocd, kubernetes } = after.facts;
    const compared = new Set(after.context.length > 0 ? [...old, ...fresh].map(identityOf) : []);
    const context = after.resources.filter(
      (resource) => after.isContext(resource) && !compared.has(identityOf(resource)),
    );
    const versions = { argocd: argocd.version, kubernetes };
    this.transition = new Transition([...context, ...old], [...context, ...fresh], versions);
    this.objects = pairObjects(old, fresh, keyOf);
    this.byKey = new Map(this.objects.map((pair) => [keyOf(latest(pair)), pair]));
    this.masker = maskerFor(before, after, this.releases);
  }

  /** Both sides of an object, or of its owner. Empty for what neither side has. */
  public pairOf(resource: Resource | undefined): Pair<Resource> {
    return (resource && this.byKey.get(keyOf(resource))) ?? {};
  }

  /** The objects of a kind that both sides have. */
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

  /** Both sides of the object that it belongs to. */
  public objectOf(pair: Pair<UncheckedInput>): Pair<Resource> {
    return this.objects.find((object) => latest(object).target === latest(pair).subject.target) ?? {};
  }

  /** Whether the change can alter what Argo CD makes of it. */
  public touches(pair: Pair<UncheckedInput>): boolean {
    return (
      !pair.before || !pair.after || editsOf(pair, this.edits).length > 0 || isChanged(this.objectOf(pair))
    );
  }

  public fateOf(pair: Pair<Resource>): Outcome | undefined {
    // What is only context has no pair.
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

const keyOf = (resource: Resource): string => resource.stableKey ?? identityOf(resource);
