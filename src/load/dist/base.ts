import { planCluster, type ClusterPlan } from '../../../charts/plan';
import { groupBy } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import { load, readCluster, type Repository } from '../config/repository';
import type { CommitTree } from '../tree/commit-tree';
import { readDist } from './cluster';
import { clusterOf, DIST, inDist, SYNCED_FILE } from './files';
import { noteOn } from './generate';

/** The clusters of a commit: its `dist/`, as its own settings and cluster files describe them. */
export class Base {
  private readonly paths: ReadonlyMap<string, readonly string[]>;
  private repository?: Promise<Repository>;

  public constructor(public readonly tree: CommitTree) {
    const synced = tree.paths
      .filter((path) => path.startsWith(`${DIST}/`))
      .map((path) => path.slice(DIST.length + 1));
    this.paths = groupBy(
      synced.filter((path) => SYNCED_FILE.test(path)),
      clusterOf,
    );
  }

  public get clusters(): string[] {
    return [...this.paths.keys()];
  }

  /** Whether a cluster had exactly these files below `dist/`, told without reading any. */
  public hadFiles(name: string, files: readonly (readonly [path: string, text: string])[]): boolean {
    return (
      files.length === (this.paths.get(name)?.length ?? 0) &&
      files.every(([path, text]) => this.tree.had(inDist(path), text))
    );
  }

  /** A cluster is missing when the commit has no usable input for it. */
  public async plans(names: readonly string[]): Promise<Map<string, ClusterPlan>> {
    if (names.length === 0) return new Map();
    const repository = await (this.repository ??= load(this.tree));
    const wanted = new Set(names);
    const handles = repository.clusters.filter(({ name }) => wanted.has(name));
    this.tree.prefetch(handles.map(({ file }) => file));
    return new Map(
      handles.flatMap((handle) => {
        const configured = readCluster(repository, handle);
        return 'rule' in configured
          ? []
          : [[handle.name, planCluster(handle.name, configured.config)] as const];
      }),
    );
  }

  public read(plans: readonly ClusterPlan[]): Cluster[] {
    const pathsOf = ({ facts }: ClusterPlan): readonly string[] => this.paths.get(facts.name) ?? [];
    this.tree.prefetch(plans.flatMap(pathsOf).map(inDist));
    return plans.map((plan) =>
      readDist(this.tree, plan.facts, pathsOf(plan), { components: plan.components.map(noteOn) }),
    );
  }
}
