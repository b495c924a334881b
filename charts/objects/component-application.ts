import type { Construct } from 'constructs';
import { FINALIZER, SYNC_WAVE } from '../../core/argocd/names';
import { findPath, unlessEmpty, type Data } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import { toYaml } from '../../core/yaml-text';
import { Application } from '../../imports/application-argoproj.io';
import type { ComponentPlan } from '../plan/components';
import type { ReleasePlan } from '../plan/release';
import { withUserData } from './metadata';
import { syncPolicy } from './sync-policy';

export interface ComponentApplicationProps {
  readonly facts: ClusterFacts;
  readonly component: ComponentPlan;
  readonly release: ReleasePlan;
  readonly project: string;
  readonly wave: number;
  /** Sync options that follow from the rest of the cluster. */
  readonly options: readonly string[];
}

/** A client-side apply strips nulls from `valuesObject`, so values that hold one travel as text. */
function inlineValues(values: Data): Data {
  const hasNull = findPath(values, (scalar) => scalar === null) !== undefined;
  return hasNull ? { values: toYaml(values) } : { valuesObject: unlessEmpty(values) };
}

/** The Application that installs one component's chart. */
export class ComponentApplication extends Application {
  private readonly given: ComponentApplicationProps;

  public constructor(scope: Construct, id: string, props: ComponentApplicationProps) {
    const { facts, component, release } = props;
    const { source = {}, sync, version, ignoreDifferences: given = [] } = component.config;
    const ignoreDifferences = [...(component.driver.chart?.ignoreDifferences?.(facts) ?? []), ...given];
    super(scope, id, {
      metadata: {
        name: facts.argocd.namePrefix + component.name,
        namespace: facts.argocd.namespace,
        annotations: { [SYNC_WAVE]: String(props.wave) },
        finalizers: sync?.cascade ? [FINALIZER] : undefined,
      },
      spec: {
        project: props.project,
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
        destination: { ...facts.argocd.destination, namespace: release.namespace },
        syncPolicy: syncPolicy(sync, props.options, facts.argocd.version),
        ignoreDifferences: unlessEmpty(
          ignoreDifferences.map((entry) => ({
            ...entry,
            group: entry.group || undefined,
            jsonPointers: unlessEmpty(entry.jsonPointers?.slice()),
            jqPathExpressions: unlessEmpty(entry.jqPathExpressions?.slice()),
            managedFieldsManagers: unlessEmpty(entry.managedFieldsManagers?.slice()),
          })),
        ),
      },
    });
    this.given = props;
  }

  public override toJson(): KubeObject {
    const { component, release } = this.given;
    return withUserData(super.toJson(), component.config, {
      spec: { source: { helm: inlineValues(release.values) } },
    });
  }
}
