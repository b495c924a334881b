import { realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { cached, unique } from '../../core/data';
import { Failure } from '../../core/errors';
import type { ChangedFile } from '../../core/model/unchecked-input';
import { once } from '../../core/read';
import { DIST } from '../generate/files';
import { loadSettings } from '../load/config/settings';
import { topOf } from '../load/manifests/checkout';
import { STDIN } from '../load/manifests/read';
import { isBelow, pathIn } from '../load/manifests/source-files';
import type { ApplicationNode } from '../load/sources/application-node';
import { createRenderers } from '../load/sources/rendering';
import type { ResolvedSource } from '../load/sources/resolved-source';
import type { Renderers } from '../load/sources/root-set';
import { CommitTree, resolveCommit } from '../load/tree/commit-tree';
import { isInside } from '../load/tree/files';
import { changedFilesSince } from '../load/tree/git';
import { scopeOf, type LoadFlags, type Scope } from './scope';

/**
 * Finds which changed files the Applications read. A source may read any file, but nearly all its files are in its own
 * folder. Looking there first spares a large change from trying every file on every Application.
 */
export class ChangedFileIndex {
  private readonly byFolder = new Map<string | undefined, ChangedFile[]>();
  private readonly readsAny = once((source: ResolvedSource) =>
    [this.inFolderOf(source), this.files].some((files) => files.some(({ path }) => source.reads(path))),
  );

  public constructor(public readonly files: readonly ChangedFile[]) {
    for (const file of files)
      for (let folder = file.path; folder !== posix.dirname(folder);) {
        folder = posix.dirname(folder);
        cached(this.byFolder, folder, () => []).push(file);
      }
  }

  public touches({ sources }: ApplicationNode): boolean {
    return sources.some((source) => this.readsAny(source));
  }

  public readByNone(nodes: readonly ApplicationNode[]): ChangedFile[] {
    const sources = nodes.flatMap((node) => node.sources);
    const left = new Set(this.files);
    for (const source of sources)
      for (const file of this.inFolderOf(source))
        if (left.has(file) && source.reads(file.path)) left.delete(file);
    return [...left].filter(({ path }) => !sources.some((source) => source.reads(path)));
  }

  private inFolderOf({ folder }: ResolvedSource): readonly ChangedFile[] {
    return this.byFolder.get(folder) ?? [];
  }
}

export interface ReviewFlags extends LoadFlags {
  readonly base: string;
  readonly render: boolean;
  readonly context?: string;
  readonly kubeconfig?: string;
}

export interface Review {
  readonly scope: Scope;
  readonly flags: ReviewFlags;
  readonly renderers: Renderers;
  readonly top: string;
  /** The base, which the working tree is compared with. */
  readonly commit: string;
  readonly changedFiles: ChangedFileIndex;
}

/**
 * The hand-written roots that a review of the base had, from the folder of `stowage.yaml`. If the working tree generates no
 * cluster any more, the generated clusters of the base are among them.
 */
export function rootsAtBase(tree: CommitTree, { generated }: Scope): string[] {
  const { settings } = loadSettings(tree);
  const ofClusters = unique(
    tree.below(DIST).flatMap((path) => /^[^/]+\/[^/]+\/root(?=\/)/.exec(path)?.[0] ?? []),
  );
  const roots = settings?.roots ?? (ofClusters.length > 0 || generated ? [] : ['.']);
  return generated ? roots.filter((path) => !isBelow(DIST, pathIn(path))) : [...roots, ...ofClusters];
}

/** A change that takes the last roots out of `stowage.yaml` is still judged below them. */
async function withDroppedRoots(
  scope: Scope,
  flags: ReviewFlags,
  top: string,
  commit: string,
): Promise<Scope> {
  if (!scope.hasAllRoots || scope.paths.length > 0) return scope;
  const tree = await CommitTree.open(top, commit, realpathSync(scope.cwd));
  const dropped = rootsAtBase(tree, scope).filter(
    (path) => tree.below(pathIn(path)).length > 0 || tree.paths.includes(pathIn(path)),
  );
  return dropped.length > 0 ? scopeOf([], scope.cwd, flags, dropped) : scope;
}

export async function openReview(named: Scope, flags: ReviewFlags): Promise<Review> {
  const cwd = realpathSync(named.cwd);
  const top = topOf(named.paths, cwd);
  const outside = named.paths.find((path) => path === STDIN || !isInside(top, resolve(cwd, path)));
  const hint = 'Name files or folders of one Git repository.';
  if (outside !== undefined) throw new Failure(`${outside} is not in the checkout that is compared.`, hint);
  const commit = await resolveCommit(top, flags.base);
  const changedFiles = new ChangedFileIndex(await changedFilesSince(top, commit));
  const scope = await withDroppedRoots(named, flags, top, commit);
  return { scope, flags, renderers: createRenderers(flags), top, commit, changedFiles };
}
