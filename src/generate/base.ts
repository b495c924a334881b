import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { planCluster, type ClusterPlan } from '../../charts/plan';
import { groupBy, unique } from '../../core/data';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { load, readCluster } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { mentions } from '../load/sources/resolved-source';
import type { RootSet } from '../load/sources/root-set';
import { CommitTree } from '../load/tree/commit-tree';
import { listGit } from '../load/tree/git';
import { Snapshot } from '../load/tree/snapshot';
import { distRoots } from './dist-roots';
import { clusterOf, DIST, inDist, roleOf, type GeneratedFile } from './files';
import { noteOn } from './generate';
import type { DistAccess } from './generation';

const ROOT_FILE = /^(?:(.+)\/)?dist\/[^/]+\/root\/application-[^/]*storage-root\.yaml$/;

/** The clusters of a commit: its `dist/`, as its own settings and cluster files describe them. */
export class Base {
  private readonly paths: ReadonlyMap<string, readonly string[]>;

  private snapshot?: Snapshot;

  private constructor(
    public readonly tree: CommitTree,
    /** If the repository has moved and it is unclear from where: the folders that it may have been in. */
    private readonly candidates: readonly string[] = [],
  ) {
    const inDistFolder = tree.below(DIST).map((path) => path.slice(DIST.length + 1));
    this.paths = groupBy(inDistFolder.filter(roleOf), clusterOf);
  }

  /** A repository that has moved is compared with where it was. */
  public static async open(top: string, commit: string, root: string): Promise<Base> {
    const here = new Base(await CommitTree.open(top, commit, root));
    if (here.clusters.length > 0) return here;

    const paths = await listGit(top, ['ls-tree', '-r', '-z', '--name-only', commit]);
    const folders = paths
      .filter((path) => ROOT_FILE.test(path))
      .map((path) => ROOT_FILE.exec(path)?.[1] ?? '');
    const left = unique(folders).filter((folder) => !existsSync(join(top, folder, SETTINGS_FILE)));
    return left.length === 1
      ? new Base(await CommitTree.open(top, commit, root, left[0]))
      : new Base(here.tree, left);
  }

  public get clusters(): string[] {
    return [...this.paths.keys()];
  }

  /** Whether a cluster had exactly these files below `dist/`. It compares their hashes, and reads none of them. */
  public hadFiles(name: string, files: readonly GeneratedFile[]): boolean {
    return (
      files.length === (this.paths.get(name)?.length ?? 0) &&
      files.every(({ path, text }) => this.tree.had(inDist(path), text))
    );
  }

  /** The plans that the base's own settings and drivers give. A cluster is missing when the commit has no usable input for it. */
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

  /** Why the files of a cluster may not be what runs in it. `hasInput` is whether the base has usable input for it. */
  public whyIncomparable(name: string, hasInput: boolean): string | undefined {
    const paths = this.paths.get(name);
    if (paths && hasInput) return undefined;
    if (paths) {
      const hasCharts = paths.some((path) => mentions(this.tree, inDist(path), /^ +helm:/m));
      return hasCharts
        ? 'The cluster has no usable input, so what its charts rendered is not known.'
        : undefined;
    }
    if (hasInput) return 'The cluster has its input, and no files in dist/ to compare with.';
    return this.candidates.length > 0
      ? `The repository may have been any of ${this.candidates.join(', ')}.`
      : undefined;
  }

  /** Reads the files of these clusters in one call of Git. */
  public prefetch(names: readonly string[]): void {
    this.tree.prefetch(names.flatMap((name) => this.paths.get(name) ?? []).map(inDist));
  }

  /** A cluster of the base as the loader's input. */
  public rootsOf(
    plan: ClusterPlan,
    { repositories, factsOf }: DistAccess,
    uncheckedInputs?: UncheckedInput[],
  ): RootSet {
    const { name } = plan.facts;
    return distRoots({
      name,
      facts: factsOf(plan),
      isComplete: true,
      repositories,
      tree: () => (this.snapshot ??= new Snapshot(this.tree.onDisk(), repositories.checkout.shown)),
      home: this.tree.folder,
      input: this.tree,
      paths: this.paths.get(name) ?? [],
      components: plan.components.map(noteOn),
      uncheckedInputs,
    });
  }
}
