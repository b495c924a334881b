import type { Driver, Setting } from '../../../charts/drivers/driver';
import { planRelease } from '../../../charts/plan/release';
import type { ComponentConfig } from '../../../charts/props/component';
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
import type { Schema } from '../../load/config/coerce';
import { fits } from './props';
import { knownDefaults } from './views';

/* Runs a driver's `settings` backwards: from a release's values to the props and the rest that give them again. */

/** Stands in for a prop, to see at which path it comes out. It is a list because no setting takes one apart. */
const PROBE = ['probe'];

function leafProps(properties: Readonly<Record<string, Schema>>, base = ''): [string, Schema][] {
  return Object.entries(properties).flatMap(([key, field]) =>
    field.properties
      ? leafProps(field.properties, `${base}${key}.`)
      : [[base + key, field] as [string, Schema]],
  );
}

/** Also removes the maps that held nothing else. */
function without(values: Data, path: Path): Data {
  const rest = withValue(values, path, undefined);
  const parent = path.slice(0, -1);
  return parent.length > 0 && sameData(valueAt(rest, parent), {}) ? without(rest, parent) : rest;
}

export interface TypedValues {
  readonly props: Data;
  /** For the driver's own chart, inside any wrapper key. */
  readonly values?: Data;
}

/** `base` is the component without props and values. */
export function typedValues(
  driver: Driver,
  base: ComponentConfig,
  release: Release,
  facts: ClusterFacts,
): TypedValues {
  const given = release.installation.values;
  const effective = mergeValues(knownDefaults(release), given);
  const settingsFor = (props: Data): readonly Setting[] =>
    planRelease(release.releaseName, { ...base, ...props, values: given }, driver, facts)?.settings ?? [];

  let props: Data = {};
  // Switches go first: what the other props set may depend on them.
  const fields = leafProps(driver.props).sort(
    ([, a], [, b]) => Number(b.type === 'boolean') - Number(a.type === 'boolean'),
  );
  for (const [prop, field] of fields) {
    const direct = settingsFor(withValue(props, prop, PROBE)).find(({ value }) => value === PROBE);
    const value = direct ? valueAt(effective, direct.path) : field.type === 'boolean' || undefined;
    if (!fits(field, value) || sameData(value, field.default)) continue;
    const tried = withValue(props, prop, value);
    const asked = settingsFor(tried).filter((setting) => setting.prop === prop);
    if (asked.length > 0 && asked.every((one) => sameData(valueAt(effective, one.path), one.value)))
      props = tried;
  }

  let values = given;
  for (const { path, value } of settingsFor(props)) {
    const running = valueAt(effective, path);
    if (running === undefined) continue;
    // Where the driver would replace a default of the chart, that default is written out.
    values = sameData(running, value) ? without(values, toPath(path)) : withValue(values, path, running);
  }
  const inOrder = Object.keys(driver.props).flatMap((key) =>
    key in props ? [[key, props[key]] as const] : [],
  );
  return { props: Object.fromEntries(inOrder), values: unlessEmpty(values) };
}
