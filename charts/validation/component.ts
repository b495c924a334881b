import { formatPath, mapAt, put, valueAt, withValue, type Data } from '../../core/data';
import { nearest, suggestion } from '../../core/suggest';
import type { Drivers } from '../drivers';
import type { ComponentConfig } from '../props/component';
import { coerce, coerceText, type OutputResolver } from './coerce';
import { invalidValue, type ConfigFinding } from './findings';
import { componentSchema, schemaWithOptionalVersion } from './schemas';
import { validate } from './validate';

export interface ValidationContext {
  readonly drivers: Drivers;
  readonly output?: OutputResolver;
  /** Validation adds its findings to this list. */
  readonly mistakes: ConfigFinding[];
}

/** Gives each misspelt parameter its right name, so that the classes do not seem to lack it as well. */
function withMeantParameters(
  component: unknown,
  mistakes: readonly ConfigFinding[],
  keys: readonly string[],
  parameters: object,
): unknown {
  return mistakes.reduce((corrected, { rule, at }) => {
    const path = at.slice(2);
    const meant = rule === 'unknown-key' ? nearest(String(path.at(-1)), keys) : undefined;
    if (meant === undefined || !Object.hasOwn(parameters, meant)) return corrected;
    const meantPath = [...path.slice(0, -1), meant];
    const isSet = valueAt(corrected, meantPath) !== undefined;
    return isSet ? corrected : withValue(corrected as Data, meantPath, valueAt(component, path));
  }, component);
}

/** The valid part of a component's props. Undefined if it is unusable. */
export function validComponent(
  name: string,
  written: unknown,
  { drivers, output, mistakes }: ValidationContext,
): ComponentConfig | undefined {
  const at = ['components', name];
  // Switching a component off is the same as removing it, so what it lacks no longer matters.
  if (coerce({}, valueAt(written, 'enabled'), at) === false) return { type: 'helm', enabled: false };
  for (const key of Object.keys(mapAt(written, 'storageClasses')).filter((key) => key.startsWith('x-'))) {
    const message = `${key} starts with x-, so it is ignored and makes no class.`;
    const hint = 'If it is meant as a class, rename it.';
    mistakes.push({
      rule: 'unknown-key',
      severity: 'info',
      at: [...at, 'storageClasses', key],
      message,
      hint,
    });
  }
  const type = coerceText(valueAt(written, 'type'));
  const driver = drivers.ofType(type);
  if (!driver) {
    const types = drivers.all.map((known) => known.type);
    const [predicate, hint] =
      type === undefined
        ? [
            'lacks type',
            `Add type, one of: ${types.join(', ')}. If a layer no longer has this component, remove it here too.`,
          ]
        : [`has the unknown type ${type}`, suggestion(type, types)];
    mistakes.push(invalidValue([...at, 'type'], `${formatPath(at)} ${predicate}.`, hint));
    return undefined;
  }
  const countBefore = mistakes.length;
  const hasPath = valueAt(written, 'source.path') !== undefined;
  const schema = hasPath ? schemaWithOptionalVersion(driver) : componentSchema(driver);
  const coerced = coerce(schema, written, at, output);
  const valid = validate<ComponentConfig>(schema, coerced, at, mistakes);
  const [keys, parameters] = [Object.keys(schema.properties ?? {}), driver.classes?.parameters ?? {}];
  const meant = withMeantParameters(coerced, mistakes.slice(countBefore), keys, parameters);
  const component = valid && meant !== coerced ? validate<ComponentConfig>(schema, meant, at, []) : valid;
  // Without the value of an output, its classes would only seem to lack parameters.
  if (mistakes.slice(countBefore).some(({ rule }) => rule === 'infra-output')) return undefined;
  // A patch builds on those before it, so none is applied from the first invalid patch on.
  const invalid = mistakes.slice(countBefore).filter((mistake) => mistake.at[2] === 'patches');
  const validCount = Math.min(...invalid.map((mistake) => Number(mistake.at[3] ?? 0)));
  return component?.patches ? { ...component, patches: component.patches.slice(0, validCount) } : component;
}

/** Reads each entry of `components`. `dropped` has the names of those that are too invalid to be used. */
export function validComponents(
  entries: Data,
  read: (name: string, written: unknown) => ComponentConfig | undefined,
): { components: Record<string, ComponentConfig>; dropped: string[] } {
  const components: Record<string, ComponentConfig> = {};
  const dropped: string[] = [];
  for (const [name, written] of Object.entries(entries)) {
    if (name.startsWith('x-')) continue;
    const component = read(name, written);
    if (component) put(components, name, component);
    else dropped.push(name);
  }
  return { components, dropped };
}
