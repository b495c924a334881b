import type { Driver, Setting } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { canRefreshRetries } from '../../../charts/objects/sync-policy';
import { planRelease } from '../../../charts/plan/release';
import type { ComponentConfig } from '../../../charts/props/component';
import { automatedProps, backoffProps, retryProps, syncProps } from '../../../charts/props/sync';
import type { Project } from '../../../core/argocd/project';
import {
  mergeValues,
  sameData,
  toPath,
  unlessEmpty,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import type { JsonSchema } from '../../load/config/coerce';
import { classesConfig } from './classes';
import { defined, fits, omit, stated, withoutBlanks } from './cluster-file';
import { KEEP_NAMESPACE, knownDefaults, syncOf } from './effective-form';
import { sourceFlags } from './extraction';
import { isGenerated } from './input';
import { metadataConfig } from './metadata';
import { projectConfig } from './project';
import { CREATE_NAMESPACE } from '../../../core/argocd/names';

/** Everything that goes into one component with a chart. */
export interface ComponentParts {
  readonly facts: ClusterFacts;
  readonly name: string;
  readonly release: Release;
  readonly driver: Driver;
  readonly classes: readonly Resource[];
  /** Absent when the project stays `existing`. */
  readonly project?: Resource & Project;
  readonly ownsNamespace: boolean;
  readonly dependsOn?: readonly string[];
  /** Whether the wave stays an annotation: one that overrode Stowage's own has to do so again. */
  readonly keepsWave?: boolean;
  /** Whether Stowage generated it before retries had `refresh` by default. Its absence is then nobody's choice. */
  readonly predatesRefresh: boolean;
}

/** Stands in for a prop, to see at which path it comes out. It is a list because no setting takes one apart. */
const PROBE = ['probe'];

function leafProps(properties: Readonly<Record<string, JsonSchema>>, base = ''): [string, JsonSchema][] {
  return Object.entries(properties).flatMap(([key, field]): [string, JsonSchema][] =>
    field.properties ? leafProps(field.properties, `${base}${key}.`) : [[base + key, field]],
  );
}

/** Also removes the maps that held nothing else. */
function without(values: Data, path: Path): Data {
  const rest = withValue(values, path, undefined);
  const parent = path.slice(0, -1);
  return parent.length > 0 && sameData(valueAt(rest, parent), {}) ? without(rest, parent) : rest;
}

/** Runs a driver's `settings` backwards: from a release's values to the props and other values that give them again. */
function typedValues({ driver, release, facts }: ComponentParts, base: ComponentConfig): [Data, Data] {
  const given = release.installation.values;
  const effective = mergeValues(knownDefaults(release), given);
  const settingsFor = (props: Data): readonly Setting[] =>
    planRelease(release.releaseName, { ...base, ...props, values: given }, driver, facts)?.settings ?? [];

  let props: Data = {};
  // Switches go first: what the other props set may depend on them.
  const rank = ([, { type }]: [string, JsonSchema]): number => (type === 'boolean' ? 0 : 1);
  for (const [prop, field] of leafProps(driver.props).sort((a, b) => rank(a) - rank(b))) {
    const direct = settingsFor(withValue(props, prop, PROBE)).find(({ value }) => value === PROBE);
    const value = direct ? valueAt(effective, direct.path) : field.type === 'boolean' || undefined;
    if (!fits(field, value) || sameData(value, field.default)) continue;
    const tried = withValue(props, prop, value);
    const asked = settingsFor(tried).filter((setting) => setting.prop === prop);
    if (unlessEmpty(asked)?.every((one) => sameData(valueAt(effective, one.path), one.value))) props = tried;
  }

  let values = given;
  for (const { path, value } of settingsFor(props)) {
    const running = valueAt(effective, path);
    if (running === undefined) continue;
    // Where the driver would replace a default of the chart, that default is written out.
    values = sameData(running, value) ? without(values, toPath(path)) : withValue(values, path, running);
  }
  return [Object.fromEntries(Object.keys(driver.props).map((key) => [key, props[key]])), values];
}

function sourceConfig({ release, driver: { chart } }: ComponentParts): Data | undefined {
  const { address, valuesKey, installation } = release;
  const isUpstream = address.repo === chart?.upstream?.repo && address.path === undefined;
  return stated({
    repo: isUpstream ? undefined : address.repo,
    chart: address.chart === chart?.upstream?.name ? undefined : address.chart,
    path: address.path,
    valuesKey: unlessEmpty(installation.values) && valuesKey,
    ...sourceFlags(release),
  });
}

/** `values` are those of the driver's own chart. A wrapper's key is written only where values lie beside it. */
function wrapped({ values: all, valuesKey, installation }: Release, values: Data): Data {
  if (valuesKey === undefined) return values;
  if (!unlessEmpty(installation.values)) return all;
  const isAlone = Object.keys(all).length === 1 && !Object.hasOwn(values, valuesKey);
  return isAlone ? values : { ...all, [valuesKey]: values };
}

function optionsConfig({ release, ownsNamespace }: ComponentParts, options: string[]): string[] {
  if (ownsNamespace) return options;
  if (!options.includes(CREATE_NAMESPACE)) return [KEEP_NAMESPACE, ...options];
  // Stowage sets it by itself, and first.
  const keepsOrder = isGenerated(release.application) && options[0] !== CREATE_NAMESPACE;
  return keepsOrder ? options : options.filter((option) => option !== CREATE_NAMESPACE);
}

/** The `sync` of a component, with only what differs from Stowage's defaults. */
function syncConfig(parts: ComponentParts): Data | undefined {
  const { automated, retry } = parts.release.application;
  const { options, cascade, managedNamespaceMetadata } = syncOf(parts.release.application);
  const refreshes = canRefreshRetries(parts.facts.argocd.version);
  const isDefault = retry?.refresh === refreshes || (parts.predatesRefresh && refreshes);
  const refresh = isDefault ? undefined : retry?.refresh;
  const backoff = retry && stated(retry.backoff, backoffProps);
  const sync = {
    automated: automated ? stated(omit(automated, 'enabled'), automatedProps) : false,
    retry: retry ? stated({ ...retry, backoff, refresh }, retryProps) : false,
    options: optionsConfig(parts, options),
    cascade,
  };
  return unlessEmpty(defined({ ...stated(sync, syncProps), managedNamespaceMetadata }));
}

/** The component as the cluster file holds it, in the order in which it is best read. */
export function componentConfig(parts: ComponentParts): Data | undefined {
  const { name, driver, release } = parts;
  const { application, namespace, releaseName } = release;
  const base = { type: driver.type, version: release.revision, source: sourceConfig(parts) };
  const [props, values] = driver === driverOf(release) ? typedValues(parts, base) : [];
  const { snapshots, storageClasses, ...shared } = classesConfig(name, driver, parts.classes);
  return stated({
    ...base,
    namespace: namespace === (driver.chart?.namespace ?? name) ? undefined : namespace,
    releaseName: releaseName === name ? undefined : releaseName,
    ...shared,
    ...defined(props ?? {}),
    dependsOn: parts.dependsOn,
    ...metadataConfig(application, parts.keepsWave),
    project: projectConfig(parts),
    sync: syncConfig(parts),
    ignoreDifferences: withoutBlanks(valueAt(application.object, 'spec.ignoreDifferences')),
    values: values ? wrapped(release, values) : release.values,
    snapshots,
    storageClasses,
  });
}
