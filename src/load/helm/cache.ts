import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { cached } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { atExit } from '../tree/cleanup';

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

export function defaultCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'stowage');
}

/** Keeps JSON on disk, by key. An entry has a checksum of its key and content, so a damaged one is a miss. */
export class Cache<T> {
  public constructor(private readonly folder: string) {}

  public get(key: string): T | undefined {
    return unlessThrows(() => {
      const file = join(this.folder, sha256(key));
      const entry = readFileSync(file, 'utf8');
      const json = entry.slice(65);
      markUsed(file);
      return entry.slice(0, 64) === sha256(key, json) ? (JSON.parse(json) as T) : undefined;
    });
  }

  public async remember(key: string, compute: () => Promise<T>): Promise<T> {
    return this.get(key) ?? this.set(key, await compute());
  }

  public set(key: string, value: T): T {
    const json = JSON.stringify(value);
    const content = `${sha256(key, json)}\n${json}`;
    addEntry(join(this.folder, sha256(key)), (draft) => writeFileSync(draft, content, { mode: 0o600 }));
    return value;
  }
}

/** A cache is trimmed once, when a run that has added to it ends. */
const trimsAtExit = new Map<string, unknown>();

/**
 * Adds a file or a folder to the cache. It appears by one rename, so no run sees half of it. Errors are ignored, as a
 * cache that cannot be written is only slower.
 */
export function addEntry(path: string, write: (draft: string) => void): void {
  const draft = join(dirname(path), `.${randomUUID()}`);
  unlessThrows(() => {
    // Only the user may read the cache, because a render can hold the Secrets that a chart creates.
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write(draft);
    renameSync(draft, path);
    const cacheDir = dirname(dirname(path));
    cached(trimsAtExit, cacheDir, () => atExit(() => unlessThrows(() => trim(cacheDir))));
  });
  unlessThrows(() => rmSync(draft, { recursive: true, force: true }));
}

/** `--cache-dir` may be any folder, so only entries with Stowage's names in these parts are ever removed. */
const PARTS = [
  'charts',
  'artifacts',
  'renders',
  'builds',
  'appsets',
  'files',
  'repositories',
  'revisions',
  'facts',
] as const;
export type CachePart = (typeof PARTS)[number];
const ENTRY = /^([0-9a-f]{64}(-\w{6})?|\.[0-9a-f-]{36})$/;

export interface CacheEntry {
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
}

function bytesAt(path: string): number {
  const stats = lstatSync(path);
  return stats.isDirectory()
    ? readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0)
    : stats.size;
}

/** Another run may remove an entry at any time, so an entry that cannot be read is left out. */
export function entriesIn(cacheDir: string): CacheEntry[] {
  return PARTS.map((part) => join(cacheDir, part))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => ENTRY.test(name))
        .map((name) => join(folder, name)),
    )
    .flatMap(
      (path) => unlessThrows(() => ({ path, bytes: bytesAt(path), usedAt: lstatSync(path).mtimeMs })) ?? [],
    );
}

/** Renames the entry before it removes it, so that no other run sees half of a folder. */
export function removeEntry({ path }: CacheEntry): void {
  const aside = join(dirname(path), `.${randomUUID()}`);
  unlessThrows(() => renameSync(path, aside));
  rmSync(aside, { recursive: true, force: true });
}

export function markUsed(path: string): void {
  unlessThrows(() => utimesSync(path, new Date(), new Date()));
}

/** Removes the least recently used entries, until the rest fits within the limit. */
export function trim(cacheDir: string, limit: number = LIMITS.cacheBytes): void {
  let kept = 0;
  for (const entry of entriesIn(cacheDir).sort((a, b) => b.usedAt - a.usedAt))
    if ((kept += entry.bytes) > limit) removeEntry(entry);
}
