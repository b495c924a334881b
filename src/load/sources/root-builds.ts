import { posix } from 'node:path';
import type { Application } from '../../../core/argocd/application';
import { cached, unique } from '../../../core/data';
import { fileSubject, type Location } from '../../../core/finding';
import {
  isApplication,
  toResource,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { KUSTOMIZATION_NAMES } from '../kustomize/finder';
import { hasKustomization } from '../kustomize/kustomizer';
import { isKustomization, listingOf } from '../kustomize/listing';
import type { Checkout } from '../manifests/checkout';
import { pathIn } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';
import { loadSource } from './load-source';
import { APPLICATION_KINDS, mentions, type ResolvedSource, type SourceLoader } from './resolved-source';
import type { RootFiles, RootSet } from './root-set';
import { folderSource } from './source';

/** A kustomization or a chart of Applications among the roots. People bootstrap it with `kubectl apply -k` or `helm install`. */
export interface RootBuild {
  /** Its kustomization, its Chart.yaml, or the values file that its chart is built with, from the top of the checkout. */
  readonly file: string;
  readonly source: ResolvedSource;
  readonly resources: readonly Resource[];
  /** Set if it could not be built. `resources` then has its Applications as they are written, if those are certain. */
  readonly failure?: UncheckedInput;
}

const isHidden = (path: string): boolean => /(^|\/)(\.|node_modules\/)/.test(path);

/** The kustomizations below a folder that may build Applications, apart from those that another kustomization lists. */
function kustomizationsBelow(folder: string, snapshot: Snapshot): string[] {
  const listing = listingOf(snapshot);
  const kustomizations = listing.below(folder);
  const listed = new Set(kustomizations.flatMap((file) => listing.listedIn(file)));
  const promising = new Map<string, boolean>();
  const isPromising = (path: string): boolean =>
    cached(promising, path, () =>
      mentions(snapshot, path, isKustomization(path) ? /^helmCharts:/m : APPLICATION_KINDS),
    );
  return kustomizations.filter(
    (file) =>
      !listed.has(file) &&
      !mentions(snapshot, file, /^kind: *Component\b/m) &&
      listing.reachedFrom(file).some(isPromising),
  );
}

/** The charts below a folder, without their subcharts and the charts that a kustomization has downloaded. */
function chartsBelow(folder: string, snapshot: Snapshot): string[] {
  const isBuilt = (path: string): boolean =>
    snapshot.has(pathIn(path, 'Chart.yaml')) || hasKustomization(snapshot, path);
  const isSubchart = (file: string): boolean =>
    [...file.matchAll(/(?<=^|\/)charts\//g)].some(({ index }) => isBuilt(pathIn(file.slice(0, index))));
  return snapshot.below(folder).filter((file) => posix.basename(file) === 'Chart.yaml' && !isSubchart(file));
}

const ENVIRONMENT_VALUES =
  /^(values[-._][^/]+|[^/]+[-._]values|(values|envs?|environments|clusters)\/.+)\.ya?ml$/;

/**
 * The values files beside a chart, such as `values-prod.yaml`. Whoever installs the chart by hand may pass any of them.
 * An Application that syncs the chart says which it takes.
 */
function environmentsOf(chartFolder: string, { tree, files }: RootSet): string[] {
  const isSynced = files.resources
    .filter(isApplication)
    .some(({ sources }) => sources.some(({ path }) => path !== undefined && pathIn(path) === chartFolder));
  const isValuesFile = (path: string): boolean =>
    ENVIRONMENT_VALUES.test(posix.relative(`/${chartFolder}`, `/${path}`)) &&
    !/example|sample|test/.test(posix.basename(path));
  return isSynced ? [] : tree().below(chartFolder).filter(isValuesFile);
}

function bootstrapOf(folder: string, file: string, valuesFile?: string): ApplicationResource {
  const helm = valuesFile === undefined ? {} : { helm: { valueFiles: [valuesFile] } };
  const object = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: posix.basename(folder).replace(/^\.$/, 'root') },
    spec: { destination: { namespace: 'argocd' }, source: { repoURL: '.', path: folder, ...helm } },
  };
  return toResource(object, fileSubject(file)) as Resource & Application;
}

/** Undefined if the folder makes no Applications. */
async function build(folder: string, file: string, loader: SourceLoader): Promise<RootBuild | undefined> {
  const { rootSet } = loader;
  const { repositories, tree, paths } = rootSet;
  const valuesFile = ENVIRONMENT_VALUES.exec(posix.relative(`/${folder}`, `/${file}`))?.[0];
  const application = bootstrapOf(folder, repositories.checkout.shown(folder) || '.', valuesFile);
  const [written] = application.sources;
  const source =
    written && folderSource({ application, source: written, snapshotOf: tree, loader }, tree(), folder);
  const isNamed = paths.includes(folder);
  if (!source || !(source.mayHoldApplications || (isNamed && source.type === undefined))) return undefined;
  const applied = rootSet.appliedBuilds?.get(file);
  if (applied) return { file, source, resources: applied };
  const { resources = [], uncheckedInputs = [] } = await loadSource(application, source, rootSet);
  const builtFrom = repositories.checkout.shown(file);
  const built = resources.map((resource) => ({
    ...resource,
    owner: undefined,
    renderedBy: undefined,
    builtFrom,
  }));
  const failure = uncheckedInputs.find(({ isOnlyListed }) => !isOnlyListed);
  if (!failure) return built.length > 0 ? { file, source, resources: built } : undefined;
  // A chart that was only found may need values that Git does not have, and one values file may need another.
  const isBroken = failure.isBroken && valuesFile === undefined && (isNamed || source.type !== 'helm');
  return { file, source, resources: built, failure: { ...failure, isBroken } };
}

/** Builds the kustomizations and charts of Applications in the root folders and below them. */
export async function buildRoots(loader: SourceLoader): Promise<RootBuild[]> {
  const { paths, tree, sourceMap } = loader.rootSet;
  if (sourceMap) return [];
  const files = paths
    .filter((path) => !path.startsWith('..'))
    .flatMap((folder) => {
      const named = [...KUSTOMIZATION_NAMES, 'Chart.yaml'].map((name) => pathIn(folder, name));
      const found = [...kustomizationsBelow(folder, tree()), ...chartsBelow(folder, tree())];
      return [
        ...named.filter((file) => tree().has(file)),
        ...found.filter((file) => !isHidden(posix.relative(`/${folder}`, `/${file}`))),
      ];
    });
  const builds = unique(files, (file) => posix.dirname(file)).flatMap((file) => {
    const folder = posix.dirname(file);
    const environments = isKustomization(file) ? [] : environmentsOf(folder, loader.rootSet);
    return [file, ...environments].map((input) => build(folder, input, loader));
  });
  return (await Promise.all(builds)).filter((result) => result !== undefined);
}

/** Replaces the files that are built by the objects that come out. Where a build gives nothing, its files count as written. */
export function withBuilds(files: RootFiles, builds: readonly RootBuild[], checkout: Checkout): RootFiles {
  const sources = builds.filter(({ resources }) => resources.length > 0).map(({ source }) => source);
  const isKept = ({ file }: Location): boolean =>
    file === undefined || !sources.some(({ reads }) => reads(checkout.pathOf(file)));
  return {
    ...files,
    resources: [
      ...files.resources.filter((resource) => isKept(resource.locate([]))),
      ...builds.flatMap(({ resources }) => resources),
    ],
    findings: files.findings.filter(isKept),
    unchecked: files.unchecked.filter(isKept),
  };
}
