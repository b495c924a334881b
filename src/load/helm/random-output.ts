import { getOwn, isList, isMap, mapsAt, mapTexts, sameData, textAt, withValue } from '../../../core/data';
import { targetOf, type KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet, holdsVolumes } from '../../../core/kubernetes/stateful-set';
import { RANDOM } from '../../../core/model/resource';
import { digestOf } from './chart-files';
import type { LoadedChart } from './chart-store';

/*
 * Two renders in a row can agree by luck: within one second, or on one random letter. So a chart is rendered in two
 * made-up worlds instead, in which each function that reads the clock or chance gives a fixed answer of its own.
 */

export type Variant = 0 | 1;

/** Go's raw strings, as a template may itself stand inside a quoted YAML string. */
const repeated = (character: string): string => `printf \`%.[2]*[1]s\` (repeat 4096 \`${character}\`)`;
const letters = [repeated('a'), repeated('z')] as const;

/** What stands in for each function, in either world. The two moments differ in every field. */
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

function inAction(action: string, world: Variant): string {
  return action.replace(CALL, (call, low?: string, high?: string) => {
    if (low !== undefined) return world === 0 ? `int ${low}` : `int (sub ${high} 1)`;
    return Object.hasOwn(STAND_INS, call) ? (STAND_INS[call]?.[world] ?? call) : call;
  });
}

function inTemplate(text: string, world: Variant): string {
  const parts = text.split('{{').map((part, index) => {
    const end = index === 0 ? -1 : part.indexOf('}}');
    return end === -1 ? part : inAction(part.slice(0, end), world) + part.slice(end);
  });
  return parts.join('{{');
}

/** A chart may run any text of its values through `tpl`. */
export function valuesIn<T>(values: T, world: Variant): T {
  return mapTexts(values, (text) => inTemplate(text, world));
}

export function chartIn(chart: LoadedChart, world: Variant): LoadedChart {
  const files = new Map(
    [...chart.files].map(([path, content]) => [
      path,
      // latin1 gives every byte back as it was.
      content.includes('{{') ? Buffer.from(inTemplate(content.toString('latin1'), world), 'latin1') : content,
    ]),
  );
  return { ...chart, files, digest: digestOf(files) };
}

/** `value`, with what differs in another render of the same replaced by a constant. */
function withoutRandom(value: unknown, other: unknown): unknown {
  if (isList(value) && isList(other)) return value.map((item, index) => withoutRandom(item, other[index]));
  if (isMap(value) && isMap(other))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withoutRandom(item, getOwn(other, key))]),
    );
  if (sameData(value, other)) return value;
  if (typeof value !== 'string' || typeof other !== 'string') return RANDOM;
  const lines = new Set(other.split('\n'));
  return value.replace(/^.*$/gm, (line) => (lines.has(line) ? line : RANDOM));
}

const keyOf = (object: KubeObject): string => `${targetOf(object)}/${object.metadata.namespace}`;

function commonPrefix(a: string, b: string): string {
  const length = a.split('').findIndex((character, index) => character !== b[index]);
  return length === -1 ? a : a.slice(0, length);
}

/** Such as `uploads-(random)`. Digits before the difference belong to the same number. */
function steadyName(name: string, others: readonly string[]): string {
  if (others.includes(name)) return name;
  const [prefix = ''] = others.map((other) => commonPrefix(name, other)).sort((a, b) => b.length - a.length);
  return prefix.replace(/(?<!\d)\d+$/, '') + RANDOM;
}

export interface StableObject {
  readonly object: KubeObject;
  /** Whether its name, its namespace, the name of its claims or its very presence differs from render to render. */
  readonly hasUnstableIdentity?: boolean;
}

/** The objects of a release as they are in every render, from two renders that share no random text. */
export function stableObjects(first: readonly KubeObject[], second: readonly KubeObject[]): StableObject[] {
  const [firstKeys, twins] = [
    new Set(first.map(keyOf)),
    new Map(second.map((object) => [keyOf(object), object])),
  ];
  const unmatched = second.filter((object) => !firstKeys.has(keyOf(object)));
  const steady = first.map((object): StableObject => {
    const twin = twins.get(keyOf(object));
    const index = twin ? -1 : unmatched.findIndex(({ kind }) => kind === object.kind);
    const other = twin ?? (index === -1 ? object : (unmatched.splice(index, 1)[0] ?? object));
    const masked = withoutRandom(object, other) as KubeObject;
    const claims = mapsAt(masked, 'spec.volumeClaimTemplates').map((one) => textAt(one, 'metadata.name'));
    return {
      object: withValue(masked, 'metadata.name', steadyName(object.metadata.name, [other.metadata.name])),
      hasUnstableIdentity: !twin || claims.includes(RANDOM),
    };
  });
  return [...steady, ...unmatched.map((object) => ({ object, hasUnstableIdentity: true }))];
}

/** Marks what holds data and has another identity at another commit. A Job or a ConfigMap is named so on purpose. */
export function withCommitNames(
  objects: readonly StableObject[],
  other: readonly StableObject[],
): StableObject[] {
  const idOf = (object: KubeObject): string =>
    [keyOf(object), ...(asStatefulSet(object)?.claimsOf(0) ?? []).map(keyOf)].join();
  const lasting = new Set(other.map(({ object }) => idOf(object)));
  return objects.map((object) =>
    holdsVolumes(object.object) && !lasting.has(idOf(object.object))
      ? { ...object, hasUnstableIdentity: true }
      : object,
  );
}
