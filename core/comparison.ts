import { mapAt, sameData } from './data';
import type { ClusterFacts } from '../charts/plan/facts';
import { asApplication } from './argocd/application';
import { asProject } from './argocd/project';
import { fate, fateOfClaims } from './fate';
import type { Outcome } from './fate/outcome';
import { identityOf, latest, pairUp, Transition } from './fate/transition';
import type { Pair } from './fate/transition';
import type { ClusterRenderer, ReleaseOutcome } from '../src/load/helm/cluster-renderer';
import type { Resource, Release } from './cluster';
import { placeAll } from './placement';
import type { Side } from '../src/commands/diff/sides';

/** One cluster, before and after. `objects` holds what is in `dist/`, and what the changed releases render. */
export interface ClusterPairs {
  readonly facts: ClusterFacts;
  readonly objects: readonly Pair<Resource>[];
  readonly releases: readonly Pair<Release>[];
  readonly outcomes: readonly Pair<ReleaseOutcome>[];
  readonly transition: Transition<Resource>;
  readonly fateOf: (pair: Pair<Resource>) => Outcome | undefined;
  readonly claimsFateOf: (pair: Pair<Resource>) => Outcome | undefined;
}

/** `dist/` does not say which type a component has, so a mirror or wrapper is recognised through the input. */
function withDriverOf(before: Release, after: Release | undefined): Release {
  if (before.driver || !after?.driver || before.chartName !== after.chartName) return before;
  const { driver, valuesKey } = after;
  const values = valuesKey === undefined ? before.values : mapAt(before.values, [valuesKey]);
  return { ...before, driver, valuesKey, installation: { ...before.installation, values } };
}

/** Whether what it renders, or what Argo CD does with that, can differ. */
function isAffected({ before, after }: Pair<Release>, base: Side, head: Side): boolean {
  const inputs = ({ application: { object } }: Release, { resources }: Side): unknown => {
    const { name, sources, destination, namespace, syncOptions, project } = asApplication(object);
    const rights = resources.find(
      (one) => one.object.kind === 'AppProject' && one.object.metadata.name === project,
    );
    return [
      name,
      sources.map(({ written }) => written),
      destination,
      namespace,
      syncOptions,
      rights && asProject(rights.object),
    ];
  };
  return !before || !after || !sameData(inputs(before, base), inputs(after, head));
}

/** Without `renderer`, only what is in `dist/` is paired. */
export async function pairCluster(
  facts: ClusterFacts,
  base: Side,
  head: Side,
  renderer?: ClusterRenderer,
): Promise<ClusterPairs> {
  const releases = pairUp(base.releases, head.releases, ({ target }) => target).map(({ before, after }) => ({
    before: before && withDriverOf(before, after),
    after,
  }));
  const changed = releases.filter((pair) => isAffected(pair, base, head));
  const render = async (side: keyof Pair<Release>, { resources }: Side): Promise<ReleaseOutcome[]> => {
    if (renderer === undefined) return [];
    const wanted = changed.flatMap((pair) => pair[side] ?? []);
    // The others are rendered only for their CRDs, and only when a changed chart looks for some.
    const needsAll = (await Promise.all(wanted.map((one) => renderer.asksForCrds(one)))).includes(true);
    const outcomes = await renderer.renderAll(
      needsAll ? releases.flatMap((pair) => pair[side] ?? []) : wanted,
      facts,
      resources.map(({ object }) => object),
    );
    return outcomes.filter(({ release }) => wanted.includes(release));
  };
  const [old, fresh] = await Promise.all([render('before', base), render('after', head)]);
  const outcomes = pairUp(old, fresh, ({ release }) => release.target);

  // With one side missing, every object of the release would seem to come or go.
  const whole = outcomes.filter(({ before, after }) =>
    [before, after].every((one) => !one || one.state === 'rendered'),
  );
  const objectsOf = async (side: keyof Pair<Release>, { resources }: Side): Promise<Resource[]> => {
    const rendered = renderer
      ? await Promise.all(
          whole.flatMap((pair) => pair[side] ?? []).map((one) => renderer.steadyResources(one)),
        )
      : [];
    return placeAll([...rendered.flat(), ...resources]);
  };
  const [before, after] = await Promise.all([objectsOf('before', base), objectsOf('after', head)]);
  const transition = new Transition(before, after, {
    argocd: facts.argocd.version,
    kubernetes: facts.kubernetes,
  });
  // Applications and projects go by their targets, so that a new prefix or namespace is a change and no removal.
  const key = (one: Resource): string =>
    one.folder === 'root' || one.folder === 'apps' ? one.target : identityOf(one);
  return {
    facts,
    objects: pairUp(before, after, key),
    releases,
    outcomes,
    transition,
    fateOf: (pair) => fate(transition.pairOf(latest(pair)) ?? pair, transition),
    claimsFateOf: (pair) => fateOfClaims(pair, transition),
  };
}
