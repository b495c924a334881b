import { lstatSync, readFileSync } from 'node:fs';
import { cached, unique } from '../../../core/data';
import { codeOf, unlessThrows } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { blobId, gitOutput, spawnGit } from './git';

const SETTINGS = String.raw`^(core\.(autocrlf|eol|symlinks|attributesfile)|extensions\.partialclone|remote\..*\.(promisor|partialclonefilter))$`;

/** The flags with which Git itself fetches an object that a partial clone lacks. No ref changes. */
const FETCH = [
  ...['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', '--quiet', '--no-tags', '--no-write-fetch-head'],
  ...['--recurse-submodules=no', '--no-auto-gc', '--filter=blob:none', '--stdin'],
];
const FETCH_TIMEOUT_MS = 300_000;

/** A longer answer may hold a huge file, so the sizes are asked for first. */
const MAX_BLIND_BYTES = 128 * 1024 ** 2;

const asLines = (ids: readonly string[]): string => ids.map((id) => `${id}\n`).join('');

/** The objects of one clone. A blob is read once, however many commits have it. */
export class ObjectStore {
  private readonly settings: ReadonlyMap<string, string>;
  /** The remotes that a partial clone gets its other objects from. One that has failed is not asked again. */
  private readonly promisors: Set<string>;
  public readonly isPartial: boolean;
  private readonly contents = new Map<string, Buffer>();
  private readonly hugeSizes = new Map<string, number>();
  private readonly absent = new Set<string>();
  private readonly surveyed = new Set<string>();

  public constructor(public readonly top: string) {
    const listing = spawnGit(top, ['config', '-z', '--get-regexp', SETTINGS]).stdout.toString();
    const pairs = listing.split('\0').map((entry) => entry.split('\n'));
    this.settings = new Map(pairs.map(([key = '', value = 'true']) => [key, value]));
    const remotes = [...this.settings.keys()]
      .filter((key) => key.endsWith('.promisor') && this.isOn(key))
      .map((key) => key.slice('remote.'.length, -'.promisor'.length));
    this.promisors = new Set(remotes.concat(this.setting('extensions.partialclone') ?? []));
    this.isPartial = this.promisors.size > 0;
  }

  public setting(key: string): string | undefined {
    return this.settings.get(key);
  }

  public isOn(key: string, byDefault = false): boolean {
    const value = this.setting(key);
    return value === undefined ? byDefault : /^(true|yes|on|1)$/i.test(value);
  }

  /** Whether a blob is absent, and no remote is left to ask for it. */
  public isKnownToLack(id: string): boolean {
    return this.absent.has(id) && this.promisors.size === 0;
  }

  /** Undefined if the blob has not been loaded. */
  public sizeOf(id: string): number | undefined {
    return this.contents.get(id)?.length ?? this.hugeSizes.get(id);
  }

  public contentOf(id: string): Buffer | undefined {
    return this.hugeSizes.has(id) ? gitOutput(this.top, ['cat-file', 'blob', id]) : this.contents.get(id);
  }

  /** Takes a blob from the file at a path of the working tree, if that still has it. Git takes several times as long to unpack it. */
  public loadFromDisk(id: string, path: string): boolean {
    if (this.sizeOf(id) !== undefined) return true;
    const file = `${this.top}/${path}`;
    const stats = unlessThrows(() => lstatSync(file, { throwIfNoEntry: false }));
    const content =
      stats?.isFile() && stats.size <= LIMITS.manifestBytes && unlessThrows(() => readFileSync(file));
    if (!content || blobId(content, id) !== id) return false;
    this.contents.set(id, content);
    return true;
  }

  /** Loads blobs of a commit with one call of Git. Those that the clone lacks and cannot fetch stay unloaded. */
  public load(commit: string, ids: readonly string[]): void {
    const unread = unique(ids, String).filter((id) => this.sizeOf(id) === undefined);
    const lacking = this.obtain(commit, unread);
    const present = unread.filter((id) => !lacking.has(id));
    if (present.length === 0) return;
    const batch = ['cat-file', '--batch', '--buffer'];
    const blind = spawnGit(this.top, batch, { input: asLines(present), maxBuffer: MAX_BLIND_BYTES });
    if (blind.status === 0) return this.keep(blind.stdout);
    if (codeOf(blind.error) === 'ENOBUFS') this.noteHugeBlobs(present);
    const input = asLines(present.filter((id) => !this.hugeSizes.has(id)));
    this.keep(gitOutput(this.top, batch, { input }));
  }

  /** Fetches those of a commit's blobs that a partial clone lacks, in one request. Returns all that it is known to lack then. */
  public obtain(commit: string, ids: readonly string[]): ReadonlySet<string> {
    if (!this.isPartial || ids.length === 0) return this.absent;
    const wanted = unique(ids, String).filter((id) => this.absentFrom(commit).has(id));
    if (this.fetch(wanted)) for (const id of wanted) this.absent.delete(id);
    return this.absent;
  }

  /** Asks which blobs of a commit the clone lacks. Unlike a read, this does not make Git fetch them one by one. */
  public absentFrom(commit: string): ReadonlySet<string> {
    if (this.surveyed.has(commit)) return this.absent;
    const args = ['rev-list', '--objects', '--quiet', '--missing=print', '--no-walk', commit, '--'];
    for (const id of gitOutput(this.top, args).toString().match(/\w+/g) ?? []) this.absent.add(id);
    this.surveyed.add(commit);
    return this.absent;
  }

  /** A clone without trees would fetch them commit by commit. This gets those of a whole `git log` in one request. */
  public obtainTrees(logArgs: readonly string[]): void {
    const filters = [...this.promisors].map((remote) => this.setting(`remote.${remote}.partialclonefilter`));
    if (!filters.some((filter) => filter?.includes('tree'))) return;
    const args = ['rev-list', '--objects', '--quiet', '--missing=print', '--filter=blob:none', ...logArgs];
    this.fetch(spawnGit(this.top, args).stdout.toString().match(/\w+/g) ?? []);
  }

  private fetch(ids: readonly string[]): boolean {
    if (ids.length === 0) return true;
    for (const remote of this.promisors) {
      const options = { input: asLines(ids), timeout: FETCH_TIMEOUT_MS };
      if (spawnGit(this.top, [...FETCH, '--', remote], options).status === 0) return true;
      this.promisors.delete(remote);
    }
    return false;
  }

  private noteHugeBlobs(ids: readonly string[]): void {
    const listing = gitOutput(this.top, ['cat-file', '--batch-check'], { input: asLines(ids) }).toString();
    for (const [id = '', , size] of listing.split('\n').map((line) => line.split(' ')))
      if (Number(size) > LIMITS.manifestBytes) this.hugeSizes.set(id, Number(size));
  }

  private keep(output: Buffer): void {
    for (let offset = 0; offset < output.length;) {
      const start = output.indexOf('\n', offset) + 1;
      const [id = '', , size] = output.toString('latin1', offset, start - 1).split(' ');
      offset = size === undefined ? start : start + Number(size) + 1;
      if (size === undefined) this.absent.add(id);
      else this.contents.set(id, output.subarray(start, offset - 1));
    }
  }
}

const stores = new Map<string, ObjectStore>();

export const objectStoreOf = (top: string): ObjectStore => cached(stores, top, () => new ObjectStore(top));
