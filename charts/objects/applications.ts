import type { Construct } from 'constructs';
import { CREATE_NAMESPACE, FINALIZER, SYNC_WAVE } from '../../core/argocd/names';
import { findPath, unique, unlessEmpty, type Data } from '../../core/data';
import { fill } from '../../core/fields';
import { KINDS, type KubeObject } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import { toYaml } from '../../core/yaml-text';
import { Application } from '../../imports/application-argoproj.io';
import { AppProject, type AppProjectSpec } from '../../imports/appproject-argoproj.io';
import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import { clusterKindsOf, isSystemNamespace } from '../plan/namespaces';
import type { ReleasePlan } from '../plan/release';
import { repoProps, type RepoProps } from '../props/settings';
import type { FolderSync } from './folders';
import { combineOptions, render, WAVES } from './metadata';
import { syncPolicy } from './sync-policy';

type ChartComponent = ComponentPlan & { readonly release: ReleasePlan };

/** `name` lacks the cluster's prefix. The finalizer makes the project outlive the Applications that refer to it. */
function appProject(
  scope: Construct,
  { argocd }: ClusterFacts,
  name: string,
  spec: AppProjectSpec,
): AppProject {
  return new AppProject(scope, 'project', {
    metadata: {
      name: argocd.namePrefix + name,
      namespace: argocd.namespace,
      annotations: { [SYNC_WAVE]: String(WAVES.projects) },
      finalizers: [FINALIZER],
    },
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
export function chartProject(scope: Construct, plan: ClusterPlan, component: ChartComponent): KubeObject {
  const { facts } = plan;
  const { name, driver, release, config } = component;
  const { project = {}, sync } = config;
  const { description, sourceRepos = [], destinations = [], orphanedResources: orphans } = project;
  const writesNamespace =
    combineOptions(derivedOptions(plan, component), sync?.options).includes(CREATE_NAMESPACE) &&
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
  return render(appProject(scope, facts, name, spec), project);
}

/** A client-side apply strips nulls from `valuesObject`, so values that hold a null are written as text. */
function inlineValues(values: Data): Data {
  const hasNull = findPath(values, (scalar) => scalar === null) !== undefined;
  return hasNull ? { values: toYaml(values) } : { valuesObject: unlessEmpty(values) };
}

/** The Application that installs a component's chart. */
export function chartApplication(
  scope: Construct,
  plan: ClusterPlan,
  component: ChartComponent,
  wave: number,
): KubeObject {
  const { argocd } = plan.facts;
  const { driver, release, config } = component;
  const { source = {}, sync, version, ignoreDifferences = [] } = config;
  const name = argocd.namePrefix + component.name;
  const application = new Application(scope, 'application', {
    metadata: {
      name,
      namespace: argocd.namespace,
      annotations: { [SYNC_WAVE]: String(wave) },
      finalizers: sync?.cascade ? [FINALIZER] : undefined,
    },
    spec: {
      project: config.project?.existing ?? name,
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
export function folderApplication(
  scope: Construct,
  facts: ClusterFacts,
  repo: RepoProps,
  props: FolderSync,
): KubeObject[] {
  const { name, destination, namespaces, sync } = props;
  const { url, revision, path = '' } = fill(repoProps, repo);
  const segments = [...path.split('/'), 'dist', facts.name, props.folder ?? ''];
  const project = appProject(scope, facts, name, {
    sourceRepos: [url],
    destinations: namespaces.map((namespace) => ({ ...destination, namespace })),
    ...props.kinds,
  });
  const application = new Application(scope, 'application', {
    metadata: {
      name: project.name,
      namespace: facts.argocd.namespace,
      annotations: props.annotations,
      finalizers: sync.cascade ? [FINALIZER] : undefined,
    },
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
