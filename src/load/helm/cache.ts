import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { markUsed, trimAtExit } from './cache-size';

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
