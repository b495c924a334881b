import { join, posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { compareText, mapsAt, textAt, valueAt, type Data } from '../../../core/data';
import { codeOf, Failure, InputError, PastLimitError } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import type { RenderedRelease } from '../../../core/model/release';
import { once } from '../../../core/read';
import { fileSystemOf } from '../tree/file-system';
import { isInRepository, isInside, tooLarge } from '../tree/files';
import type { IsIgnored } from '../tree/ignored';
import { assertWithinLimits } from '../yaml/limits';
import { parseValues } from '../yaml/values-file';
import { sha256 } from './cache';

/**
 * A chart's content, by the path of each file below its top. Archives in `charts/` are unpacked too. The folder of such
 * an archive has an entry of its own, such as `charts/db/`, which holds an ArchiveNote.
 */
export type ChartFiles = ReadonlyMap<string, Buffer>;

export interface ArchiveNote {
  /** The archive's file name. */
  readonly name: string;
  /** The files of the folder that are not in the archive. */
  readonly leftOut?: readonly string[];
}

export const archiveNote = (note: ArchiveNote): Buffer => Buffer.from(JSON.stringify(note));
export const isArchiveNote = (path: string): boolean => path.endsWith('/');

class Collector {
  public readonly files = new Map<string, Buffer>();
  private bytes = 0;

  public constructor(private readonly name: string) {}

  public refuse(cause: string): never {
    throw new Failure(`The chart ${this.name} ${cause}.`, 'Check that it is the chart that you meant.');
  }

  /** Counts bytes that are about to be read, and refuses a chart that is past a limit. */
  public reserve(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > LIMITS.chartBytes || this.files.size >= LIMITS.chartFiles) {
      this.refuse(`is past the limit of ${inMebibytes(LIMITS.chartBytes)} or ${LIMITS.chartFiles} files`);
    }
  }

  public async add(path: string, content: Buffer): Promise<void> {
    this.reserve(0);
    if (/(^|\/)charts\/[^/_.][^/]*\.tgz$/.test(path)) {
      const folder = `${path.slice(0, -'.tgz'.length)}/`;
      this.files.set(folder, archiveNote({ name: posix.basename(path) }));
      await this.unpack(content, folder);
    } else if (!isArchiveNote(path)) {
      this.files.set(path, content);
    }
  }

  /** Unpacks an archive in memory, so that none of its entries, links or paths reaches the disk unchecked. */
  public async unpack(archive: Buffer, prefix: string): Promise<void> {
    const { Parser } = await import('tar');
    const entries: { path: string; chunks: Buffer[] }[] = [];
    const parser = new Parser({
      onReadEntry: (entry) => {
        const chunks: Buffer[] = [];
        if (/File$/.test(entry.type)) entries.push({ path: entry.path, chunks });
        entry.on('data', (chunk) => chunks.push(chunk));
      },
    });
    parser.on('error', () => entries.splice(0)).end(this.inflate(archive));
    for (const { path, chunks } of entries) {
      const inner = posix.normalize(path.replaceAll('\\', '/').replace(/^(\.\/)?[^/]*\//, ''));
      if (/^(\.\.?(\/|$)|\/|\w:)/.test(inner)) this.refuse('has a file that lies outside it');
      await this.add(prefix + inner, Buffer.concat(chunks));
    }
  }

  private inflate(archive: Buffer): Buffer {
    let tar: Buffer | undefined;
    try {
      tar = gunzipSync(archive, { maxOutputLength: LIMITS.chartBytes });
    } catch (error) {
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') this.reserve(Infinity);
    }
    // The tar parser would decompress a second layer of gzip or zstd by itself, and without a limit.
    if (tar?.toString('latin1', 257, 262) !== 'ustar' || tar[0] === 0x1f || tar[0] === 0x28)
      this.refuse('is not a chart archive');
    this.reserve(tar.length);
    return tar;
  }

  public result(): ChartFiles {
    return this.files.has('Chart.yaml') ? this.files : this.refuse('has no Chart.yaml');
  }
}

export async function readArchive(path: string, name: string): Promise<ChartFiles> {
  const collector = new Collector(name);
  const files = fileSystemOf(path);
  if ((files.stat(path)?.size ?? 0) > LIMITS.chartBytes) collector.reserve(Infinity);
  await collector.unpack(files.read(path), '');
  return collector.result();
}

/** Reads a chart's folder. Links are followed as far as `boundary`, as Argo CD follows them within a repository. */
export async function readFolder(
  folder: string,
  boundary: string,
  name: string,
  isIgnored?: IsIgnored,
): Promise<ChartFiles> {
  const collector = new Collector(name);
  const files = fileSystemOf(folder);
  const top = fileSystemOf(boundary).realPath(boundary);
  const visit = async (prefix: string): Promise<void> => {
    for (const { name: entry } of files.entriesIn(join(folder, prefix))) {
      if (entry === '.git') continue;
      const path = join(folder, prefix, entry);
      const stats = files.exists(path) ? files.stat(path) : undefined;
      if (isIgnored?.(path) || (stats && isIgnored?.(files.realPath(path)))) continue;
      if (stats && !isInRepository(top, files.realPath(path)))
        collector.refuse(`links out of its repository at ${prefix}${entry}`);
      if (stats?.isDirectory() && isInside(files.realPath(path), files.realPath(join(folder, prefix))))
        collector.refuse(`links to itself at ${prefix}${entry}`);
      collector.reserve(stats?.size ?? 0);
      if (stats?.isDirectory()) await visit(`${prefix}${entry}/`);
      else if (stats?.isFile()) await collector.add(prefix + entry, files.read(path));
    }
  };
  const real = files.exists(folder) ? files.realPath(folder) : undefined;
  if (real === undefined ? !isInside(boundary, folder) : !isInRepository(top, real))
    collector.refuse('lies outside its repository');
  if (real !== undefined && files.stat(real)?.isDirectory()) {
    files.prefetch?.([real]);
    await visit('');
  }
  return collector.result();
}

export type LoadedChart = RenderedRelease['chart'] & {
  readonly files: ChartFiles;
  /** Charts that Helm gets in the same form have the same key. Unlike the digest, it covers which subcharts are archives. */
  readonly key: string;
};

const hashOf = once((content: Buffer): string => sha256(content));

/** The digest covers the files and not their archive, so packing the same files again does not change it. */
export function toChart(files: ChartFiles, origin: LoadedChart['origin']): LoadedChart {
  const paths = [...files].sort(([a], [b]) => compareText(a, b));
  const hash = (entries: typeof paths): string =>
    sha256(...entries.map(([path, content]) => `${hashOf(content)}  ${path}\n`));
  const digest = `sha256:${hash(paths.filter(([path]) => !isArchiveNote(path)))}`;
  return { files, digest, key: hash(paths), origin };
}

const dataIn = once((content: Buffer): Data => {
  try {
    return parseValues(content.toString()).data;
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
});

/** A YAML file of a chart. A missing or broken file reads as empty, because Helm reports the error later. */
export function yamlFile(files: ChartFiles, path: string): Data {
  const content = files.get(path);
  return content ? dataIn(content) : {};
}

/** Helm reads a number or a boolean as a string where it expects one. */
export function fieldOf(entry: unknown, key: string | number): string {
  const value = valueAt(entry, [key]);
  return typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : (textAt(entry, [key]) ?? '');
}

export const metadataOf = (files: ChartFiles, key: string): string =>
  fieldOf(yamlFile(files, 'Chart.yaml'), key);

/** Throws a PastLimitError for a file of the chart, or of a subchart, that must not be handed to Helm. */
export const assertChartWithinLimits = once(({ files }: LoadedChart): void => {
  const chart = textAt(yamlFile(files, 'Chart.yaml'), 'name');
  for (const [path, content] of files) {
    const name = chart === undefined ? path : `${chart}/${path}`;
    if (/^(charts\/[^/]+\/)*values\.yaml$/.test(path) && content.length > LIMITS.inputBytes)
      throw new PastLimitError(`${name}: ${tooLarge(LIMITS.inputBytes).message}`);
    if (/\.(ya?ml|json|lock)$|(^|\/)(templates|crds)\//.test(path)) assertWithinLimits(name, content);
  }
});

/** The files in a folder, whose path ends with a slash. */
export function below(files: ChartFiles, folder: string): ChartFiles {
  const inside = [...files].filter(([path]) => path.startsWith(folder) && path !== folder);
  return new Map(inside.map(([path, content]) => [path.slice(folder.length), content]));
}

/** Helm skips a folder whose name starts with a dot or an underscore. */
export function subchartsOf(files: ChartFiles): ChartFiles[] {
  const folders = [...files.keys()].flatMap(
    (path) => /^charts\/[^/_.][^/]*\/(?=Chart\.yaml$)/.exec(path) ?? [],
  );
  return folders.map((folder) => below(files, folder));
}

/** The dependencies in requirements.yaml replace those in Chart.yaml. */
export function dependenciesIn(files: ChartFiles): Data[] {
  const old = yamlFile(files, 'requirements.yaml');
  return mapsAt('dependencies' in old ? old : yamlFile(files, 'Chart.yaml'), 'dependencies');
}

/** Whether a repository is given by its name in Helm's or Argo CD's settings, as in `@bitnami`, instead of by its URL. */
export const isRepositoryAlias = (repository: string): boolean => /^(@|alias:)/.test(repository);
