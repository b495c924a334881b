import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonical, compareText, listAt, textAt } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { unreadableFile, type Finding } from '../../../core/finding';
import { withoutTrailingSlash } from '../../../core/text';
import { toYaml } from '../../../core/yaml-text';
import type { Tree } from '../tree/tree';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import type { ChartRef } from './download';

export const LOCK_FILE = 'stowage.lock';
const FORMAT = 1;

interface LockEntry extends ChartRef {
  readonly digest: string;
}

export function lockKey({ repo, chart, path, version }: ChartRef): string {
  return canonical([withoutTrailingSlash(repo), chart, path, version]);
}

/** Throws an InputError. */
function readLock(tree: Tree): Map<string, LockEntry> {
  const data = toData(parseMap(tree.read(LOCK_FILE))) as { readonly format?: unknown };
  const remedy = 'Restore it from Git, or delete it and run `stowage lock`.';
  if (data.format !== FORMAT)
    throw new InputError(
      `The file is not a lock of format ${FORMAT}.`,
      `Upgrade Stowage if it is newer. Otherwise: ${remedy}`,
    );
  const entries = listAt(data, 'charts').map((entry): LockEntry => {
    const [repo, chart, path, version, digest] = ['repo', 'chart', 'path', 'version', 'digest'].map((key) =>
      textAt(entry, key),
    );
    if (repo && version && digest && (chart ?? path)) return { repo, chart, path, version, digest };
    throw new InputError('An entry lacks its repo, chart, version or digest.', remedy);
  });
  return new Map(entries.map((entry) => [lockKey(entry), entry]));
}

export function writeLock(root: string, entries: readonly LockEntry[]): void {
  const charts = entries
    .toSorted((a, b) => compareText(lockKey(a), lockKey(b)))
    .map(({ repo, chart, path, version, digest }) => ({ repo, chart, path, version, digest }));
  const draft = join(root, `.${LOCK_FILE}.${process.pid}`);
  const yaml = toYaml({ format: FORMAT, charts }, { sort: false });
  writeFileSync(draft, `# Written by \`stowage lock\`. Commit it.\n${yaml}`, { flag: 'wx' });
  renameSync(draft, join(root, LOCK_FILE));
}

export interface Lock {
  /** The entries by `lockKey`. Undefined when the lock file is missing or broken. */
  readonly entries?: ReadonlyMap<string, LockEntry>;
  readonly findings: readonly Finding[];
}

export function openLock(tree: Tree): Lock {
  if (!tree.list('.').includes(LOCK_FILE)) return { findings: [] };
  try {
    return { entries: readLock(tree), findings: [] };
  } catch (error) {
    if (error instanceof InputError) return { findings: [unreadableFile(LOCK_FILE, error)] };
    throw error;
  }
}
