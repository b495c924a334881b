import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { scratchFolder } from './cleanup';
import type { CommitBlobs } from './commit-blobs';
import { isInside } from './files';

const CODE = /\.[cm]?[jt]sx?$/;
const MEDIA = /\.(png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|mov|webm|woff2?|ttf|zip|iso)$/i;

function foldersWithPackages(folder: string): string[] {
  const above = dirname(folder) === folder ? [] : foldersWithPackages(dirname(folder));
  return existsSync(join(folder, 'node_modules')) ? [folder, ...above] : above;
}

/**
 * Writes a commit to a scratch folder to run its TypeScript app, which borrows the packages of the working tree. An app may
 * read any file, so only media and the generated manifests are left out. The commit has the app's `root` in `folder`.
 */
export function copyForApp(blobs: CommitBlobs, root: string, folder: string): string {
  const { store, commit } = blobs;
  const dist = posix.join(folder, 'dist/');
  const paths = blobs.paths.filter(
    (path) => !MEDIA.test(path) && !(path.startsWith(dist) && path.endsWith('.yaml')),
  );
  store.obtain(
    commit,
    paths.map((path) => blobs.idOf(path)),
  );
  const absent = store.absentFrom(commit);
  const lacking = new Set(paths.filter((path) => absent.has(blobs.idOf(path))));
  const needed = [...lacking].find(
    (path) => CODE.test(path) || (path.startsWith(folder && `${folder}/`) && /\.(ya?ml|json)$/.test(path)),
  );
  if (needed !== undefined) throw blobs.missing(needed);

  const scratch = scratchFolder();
  const copy = join(scratch, 'tree');
  mkdirSync(copy);
  blobs.checkout.write(
    paths.filter((path) => !lacking.has(path)),
    copy,
  );
  for (const owner of foldersWithPackages(realpathSync(root))) {
    const home = isInside(store.top, owner) ? join(copy, relative(store.top, owner)) : scratch;
    const link = join(existsSync(home) ? home : join(copy, folder), 'node_modules');
    if (existsSync(dirname(link)) && !existsSync(link))
      symlinkSync(join(owner, 'node_modules'), link, 'junction');
  }
  return copy;
}
