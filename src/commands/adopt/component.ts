import type { Driver, Setting } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { planRelease } from '../../../charts/plan/release';
import type { ComponentConfig } from '../../../charts/props/component';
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
import type { ClusterFacts } from '../../../core/facts';
import type { Release } from '../../../core/release';
import type { Resource } from '../../../core/resource';
import type { Schema } from '../../load/config/coerce';
import { classesConfig } from './classes';
import { defined, fits, stated } from './cluster-file';
import { ignoreDifferencesOf, knownDefaults, sourceFlags } from './effective-form';
import { metadataConfig } from './metadata';
import { projectConfig } from './project';
import { syncConfig } from './sync';

/** Everything that goes into one component with a chart. */
export interface ComponentParts {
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

function leafProps(properties: Readonly<Record<string, Schema>>, base = ''): [string, Schema][] {
  return Object.entries(properties).flatMap(([key, field]): [string, Schema][] =>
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
function typedValues(
  parts: ComponentParts,
  base: ComponentConfig,
  facts: ClusterFacts,
): [props: Data, values: Data] {
  const { driver, release } = parts;
  const given = release.installation.values;
  const effective = mergeValues(knownDefaults(release), given);
  const settingsFor = (props: Data): readonly Setting[] =>
    planRelease(release.releaseName, { ...base, ...props, values: given }, driver, facts)?.settings ?? [];

  let props: Data = {};
  // Switches go first: what the other props set may depend on them.
  const rank = ([, { type }]: [string, Schema]): number => (type === 'boolean' ? 0 : 1);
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

function sourceConfig(
  { address, source, valuesKey, installation }: Release,
  { chart }: Driver,
): Data | undefined {
  const isUpstream = address.repo === chart?.upstream?.repo && address.path === undefined;
  return stated({
    repo: isUpstream ? undefined : address.repo,
    chart: address.chart === chart?.upstream?.name ? undefined : address.chart,
    path: address.path,
    valuesKey: unlessEmpty(installation.values) && valuesKey,
    ...sourceFlags(source),
  });
}

/** `values` are those of the driver's own chart. A wrapper's key is written only where values lie beside it. */
function wrapped({ values: all, valuesKey, installation }: Release, values: Data): Data {
  if (valuesKey === undefined) return values;
  if (!unlessEmpty(installation.values)) return all;
  const isAlone = Object.keys(all).length === 1 && !Object.hasOwn(values, valuesKey);
  return isAlone ? values : { ...all, [valuesKey]: values };
}

/** The component as the cluster file holds it, in the order in which it is best read. */
export function componentConfig(parts: ComponentParts, facts: ClusterFacts): Data {
  const { name, driver, release, project } = parts;
  const { application, namespace, releaseName } = release;
  const base = { type: driver.type, version: release.revision, source: sourceConfig(release, driver) };
  const [props, values] = driver === driverOf(release) ? typedValues(parts, base, facts) : [];
  const { shared, ...classes } = classesConfig(name, driver, parts.classes);
  const config = stated({
    ...base,
    namespace: namespace === (driver.chart?.namespace ?? name) ? undefined : namespace,
    releaseName: releaseName === name ? undefined : releaseName,
    ...shared,
    ...defined(props ?? {}),
    dependsOn: parts.dependsOn,
    ...metadataConfig(application, parts.keepsWave),
    project: project ? projectConfig(project, parts, facts) : { existing: application.project },
    sync: syncConfig(parts, facts),
    ignoreDifferences: ignoreDifferencesOf(application),
    values: values ? wrapped(release, values) : release.values,
    ...classes,
  });
  return { ...config };
}
