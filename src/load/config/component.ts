import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Drivers } from '../../../charts/drivers';
import { manifests } from '../../../charts/drivers/generic';
import type { ComponentConfig } from '../../../charts/props/component';
import { compareText, formatPath, mapAt, mergeValues, unique, valueAt, type Data } from '../../../core/data';
import { isKubeObject } from '../../../core/kubernetes/object';
import { LIMITS } from '../../../core/limits';
import { suggestion } from '../../../core/suggest';
import type { Tree } from '../tree/tree';
import { toData } from '../yaml/nodes';
import { parseMap, parseYaml } from '../yaml/parse';
import { coerce, coerceText, type OutputResolver } from './coerce';
import { invalidValue, unreadableItem, WHERE_PATHS_START, type ConfigFinding } from './findings';
import { fileLayer, type Layer } from './layers';
import { componentSchema } from './schemas';
import { validate } from './validate';

interface ComponentContext {
  readonly cluster: string;
  readonly files: Tree;
  readonly drivers: Drivers;
  readonly output: OutputResolver;
  /** Reading a component adds its findings to `mistakes`, and a layer for each file that it refers to. */
  readonly mistakes: ConfigFinding[];
  readonly fileLayers: Layer[];
}

function filesMatching(pattern: string, tree: Tree): string[] {
  const normal = posix.normalize(pattern);
  const { base, isGlob } = picomatch.scan(normal);
  if (!isGlob) return [normal];
  // Stowage never reads its own output as input.
  return tree
    .below(base || '.')
    .filter((path) => !path.startsWith('dist/'))
    .filter((path) => picomatch(normal)(path))
    .sort(compareText);
}

function objectsOf(name: string, component: ComponentConfig, context: ComponentContext): Data[] {
  const { files: tree, mistakes, fileLayers } = context;
  const at = ['components', name];
  const countBefore = mistakes.length;
  const objects: Data[] = [...(component.objects ?? [])];
  const matches = (component.files ?? []).flatMap((pattern, index) => {
    const item = [...at, 'files', index];
    const files = filesMatching(pattern, tree);
    const message = `No file matches ${pattern}.`;
    if (files.length === 0)
      mistakes.push({ rule: 'unreadable-file', at: item, message, hint: WHERE_PATHS_START });
    return files.map((file) => ({ file, item }));
  });
  for (const { file, item } of unique(matches, (match) => match.file)) {
    try {
      const text = tree.read(file, LIMITS.manifestBytes);
      for (const node of parseYaml(text)) {
        fileLayers.push(fileLayer(file, text, node, [...at, 'objects', objects.length], true));
        objects.push(toData(node) as Data);
      }
    } catch (error) {
      mistakes.push(unreadableItem(item, file, error));
    }
  }
  for (const [index, object] of objects.entries()) {
    const message = 'The object lacks an apiVersion, a kind or a name.';
    if (!isKubeObject(object))
      mistakes.push(invalidValue([...at, 'objects', index], message, 'Add what it lacks.'));
  }
  const hint = 'Add files or objects, or remove the component.';
  if (objects.length === 0 && mistakes.length === countBefore)
    mistakes.push(invalidValue(at, `${name} has no object.`, hint));
  return objects.filter(isKubeObject);
}

function valuesOf(name: string, component: ComponentConfig, context: ComponentContext): Data {
  const fromFiles = (component.valuesFiles ?? []).map((file, index) => {
    try {
      const text = context.files.read(file);
      const node = parseMap(text);
      context.fileLayers.unshift(fileLayer(file, text, node, ['components', name, 'values']));
      return toData(node) as Data;
    } catch (error) {
      const at = ['components', name, 'valuesFiles', index];
      context.mistakes.push(unreadableItem(at, file, error, context.cluster));
      return {};
    }
  });
  return [...fromFiles, component.values ?? {}].reduce(mergeValues);
}

/** The valid part of a component, with the content of the files that it refers to. Undefined if it is unusable. */
export function readComponent(
  name: string,
  written: unknown,
  context: ComponentContext,
): ComponentConfig | undefined {
  const { drivers, output, mistakes } = context;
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
        ? ['lacks type', `Add type, one of: ${types.join(', ')}.`]
        : [`has the unknown type ${type}`, suggestion(type, types)];
    mistakes.push(invalidValue([...at, 'type'], `${formatPath(at)} ${predicate}.`, hint));
    return undefined;
  }
  const countBefore = mistakes.length;
  const schema = componentSchema(driver);
  const component = validate<ComponentConfig>(schema, coerce(schema, written, at, output), at, mistakes);
  // Without the value of an output, its classes would only seem to lack parameters.
  if (!component || mistakes.slice(countBefore).some(({ rule }) => rule === 'infra-output')) return undefined;
  return {
    ...component,
    ...(component.valuesFiles && { values: valuesOf(name, component, context) }),
    ...(component.type === manifests.type && { objects: objectsOf(name, component, context) }),
  };
}
