import { posix } from 'node:path';
import { matchesGlob } from '../../../core/glob';
import * as read from '../../../core/read';

const patterns = read.list(read.shape({ path: read.text, exclude: read.flag }));

export const gitGenerator = read.shape({
  repoURL: read.text,
  revision: read.text,
  directories: patterns,
  files: patterns,
  pathParamPrefix: read.text,
  values: read.textMap,
});

export type Patterns = ReturnType<typeof patterns>;
export type Matcher = (pattern: string, path: string) => boolean;

/** Neither Go nor Git knows `{a,b}`. */
const literalBraces = (pattern: string): string =>
  pattern.replace(/\\.|[{}]/g, (token) => (token.length > 1 ? token : `\\${token}`));

/** Go's `path.Match`: `**` is no more than `*`, and only `^` negates a class. */
export const matchesFolder: Matcher = (pattern, folder) => {
  // No name holds a NUL, so it only keeps the `!` from the first place.
  const glob = literalBraces(pattern).replace(/\*+/g, '*').replaceAll('[!', '[\0!');
  return matchesGlob(glob, folder, { stopAtSlash: true });
};

/** A pathspec of `git ls-files`: `*` crosses slashes, and a folder's name stands for all below it. */
export const matchesFile: Matcher = (pattern, file) => {
  const spec = posix.normalize(pattern);
  const folder = spec.replace(/\/$/, '');
  return (
    folder === '.' || file === spec || file.startsWith(`${folder}/`) || matchesGlob(literalBraces(spec), file)
  );
};

/** An exclusion wins wherever it stands. */
export function isChosen(all: Patterns, path: string, matches: Matcher): boolean {
  const matching = all.filter((one) => matches(one.path, path));
  return matching.length > 0 && !matching.some(({ exclude }) => exclude);
}

/** The folders above a file that Argo CD lists: none from the first whose name starts with a dot. */
export function foldersAbove(file: string): string[] {
  const steps = file.split('/').slice(0, -1);
  const hidden = steps.findIndex((step) => step.startsWith('.'));
  return steps
    .slice(0, hidden === -1 ? undefined : hidden)
    .map((_, last) => steps.slice(0, last + 1).join('/'));
}
