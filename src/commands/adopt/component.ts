import type { Driver } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { SYNC_WAVE } from '../../../core/argocd/names';
import { unlessEmpty, valueAt, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import type { Release } from '../../../core/release';
import type { WrittenResource } from '../../load/manifests/documents';
import type { ChartApplication } from './applications';
import { classesConfig } from './classes';
import { omit, userMetadata } from './metadata';
import type { Order } from './order';
import { isGenerated } from './own-objects';
import { projectConfig, projectNameOf } from './project';
import { defined, withoutBlanks } from './props';
import { syncConfig } from './sync';
import { typedValues } from './typed-values';
import { SOURCE_FLAGS } from './views';

/** Everything that goes into one component with a chart. */
export interface ComponentParts extends ChartApplication {
  readonly name: string;
  readonly driver: Driver;
  readonly classes: readonly WrittenResource[];
  /** Absent when the project stays `existing`. */
  readonly project?: WrittenResource;
  readonly ownsNamespace: boolean;
  readonly order?: Order;
}

function sourceConfig({ address, source, valuesKey, installation }: Release, { chart }: Driver): Data {
  const isUpstream = address.repo === chart?.upstream?.repo && address.path === undefined;
  return defined({
    repo: isUpstream ? undefined : address.repo,
    chart: address.chart === chart?.upstream?.name ? undefined : address.chart,
    path: address.path,
    valuesKey: unlessEmpty(installation.values) && valuesKey,
    ...Object.fromEntries(SOURCE_FLAGS.map((key) => [key, withoutBlanks(valueAt(source, ['helm', key]))])),
  });
}

/** A wrapper's key is written only where values lie beside it. */
function wrapped({ values: all, valuesKey }: Release, values: Data | undefined): Data | undefined {
  if (valuesKey === undefined) return values;
  const isAlone = Object.keys(all).length === 1 && !Object.hasOwn(values ?? {}, valuesKey);
  return isAlone ? values : { ...all, [valuesKey]: values ?? {} };
}

/** The component as the cluster file holds it, in the order in which it is best read. */
export function componentConfig(parts: ComponentParts, facts: ClusterFacts): Data {
  const { name, driver, application, release, project, order } = parts;
  const { object } = application;
  const source = sourceConfig(release, driver);
  const base = { type: driver.type, version: release.revision, source: unlessEmpty(source) };
  const typed = driver === driverOf(release) ? typedValues(driver, base, release, facts) : undefined;
  const { shared, snapshots, storageClasses } = classesConfig(name, driver, parts.classes);
  const annotations = userMetadata(object, 'annotations');
  return defined({
    ...base,
    namespace: release.namespace === (driver.chart?.namespace ?? name) ? undefined : release.namespace,
    releaseName: release.releaseName === name ? undefined : release.releaseName,
    ...shared,
    ...typed?.props,
    dependsOn: unlessEmpty(order?.dependsOn),
    labels: unlessEmpty(userMetadata(object, 'labels')),
    annotations: unlessEmpty(order?.keepsWave ? annotations : omit(annotations, SYNC_WAVE)),
    project: project ? projectConfig(project, parts, driver, facts) : { existing: projectNameOf(object) },
    sync: syncConfig(object, parts.ownsNamespace, isGenerated(application), facts.argocd.version),
    ignoreDifferences: withoutBlanks(valueAt(object, 'spec.ignoreDifferences')),
    values:
      typed && (source.valuesKey || !release.valuesKey)
        ? wrapped(release, typed.values)
        : unlessEmpty(release.values),
    snapshots,
    storageClasses,
  });
}
