import { driversOf } from '../../../charts/drivers/lookup';
import { asSource } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { groupBy } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { chartNameOf, type Release } from '../../../core/model/release';
import { toResource, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { locateIn } from '../config/layers';
import type { InflatedChart } from '../kustomize/helm-charts';
import { surveyKustomization, type BuiltObject } from '../kustomize/kustomizer';
import { absolute, locationOf } from '../kustomize/places';
import { resourcesIn } from '../manifests/documents';
import { isBelow } from '../manifests/source-files';
import { valuesSuggestApplications } from './helm';
import { APPLICATION_KINDS, mentions, type FolderRequest, type ResolvedSource } from './resolved-source';

/** One entry of a kustomization's `helmCharts`, as a release. */
function releaseOf(chart: InflatedChart, { application, source, snapshot, rootSet }: FolderRequest): Release {
  const { address, version, releaseName, values, layers, entry, folder } = chart;
  const localChart = folder && absolute(folder);
  const chartName = chartNameOf(address);
  const namespace = chart.namespace || application.destinationNamespace;
  return {
    cluster: application.cluster,
    target: application.target,
    locate(path) {
      if (!snapshot.shown) return application.locate([]);
      return path[0] === 'values' && layers.some((layer) => layer.find(path).depth > 0)
        ? locateIn(layers, path)
        : locationOf(entry);
    },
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
    knownChart: localChart ? undefined : chartName,
    driver: localChart ? undefined : driversOf(rootSet.facts).ofChart(chartName),
    installation: { values, releaseName, namespace, version: version || undefined },
  };
}

/** Finds a built object in the file that it came from. Kustomize may have given it a prefix or a suffix. */
function locator({ snapshot, application }: FolderRequest): (built: BuiltObject) => Resource['locate'] {
  const byKind = once(({ file }: { readonly file: string }): Map<string, Resource[]> => {
    try {
      const text = snapshot.read(file, LIMITS.manifestBytes);
      return groupBy(
        resourcesIn(text, snapshot.shown?.(file) ?? file, { allowDuplicateKeys: true }),
        ({ kind }) => kind,
      );
    } catch (error) {
      if (error instanceof InputError) return new Map();
      throw error;
    }
  });
  return ({ object, file }) => {
    if (file === undefined || !snapshot.shown) return () => application.locate([]);
    const origin = { file };
    return (at) => {
      const alike = byKind(origin).get(object.kind) ?? [];
      const { name } = object.metadata;
      const written =
        alike.find((resource) => resource.name === name) ??
        alike.find((resource) => name.includes(resource.name)) ??
        alike[0];
      return written?.locate(at) ?? { file: snapshot.shown?.(file) };
    };
  };
}

export function kustomizeSource(request: FolderRequest): ResolvedSource {
  const { snapshot, application, rootSet, renderers } = request;
  const build = { ...request, facts: rootSet.facts };
  const { inputs, charts } = surveyKustomization(build);
  const reads = (path: string): boolean => inputs.some((input) => isBelow(input, path));
  const releases = charts.map((chart) => releaseOf(chart, request));
  return {
    type: 'kustomize',
    reads,
    releases,
    mayHoldApplications:
      inputs
        .flatMap((input) => snapshot.below(input))
        .some((path) => mentions(snapshot, path, APPLICATION_KINDS)) ||
      charts.some(({ values }) => valuesSuggestApplications(values)),
    async load() {
      const locate = locator(request);
      const resources = (await renderers.kustomize.build(build)).filter(isSynced).map((built) => {
        const { object, hasUnstableIdentity, chart } = built;
        const renderedBy = chart === undefined ? undefined : releases[chart];
        const inRelease: Resource['locate'] | undefined =
          renderedBy && ((at) => renderedBy.locate(at[0] === 'values' ? at : []));
        return toResource(object, {
          cluster: application.cluster,
          locate: inRelease ?? locate(built),
          renderedBy,
          hasUnstableIdentity,
        });
      });
      return { resources, releases };
    },
  };
}
