import { Generation } from '../generate/generation';
import { load } from '../load/config/repository';
import { readManifests } from '../load/manifests/read';
import type { ApplicationNode } from '../load/sources/application-node';
import { loadApplications, type ApplicationGraph } from '../load/sources/discovery';
import { workingTreeRoots, type Renderers, type RootSet } from '../load/sources/root-set';
import { WorkingTree } from '../load/tree/working-tree';
import { ignoredFiles, type LoadFlags, type Scope } from './scope';

/** The Applications of the working tree, for the commands that compare it with no base. */
export interface LoadedTree {
  readonly generation?: Generation;
  /** The graph of each generated cluster, and then that of the roots that are written by hand. */
  readonly graphs: readonly ApplicationGraph[];
  readonly handWritten?: ApplicationGraph;
}

/** Generated clusters are loaded as their input describes them, whether or not `dist/` is current. */
export async function loadWorkingTree(
  scope: Scope,
  { repoUrl }: LoadFlags,
  renderers: Renderers,
  isWanted?: (node: ApplicationNode) => boolean,
): Promise<LoadedTree> {
  const { cwd, paths, generated } = scope;
  const generation = generated && new Generation(await load(new WorkingTree(cwd)), generated.only);
  const rootSets: RootSet[] = [];
  if (generation) {
    const access = generation.access(renderers, repoUrl, generated.overrides);
    for (const { plan } of generation.clusters.values()) rootSets.push(generation.rootsOf(plan, access));
  }
  if (paths.length > 0) {
    const files = await readManifests(paths, cwd, { ignores: ignoredFiles(scope, cwd) });
    rootSets.push(workingTreeRoots(files, { ...scope, repoUrl }, renderers));
  }
  const graphs = await Promise.all(rootSets.map((rootSet) => loadApplications(rootSet, renderers, isWanted)));
  return { generation, graphs, handWritten: paths.length > 0 ? graphs.at(-1) : undefined };
}
