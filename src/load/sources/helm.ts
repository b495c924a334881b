import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isArgocdObject } from '../../../core/argocd/application';
import { canonical, textAt, type Data } from '../../../core/data';
import { isFilledInByPlugin } from '../../../core/model/placeholders';
import type { Release } from '../../../core/model/release';
import { once } from '../../../core/read';
import type { LoadedChart } from '../helm/chart-files';
import { linkTargets } from '../kustomize/places';
import { SOPS_NOTE } from '../manifests/releases';
import { findValuesFile, isBelow, isValuesGlob, pathIn } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';
import {
  APPLICATION_KINDS,
  isClusterSecret,
  mayDeclareApplications,
  mentions,
  type ReadsFile,
  type ResolvedSource,
  type SourceRequest,
} from './resolved-source';

/** A chart's folder and the targets of its links. Dependencies that are in the repository are included recursively. */
function foldersOfChart(snapshot: Snapshot, folder: string, folders = new Set<string>()): Set<string> {
  if (folders.has(folder) || folder.startsWith('..')) return folders;
  for (const path of [folder, ...linkTargets({ snapshot, path: folder })]) folders.add(path);
  for (const path of ['Chart.yaml', 'requirements.yaml'].map((name) => pathIn(folder, name))) {
    const text = mentions(snapshot, path, /file:\/\//) ? snapshot.read(path) : '';
    for (const [, dependency = ''] of text.matchAll(/file:\/\/([^\s"',}]+)/g))
      foldersOfChart(snapshot, pathIn(folder, dependency), folders);
  }
  return folders;
}

export function readsValues(request: SourceRequest): ReadsFile {
  const { valueFiles, fileParameters } = request.source.helm;
  const parameterFiles = fileParameters.map((parameter) => textAt(parameter, 'path') ?? '');
  const matchers = [...valueFiles, ...parameterFiles].flatMap((file) => {
    const place = findValuesFile(file, request);
    if (!place?.snapshot.shown) return [];
    if (isValuesGlob(place.path)) return picomatch(place.path, { dot: true });
    const paths = [place.path, ...linkTargets(place)];
    return (path: string) => paths.includes(path);
  });
  return (path) => matchers.some((matches) => matches(path));
}

/** Whether a chart's values have a key that charts of Applications, projects or cluster Secrets usually take. */
export function valuesSuggestApplications(values: Data): boolean {
  return /"(repoURL|sourceRepos|applications|applicationsets|clusterCredentials|argocd\.argoproj\.io\/secret-type)"/.test(
    canonical(values),
  );
}

const hasApplicationTemplates = once(({ files }: LoadedChart): boolean =>
  [...files].some(
    ([path, content]) => path.includes('templates/') && APPLICATION_KINDS.test(content.toString()),
  ),
);

/** A chart is rendered here only to find its Applications. Its other objects are rendered with its cluster. */
export function helmSource(request: SourceRequest, declared: Release): ResolvedSource {
  const { source, snapshotOf, loader } = request;
  const { rootSet, renderers } = loader;
  const snapshot = declared.localChart === undefined ? undefined : snapshotOf?.(source);
  const folders = snapshot?.shown ? [...foldersOfChart(snapshot, pathIn(source.path ?? ''))] : [];
  const isValuesFile = readsValues(request);
  const withChart = rootSet.withChartAtBase?.(declared) ?? declared;
  const reads = (path: string): boolean =>
    isValuesFile(path) || folders.some((folder) => isBelow(folder, path)) || withChart.reads?.(path) === true;
  const hasPlaceholders = isFilledInByPlugin(declared.application, declared.values);
  const guessNote = hasPlaceholders ? 'A plugin fills in some of its values.' : declared.guessNote;
  const release = { ...withChart, reads, guessNote };
  const templates = folders
    .flatMap((folder) => snapshot?.below(folder) ?? [])
    .filter((path) => posix.dirname(path).includes('templates'));
  const isLocalAppOfApps = snapshot !== undefined && mayDeclareApplications(snapshot, templates);
  const mayHoldApplications = isLocalAppOfApps || valuesSuggestApplications(release.values);

  // A chart that cannot be fetched is not treated as an app of apps. Rendering its cluster reports the cause.
  const isFetchedAppOfApps = async (): Promise<boolean> =>
    !release.uncheckedReason &&
    renderers.helm.store.chartOf(release).then(hasApplicationTemplates, () => false);
  const { encryptedFiles = [] } = release;
  const hasSopsPlaceholders = encryptedFiles.length > 0 && release.uncheckedReason === undefined;
  const mayRead = (path: string): boolean => encryptedFiles.includes(path);
  const uncheckedInputs = hasSopsPlaceholders
    ? [{ subject: release, reason: SOPS_NOTE, isOnlyListed: true }]
    : [];
  return {
    type: 'helm',
    reads,
    releases: [release],
    mayHoldApplications,
    plugin: hasSopsPlaceholders
      ? { name: 'SOPS', settings: [], mayRead, isSelfContained: mayRead }
      : undefined,
    async load() {
      const isAppOfApps = isLocalAppOfApps || (await isFetchedAppOfApps());
      if (!mayHoldApplications && !isAppOfApps) return { releases: [release], uncheckedInputs };
      const render = await renderers.helm.releases.render(release, rootSet.facts, []);
      if (render.state !== 'rendered') {
        // Any other chart may just lack a CRD, so it is rendered again with its cluster.
        if (!isAppOfApps && !render.failure) return { releases: [release] };
        const { state, reason, failure, isPastLimit } = render;
        const input = { subject: release, reason: failure?.message ?? reason, failure, isPastLimit };
        return { uncheckedInputs: [{ ...input, isBroken: state === 'failed' }] };
      }
      const resources = render.resources.filter(({ object }) => isArgocdObject(object));
      const followed = { ...release, isFollowed: resources.length > 0 };
      return {
        releases: [followed],
        uncheckedInputs,
        resources: resources.map((resource) => ({ ...resource, renderedBy: followed })),
        clusterSecrets: render.resources.filter(isClusterSecret),
      };
    },
  };
}
