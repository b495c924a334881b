import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { codeOf, InputError, PastLimitError, UncheckedError } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { scratchFolder } from '../tree/cleanup';
import { CHART_LAYER, type Artifact } from './artifact';

interface Entry {
  readonly path: string;
  readonly chunks: Buffer[];
  /** For a link: where it leads, from the top of the archive. */
  readonly target?: string;
}

const refusal = ({ name }: Artifact, cause: string): InputError =>
  new InputError(`The artifact ${name} ${cause}.`, 'Pack it again, and push it.');

const pastLimit = ({ name }: Artifact): PastLimitError =>
  new PastLimitError(
    `The artifact ${name} is past the limit of ${inMebibytes(LIMITS.chartBytes)} or ${LIMITS.chartFiles} files.`,
  );

function inflate(artifact: Artifact): Buffer {
  const { mediaType, content } = artifact;
  try {
    return mediaType.endsWith('gzip') ? gunzipSync(content, { maxOutputLength: LIMITS.chartBytes }) : content;
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? pastLimit(artifact) : refusal(artifact, 'is not gzip');
  }
}

/** The files and symbolic links of the archive. Argo CD skips all else, such as hard links. */
async function entriesOf(artifact: Artifact): Promise<Entry[]> {
  const tar = inflate(artifact);
  // The tar parser would decompress a further layer of gzip or zstd by itself, and without a limit.
  let isBroken = /^(1f8b|28b52ffd)/.test(tar.toString('hex', 0, 4));
  const { Parser } = await import('tar');
  const entries: Entry[] = [];
  const parser = new Parser({
    strict: true,
    onReadEntry: (entry) => {
      const path = posix.join('.', entry.path);
      const chunks: Buffer[] = [];
      if (/File$/.test(entry.type)) entries.push({ path, chunks });
      if (entry.type === 'SymbolicLink')
        entries.push({ path, chunks, target: posix.join(posix.dirname(path), entry.linkpath ?? '') });
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  if (!isBroken) parser.on('error', () => (isBroken = true)).end(tar);
  if (isBroken) throw refusal(artifact, 'is not a tar archive');
  if (entries.length > LIMITS.chartFiles) throw pastLimit(artifact);
  return entries;
}

/** The one folder that the archive of a chart has at its top. Argo CD reads a path from there. */
function chartFolderOf(artifact: Artifact, entries: readonly Entry[]): string {
  const [folder, ...others] = new Set(entries.map(({ path }) => path.slice(0, path.indexOf('/') + 1)));
  if (folder && others.length === 0) return folder;
  throw refusal(artifact, 'is a chart that does not lie in one folder');
}

/** Unpacks an artifact into a scratch folder. Nothing is written outside it, and no link leads out of it. */
export async function unpackArtifact(artifact: Artifact): Promise<string> {
  const all = await entriesOf(artifact);
  const inner = artifact.mediaType === CHART_LAYER ? chartFolderOf(artifact, all) : '';
  const isOutside = (path: string): boolean =>
    path.split(/[/\\]/).includes('..') || !`${path}/`.startsWith(inner);
  if (all.some(({ path, target }) => isOutside(path) || isOutside(target ?? path)))
    throw refusal(artifact, 'has a file or a link that leads out of it');
  // Git must never take the folder for a repository, as it would obey the settings in it.
  const entries = all.filter(({ path }) => !/(^|\/)\.git(\/|$)/i.test(path));
  const top = scratchFolder();
  try {
    // All folders and files come before the first link, so nothing is written through a link.
    for (const { path } of entries) mkdirSync(dirname(join(top, path)), { recursive: true });
    for (const { path, chunks, target } of entries)
      if (target === undefined) writeFileSync(join(top, path), Buffer.concat(chunks));
    for (const { path, target } of entries)
      if (target !== undefined)
        symlinkSync(posix.relative(posix.dirname(`/${path}`), `/${target}`) || '.', join(top, path));
  } catch (error) {
    throw new UncheckedError(`The artifact ${artifact.name} cannot be unpacked (${codeOf(error)}).`);
  }
  return join(top, inner, '.');
}
