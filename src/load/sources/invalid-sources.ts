import { formatPath, textAt } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { hasPlaceholder } from '../../../core/model/placeholders';
import { isVersion, isVersionRange } from '../../../core/version-ranges';
import type { Source } from '../../../core/argocd/application';

/* What Argo CD refuses in the sources of an Application, whatever their repositories hold. */

const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'];

/** In `sources`, the name after a leading `$` of a values file is always taken for a ref. */
export function refsUsedBy({ helm, at, path, chart }: Source): string[] {
  if (!at.includes('sources') || (!path && chart === '')) return [];
  const files = [...helm.valueFiles, ...helm.fileParameters.map((entry) => textAt(entry, 'path') ?? '')];
  return files.flatMap((file) => /^\$([^/]*)/.exec(file)?.[1] ?? []);
}

/** The form in which Argo CD compares two URLs. It tells SSH from HTTPS. */
export const comparableUrl = ({ repoURL }: Source): string =>
  repoURL
    .trim()
    .toLowerCase()
    .replace(/\.git$/, '');

function leavesRepository(path: string): boolean {
  let depth = 0;
  for (const step of path.split('/').filter((name) => name !== '' && name !== '.'))
    if ((depth += step === '..' ? -1 : 1) < 0) return true;
  return false;
}

function* faultsOfPlace(source: Source): Generator<InputError> {
  const { repoURL, path = '', chart, ref, at, written } = source;
  const where = formatPath(at);
  const isOneOfSeveral = at.includes('sources');
  if (repoURL === '') yield new InputError(`${where} has no repoURL.`, 'Set it.');
  if (path === '' && chart === '' && (ref === '' || !isOneOfSeveral))
    yield new InputError(
      `${where} has no ${isOneOfSeveral ? 'path, chart or ref' : 'path or chart'}.`,
      'Set the one that it had. The top of a repository is `path: .`.',
    );
  if (chart !== '' && (written.targetRevision ?? '') === '')
    yield new InputError(`${where} has a chart and no targetRevision.`, "Set it to the chart's version.");
  const revision = textAt(written, 'targetRevision');
  const isFromIndex = chart !== '' && /^https?:\/\//.test(repoURL);
  if (
    isFromIndex &&
    revision &&
    !isVersion(revision) &&
    !isVersionRange(revision) &&
    !hasPlaceholder(revision)
  )
    yield new InputError(
      `The targetRevision ${revision} of the chart ${chart} is neither a version nor a range of versions.`,
      "Set it to the chart's version.",
    );
  if (chart !== '' && !repoURL.startsWith('oci://')) return;
  const hint = 'Write it from the top of the repository, without a leading slash.';
  if (path.startsWith('/')) yield new InputError(`The path ${path} is absolute.`, hint);
  if (leavesRepository(path)) yield new InputError(`The path ${path} leads out of the repository.`, hint);
}

function* faultsOfRefs(sources: readonly Source[]): Generator<InputError> {
  const refs = sources.map(({ ref }) => ref).filter(Boolean);
  for (const [index, ref] of refs.entries()) {
    if (!/^[\w-]+$/.test(ref))
      yield new InputError(`${ref} cannot be the ref of a source.`, 'Use letters, digits, `_` and `-`.');
    if (refs.indexOf(ref) < index) yield new InputError(`Two sources have the ref ${ref}.`, 'Rename one.');
  }
  for (const source of sources) {
    const used = refsUsedBy(source).map((name) => ({
      name,
      target: sources.find(({ ref }) => ref && ref === name),
    }));
    for (const { name, target } of used) {
      if (!target)
        yield new InputError(
          `A values file starts with $${name}, and no source has that ref.`,
          `Correct the name, or give the source that has the file \`ref: ${name}\`.`,
        );
      else if (target.chart !== '')
        yield new InputError(
          `A values file comes from $${name}, which is a chart. Argo CD reads such files only from Git.`,
          'Put the ref on a source that names the Git repository with the file.',
        );
      const other = used.find(
        (entry) =>
          target &&
          entry.target &&
          comparableUrl(entry.target) === comparableUrl(target) &&
          entry.target.targetRevision !== target.targetRevision,
      );
      if (other)
        yield new InputError(
          `The refs ${name} and ${other.name} name one repository at two revisions, and one chart reads both.`,
          'Give both the same targetRevision.',
        );
    }
  }
}

/** The first fault for which Argo CD refuses an Application's sources. */
export function faultOfSources(sources: readonly Source[]): InputError | undefined {
  if (sources.length === 0) return new InputError('It has no source.', 'Set spec.source or spec.sources.');
  return [...sources.flatMap((source) => [...faultsOfPlace(source)]), ...faultsOfRefs(sources)][0];
}

/** The fault of a source that has the settings of several tools. */
export function faultOfTools({ written }: Source): InputError | undefined {
  const tools = TOOLS.filter((tool) => written[tool]);
  if (tools.length < 2) return undefined;
  return new InputError(
    `The source has the settings of ${tools.join(' and ')}, and Argo CD takes only one tool for a source.`,
    'Keep the settings of the tool that has rendered it so far.',
  );
}
