import { posix } from 'node:path';
import { unlessInputError } from '../../../core/errors';
import { linkTargets } from '../kustomize/places';
import { pathIn } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';

/* What a program that Stowage does not run may read, judged by the paths that are written in its input. */

const DOCUMENT =
  /\.(md|markdown|rst|adoc|png|jpe?g|gif|svg|webp|ico|pdf|drawio)$|(^|\/)((README|LICEN[CS]E|NOTICE|CHANGELOG|(CODE)?OWNERS)(\.txt|\.md\.gotmpl)?|\.git(ignore|keep|attributes))$/i;
/** A path, and the start of a variable or a glob if one continues it. */
const WRITTEN_PATH = /([\w.@+/-]+)([$*{]?)/g;
const JSONNET = /\.(jsonnet|libsonnet)$/;
/** Jsonnet and CUE import by module name, so a file in such a language may import any other. */
const IMPORT_BY_NAME = [JSONNET, /\.cue$/];

/** Whether a file is only for people, such as a README, a picture or a licence. */
export const isDocument = (path: string): boolean => DOCUMENT.test(path);

/**
 * The files and folders that a text names, as seen from any of `folders`. A path with a variable names its folder. An
 * import in a program leaves out the extension.
 */
export function pathsNamedIn(text: string, snapshot: Snapshot, folders: readonly string[]): string[] {
  const names = Array.from(text.matchAll(WRITTEN_PATH), ([, name = '', variable]) =>
    variable ? name.slice(0, name.lastIndexOf('/') + 1) : name,
  );
  return [...new Set(names)]
    .filter((name) => /\w|\.\./.test(name))
    .flatMap((name) => (/^\.\.?\//.test(name) ? [name, `${name}.ts`, `${name}.js`] : name))
    .flatMap((name) => folders.map((folder) => pathIn(folder, name)))
    .filter((path) => path !== '.' && snapshot.below(path).length > 0);
}

/** Tanka and jsonnet-bundler look for an import in `lib` and `vendor` of a folder above the file. */
function libraryFolders(folder: string): string[] {
  const own = ['lib', 'vendor'].map((name) => pathIn(folder, name));
  return folder === '.' ? own : [...own, ...libraryFolders(posix.dirname(folder))];
}

/**
 * The files at or below `paths`, and those that they refer to, transitively. A relative path starts at its file, or at
 * one of `folders`. Documents are left out, and so are the files that `isKnown` picks.
 */
export function referencedFiles(
  snapshot: Snapshot,
  paths: readonly string[],
  folders: readonly string[],
  isKnown: (path: string) => boolean = () => false,
): Set<string> {
  const files = new Set<string>();
  const visited = new Set(paths);
  for (const path of visited) {
    for (const file of snapshot.below(path)) {
      if (files.has(file) || isDocument(file) || isKnown(file)) continue;
      files.add(file);
      const folder = posix.dirname(file);
      const starts = [folder, ...folders, ...(JSONNET.test(file) ? libraryFolders(folder) : [])];
      const text = unlessInputError(() => snapshot.read(file)) ?? '';
      for (const named of pathsNamedIn(text, snapshot, [...new Set(starts)])) visited.add(named);
      for (const target of linkTargets({ snapshot, path: file })) visited.add(target);
    }
  }
  const languages = IMPORT_BY_NAME.filter((language) => [...files].some((file) => language.test(file)));
  for (const language of languages)
    for (const file of snapshot.paths) if (language.test(file) && !isKnown(file)) files.add(file);
  return files;
}
