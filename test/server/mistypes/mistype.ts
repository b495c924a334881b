import { isList, isMap, valueAt, withValue } from '../../../core/data';

/* The slips that people make in YAML. They know nothing of Kubernetes, and so nothing of Stowage's rules. */

/** The same seed gives the same numbers. */
export function randomOf(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

function pathsIn(value, path: (string | number)[] = []) {
  const steps = isList(value) ? [...value.keys()] : Object.keys(isMap(value) ? value : {});
  return steps.flatMap((step) => [[...path, step], ...pathsIn(value[step], [...path, step])]);
}

function misspell(word, { below, pick }) {
  const at = below(word.length);
  return pick([
    word.slice(0, at) + word.slice(at + 1),
    word.slice(0, at + 1) + word.slice(at),
    word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
    word.toLowerCase(),
    word.charAt(0).toUpperCase() + word.slice(1),
    word.endsWith('s') ? word.slice(0, -1) : `${word}s`,
    word.replace(/-|(?<=[a-z])(?=[A-Z])/g, '_'),
  ]);
}

const isText = (value) => typeof value === 'string';
const isKey = (step) => typeof step === 'string';

/** What the other objects have under the same key. */
const lookalikes = (path, others) =>
  others.flatMap((other) =>
    pathsIn(other)
      .filter(
        (each) => each.findLast(isKey) === path.findLast(isKey) && isKey(each.at(-1)) === isKey(path.at(-1)),
      )
      .map((each) => valueAt(other, each)),
  );

/** Each gives the edits that it makes at a place, as `[path, value]`, or nothing where it does not apply. */
const SLIPS = {
  'misspelt key': ({ path, parent, key, value, random }) =>
    isKey(key) && [[path], [[...parent, misspell(key, random)], value]],
  'misspelt value': ({ path, value, random }) => isText(value) && [[path, misspell(value, random)]],
  'lost line': ({ path }) => [[path]],
  'no value': ({ path, value, random }) => [
    [path, random.pick([null, isList(value) ? [] : isMap(value) ? {} : ''])],
  ],
  'indented too little': ({ path, parent, key, value }) => {
    const outer = parent.slice(0, parent.findLastIndex(isKey));
    return isKey(key) && parent.length > 0 && [[path], [[...outer, key], value]];
  },
  'indented too much': ({ object, path, parent, key, value }) => {
    const keys = Object.keys(valueAt(object, parent) as object);
    const previous = [...parent, keys[keys.indexOf(key) - 1]];
    const above = isKey(key) && valueAt(object, previous);
    const inner = isList(above) ? [...previous, above.length - 1] : previous;
    return above && isMap(valueAt(object, inner)) && [[path], [[...inner, key], value]];
  },
  'lost dash': ({ path, value }) =>
    isList(value) && value.length > 0 && [[path, isMap(value[0]) ? Object.assign({}, ...value) : value[0]]],
  'extra dash': ({ object, path, parent, key, value }) => {
    const list = valueAt(object, parent.slice(0, -1));
    if (isKey(key) && isList(list))
      return [[path], [[...parent.slice(0, -1), list.length], { [key]: value }]];
    return !isList(value) && [[path, [value]]];
  },
  quotes: ({ path, value }) => {
    if (isText(value)) return /^(\d+|true|false)$/.test(value) && [[path, JSON.parse(value)]];
    return typeof value !== 'object' && [[path, String(value)]];
  },
  unit: ({ path, value, random }) =>
    /^\d+[a-z%]{0,2}$/i.test(typeof value === 'object' ? '' : value) && [
      [
        path,
        parseInt(value) +
          random.pick(['GB', 'MB', 'G', 'M', 'm', 'gi', ' Gi', 'GiB', 'Gi', 'Mi', 's', '%', ',5Gi']),
      ],
    ],
  number: ({ path, value, random }) =>
    typeof value === 'number' && [
      [path, random.pick([0, -value, value + 1, value * 10, value * 100, value + 0.5])],
    ],
  'stray character': ({ path, value, random }) =>
    isText(value) && [
      [
        path,
        random.pick([
          `/${value}`,
          `../${value}`,
          `${value} `,
          `${value},`,
          `${value}/`,
          `${value} *`,
          value.replace(/^\//, ''),
        ]),
      ],
    ],
  'item pasted twice': ({ object, parent, key, value }) =>
    !isKey(key) && [[[...parent, (valueAt(object, parent) as unknown[]).length], value]],
  'value from elsewhere': ({ path, value, others, random }) =>
    typeof value !== 'object' && [[path, random.pick(lookalikes(path, others))]],
  'line from elsewhere': ({ path, value, others, random }) => {
    const lines = isMap(value) ? lookalikes(path, others).filter(isMap).flatMap(Object.entries) : [];
    const [key, pasted] = random.pick(lines.filter(([name]) => !(name in value))) ?? [];
    return key && [[[...path, key], pasted]];
  },
};

export const edited = (object, edits) =>
  edits.reduce((result, [path, value]) => withValue(result, path, value), object);

/** One slip at one place of an object. `others` are what its author may have copied from. */
export function mistype(object, others, random) {
  const paths = pathsIn(object);
  for (;;) {
    const slip = random.pick(Object.keys(SLIPS));
    for (let tries = 0; tries < 20; tries++) {
      const path = random.pick(paths);
      const place = { path, parent: path.slice(0, -1), key: path.at(-1), value: valueAt(object, path) };
      const edits = SLIPS[slip]({ ...place, object, others, random });
      if (edits) return { slip, edits };
    }
  }
}
