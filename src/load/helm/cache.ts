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
import { LIMITS } from '../../../core/limits';

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

export function defaultCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'stowage');
}

/**
 * JSON on disk, by key. An entry carries a checksum of key and content and appears by one rename, so a damaged,
 * misplaced or half-written one is a miss. A cache that cannot be written is only slower.
 */
export class Cache<T> {
  public constructor(private readonly folder: string) {}

  public get(key: string): T | undefined {
    try {
      const file = join(this.folder, sha256(key));
      const entry = readFileSync(file, 'utf8');
      const json = entry.slice(65);
      markUsed(file);
      return entry.slice(0, 64) === sha256(key, json) ? (JSON.parse(json) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  public set(key: string, value: T): void {
    const [json, draft] = [JSON.stringify(value), join(this.folder, `.${randomUUID()}`)];
    try {
      // Renders can hold the Secrets that a chart makes.
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, `${sha256(key, json)}\n${json}`, { mode: 0o600 });
        renameSync(draft, join(this.folder, sha256(key)));
        trimAtExit(dirname(this.folder));
      } finally {
        rmSync(draft, { force: true });
      }
    } catch {
      return;
    }
  }
}

/** `--cache-dir` may be any folder, so only entries with Stowage's names in these parts are ever removed. */
const PARTS = ['charts', 'renders', 'builds', 'files', 'repositories'];
const ENTRY = /^([0-9a-f]{64}(-\w{6})?|\.[0-9a-f-]{36})$/;

export interface CacheEntry {
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
}

/** Another run may remove an entry at any time. */
function unlessGone<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

function bytesAt(path: string): number {
  const stats = lstatSync(path);
  return stats.isDirectory()
    ? readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0)
    : stats.size;
}

export function entriesIn(cacheDir: string): CacheEntry[] {
  return PARTS.map((part) => join(cacheDir, part))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => ENTRY.test(name))
        .map((name) => join(folder, name)),
    )
    .flatMap(
      (path) => unlessGone(() => ({ path, bytes: bytesAt(path), usedAt: lstatSync(path).mtimeMs })) ?? [],
    );
}

/** It is renamed first, so that no other run sees half of a folder. */
export function removeEntry({ path }: CacheEntry): void {
  const aside = join(dirname(path), `.${randomUUID()}`);
  unlessGone(() => renameSync(path, aside));
  rmSync(aside, { recursive: true, force: true });
}

export function markUsed(path: string): void {
  unlessGone(() => utimesSync(path, new Date(), new Date()));
}

/** Removes what was used longest ago, until the rest fits. */
export function trim(cacheDir: string, limit: number = LIMITS.cacheBytes): void {
  let kept = 0;
  for (const entry of entriesIn(cacheDir).sort((a, b) => b.usedAt - a.usedAt))
    if ((kept += entry.bytes) > limit) removeEntry(entry);
}

const grown = new Set<string>();

/** Only a run that has added something pays for the trimming, and only once. */
export function trimAtExit(cacheDir: string): void {
  if (grown.size === 0) process.once('exit', () => grown.forEach((one) => unlessGone(() => trim(one))));
  grown.add(cacheDir);
}
