import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile } from '../../../core/model/unchecked-input';
import { blobId, listGit } from './git';

/** The id that Git would give what is on disk, with Unix line ends. Empty where there is no file. */
function idOnDisk(path: string, algorithm?: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return blobId(readlinkSync(path), algorithm);
  if (!stats?.isFile()) return '';
  const bytes = readFileSync(path);
  return blobId(
    bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'),
    algorithm,
  );
}

/** The files in which the checkout at `top` differs from a commit, new ones included. The index is not refreshed. */
export async function changedFilesSince(top: string, commit: string): Promise<ChangedFile[]> {
  const [raw, untracked] = await Promise.all([
    listGit(top, ['diff-index', '-z', '--no-renames', commit, '--']),
    listGit(top, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const algorithm = commit.length === 40 ? 'sha1' : 'sha256';
  const before = new Map(untracked.map((path) => [path, '']));
  for (let index = 0; index < raw.length; index += 2)
    before.set(raw[index + 1] ?? '', raw[index]?.split(' ')[2]?.replace(/^0+$/, '') ?? '');
  // Git also lists files that were only touched.
  return [...before]
    .filter(([path, id]) => id === '' || id !== idOnDisk(join(top, path), algorithm))
    .map(([path, id]) => ({ path, digest: () => `${id} ${idOnDisk(join(top, path), algorithm)}` }));
}
