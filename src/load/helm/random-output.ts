import {
  getOwn,
  isList,
  isMap,
  mapsAt,
  mapTexts,
  mapValues,
  sameData,
  textAt,
  withValue,
  type Data,
} from '../../../core/data';
import { targetOf, type KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet, holdsVolumes } from '../../../core/kubernetes/stateful-set';
import { RANDOM } from '../../../core/model/resource';
import { toChart, type LoadedChart } from './chart-files';
import { keysOf } from './chart-keys';

/*
 * Finds what is random in a chart's output. Two plain renders can agree by luck: within one second, or on one random
 * letter. So the chart is rendered in two variants instead. In each variant, every function that returns the time or a
 * random value is replaced by a constant. The constants of the two variants differ.
 */

export type Variant = 0 | 1;

/** These use Go's raw strings, as a template may itself stand inside a quoted YAML string. */
const repeated = (character: string): string => `printf \`%.[2]*[1]s\` (repeat 4096 \`${character}\`)`;
const letters = [repeated('a'), repeated('z')] as const;

/** What replaces each function in the two variants. The two dates differ in every field. */
const STAND_INS: Readonly<Record<string, readonly [string, string]>> = {
  now: [
    '(toDate `2006-01-02T15:04:05` `2101-02-03T04:05:06.1`)',
    '(toDate `2006-01-02T15:04:05` `2212-11-25T17:38:49.987654321`)',
  ],
  ago: ['printf `1h2m3s%.0v`', 'printf `94h5m6s%.0v`'],
  randAlpha: letters,
  randAlphaNum: letters,
  randAscii: letters,
  randNumeric: [repeated('1'), repeated('8')],
  shuffle: ['printf `a%sa`', 'printf `z%sz`'],
  uuidv4: [
    '(print `11111111-1111-4111-8111-111111111111`)',
    '(print `eeeeeeee-eeee-4eee-beee-eeeeeeeeeeee`)',
  ],
};

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/.source;
const ARGUMENT = /(?:[$.\w-]+|\([^()]*\))/.source;
const CALL = new RegExp(`${STRING}|(?<![\\w.$])(?:randInt\\s+(${ARGUMENT})\\s+(${ARGUMENT})|[a-z]\\w*)`, 'g');

function inAction(action: string, variant: Variant): string {
  return action.replace(CALL, (call, low?: string, high?: string) => {
    if (low !== undefined) return variant === 0 ? `int ${low}` : `int (sub ${high} 1)`;
    return getOwn(STAND_INS, call)?.[variant] ?? call;
  });
}

function inTemplate(text: string, variant: Variant): string {
  const parts = text.split('{{').map((part, index) => {
    const end = index === 0 ? -1 : part.indexOf('}}');
    return end === -1 ? part : inAction(part.slice(0, end), variant) + part.slice(end);
  });
  return parts.join('{{');
}

/** The values in one variant. A chart may run any string of its values as a template, through `tpl`. */
export function valuesInVariant<T>(values: T, variant: Variant): T {
  return mapTexts(values, (text) => inTemplate(text, variant));
}

export function chartInVariant(chart: LoadedChart, variant: Variant): LoadedChart {
  // latin1 gives every byte back as it was.
  const inFile = (content: Buffer): Buffer =>
    content.includes('{{') ? Buffer.from(inTemplate(content.toString('latin1'), variant), 'latin1') : content;
  const files = new Map(Array.from(chart.files, ([path, content]) => [path, inFile(content)]));
  return toChart(files, chart.origin);
}

export function mayRenderRandomly(chart: LoadedChart, values: Data): boolean {
  return keysOf(chart).mayBeRandom || !sameData(values, valuesInVariant(values, 0));
}

/** Replaces by a constant each part of `value` that differs in `other`, which is a second render of it. */
function withoutRandom(value: unknown, other: unknown): unknown {
  if (isList(value) && isList(other)) return value.map((item, index) => withoutRandom(item, other[index]));
  if (isMap(value) && isMap(other))
    return mapValues(value, (item, key) => withoutRandom(item, getOwn(other, key)));
  if (sameData(value, other)) return value;
  if (typeof value !== 'string' || typeof other !== 'string') return RANDOM;
  const lines = new Set(other.split('\n'));
  return value.replace(/^.*$/gm, (line) => (lines.has(line) ? line : RANDOM));
}

const keyOf = (object: KubeObject): string => `${targetOf(object)}/${object.metadata.namespace}`;

/** A name with its random end replaced, as in `uploads-(random)`. Digits just before the difference count as random too. */
function stableName(name: string, other: string): string {
  if (name === other) return name;
  const end = name.split('').findIndex((character, index) => character !== other[index]);
  return (end === -1 ? name : name.slice(0, end)).replace(/(?<!\d)\d+$/, '') + RANDOM;
}

export interface StableObject {
  readonly object: KubeObject;
  /** Whether its name, its namespace, the name of its claims or its very presence differs from render to render. */
  readonly hasUnstableIdentity?: boolean;
}

/** The stable form of a release's objects. It is derived from two renders that share no random string. */
export function stableObjects(first: readonly KubeObject[], second: readonly KubeObject[]): StableObject[] {
  const firstKeys = new Set(first.map(keyOf));
  const twins = new Map(second.map((object) => [keyOf(object), object]));
  const unmatched = second.filter((object) => !firstKeys.has(keyOf(object)));
  const stable = first.map((object): StableObject => {
    const twin = twins.get(keyOf(object));
    const index = twin ? -1 : unmatched.findIndex(({ kind }) => kind === object.kind);
    const [renamed] = index === -1 ? [] : unmatched.splice(index, 1);
    const other = twin ?? renamed ?? object;
    const masked = withoutRandom(object, other) as KubeObject;
    const claims = mapsAt(masked, 'spec.volumeClaimTemplates').map((claim) => textAt(claim, 'metadata.name'));
    return {
      object: withValue(masked, 'metadata.name', stableName(object.metadata.name, other.metadata.name)),
      hasUnstableIdentity: !twin || claims.includes(RANDOM),
    };
  });
  return [...stable, ...unmatched.map((object) => ({ object, hasUnstableIdentity: true }))];
}

/** Marks the objects that hold data and are named after the commit. A Job or a ConfigMap may be named so on purpose. */
export function withCommitNames(
  objects: readonly StableObject[],
  other: readonly StableObject[],
): StableObject[] {
  const idOf = (object: KubeObject): string =>
    [keyOf(object), ...(asStatefulSet(object)?.claimsOf(0) ?? []).map(keyOf)].join();
  const otherIds = new Set(other.map(({ object }) => idOf(object)));
  const isRenamed = ({ object }: StableObject): boolean =>
    holdsVolumes(object) && !otherIds.has(idOf(object));
  return objects.map((stable) => (isRenamed(stable) ? { ...stable, hasUnstableIdentity: true } : stable));
}
