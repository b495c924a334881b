import type { ApiObjectMetadata, Chart } from 'cdk8s';
import { CREATE_NAMESPACE, FINALIZER } from '../../core/argocd/names';
import { findPath, unique, unlessEmpty, type Data } from '../../core/data';
import { fill } from '../../core/fields';
import { KINDS, type KubeObject, type StringMap } from '../../core/kubernetes/object';
import { toYaml } from '../../core/yaml-text';
import { Application } from '../../imports/application-argoproj.io';
import { AppProject, type AppProjectSpec } from '../../imports/appproject-argoproj.io';

import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import { clusterKindsOf, isSystemNamespace } from '../plan/namespaces';
import type { ReleasePlan } from '../plan/release';
import { repoProps, type RepoProps } from '../props/settings';
import type { FolderSync } from './folders';
import { combineOptions, inWave, render, WAVES } from './metadata';
import { syncPolicy } from './sync-policy';

type ChartComponent = ComponentPlan & { readonly release: ReleasePlan };

type PlannedChart = Chart & { readonly plan: ClusterPlan };

/** `name` lacks the cluster's prefix. */
function metadata(
  { plan }: PlannedChart,
  name: string,
  annotations: StringMap,
  hasFinalizer = false,
): ApiObjectMetadata {
  const { namePrefix, namespace } = plan.facts.argocd;
  return {
    name: namePrefix + name,
    namespace,
    annotations,
    finalizers: hasFinalizer ? [FINALIZER] : undefined,
  };
}

/** The finalizer makes the project outlive the Applications that refer to it. */
function appProject(chart: PlannedChart, name: string, spec: AppProjectSpec): AppProject {
  return new AppProject(chart, 'project', {
    metadata: metadata(chart, name, inWave(WAVES.projects), true),
    spec: {
      ...spec,
      sourceRepos: unique(spec.sourceRepos ?? []),
      destinations: unique(spec.destinations ?? []),
      clusterResourceWhitelist: unlessEmpty(unique(spec.clusterResourceWhitelist ?? [])),
    },
  });
}

/** Argo CD may not create a namespace that Stowage owns, since that would race with the Application that syncs it. */
function derivedOptions({ namespaces }: ClusterPlan, { driver, release }: ChartComponent): string[] {
  const isOwned = namespaces.some(({ name }) => name === release.namespace);
  return [...(isOwned ? [] : [CREATE_NAMESPACE]), ...(driver.chart?.syncOptions ?? [])];
}

/** The AppProject that allows exactly what a component's chart needs. */
export function chartProject(chart: PlannedChart, component: ChartComponent): KubeObject {
  const { facts } = chart.plan;
  const { name, driver, release, config } = component;
  const { project = {}, sync } = config;
  const { description, sourceRepos = [], destinations = [], orphanedResources: orphans } = project;
  const writesNamespace =
    combineOptions(derivedOptions(chart.plan, component), sync?.options).includes(CREATE_NAMESPACE) &&
    (!isSystemNamespace(release.namespace, facts) || sync?.managedNamespaceMetadata !== undefined);
  const namespaces = [release.namespace, ...(driver.chart?.otherNamespaces?.(release.installation) ?? [])];
  const spec: AppProjectSpec = {
    description,
    sourceRepos: [release.address.repo, ...sourceRepos],
    destinations: [...namespaces.map((namespace) => ({ namespace })), ...destinations].map((entry) =>
      'name' in entry || 'server' in entry ? entry : { ...facts.argocd.destination, ...entry },
    ),
    clusterResourceWhitelist: [...(writesNamespace ? [KINDS.namespace] : []), ...clusterKindsOf(component)],
    orphanedResources: orphans && {
      // The block may never be empty, for the reason given in sync-policy.ts. Argo CD keeps this `false`.
      warn: orphans.warn ?? (orphans.ignore?.length ? undefined : false),
      ignore: unlessEmpty(orphans.ignore?.map((entry) => ({ ...entry, group: entry.group || undefined }))),
    },
  };
  return render(appProject(chart, name, spec), project);
}

/** A client-side apply strips nulls from `valuesObject`, so values that hold a null are written as text. */
function inlineValues(values: Data): Data {
  const hasNull = findPath(values, (scalar) => scalar === null) !== undefined;
  return hasNull ? { values: toYaml(values) } : { valuesObject: unlessEmpty(values) };
}

export function chartApplication(chart: PlannedChart, component: ChartComponent, wave: number): KubeObject {
  const { plan } = chart;
  const { argocd } = plan.facts;
  const { name, driver, release, config } = component;
  const { source = {}, sync, version, ignoreDifferences = [] } = config;
  const application = new Application(chart, 'application', {
    metadata: metadata(chart, name, inWave(wave), sync?.cascade),
    spec: {
      project: config.project?.existing ?? argocd.namePrefix + name,
      source: {
        repoUrl: release.address.repo,
        chart: release.address.chart,
        path: release.address.path,
        targetRevision: version,
        helm: {
          releaseName: release.installation.releaseName,
          skipCrds: source.skipCrds || undefined,
          skipTests: source.skipTests || undefined,
          skipSchemaValidation: source.skipSchemaValidation || undefined,
          passCredentials: source.passCredentials || undefined,
        },
      },
      destination: { ...argocd.destination, namespace: release.namespace },
      syncPolicy: syncPolicy(sync, derivedOptions(plan, component), argocd.version),
      ignoreDifferences: unlessEmpty(
        [...(driver.chart?.ignoreDifferences?.(plan.facts) ?? []), ...ignoreDifferences].map((entry) => ({
          ...entry,
          group: entry.group || undefined,
          jsonPointers: unlessEmpty(entry.jsonPointers?.slice()),
          jqPathExpressions: unlessEmpty(entry.jqPathExpressions?.slice()),
          managedFieldsManagers: unlessEmpty(entry.managedFieldsManagers?.slice()),
        })),
      ),
    },
  });
  return render(application, config, { spec: { source: { helm: inlineValues(release.values) } } });
}

/** The Application that syncs a folder of this repository's `dist/`, and its AppProject. */
export function folderApplication(chart: PlannedChart, repo: RepoProps, props: FolderSync): KubeObject[] {
  const { facts } = chart.plan;
  const { name, destination = facts.argocd.destination, namespaces = ['kube-system'], sync } = props;
  const { url, revision, path = '' } = fill(repoProps, repo);
  const segments = [...path.split('/'), 'dist', facts.name, props.folder ?? ''];
  const project = appProject(chart, name, {
    sourceRepos: [url],
    destinations: namespaces.map((namespace) => ({ ...destination, namespace })),
    ...props.kinds,
  });
  const application = new Application(chart, 'application', {
    metadata: metadata(chart, name, props.annotations, sync.cascade),
    spec: {
      project: project.name,
      source: {
        repoUrl: url,
        targetRevision: revision,
        path: segments.filter((segment) => segment !== '' && segment !== '.').join('/'),
        directory: props.directory,
      },
      destination: { ...destination, namespace: namespaces[0] },
      syncPolicy: syncPolicy(sync, [], facts.argocd.version),
      ignoreDifferences: props.ignoreDifferences,
    },
  });
  return [render(application), render(project, { annotations: props.projectAnnotations })];
}
