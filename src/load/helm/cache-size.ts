import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LIMITS } from '../../../core/limits';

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
