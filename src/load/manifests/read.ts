import { basename, dirname, join, relative, resolve } from 'node:path';
import { compareText, groupBy } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { fileSubject, unchecked, unreadableFile, type Finding, type Unchecked } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { fileSystemOf } from '../tree/file-system';
import { decode, findUp, isInside, readText, tooLarge, toPosix } from '../tree/files';
import { documentsIn, type WrittenResource } from './documents';

export const STDIN = '-';
export const NO_OBJECT = 'The file holds no complete Kubernetes object.';

export interface ManifestFiles {
  readonly resources: WrittenResource[];
  readonly findings: Finding[];
  readonly unchecked: Unchecked[];
  /** The files that were not parsed, because they mention none of the kinds that Stowage reads. */
  readonly unrelated: string[];
}

/** A playbook or a workflow may hold an object deep inside, but does not start like a manifest. */
const MANIFEST_START = /^[ \t]?[ \t]?(apiVersion|kind)\s*:|^[ \t]*"(apiVersion|kind)"|^[{[]/m;
const TEMPLATE = /(^|\n)[^#"'\n]*\{\{/;
const DATA_FILE = /\.(ya?ml|json)$/i;

const REPORTED_KINDS =
  /\bkind["']?\s*:\s*["']?(Application|ApplicationSet|AppProject|StorageClass|VolumeSnapshotClass|Namespace)(List)?\b/i;

/** A file in a folder is read only if it mentions one of REPORTED_KINDS, a volume, a cluster Secret or a kind of Flux. */
const REVIEWED_KINDS = new RegExp(
  `${REPORTED_KINDS.source}|\\bkind["']?\\s*:\\s*["']?PersistentVolume(Claim)?(List)?\\b|argoproj\\.io/secret-type|(helm|kustomize)\\.toolkit\\.fluxcd\\.io/`,
  'i',
);

export interface ReadOptions {
  /** The top of the checkout, for a copy that has no `.git`. */
  readonly top?: string;
  /** Gives a file's name in the result. By default that is its path from `cwd`. */
  readonly shown?: (path: string) => string;
  /** Picks the files of a folder that are left out. It is given absolute paths. */
  readonly ignores?: (path: string) => boolean;
  /** If set, a broken file in a folder is an error only if it mentions an Application, project, class or namespace. */
  readonly toleratesOtherKinds?: boolean;
}

/** A link in a checkout must not lead out of it. A path that is in no checkout is the user's own choice. */
function leadsOut(path: string, top = findUp(dirname(path), '.git')): boolean {
  const files = fileSystemOf(path);
  return (
    top !== undefined &&
    files.exists(path) &&
    !isInside(fileSystemOf(top).realPath(top), files.realPath(path))
  );
}

function filesBelow(folder: string): string[] {
  return fileSystemOf(folder)
    .entriesIn(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesBelow(path) : DATA_FILE.test(entry.name) ? [path] : [];
    });
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.manifestBytes) throw tooLarge(LIMITS.manifestBytes);
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks));
}

/** The files at a path. `isNamed` is false for the files that were found in a folder. */
function filesAt(path: string, cwd: string): { readonly path: string; readonly isNamed: boolean }[] {
  if (path === STDIN) return [{ path, isNamed: true }];
  const stats = fileSystemOf(cwd).stat(resolve(cwd, path));
  if (!stats)
    throw new Failure(`${path} does not exist.`, 'Name a file or a folder of manifests, or - for a pipe.');
  const files = stats.isDirectory() ? filesBelow(resolve(cwd, path)) : [resolve(cwd, path)];
  return files.map((file) => ({ path: toPosix(relative(cwd, file)), isNamed: !stats.isDirectory() }));
}

/** Reads the manifests in files, folders and standard input. */
export async function readManifests(
  paths: readonly string[],
  cwd: string,
  { top, shown, ignores, toleratesOtherKinds }: ReadOptions = {},
): Promise<ManifestFiles> {
  const result: ManifestFiles = { resources: [], findings: [], unchecked: [], unrelated: [] };
  const files = paths.flatMap((path) => filesAt(path, cwd));
  fileSystemOf(cwd).prefetch?.(files.map(({ path }) => resolve(cwd, path)));
  for (const [path, occurrences] of groupBy(files, (file) => file.path)) {
    const file = shown?.(path) ?? path;
    const absolute = resolve(cwd, path);
    const isNamed = occurrences.some((occurrence) => occurrence.isNamed);
    const leaveUnchecked = (reason: string, line?: number): void =>
      void result.unchecked.push(unchecked(fileSubject(file, '', line), reason));
    if (!isNamed && ignores?.(absolute)) continue;
    if (file !== STDIN && leadsOut(absolute, top)) {
      leaveUnchecked('The file is a link that leads out of the checkout.');
      continue;
    }
    let text = '';
    try {
      text = file === STDIN ? await readStdin() : readText(absolute, LIMITS.manifestBytes);
      // A shell's `*` also matches READMEs and scripts.
      const isMeant = isNamed && (file === STDIN || DATA_FILE.test(file));
      if (!isMeant && !REVIEWED_KINDS.test(text)) {
        result.unrelated.push(file);
        continue;
      }
      const { resources, incomplete } = documentsIn(text, file);
      for (const resource of resources) result.resources.push(resource);
      const reported = incomplete.filter(({ kind }) => REPORTED_KINDS.test(`kind: ${kind}`));
      for (const { kind, line } of reported)
        leaveUnchecked(`The ${kind} lacks an apiVersion or a name.`, line);
      if (resources.length + reported.length === 0) leaveUnchecked(NO_OBJECT);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isNeeded = MANIFEST_START.test(text) && (!toleratesOtherKinds || REPORTED_KINDS.test(text));
      if (TEMPLATE.test(text)) leaveUnchecked('The file is a template. Render it and pipe the result in.');
      else if (!isNamed && !isNeeded) leaveUnchecked(error.message);
      else result.findings.push(unreadableFile(file, error));
    }
  }
  return result;
}

/** A chart's template is not a manifest, even when it holds no `{{`. */
export function isChartTemplate(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  return (
    (basename(folder) === 'templates' && fileSystemOf(path).exists(join(folder, '../Chart.yaml'))) ||
    isChartTemplate(folder)
  );
}
