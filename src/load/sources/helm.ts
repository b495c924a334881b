import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isArgocdObject } from '../../../core/argocd/application';
import { canonical, textAt } from '../../../core/data';
import type { Release } from '../../../core/model/release';
import { linkTargets } from '../kustomize/places';
import { isBelow, pathIn, placeOfValues } from '../manifests/source-files';
import { isGlob } from '../manifests/value-globs';
import type { Snapshot } from '../tree/snapshot';
import { isClusterSecret } from './cluster-secrets';
import { APPLICATION_KINDS, mentions, type ResolvedSource, type SourceJob } from './resolved-source';

/** A chart's folder, what its links lead to, and the same of each dependency that lies in the repository. */
function foldersOfChart(snapshot: Snapshot, folder: string, known = new Set<string>()): Set<string> {
  if (known.has(folder) || folder.startsWith('..')) return known;
  for (const path of [folder, ...linkTargets({ snapshot, path: folder })]) known.add(path);
  for (const path of ['Chart.yaml', 'requirements.yaml'].map((name) => pathIn(folder, name))) {
    const text = mentions(snapshot, path, /file:\/\//) ? snapshot.read(path) : '';
    for (const [, dependency = ''] of text.matchAll(/file:\/\/([^\s"',}]+)/g))
      foldersOfChart(snapshot, pathIn(folder, dependency), known);
  }
  return known;
}

/** Whether a source reads a file of the checkout for its values. */
export function readsValues({
  application,
  source,
  files,
}: Pick<SourceJob, 'application' | 'source' | 'files'>): ResolvedSource['reads'] {
  const { valueFiles, fileParameters } = source.helm;
  const tests = [
    ...valueFiles,
    ...fileParameters.map((fileParameter) => textAt(fileParameter, 'path') ?? ''),
  ].flatMap((file) => {
    const place = placeOfValues(file, application, source);
    const snapshot = place && files.snapshotOf(place.lender);
    if (!place || !snapshot?.shown) return [];
    const paths = [place.path, ...linkTargets({ snapshot, path: place.path })];
    return isGlob(place.path) ? picomatch(place.path, { dot: true }) : (path: string) => paths.includes(path);
  });
  return (path) => tests.some((test) => test(path));
}

/** What a chart from elsewhere needs among its values to make an Application. */
export const VALUES_BRANCH =
  /"(repoURL|sourceRepos|applications|applicationsets|clusterCredentials|argocd\.argoproj\.io\/secret-type)"/;

/** False too when the chart cannot be had, which rendering reports. */
async function hasBranchingTemplates(release: Release, { renderer }: SourceJob): Promise<boolean> {
  const chart = release.uncheckedReason
    ? undefined
    : await renderer.store.chartOf(release).catch(() => undefined);
  return [...(chart?.files ?? [])].some(
    ([path, content]) => path.includes('templates/') && APPLICATION_KINDS.test(content.toString()),
  );
}

export function helmPart(job: SourceJob, given: Release): ResolvedSource {
  const { source, files, facts, renderer } = job;
  const snapshot = given.localChart === undefined ? undefined : files.snapshotOf(source);
  const folders = snapshot?.shown ? [...foldersOfChart(snapshot, pathIn(source.path ?? ''))] : [];
  const isValues = readsValues(job);
  const reads = (path: string): boolean => isValues(path) || folders.some((folder) => isBelow(folder, path));
  const templates = folders
    .flatMap((folder) => snapshot?.below(folder) ?? [])
    .filter((path) => posix.dirname(path).includes('templates'));
  const release = { ...given, reads };
  const isAppOfApps = templates.some((path) => snapshot && mentions(snapshot, path, APPLICATION_KINDS));
  const mayHoldApplications = isAppOfApps || VALUES_BRANCH.test(canonical(release.values));
  return {
    reads,
    releases: [release],
    mayHoldApplications,
    async load() {
      const hasTemplates = isAppOfApps || (await hasBranchingTemplates(release, job));
      if (!mayHoldApplications && !hasTemplates) return { releases: [release] };
      const render = await renderer.releases.render(release, facts, []);
      if (render.state !== 'rendered') {
        // Without its Applications the tree has a hole. Any other chart may need a CRD, so its cluster has the last word.
        if (!hasTemplates) return { releases: [release] };
        const { state, reason, failure } = render;
        return {
          uncheckedInputs: [
            { subject: release, reason: failure?.message ?? reason, failure, isBroken: state === 'failed' },
          ],
        };
      }
      const resources = render.resources.filter(({ object }) => isArgocdObject(object));
      const isFollowed = resources.length > 0;
      const followed = { ...release, isFollowed };
      return {
        releases: [followed],
        resources: resources.map((resource) => ({ ...resource, renderedBy: followed })),
        clusterSecrets: render.resources.filter(isClusterSecret),
      };
    },
  };
}
