import { posix } from 'node:path';
import { cached } from '../../../core/data';
import { MissingFile } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { CommitCheckout } from './checkout-filters';
import { listEntries, type GitEntry } from './git';
import { objectStoreOf, type ObjectStore } from './object-store';

/** The files that sources usually read. Only these are loaded on a guess. */
export const SOURCE_FILE = /\.(ya?ml|json|tpl)$|(^|\/)Kustomization$/;

/** How many neighbours the first read of a commit may load, and the factor by which that grows with each further read. */
const NEIGHBOURS = { inFullClone: 512, inPartialClone: 8, growth: 8 };

/** Converted files, by the attributes of their commit, their blob and their path. */
const convertedFiles = new WeakMap<ObjectStore, Map<string, Buffer>>();

/** The listing of a commit, and the contents of its files. Nothing is loaded before it is asked for. */
export class CommitBlobs {
  public readonly checkout: CommitCheckout;
  /** The files and the links. */
  public readonly paths: readonly string[];
  private readonly converted: Map<string, Buffer>;
  private conversion?: { readonly key: string; readonly paths: ReadonlySet<string> };
  private maxNeighbours: number;

  public constructor(
    public readonly store: ObjectStore,
    public readonly commit: string,
    public readonly entries: ReadonlyMap<string, GitEntry>,
  ) {
    this.maxNeighbours = store.isPartial ? NEIGHBOURS.inPartialClone : NEIGHBOURS.inFullClone;
    this.checkout = new CommitCheckout(store, commit);
    this.paths = [...entries.keys()].filter((path) => entries.get(path)?.kind !== 'submodule');
    this.converted = convertedFiles.get(store) ?? new Map<string, Buffer>();
    convertedFiles.set(store, this.converted);
  }

  public idOf(path: string): string {
    return this.entries.get(path)?.id ?? '';
  }

  public missing(path: string): MissingFile {
    return new MissingFile(path, this.commit);
  }

  /** Loads the blobs of these files together. A blob that the clone lacks is an error only when it is read. */
  public prefetchBlobs(paths: readonly string[]): void {
    const inGit = paths.filter(
      (path) => this.entries.has(path) && !this.store.loadFromDisk(this.idOf(path), path),
    );
    this.store.load(
      this.commit,
      inGit.map((path) => this.idOf(path)),
    );
  }

  /** A file as it is in Git. Throws a MissingFile. */
  public blobOf(path: string): Buffer {
    if (this.blobSize(path) === undefined) this.prefetchBlobs([path]);
    const content = this.store.contentOf(this.idOf(path));
    if (content === undefined) throw this.missing(path);
    return content;
  }

  /** Makes files ready for `contentOf`, together. */
  public prefetch(paths: readonly string[]): void {
    const unready = [...new Set(paths)].filter((path) => !this.isReady(path));
    this.prefetchBlobs(unready);
    const toConvert = unready.filter((path) => !this.isReady(path) && this.blobSize(path) !== undefined);
    for (const [path, content] of this.checkout.read(toConvert))
      this.converted.set(this.conversionKey(path) ?? '', content);
  }

  /** A file as a checkout has it, or the target of a link. Throws a MissingFile. */
  public contentOf(path: string): Buffer {
    this.load(path);
    return this.converted.get(this.conversionKey(path) ?? '') ?? this.blobOf(path);
  }

  /** Throws a MissingFile. */
  public sizeOf(path: string): number {
    this.load(path);
    return this.converted.get(this.conversionKey(path) ?? '')?.length ?? this.blobSize(path) ?? 0;
  }

  private blobSize(path: string): number | undefined {
    return this.store.sizeOf(this.idOf(path));
  }

  private isReady(path: string): boolean {
    const [key, size] = [this.conversionKey(path), this.blobSize(path)];
    return (
      size !== undefined && (key === undefined || size > LIMITS.manifestBytes || this.converted.has(key))
    );
  }

  /** Sources read one file after another, and starting Git costs more than a few files too many. So neighbours come along. */
  private load(path: string): void {
    if (this.store.loadFromDisk(this.idOf(path), path) && this.isReady(path)) return;
    if (!this.store.isKnownToLack(this.idOf(path))) this.prefetch([path, ...this.neighboursOf(path)]);
    if (!this.isReady(path)) throw this.missing(path);
  }

  /** The likely files that are not loaded yet, in the widest folder around a file that has few enough of them. */
  private neighboursOf(path: string): string[] {
    const extension = this.store.isPartial ? '' : posix.extname(path);
    const isLikely = (other: string): boolean =>
      SOURCE_FILE.test(other) ||
      (extension !== '' && other.endsWith(extension)) ||
      this.entries.get(other)?.kind === 'link';
    let neighbours = this.paths.filter((other) => isLikely(other) && !this.isReady(other));
    let folder = '';
    for (const step of path.split('/').slice(0, -1)) {
      if (neighbours.length <= this.maxNeighbours) break;
      const narrower = (folder += `${step}/`);
      neighbours = neighbours.filter((other) => other.startsWith(narrower));
    }
    const limit = this.maxNeighbours;
    this.maxNeighbours *= NEIGHBOURS.growth;
    return neighbours.slice(0, limit);
  }

  /** Undefined for a file that a checkout leaves as it is in Git. */
  private conversionKey(path: string): string | undefined {
    if (this.conversion === undefined) {
      const files = this.paths.filter((file) => this.entries.get(file)?.kind === 'file');
      const attributes = files.filter((file) => `/${file}`.endsWith('/.gitattributes'));
      this.prefetchBlobs(attributes);
      const texts = attributes.map((file) => this.blobOf(file).toString());
      const key = attributes.map((file) => `${this.idOf(file)} ${file}`).join();
      this.conversion = { key, paths: this.checkout.convertedAmong(files, texts) };
    }
    const { key, paths } = this.conversion;
    return paths.has(path) ? `${key}\0${this.idOf(path)} ${path}` : undefined;
  }
}

const opened = new Map<string, Promise<CommitBlobs>>();

/** A commit is listed once, whoever reads it. */
export function blobsOfCommit(top: string, commit: string): Promise<CommitBlobs> {
  return cached(opened, `${commit} ${top}`, async () => {
    const listing = listEntries(top, [commit]);
    return new CommitBlobs(objectStoreOf(top), commit, await listing);
  });
}
