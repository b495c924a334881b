import { posix } from 'node:path';
import { formatPath, isList, listAt, valueAt, type Data, type Path } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { matchesGlob } from '../../../core/glob';
import type { KubeObject } from '../../../core/kubernetes/object';
import * as read from '../../../core/read';
import { foldersAbove } from '../tree/files';
import type { Snapshot } from '../tree/snapshot';
import {
  assertWithinLimit,
  asTypedList,
  flattened,
  normalized,
  withValues,
  type SetContext,
} from './context';
import { isTemplate, type Params } from './engine';
import { asElements, readEmbedded } from './list';

const patterns = read.list(read.shape({ path: read.text, exclude: read.flag }));

const gitGenerator = read.shape({
  repoURL: read.text,
  revision: read.text,
  directories: patterns,
  files: patterns,
  pathParamPrefix: read.text,
  values: read.textMap,
});

type GitGenerator = ReturnType<typeof gitGenerator>;
type Patterns = ReturnType<typeof patterns>;
type PathMatcher = (pattern: string, path: string) => boolean;

/** Escapes braces, as neither Go nor Git reads `{a,b}` as a choice. */
const literalBraces = (pattern: string): string =>
  pattern.replace(/\\.|[{}]/g, (token) => (token.length > 1 ? token : `\\${token}`));

/** Go's `path.Match`: `**` is no more than `*`, and only `^` negates a class. */
const matchesFolder: PathMatcher = (pattern, folder) => {
  // The NUL keeps `!` from negating the class. It matches nothing, because no file name contains a NUL.
  const glob = literalBraces(pattern).replace(/\*+/g, '*').replaceAll('[!', '[\0!');
  return matchesGlob(glob, folder, { stopAtSlash: true });
};

/** A pathspec of `git ls-files`: `*` crosses slashes, and a folder's name matches every file below the folder. */
const matchesFile: PathMatcher = (pattern, file) => {
  const spec = posix.normalize(pattern);
  const folder = spec.replace(/\/$/, '');
  return (
    folder === '.' || file === spec || file.startsWith(`${folder}/`) || matchesGlob(literalBraces(spec), file)
  );
};

/** Whether a pattern matches the path and none excludes it. The order of the patterns does not matter. */
function isChosen(list: Patterns, path: string, matches: PathMatcher): boolean {
  const matching = list.filter((pattern) => matches(pattern.path, path));
  return matching.length > 0 && !matching.some(({ exclude }) => exclude);
}

/** The folders above a file that Argo CD lists. It stops at the first folder whose name starts with a dot. */
function visibleFoldersAbove(file: string): string[] {
  return foldersAbove(file).filter((folder) => !/(^|\/)\./.test(folder));
}

export const foldersOf = read.once((snapshot: Snapshot) => [
  ...new Set(snapshot.paths.flatMap(visibleFoldersAbove)),
]);

function pathParameters(
  folder: string,
  file: string | undefined,
  prefix: string,
  goTemplate: boolean,
): Params {
  const [basename, segments] = [posix.basename(folder), folder.split('/')];
  const filename = file && posix.basename(file);
  const names = {
    basename,
    basenameNormalized: normalized(basename),
    ...(filename && { filename, filenameNormalized: normalized(filename) }),
  };
  if (goTemplate) {
    const path = { path: folder, segments: asTypedList(segments), ...names };
    return prefix ? { [prefix]: { path } } : { path };
  }
  const key = prefix ? `${prefix}.path` : 'path';
  return {
    [key]: folder,
    ...flattened({ [key]: names }),
    ...Object.fromEntries(segments.map((segment, index) => [`${key}[${index}]`, segment])),
  };
}

function chosenFiles(snapshot: Snapshot, patterns: Patterns, where: string): string[] {
  for (const { path } of patterns) {
    if (path.startsWith(':'))
      throw new UncheckedError(`${where} has ${path}, which uses Git's pathspec magic.`);
    if (/^(\/|\.\.(\/|$))/.test(posix.normalize(path)))
      throw new InputError(
        `${where} has ${path}, which is outside the repository.`,
        'Start at its top, with no slash.',
      );
  }
  return snapshot.paths.filter((file) => isChosen(patterns, file, matchesFile));
}

function elementsIn(snapshot: Snapshot, file: string): Params[] {
  const content = readEmbedded(file, () => snapshot.read(file));
  return asElements(isList(content) ? content : [content], `${file} must hold a map, or it`);
}

export async function gitParameters(git: Data, path: Path, run: SetContext): Promise<Params[]> {
  const { repoURL, revision, directories, files, pathParamPrefix, values } = gitGenerator(git);
  const where = formatPath(path);
  if (directories.length + files.length === 0)
    throw new InputError(`${where} has neither directories nor files.`, 'Give it one of them.');
  const isFolder = directories.length > 0;
  for (const pattern of (isFolder ? directories : files).filter(({ exclude }) => !exclude))
    run.onPath?.({ repoURL, revision, path: pattern.path, isFolder, isOptional: true });
  const opening = run.open(repoURL, revision);
  run.engine.expect(opening);
  const snapshot = await opening;
  const rows = isFolder
    ? foldersOf(snapshot)
        .filter((folder) => isChosen(directories, folder, matchesFolder))
        .map((folder) => pathParameters(folder, undefined, pathParamPrefix, run.goTemplate))
    : chosenFiles(snapshot, files, where).flatMap((file) =>
        elementsIn(snapshot, file).map((element) => ({
          ...(run.goTemplate ? element : flattened(element)),
          ...pathParameters(posix.dirname(file), file, pathParamPrefix, run.goTemplate),
        })),
      );
  assertWithinLimit(rows.length);
  return Promise.all(rows.map((parameters) => withValues(parameters, values, path, run)));
}

/** Turns a pattern with a template into a glob that matches whatever the template may become. */
function withWildcard(pattern: string): string {
  const before = pattern.slice(0, pattern.indexOf('{{'));
  const after = pattern.slice(pattern.lastIndexOf('}}') + 2);
  const start = before.trimEnd().split('[')[0] ?? '';
  return posix.normalize(`${start}*${/^[\w./*-]*\.\w+$/.test(after) ? posix.basename(after) : ''}`);
}

function gitGeneratorsIn(parent: unknown): GitGenerator[] {
  return listAt(parent, 'generators').flatMap((entry) => [
    gitGenerator(valueAt(entry, 'git')),
    ...['matrix', 'merge'].flatMap((kind) => gitGeneratorsIn(valueAt(entry, kind))),
  ]);
}

export function foldersReadBy(set: KubeObject): string[] {
  return gitGeneratorsIn(set.spec)
    .flatMap(({ directories, files }) => [...directories, ...files])
    .map(({ path }) => posix.dirname(path.replace(/[*?[{].*/, '_')));
}

function generatorReads({ directories, files }: GitGenerator, path: string): boolean {
  const [patterns, candidates, matches] =
    directories.length > 0
      ? [directories, visibleFoldersAbove(path), matchesFolder]
      : [files, [path], matchesFile];
  const fixed: Patterns = patterns.filter((pattern) => !isTemplate(pattern.path));
  const templated = patterns.filter((pattern) => isTemplate(pattern.path) && !pattern.exclude);
  return candidates.some(
    (candidate) =>
      isChosen(fixed, candidate, matches) ||
      templated.some((pattern) => matchesFile(withWildcard(pattern.path), candidate)),
  );
}

/** Whether adding, editing or removing this file can change what the ApplicationSet generates. */
export function setReads(set: KubeObject, path: string): boolean {
  return gitGeneratorsIn(set.spec).some((generator) => generatorReads(generator, path));
}
