import {
  formatPath,
  getOwn,
  isList,
  isMap,
  mapScalars,
  mapValues,
  put,
  sortedEntries,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { NAME_FORMS, type NameForm } from '../../../core/kubernetes/name-forms';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { labelSelector, type LabelSelector, type Requirement } from '../../../core/kubernetes/selectors';
import { LIMITS } from '../../../core/limits';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { Toolbox } from '../helm/toolbox';
import type { Snapshot } from '../tree/snapshot';
import { goFloat } from '../yaml/nodes';
import type { Engine, Params } from './engine';
import type { SourcePath } from './source-paths';

const stringMaps = new WeakSet<object>();

/** A copy that Go holds as `map[string]string`. In such a map, `index` gives "" for a missing key and `hasKey` fails. */
export function asStringMap(map: StringMap): StringMap {
  const copy = { ...map };
  stringMaps.add(copy);
  return copy;
}

export const isStringMap = (value: unknown): value is StringMap => isMap(value) && stringMaps.has(value);

const typedLists = new WeakSet<object>();

/** Marks a list that Go holds with a type of its own, as `[]string`. A selector sees it as one value, such as `[a b]`. */
export function asTypedList<T extends readonly unknown[]>(list: T): T {
  typedLists.add(list);
  return list;
}

/** A copy in which every number is a float, as when Go reads JSON. */
export function withFloats(value: unknown): unknown {
  return mapScalars(value, (scalar) => (typeof scalar === 'bigint' ? Number(scalar) : scalar));
}

/** A value as Go prints it with `%v`. */
export function printed(value: unknown): string {
  if (value === null) return '<nil>';
  if (isList(value)) return `[${value.map(printed).join(' ')}]`;
  if (isMap(value)) {
    const entries = sortedEntries(value).map(([key, item]) => `${key}:${printed(item)}`);
    return `map[${entries.join(' ')}]`;
  }
  if (typeof value === 'number') return goFloat(value);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Converts each scalar to a string, and stores it under its dotted path. */
export function flattened(data: Data): Record<string, string> {
  const flat: Record<string, string> = {};
  const visit = (value: unknown, key: string): void => {
    if (!isMap(value) && (!isList(value) || typedLists.has(value))) return put(flat, key, printed(value));
    for (const [step, item] of Object.entries(value)) visit(item, `${key}.${step}`);
  };
  for (const [key, value] of Object.entries(data)) visit(value, key);
  return flat;
}

/**
 * Merges `overrides` into `target` in place, as the controller does. The rows of a matrix may share a nested map. If a
 * merge generator overrides that map in one row, it changes in all of them.
 */
export function mergeInPlace(target: Params, overrides: Data): Params {
  for (const [key, value] of Object.entries(overrides)) {
    const current = getOwn(target, key);
    if (isStringMap(current) && isMap(value) && !isStringMap(value) && Object.keys(value).length > 0) {
      throw new InputError(
        `A matrix or a merge puts the ${key} of a list or a file over those of a clusters or git generator. The ApplicationSet controller crashes on that.`,
        `Give the parameter another name than ${key} in the list or the file.`,
      );
    }
    if (isMap(current) && isMap(value) && Object.keys(current).length > 0) mergeInPlace(current, value);
    else put(target, key, value);
  }
  return target;
}

/** Turns any string into a valid name, as the controller's `normalize` function does. */
export function normalized(name: string): string {
  const safe = name.toLowerCase().replace(/[^-a-z0-9.]/gu, '-');
  return /[a-z0-9](?:.*[a-z0-9])?/.exec(safe.slice(0, 253))?.[0] ?? '';
}

/** What one clusters generator asks for. */
export interface ClusterQuery {
  readonly path: Path;
  /** Those of its selector, and of the post-selectors that apply to it. */
  readonly requirements: readonly Requirement[];
  /** Whether Git or `destinations` shows the clusters that it is about. */
  readonly isExact: boolean;
}

export interface ExpansionContext {
  /** Opens a repository at a revision. Throws an UncheckedError if it cannot. */
  open(repoURL: string, revision: string): Promise<Snapshot>;
  /** The Secrets of the input that have the label argocd.argoproj.io/secret-type: cluster. */
  readonly clusterSecrets: readonly KubeObject[];
  /** The cluster Secrets at the base of the change. A selector that matches one of them selects clusters from Git. */
  readonly otherSecrets?: readonly KubeObject[];
  /** Whether the user has listed the clusters whose Secrets are not in Git. They are among `clusterSecrets`. */
  readonly hasDestinations?: boolean;
  /** The parameters of the stand-in clusters that a generator selects, by their dotted keys. */
  readonly standIns?: (query: ClusterQuery) => readonly StringMap[];
  /** This field and the next two serve the search for the clusters that a repository names. */
  readonly ignoresPostSelectors?: boolean;
  /** Called with each pattern of a git generator. */
  readonly onPath?: (path: SourcePath) => void;
  /** Called with the values by which a merge generator joins each row. */
  readonly onMergeKeys?: (merge: Path, values: Data) => void;
  readonly argocdVersion: string;
  readonly tools: Toolbox;
}

/** Why a generator may create unseen Applications. `isOnlyListed` is set if nothing in the input suggests any. */
export type UncheckedGenerator = Pick<
  UncheckedInput,
  'reason' | 'isOnlyListed' | 'hidesObjects' | 'isBroken'
>;

/** What the generators share while one ApplicationSet is expanded. */
export interface SetContext extends ExpansionContext {
  readonly goTemplate: boolean;
  /** Before 3.0, the selectors inside a nested matrix or merge count only with `applyNestedSelectors`. */
  readonly ignoresNestedSelectors: boolean;
  readonly engine: Engine;
  readonly unchecked: UncheckedGenerator[];
  /** The requirements that the enclosing generators have for a cluster. */
  readonly requirements: readonly Requirement[];
}

/** Adds a generator's `values`, which may use its other parameters. */
export async function withValues(
  parameters: Params,
  values: StringMap,
  path: Path,
  { engine, goTemplate }: SetContext,
): Promise<Params> {
  const keys = Object.keys(values);
  if (keys.length === 0) return parameters;
  const fields = Object.entries(values).map(([key, text]) => ({ text, path: [...path, 'values', key] }));
  const texts = await engine.fill(fields, parameters);
  const filled = mapValues(values, (text, key) => texts[keys.indexOf(key)] ?? text);
  if (goTemplate) return { ...parameters, values: asStringMap(filled) };
  return { ...parameters, ...flattened({ values: filled }) };
}

/** Leaves the whole ApplicationSet unchecked. Any other UncheckedError affects only one generator. */
export class SetTooLargeError extends UncheckedError {}

export function assertWithinLimit(count: number): void {
  if (count <= LIMITS.setApplications) return;
  const limit = LIMITS.setApplications.toLocaleString('en');
  throw new SetTooLargeError(`The ApplicationSet generates more than the limit of ${limit} Applications.`);
}

function assertForm(texts: readonly string[], what: string, form: NameForm, path: Path): void {
  const wrong = texts.find((text) => !form.test(text));
  if (wrong === undefined) return;
  throw new InputError(
    `${formatPath([...path, 'selector'])} has the ${what} "${wrong.slice(0, 100)}", which no label can have.`,
    `It takes ${form.allowed}.`,
  );
}

/**
 * Reads a selector, and gives undefined for an empty one. Throws an InputError if the controller would refuse it.
 * A post selector may ask for any value, and a selector of clusters only for that of a label.
 */
export function selectorOf(value: unknown, path: Path): LabelSelector {
  const selector = labelSelector(value);
  if (!selector) return undefined;
  const { matchLabels, matchExpressions } = selector;
  const keys = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
  assertForm(keys, 'key', NAME_FORMS.labelKey, path);
  if (path.at(-1) === 'clusters') {
    const values = [...Object.values(matchLabels), ...matchExpressions.flatMap(({ values }) => values)];
    assertForm(values, 'value', NAME_FORMS.labelValue, path);
  }
  for (const [index, { operator, values }] of matchExpressions.entries()) {
    const allowed = values.length > 0 ? ['In', 'NotIn'] : ['Exists', 'DoesNotExist'];
    if (allowed.includes(operator)) continue;
    throw new InputError(
      `${formatPath([...path, 'selector', 'matchExpressions', index])} has the operator ${operator || '""'} with ${values.length > 0 ? 'values' : 'no values'}.`,
      'Use In or NotIn with values, or Exists or DoesNotExist without.',
    );
  }
  return keys.length === 0 ? undefined : selector;
}
