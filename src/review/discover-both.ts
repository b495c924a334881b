import { join, posix } from 'node:path';
import type { ClusterFacts } from '../../core/model/facts';
import { loadSettings, SETTINGS_FILE } from '../load/config/settings';
import { ApplicationLoader } from '../load/sources/application-loader';
import { discoverApplications } from '../load/sources/discovery';
import type { Renderers, RootPair, RootSet } from '../load/sources/root-set';
import { withAddedStandIns } from '../load/sources/stand-ins';
import { WorkingTree } from '../load/tree/working-tree';
import type { Graphs } from './affected-applications';

type Destinations = ClusterFacts['destinations'];

/** The `destinations` in the `stowage.yaml` that is nearest to the roots. */
function destinationsIn({ tree, paths, repositories }: RootSet): Destinations {
  const snapshot = tree();
  const upFrom = (path: string): string[] =>
    path === posix.dirname(path) ? [path] : [path, ...upFrom(posix.dirname(path))];
  const folder = [...upFrom(paths[0] ?? '.'), repositories.checkout.pathOf('.')].find((path) =>
    snapshot.has(posix.join(path, SETTINGS_FILE)),
  );
  if (folder === undefined) return undefined;
  const { destinations } = loadSettings(new WorkingTree(join(snapshot.root, folder))).settings ?? {};
  return destinations?.length ? destinations : undefined;
}

/** Each side has its own `destinations`. Adding or removing the key changes no cluster, so both sides then share it. */
function withDestinations({ before, after }: RootPair): RootPair {
  if (after.facts.name !== '') return { before, after };
  const [old, current] = [destinationsIn(before), after.facts.destinations];
  return {
    before: { ...before, facts: { ...before.facts, destinations: old ?? current } },
    after: { ...after, facts: { ...after.facts, destinations: current ?? old } },
  };
}

/** The roots as they would be if the change did not add `destinations`. Undefined if it does not. */
export function withoutNewDestinations({ before, after }: RootPair): RootPair | undefined {
  if (!after.facts.destinations || destinationsIn(before)) return undefined;
  return { before, after: { ...after, facts: { ...after.facts, destinations: undefined } } };
}

/** Finds the Applications of both sides of a change, so that the two agree on the clusters. */
export async function discoverBoth(roots: RootPair, renderers: Renderers): Promise<Graphs> {
  const { before, after } = withDestinations(roots);
  const base = await discoverApplications(new ApplicationLoader(before, renderers));
  const [only, other] = base.instances;
  const clusterOf = (key: string): string | undefined =>
    other ? undefined : only?.roots.map((root) => root.family.get(key)).find(Boolean)?.resource.cluster;
  const { clusterSecrets, setClusters, setApplications } = base.loader;
  const head = await discoverApplications(
    new ApplicationLoader(after, renderers, { clusterOf, clusterSecrets, setClusters, setApplications }),
    base,
  );
  // A cluster that the change names for the first time may have had Applications before, from the set's defaults.
  const completed = withAddedStandIns(setClusters, head.loader.setClusters);
  if (!completed) return { before: base, after: head };
  const loader = new ApplicationLoader(before, renderers, { setClusters: completed });
  return { before: await discoverApplications(loader), after: head };
}
