import { Construct } from 'constructs';
import { unlessEmpty } from '../../core/data';
import { KINDS } from '../../core/kubernetes/object';
import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import { clusterKindsOf, isSystemNamespace } from '../plan/namespaces';
import type { ReleasePlan } from '../plan/release';
import { ComponentApplication } from './component-application';
import { combineOptions } from './metadata';
import { ProjectObject } from './project';
import { CREATE_NAMESPACE } from '../../core/argocd/names';

export interface ComponentReleaseProps {
  readonly plan: ClusterPlan;
  readonly component: ComponentPlan;
  readonly release: ReleasePlan;
  readonly wave: number;
}

/** A component's Application, and the AppProject that allows exactly what it needs. */
export class ComponentRelease extends Construct {
  public readonly application: ComponentApplication;
  public readonly project?: ProjectObject;

  public constructor(scope: Construct, id: string, props: ComponentReleaseProps) {
    super(scope, id);
    const { plan, component, release, wave } = props;
    const { facts } = plan;
    const { project: given = {}, sync } = component.config;
    // Creating a namespace that Stowage owns would race with the Application that owns it.
    const isOwned = plan.namespaces.some(({ name }) => name === release.namespace);
    const options = [...(isOwned ? [] : [CREATE_NAMESPACE]), ...(component.driver.chart?.syncOptions ?? [])];
    const writesNamespace =
      combineOptions(options, sync?.options).includes(CREATE_NAMESPACE) &&
      (!isSystemNamespace(release.namespace, facts) || sync?.managedNamespaceMetadata !== undefined);

    if (given.existing === undefined) {
      const { destination } = facts.argocd;
      const namespaces = [
        release.namespace,
        ...(component.driver.chart?.otherNamespaces?.(release.installation) ?? []),
      ];
      this.project = new ProjectObject(this, 'project', {
        facts,
        name: component.name,
        labels: given.labels,
        annotations: given.annotations,
        spec: {
          description: given.description,
          sourceRepos: [release.address.repo, ...(given.sourceRepos ?? [])],
          destinations: [
            ...namespaces.map((namespace) => ({ namespace })),
            ...(given.destinations ?? []),
          ].map((entry) => ('name' in entry || 'server' in entry ? entry : { ...destination, ...entry })),
          clusterResourceWhitelist: [
            ...(writesNamespace ? [KINDS.namespace] : []),
            ...clusterKindsOf(component),
          ],
          orphanedResources: given.orphanedResources && {
            // Never empty, for the reason given in sync-policy.ts. Argo CD keeps this `false`.
            warn:
              given.orphanedResources.warn ?? (given.orphanedResources.ignore?.length ? undefined : false),
            ignore: unlessEmpty(
              given.orphanedResources.ignore?.map((one) => ({ ...one, group: one.group || undefined })),
            ),
          },
        },
      });
    }
    const project = given.existing ?? facts.argocd.namePrefix + component.name;
    this.application = new ComponentApplication(this, 'application', {
      facts,
      component,
      release,
      project,
      wave,
      options,
    });
  }
}
