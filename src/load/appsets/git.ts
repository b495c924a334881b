import { posix } from 'node:path';
import { formatPath, isList, type Data, type Path } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { once } from '../../../core/read';
import type { Snapshot } from '../tree/snapshot';
import { withValues, type SetRun } from './context';
import {
  foldersAbove,
  gitGenerator,
  isChosen,
  matchesFile,
  matchesFolder,
  type Patterns,
} from './git-patterns';
import { checkCount } from './limit';
import { asElements, readEmbedded } from './list';
import { flattened, normalized, type Params } from './parameters';

const foldersOf = once((snapshot: Snapshot) => [...new Set(snapshot.paths.flatMap(foldersAbove))]);

function pathParameters(folder: string, file: string | undefined, prefix: string, isGo: boolean): Params {
  const [basename, segments] = [posix.basename(folder), folder.split('/')];
  const filename = file && posix.basename(file);
  const names = {
    basename,
    basenameNormalized: normalized(basename),
    ...(filename && { filename, filenameNormalized: normalized(filename) }),
  };
  if (isGo) {
    const path = { path: folder, segments, ...names };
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

export async function gitParameters(git: Data, path: Path, run: SetRun): Promise<Params[]> {
  const { repoURL, revision, directories, files, pathParamPrefix, values } = gitGenerator(git);
  const where = formatPath(path);
  if (directories.length + files.length === 0)
    throw new InputError(`${where} has neither directories nor files.`, 'Give it one of them.');
  const opening = run.context.open(repoURL, revision);
  run.engine.expect(opening);
  const snapshot = await opening;
  const found =
    directories.length > 0
      ? foldersOf(snapshot)
          .filter((folder) => isChosen(directories, folder, matchesFolder))
          .map((folder) => pathParameters(folder, undefined, pathParamPrefix, run.isGo))
      : chosenFiles(snapshot, files, where).flatMap((file) =>
          elementsIn(snapshot, file).map((element) => ({
            ...(run.isGo ? element : flattened(element)),
            ...pathParameters(posix.dirname(file), file, pathParamPrefix, run.isGo),
          })),
        );
  checkCount(found.length);
  return Promise.all(found.map((parameters) => withValues(parameters, values, path, run)));
}
