import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { planCluster, type ClusterPlan } from '../../charts/plan';
import { groupBy, unique } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import { load, readCluster } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { CommitTree } from '../load/tree/commit-tree';
import { listGit } from '../load/tree/git';
import { readDist } from './cluster';
import { clusterOf, DIST, inDist, roleOf } from './files';
import { noteOn } from './generate';
import type { Drivers } from '../../charts/drivers';

const ROOT_FILE = /^(?:(.+)\/)?dist\/[^/]+\/root\/application-[^/]*storage-root\.yaml$/;

/** The clusters of a commit: its `dist/`, as its own settings and cluster files describe them. */
export class Base {
  private readonly paths: ReadonlyMap<string, readonly string[]>;

  private constructor(
    public readonly tree: CommitTree,
    /** The folders of which any may be where the repository was before it moved. */
    public readonly candidates: readonly string[] = [],
  ) {
    const synced = tree.paths
      .filter((path) => path.startsWith(`${DIST}/`))
      .map((path) => path.slice(DIST.length + 1));
    this.paths = groupBy(
      synced.filter((path) => roleOf(path)),
      clusterOf,
    );
  }

  /** A repository that has moved is compared with where it was. */
  public static async open(root: string, ref: string): Promise<Base> {
    const here = new Base(await CommitTree.open(root, ref));
    if (here.clusters.length > 0) return here;
    const { top, commit } = here.tree;
    const paths = await listGit(top, ['ls-tree', '-r', '-z', '--name-only', commit]);
    const folders = paths.flatMap(
      (path) =>
        ROOT_FILE.exec(path)
          ?.slice(1, 2)
          .map((folder = '') => folder) ?? [],
    );
    const left = unique(folders).filter((folder) => !existsSync(join(top, folder, SETTINGS_FILE)));
    return left.length === 1
      ? new Base(await CommitTree.open(root, commit, left[0]))
      : new Base(here.tree, left);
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
    const repository = await load(this.tree);
    const wanted = new Set(names);
    const handles = repository.clusters.filter(({ name }) => wanted.has(name));
    this.tree.prefetch(handles.map(({ file }) => file));
    return new Map(
      handles.flatMap((handle) => {
        const configured = readCluster(repository, handle);
        return 'rule' in configured
          ? []
          : [[handle.name, planCluster(handle.name, configured.config, repository.drivers)] as const];
      }),
    );
  }

  /** The base is planned with its own drivers, and judged with `drivers`, which are those of the working tree. */
  public read(plans: readonly ClusterPlan[], drivers: Drivers): Cluster[] {
    const pathsOf = ({ facts }: ClusterPlan): readonly string[] => this.paths.get(facts.name) ?? [];
    this.tree.prefetch(plans.flatMap(pathsOf).map(inDist));
    return plans.map((plan) =>
      readDist(this.tree, { ...plan.facts, drivers }, pathsOf(plan), {
        components: plan.components.map(noteOn),
      }),
    );
  }
}
