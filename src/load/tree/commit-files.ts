import { join, sep } from 'node:path';
import { cached, compareText } from '../../../core/data';
import { once } from '../../../core/read';
import type { CommitBlobs } from './commit-blobs';
import { DISK, mount, type Entry, type FileSystem } from './file-system';
import { toPosix } from './files';

type Kind = 'file' | 'link' | 'folder';

const MAX_LINKS = 40;

class CommitEntry implements Entry {
  public constructor(
    private readonly blobs: CommitBlobs,
    private readonly path: string,
    private readonly kind: Kind | undefined,
  ) {}

  public get name(): string {
    return this.path.slice(this.path.lastIndexOf('/') + 1);
  }

  /** Only this needs the blob. */
  public get size(): number {
    return this.isFile() ? this.blobs.sizeOf(this.path) : 0;
  }

  public isFile(): boolean {
    return this.kind === 'file';
  }

  public isDirectory(): boolean {
    return this.kind === 'folder';
  }

  public isSymbolicLink(): boolean {
    return this.kind === 'link';
  }
}

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
const noEntry = (path: string): Error =>
  Object.assign(new Error(`${path} does not exist.`), { code: 'ENOENT' });

/** Where a path leads: to a path of the commit, whose top is the empty path, or through a link to the disk. */
type Destination = { readonly inside: string } | { readonly inside?: undefined; readonly outside: string };

/** A commit as a checkout of it would be, without writing one. A submodule is an empty folder. */
class CommitFiles implements FileSystem {
  public readonly root = mount(this);
  private readonly children = new Map<string, string[]>([['', []]]);
  private readonly hasLinks: boolean;

  public constructor(private readonly blobs: CommitBlobs) {
    const add = (path: string): void => {
      const parent = parentOf(path);
      if (!this.children.has(parent)) add(parent);
      cached(this.children, parent, () => []).push(path);
    };
    for (const [path, { kind }] of blobs.entries) {
      add(path);
      if (kind === 'submodule') this.children.set(path, []);
    }
    this.hasLinks = blobs.store.isOn('core.symlinks', true);
  }

  public exists(path: string): boolean {
    const found = this.follow(path);
    return found !== undefined && (found.inside !== undefined || DISK.exists(found.outside));
  }

  public stat(path: string): ReturnType<FileSystem['stat']> {
    const found = this.follow(path);
    return found && (found.inside === undefined ? DISK.stat(found.outside) : this.entryAt(found.inside));
  }

  public lstat(path: string): Entry | undefined {
    const inside = this.follow(path, false)?.inside;
    return inside === undefined ? undefined : this.entryAt(inside);
  }

  public realPath(path: string): string {
    const found = this.follow(path);
    if (found === undefined) throw noEntry(path);
    return found.inside === undefined ? DISK.realPath(found.outside) : join(this.root, found.inside);
  }

  public linkTarget(path: string): string {
    return this.blobs.contentOf(this.inside(path, false)).toString();
  }

  public entriesIn(folder: string): CommitEntry[] {
    const paths = this.children.get(this.follow(folder)?.inside ?? '..') ?? [];
    return paths.toSorted(compareText).map((path) => this.entryAt(path));
  }

  public read(path: string): Buffer {
    return this.blobs.contentOf(this.inside(path));
  }

  public blobId(path: string): string | undefined {
    const inside = toPosix(path.slice(this.root.length + 1));
    if (this.kindOf(inside) === 'file') return this.blobs.idOf(inside);
    return this.follow(path, false) === undefined ? '' : undefined;
  }

  public prefetch(paths: readonly string[]): void {
    const filesAt = (path: string): string[] => this.children.get(path)?.flatMap(filesAt) ?? [path];
    const found = paths.flatMap((path) => this.follow(path, false)?.inside ?? []);
    this.blobs.prefetch(found.flatMap(filesAt));
  }

  /** The path in the commit of the file that a path from its top leads to. */
  public fileAt(path: string): string | undefined {
    const inside = this.follow(`${this.root}${sep}${path}`)?.inside;
    return inside !== undefined && this.kindOf(inside) === 'file' ? inside : undefined;
  }

  private inside(path: string, followsLast = true): string {
    const inside = this.follow(path, followsLast)?.inside;
    if (inside === undefined) throw noEntry(path);
    return inside;
  }

  private entryAt(path: string): CommitEntry {
    return new CommitEntry(this.blobs, path, this.kindOf(path));
  }

  private kindOf(path: string): Kind | undefined {
    if (this.children.has(path)) return 'folder';
    const kind = this.blobs.entries.get(path)?.kind;
    return kind && (kind === 'link' && this.hasLinks ? 'link' : 'file');
  }

  /** Resolves a path link by link, as the system does. Undefined if it leads nowhere. */
  private follow(absolute: string, followsLast = true): Destination | undefined {
    const wanted = toPosix(absolute.slice(this.root.length + 1));
    const direct = this.kindOf(wanted);
    if (direct !== undefined && direct !== 'link') return { inside: wanted };
    let [path, steps] = ['', wanted.split('/')];
    for (let links = 0, step; (step = steps.shift()) !== undefined;) {
      if (!this.children.has(path) || links > MAX_LINKS) return undefined;
      if (step === '' || step === '.') continue;
      if (step === '..' && path === '') return { outside: join(this.root, '..', ...steps) };
      const next = step === '..' ? parentOf(path) : `${path}${path && '/'}${step}`;
      const kind = this.kindOf(next);
      if (kind === undefined) return undefined;
      if (kind === 'link' && (followsLast || steps.length > 0)) {
        const target = this.blobs.contentOf(next).toString();
        if (target.startsWith('/')) return { outside: join(target, ...steps) };
        [links, steps] = [links + 1, [...target.split('/'), ...steps]];
      } else {
        path = next;
      }
    }
    return { inside: path };
  }
}

export const filesOfBlobs = once((blobs: CommitBlobs) => new CommitFiles(blobs));
