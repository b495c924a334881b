import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { refOf, suppliedNames } from '../../load/helm/chart-store';
import { lockKey } from '../../load/helm/lock-file';
import type { CommitTree } from '../../load/tree/commit-tree';
import { toPosix } from '../../load/tree/files';
import type { Tree } from '../../load/tree/tree';
import { openLock } from '../lock/run';
import { isPinned } from '../../../core/versions';
import { repoKey } from '../../load/manifests/checkout';
import { isBelow, pathIn } from '../../load/manifests/source-files';

/** The charts whose content changes under the same version: in the lock, in a `--charts` folder that Git has, or on a branch of this repository. */
export class EditedCharts {
  private readonly relocked = new Map<string, string>();
  /** The entries of `--charts` that have edits, and that folder's path in the checkout. */
  private readonly edited: ReadonlySet<string>;
  private readonly folder: string;

  public constructor(
    private readonly base: CommitTree,
    head: Tree,
    private readonly edits: readonly ChangedFile[],
    charts: string | undefined,
    private readonly ownUrl: string,
  ) {
    const [old, fresh] = [openLock(base).entries, openLock(head).entries];
    for (const [key, { digest }] of fresh ?? [])
      if ((old?.get(key)?.digest ?? digest) !== digest) this.relocked.set(key, digest);
    this.folder = charts && existsSync(charts) ? toPosix(relative(base.top, realpathSync(charts))) : '..';
    const inner = edits.map(({ path }) => posix.relative(`/top/${this.folder}`, `/top/${path}`));
    this.edited = new Set(inner.map((path) => path.replace(/\/.*|\.tgz$/, '')));
  }

  public reach({ releases }: Cluster): boolean {
    return releases.some((release) => this.asAtBase(release) !== release);
  }

  /** The base's cluster, with each such chart as it was, or with the reason why that cannot be had. */
  public restore(cluster: Cluster): Cluster {
    return this.reach(cluster)
      ? cluster.with({ releases: cluster.releases.map((release) => this.asAtBase(release)) })
      : cluster;
  }

  /** Tells the files of a chart that follows a branch of this repository. Undefined for any other chart. */
  private ownFilesOf({ address: { repo, path }, revision }: Release): Release['reads'] {
    if (path === undefined || repoKey(repo) !== repoKey(this.ownUrl) || isPinned(revision, true))
      return undefined;
    return (file) => isBelow(pathIn(path), file);
  }

  private asAtBase(release: Release): Release {
    const ref = refOf(release);
    const names = suppliedNames(ref).filter((name) => this.edited.has(name));
    const folder = names.length > 0 ? join(this.base.onDisk(), this.folder) : '';
    if (names.some((name) => existsSync(join(folder, name)) || existsSync(join(folder, `${name}.tgz`))))
      return { ...release, suppliedFrom: folder };
    const reads = this.ownFilesOf(release);
    if (reads && this.edits.some(({ path }) => reads(path)))
      return {
        ...release,
        reads,
        uncheckedReason: 'The change edits this chart, and it is fetched from its branch. Pin it to a tag.',
      };
    const digest = this.relocked.get(lockKey(ref));
    if (digest === undefined) return release;
    const uncheckedReason = `Version ${ref.version} is locked again, as ${digest.slice(0, 19)}, and its old content is not at hand.`;
    return { ...release, uncheckedReason };
  }
}
