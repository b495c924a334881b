import { posix } from 'node:path';
import {
  CHART_NAME,
  installationOfChart,
  installationOfObject,
  OVERRIDING_FLAGS,
  type Installation,
} from '../../../core/argocd/installation';
import { mapAt, mapsAt, mergeValues, textAt, valueAt, type Data } from '../../../core/data';
import { MissingFile, unlessThrows } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Release } from '../../../core/model/release';
import { isApplication } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { isKustomization, listingOf } from '../kustomize/listing';
import { resourcesIn } from '../manifests/documents';
import { pathIn, readMapFile } from '../manifests/source-files';
import { perContent } from '../tree/file-facts';
import type { Snapshot } from '../tree/snapshot';
import type { ApplicationNode } from './application-node';
import { mentions, type ResolvedSource } from './resolved-source';
import { KustomizationReader, upstreamManifests } from './settings-in-kustomization';

const TELLS =
  /\bargocd-(cm|cmd-params-cm)\b|\bkind["']?: *["']?ArgoCD\b|argoproj\/argo-?cd(?![\w-]|\/(issues|pull|blob))|\bname: *["']?argo-cd(?![\w-])|^configs:/m;
/** The folders and files that nobody installs from. */
const NOT_INSTALLED = /(^|\/)(\.|(docs?|tests?|e2e|archived?|deprecated|old|templates)\/)|example|sample/i;

interface Evidence {
  /** The files that may tell of Argo CD. */
  readonly files: ReadonlySet<string>;
  /** Whether a plugin may take over sources that do not name it. Such a source is built with the plugin's own options. */
  readonly hasDiscoveringPlugin: boolean;
}

type Mark = 'settings' | 'discovering-plugin';

const marksOf = perContent('argocd', (snapshot, path): Mark[] => {
  const text = snapshot.read(path, LIMITS.manifestBytes);
  const marks: Mark[] = TELLS.test(text) ? ['settings'] : [];
  if (text.includes(' discover:') && /ConfigManagementPlugin|\bcmp:/.test(text))
    marks.push('discovering-plugin');
  return marks;
});

/** A file that the clone lacks is passed over, unless its path suggests that it is about Argo CD. */
function marksIfReadable(snapshot: Snapshot, path: string): Mark[] {
  try {
    return marksOf(snapshot, path);
  } catch (error) {
    if (error instanceof MissingFile && /argo-?cd/i.test(path)) throw error;
    return [];
  }
}

/** One pass over the text of a repository's YAML. Nothing is parsed. */
export const evidenceIn = once((snapshot: Snapshot): Evidence => {
  const files = new Set<string>();
  let hasDiscoveringPlugin = false;
  for (const path of snapshot.paths.filter((file) => /\.ya?ml$/.test(file) || isKustomization(file))) {
    const marks = marksIfReadable(snapshot, path);
    if (marks.includes('settings')) files.add(path);
    hasDiscoveringPlugin ||= marks.includes('discovering-plugin');
  }
  return { files, hasDiscoveringPlugin };
});

const mapIn = (snapshot: Snapshot, path: string): Data =>
  unlessThrows(() => readMapFile(snapshot, path).data) ?? {};

function inManifest(snapshot: Snapshot, path: string, namespace?: string): Installation[] {
  const read = (): Installation[] =>
    resourcesIn(snapshot.read(path, LIMITS.manifestBytes), path, { lenient: true }).flatMap(
      ({ object }) => installationOfObject(object) ?? [],
    );
  // Only Helm knows what a template gives.
  if (path.includes('templates/') && mentions(snapshot, path, /\{\{/)) return [];
  return (unlessThrows(read) ?? []).map((found) => ({ ...found, namespace: found.namespace ?? namespace }));
}

/** A chart in the repository, which is a copy of the argo-cd chart or depends on it. */
function inChartFolder(snapshot: Snapshot, folder: string, release?: Release): Installation[] {
  const chart = mapIn(snapshot, pathIn(folder, 'Chart.yaml'));
  const dependency = mapsAt(chart, 'dependencies').find(({ name }) => name === CHART_NAME);
  if (!dependency && chart.name !== CHART_NAME) return [];
  const values = mergeValues(mapIn(snapshot, pathIn(folder, 'values.yaml')), release?.values ?? {});
  const namespace = release?.namespace;
  if (!dependency) {
    const appVersion = textAt(chart, 'appVersion');
    return values.configs
      ? [installationOfChart(values, { version: textAt(chart, 'version'), appVersion, namespace })]
      : [];
  }
  const condition = textAt(dependency, 'condition');
  if (condition && valueAt(values, condition.split('.')) === false) return [];
  const locked = mapsAt(mapIn(snapshot, pathIn(folder, 'Chart.lock')), 'dependencies');
  const version = textAt(locked.find(({ name }) => name === CHART_NAME) ?? dependency, 'version');
  const own = mapAt(values, [textAt(dependency, 'alias') ?? CHART_NAME]);
  return [installationOfChart(mergeValues(own, { global: mapAt(values, 'global') }), { version, namespace })];
}

function inRelease(release: Release, folder: string | undefined, snapshot: Snapshot): Installation[] {
  if (release.isInflated || release.uncheckedReason !== undefined) return [];
  if (folder !== undefined) return inChartFolder(snapshot, folder, release);
  const { chartName, values, revision, namespace } = release;
  return chartName === CHART_NAME ? [installationOfChart(values, { version: revision, namespace })] : [];
}

/** A flag of a controller overrides its key in `argocd-cmd-params-cm`. */
function unlessOverridden(
  found: Installation[],
  snapshot: Snapshot,
  files: readonly string[],
): Installation[] {
  const isOverridden =
    found.some(({ parameters }) => parameters) &&
    files.some((path) => mentions(snapshot, path, OVERRIDING_FLAGS));
  return isOverridden ? found.map((installation) => ({ ...installation, parameters: undefined })) : found;
}

/** What an Application installs of Argo CD. It is neither loaded nor rendered for that. */
export function installedBy({ resource, sources }: ApplicationNode, snapshot: Snapshot): Installation[] {
  if (!isApplication(resource)) return [];
  const { files } = evidenceIn(snapshot);
  const reader = (): KustomizationReader => new KustomizationReader(snapshot, (path) => files.has(path));
  const inSource = ({ type, folder, reads, releases = [] }: ResolvedSource): Installation[] => {
    const ofCharts = releases.flatMap((release) => inRelease(release, folder, snapshot));
    const read = [...files].filter(reads);
    if (folder === undefined || read.length === 0) return ofCharts;
    const written = resource.sources.find(
      ({ path }) => path !== undefined && pathIn(path) === folder,
    )?.written;
    const found =
      type === 'kustomize'
        ? reader().installationsOf(folder, mapAt(written, 'kustomize'))
        : read.flatMap((path) => inManifest(snapshot, path));
    return [
      ...ofCharts,
      ...unlessOverridden(found, snapshot, found.length > 0 ? snapshot.paths.filter(reads) : []),
    ];
  };
  const fromUpstream = resource.sources.flatMap(({ repoURL, path, targetRevision, written }) => {
    const manifests = upstreamManifests(`${repoURL}/${path}/?ref=${targetRevision}`);
    return manifests ? reader().installationsOf('.', mapAt(written, 'kustomize'), manifests) : [];
  });
  return [...sources.flatMap(inSource), ...fromUpstream].map((installation) => ({
    ...installation,
    namespace: installation.namespace || resource.destinationNamespace || undefined,
  }));
}

export interface InstalledByHand extends Installation {
  /** The files that show it. */
  readonly files: readonly string[];
}

const shownBy = (files: readonly string[], found: readonly Installation[]): InstalledByHand[] =>
  found.map((installation) => ({ ...installation, files }));

/** What the files that no Application reads show of Argo CD, which people often install by hand. */
export function installedByHand(snapshot: Snapshot, isSynced: (path: string) => boolean): InstalledByHand[] {
  const { files } = evidenceIn(snapshot);
  const left = new Set([...files].filter((path) => !NOT_INSTALLED.test(path) && !isSynced(path)));
  if (left.size === 0) return [];
  const listing = listingOf(snapshot);
  const kustomizations = listing.below('.');
  const listed = new Set(kustomizations.flatMap((file) => listing.listedIn(file)));
  const ofKustomizations = kustomizations
    .filter((file) => !listed.has(file) && listing.reachedFrom(file).some((path) => left.has(path)))
    .filter((file) => !NOT_INSTALLED.test(file) && !isSynced(file))
    .flatMap((file) => {
      const folder = posix.dirname(file);
      const reader = new KustomizationReader(snapshot, (path) => files.has(path));
      const found = unlessOverridden(reader.installationsOf(folder, {}), snapshot, snapshot.below(folder));
      return shownBy([...reader.usedFiles], found);
    });
  // A file that a kustomization of its folder, or of one above, refers to is a patch, a resource or a chart's values.
  const isPartOfKustomization = (path: string): boolean =>
    listed.has(path) ||
    kustomizations.some((file) => {
      const name = posix.relative(`/${posix.dirname(file)}`, `/${path}`);
      return !name.startsWith('../') && unlessThrows(() => snapshot.read(file).includes(name));
    });
  const inFile = (path: string): Installation[] => {
    const folder = posix.dirname(path);
    if (posix.basename(path) === 'Chart.yaml')
      return /\/charts\//.test(path) ? [] : inChartFolder(snapshot, folder);
    const isValuesFile = /argo/i.test(path) && !snapshot.has(pathIn(folder, 'Chart.yaml'));
    const values = isValuesFile && mentions(snapshot, path, /^configs:/m) ? mapIn(snapshot, path) : {};
    if (valueAt(values, 'configs.cm') ?? valueAt(values, 'configs.params'))
      return [installationOfChart(values, {})];
    return unlessOverridden(inManifest(snapshot, path), snapshot, [path]);
  };
  const loose = [...left].filter((path) => !isKustomization(path) && !isPartOfKustomization(path));
  const filesOf = (path: string): string[] =>
    posix.basename(path) === 'Chart.yaml'
      ? ['Chart.yaml', 'Chart.lock', 'values.yaml'].map((name) => pathIn(posix.dirname(path), name))
      : [path];
  return [...ofKustomizations, ...loose.flatMap((path) => shownBy(filesOf(path), inFile(path)))];
}
