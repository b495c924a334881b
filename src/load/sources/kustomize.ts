import { driversOf } from '../../../charts/drivers/lookup';
import { asSource } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { overridesChartNamespaces } from '../../../core/argocd/settings';
import { textAt } from '../../../core/data';
import { unlessInputError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { chartNameOf, type Release } from '../../../core/model/release';
import { toResource, type Resource } from '../../../core/model/resource';
import { repoKey } from '../../../core/repo-key';
import type { InflatedChart } from '../kustomize/helm-charts';
import type { BuiltObject } from '../kustomize/kustomizer';
import type { KustomizeJob } from '../kustomize/options';
import { absolute, locationOf } from '../kustomize/places';
import { surveyKustomization } from '../kustomize/survey';
import { resourcesIn } from '../manifests/documents';
import { locateValue } from '../manifests/releases';
import { isBelowAny } from '../manifests/source-files';
import { valuesSuggestApplications } from './helm';
import { mayDeclareApplications, type FolderRequest, type ResolvedSource } from './resolved-source';

function releaseOf(chart: InflatedChart, { application, source, snapshot, loader }: FolderRequest): Release {
  const { address, version, releaseName, values, layers, entry, folder } = chart;
  const localChart = folder && absolute(folder);
  const chartName = chartNameOf(address);
  const namespace = chart.namespace || application.destinationNamespace;
  return {
    cluster: application.cluster,
    target: application.target,
    locate: (path) =>
      snapshot.shown ? (locateValue(layers, path) ?? locationOf(entry)) : application.locate([]),
    application,
    source: asSource({ repoURL: address.repo, chart: chartName, targetRevision: version }, source.at),
    address,
    revision: version,
    chartName,
    releaseName,
    namespace,
    values,
    chartValueFiles: [],
    integerParameters: [],
    localChart,
    localTop: snapshot.resolve('.'),
    isInflated: true,
    kustomizationNamespace: chart.outerNamespace || undefined,
    knownChart: localChart ? undefined : chartName,
    driver: localChart ? undefined : driversOf(loader.rootSet.facts).ofChart(chartName),
    installation: { values, releaseName, namespace, version: version || undefined },
  };
}

/** Finds a built object in the file that it came from. Kustomize may have given it a prefix or a suffix. */
function locator(
  { object, file }: BuiltObject,
  { snapshot, application }: FolderRequest,
): Resource['locate'] {
  if (file === undefined || !snapshot.shown) return () => application.locate([]);
  const shown = snapshot.shown(file);
  const parse = (): Resource[] =>
    resourcesIn(snapshot.read(file, LIMITS.manifestBytes), shown, { lenient: true });
  let sameKind: Resource[] | undefined;
  return (at) => {
    sameKind ??= unlessInputError(parse)?.filter(({ kind }) => kind === object.kind) ?? [];
    const { name } = object.metadata;
    const written =
      sameKind.find((resource) => resource.name === name) ??
      sameKind.find((resource) => name.includes(resource.name)) ??
      sameKind[0];
    return written?.locate(at) ?? { file: shown };
  };
}

export function kustomizeSource(request: FolderRequest): ResolvedSource {
  const { snapshot, application, loader } = request;
  const { facts, repositories, tree } = loader.rootSet;
  const isThisRepository = (url: string): boolean =>
    repositories.checkout.isSurelyNamedBy(url) ||
    (snapshot.shown !== undefined && repoKey(url) === repoKey(request.source.repoURL));
  const reviewedFiles: KustomizeJob['reviewedFiles'] = (url, ref) => {
    if (!repositories.branches.reviewed.has(ref) || !isThisRepository(url)) return undefined;
    return snapshot.shown ? snapshot : tree();
  };
  const build = { ...request, facts, reviewedFiles };
  const { inputs, remoteInputs, charts, skippedFiles, requirements } = surveyKustomization(build);
  const releases = charts.map((chart) => releaseOf(chart, request));
  const files = inputs.flatMap((input) => (snapshot.contentId(input) ? input : snapshot.below(input)));
  const isBuiltAsBefore58 = (): boolean =>
    charts.some(({ outerNamespace }) => outerNamespace) &&
    overridesChartNamespaces(
      loader.settingsOf(application),
      textAt(request.source.written, 'kustomize.version'),
    ) === true;
  return {
    type: 'kustomize',
    skippedFiles,
    requirements,
    isBuiltAsBefore58,
    reads: isBelowAny(inputs),
    readsByUrl: isBelowAny(remoteInputs),
    releases,
    mayHoldApplications:
      mayDeclareApplications(snapshot, files) ||
      charts.some(({ values }) => valuesSuggestApplications(values)),
    async load() {
      const job = { ...build, overridesChartNamespaces: isBuiltAsBefore58() };
      const resources = (await loader.renderers.kustomize.build(job)).filter(isSynced).map((built) => {
        const { object, hasUnstableIdentity, chart } = built;
        const renderedBy = chart === undefined ? undefined : releases[chart];
        const locate: Resource['locate'] = renderedBy
          ? (at) => renderedBy.locate(at[0] === 'values' ? at : [])
          : locator(built, request);
        return toResource(object, { cluster: application.cluster, locate, renderedBy, hasUnstableIdentity });
      });
      return { resources, releases };
    },
  };
}
