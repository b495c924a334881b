import { driversOf } from '../../../charts/drivers/lookup';
import { withoutBlankTools, type Source } from '../../../core/argocd/application';
import { textAt } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { hasKustomization } from '../kustomize/kustomizer';
import { KUSTOMIZATION_NAMES } from '../kustomize/finder';
import { isInSubmodule, lookUp, submoduleError } from '../kustomize/places';
import { pathsReadThrough } from '../manifests/checkout';
import { releaseOf, revisionOf } from '../manifests/releases';
import { isBelow, pathIn, type SourceFiles } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';
import { directoryPart } from './directory';
import { helmPart, readsValues } from './helm';
import { kustomizePart } from './kustomize';
import { overrideFiles, withOverrides } from './overrides';
import { failingPart, type FolderJob, type ResolvedSource, type SourceJob } from './resolved-source';
import type { Repositories } from './repositories';

const isInGit = ({ chart, repoURL }: Source): boolean => chart === '' && !repoURL.startsWith('oci://');

function pluginError({ written }: Source): UncheckedError {
  const name = textAt(written, 'plugin.name');
  return new UncheckedError(
    `The source is made by ${name ? `the plugin ${name}` : 'a plugin'}, which Stowage does not run.`,
  );
}

/** A key of the source decides its type. Without one, a kustomization goes before a chart. */
function partOfType(job: FolderJob): ResolvedSource {
  const { application, source, snapshot, folder, files } = job;
  const { plugin, kustomize, helm, directory } = source.written;
  if (plugin) throw pluginError(source);
  if (kustomize ?? (!helm && !directory && hasKustomization(snapshot, folder))) return kustomizePart(job);
  const release = releaseOf(application, source, files, driversOf(job.facts));
  if (release?.localChart !== undefined) return helmPart(job, release);
  if (helm) throw new InputError(`The source has helm settings, and ${folder} has no Chart.yaml.`, '');
  return directoryPart(job);
}

export function folderPart(job: SourceJob, snapshot: Snapshot): ResolvedSource {
  const named = pathIn(job.source.path ?? '');
  const deciding = new Set<string>();
  const isOurs = snapshot.shown !== undefined;
  let folder = named;
  try {
    const place = lookUp({ snapshot, path: '.' }, named, (path) => deciding.add(path));
    if (place && isInSubmodule(snapshot, place.path)) throw submoduleError(place.path);
    // Git has no empty folder.
    if (!place || snapshot.below(place.path).length === 0)
      throw new InputError(
        `The path ${named} does not exist in ${isOurs ? 'this checkout' : 'its repository'}.`,
        '',
      );
    folder = place.path;
    const paths = overrideFiles(folder, job.application.name);
    for (const path of [
      ...paths,
      ...['Chart.yaml', ...KUSTOMIZATION_NAMES].map((name) => pathIn(folder, name)),
    ])
      deciding.add(path);
    const { source, overrides } = withOverrides(withoutBlankTools(job.source), snapshot, paths);
    const files = {
      snapshotOf: (one: Source) => (one === source ? snapshot : job.files.snapshotOf(one)),
      overrides,
    };
    const part = partOfType({ ...job, source, files, snapshot, folder });
    return isOurs
      ? { ...part, folder, reads: (path) => deciding.has(path) || part.reads(path) }
      : { ...part, reads: readsValues(job) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof UncheckedError)) throw error;
    // A plugin may read any file. Its own folder and the values that it names are the ones that can be told.
    const isValues = readsValues(job);
    return failingPart(
      error,
      (path) => isValues(path) || (isOurs && (deciding.has(path) || isBelow(folder, path))),
    );
  }
}

function partOf(job: SourceJob): ResolvedSource {
  const { application, source, files } = job;
  const snapshot = isInGit(source) ? files.snapshotOf(source) : undefined;
  if (snapshot) return folderPart(job, snapshot);
  if (source.written.plugin) return failingPart(pluginError(source), readsValues(job));
  const release = releaseOf(application, source, files, driversOf(job.facts));
  return release
    ? helmPart(job, release)
    : failingPart(
        new UncheckedError('The source is no chart, and no folder of a Git repository.'),
        () => false,
      );
}

/** The parts of an Application. Another repository is fetched only when a part that needs it is loaded. */
export async function partsOf(
  given: Omit<SourceJob, 'source' | 'files'>,
  repositories: Repositories,
  tree: Snapshot,
): Promise<ResolvedSource[]> {
  const { application } = given;
  const { sources } = application;
  const dry = textAt(application.object, 'spec.sourceHydrator.drySource.path');
  if (dry !== undefined) {
    const error = new UncheckedError('The source is made by the hydrator, which Stowage does not follow.');
    return [failingPart(error, (path) => isBelow(pathIn(dry), path))];
  }
  const snapshots = new Map<Source, Snapshot | undefined>();
  for (const source of sources.filter(isInGit)) {
    const paths = pathsReadThrough(source, sources);
    snapshots.set(
      source,
      await repositories.atHand(tree, source.repoURL, revisionOf(application, source), paths),
    );
  }
  const files: SourceFiles = { snapshotOf: (source) => snapshots.get(source) };
  const fetch = async (source: Source): Promise<void> =>
    void snapshots.set(source, await repositories.fetch(source.repoURL, revisionOf(application, source)));

  const isRendered = ({ chart, path, ref }: Source): boolean => chart !== '' || Boolean(path) || ref === '';
  return sources.filter(isRendered).map((source) => {
    const job = { ...given, source, files };
    const lenders = sources.filter(({ ref }) =>
      source.helm.valueFiles.some((file) => file.startsWith(`$${ref}/`)),
    );
    const lacking = [source, ...lenders].filter((one) => isInGit(one) && !snapshots.get(one));
    const part = partOf(job);
    if (lacking.length === 0 || source.written.plugin) return part;
    return {
      ...part,
      async load() {
        // `--charts` may supply a chart in Git.
        const isSupplied = given.renderer.tools.options.charts !== undefined && part.releases !== undefined;
        if (!isSupplied) await Promise.all(lacking.map(fetch));
        return partOf(job).load();
      },
    };
  });
}
