import { formatPath, type Path } from '../data';
import { isMisspelling, nearest } from '../suggest';
import { fieldOf, itemOf, type CrdSchema } from './crd';

/** A map of an object with its schema, and the maps that hold it. */
export interface Level {
  readonly schema: CrdSchema;
  readonly path: Path;
  readonly above?: Level;
}

/** How far down a misplaced field is looked for. It is enough to get from a CronJob's spec to its pod's. */
const MAX_DEPTH = 4;
const FIELD_NAME = /^[a-z][A-Za-z\d]*$/;
const AMOUNTS = ['cpu', 'memory', 'storage'];

const has = ({ schema }: Level, key: string): boolean => Object.hasOwn(schema.properties, key);

function levelsBelow({ schema, path }: Level): Level[] {
  return Object.keys(schema.properties).flatMap((key) => {
    const field = fieldOf(schema, key);
    if (!field) return [];
    return { schema: field.type === 'array' ? itemOf(field) : field, path: [...path, key] };
  });
}

/** The nearest map that has a field of this name: one that holds the level, or lies below or beside it. */
function homeOf(key: string, level: Level): Path | undefined {
  if (AMOUNTS.includes(key) && has(level, 'requests')) return [...level.path, 'requests'];
  const candidates: Level[][] = [];
  let [below, above] = [[level], level.above];
  for (let depth = 0; depth < MAX_DEPTH; depth++, above = above?.above) {
    below = below.flatMap(levelsBelow);
    candidates.push(above ? [above] : [], below, above && depth === 0 ? levelsBelow(above) : []);
  }
  return candidates.flat().find((candidate) => has(candidate, key))?.path;
}

/** What a key that the schema lacks was meant to be. `mayBeNew` says that nothing shows it to be a slip. */
export function explainUnknownField(key: string, level?: Level): { hint: string; mayBeNew: boolean } {
  const known = Object.keys(level?.schema.properties ?? {});
  const misspelt =
    known.find((field) => isMisspelling(key, field)) ?? nearest(key, known, key.length > 5 ? 2 : 1);
  // A new field often extends the name of an old one, but is hardly ever a part of it.
  const longer = known.find((field) => key.length > 3 && field.toLowerCase().includes(key.toLowerCase()));
  const home = level && homeOf(key, level);
  const guesses = [
    ...((misspelt ?? longer) ? [`Did you mean ${misspelt ?? longer}?`] : []),
    ...(home
      ? [`A field of this name belongs ${home.length > 0 ? `in ${formatPath(home)}` : 'at the top'}.`]
      : []),
  ];
  if (guesses.length > 0) return { hint: guesses.join(' '), mayBeNew: false };
  const match = nearest(key, known);
  const hint = match
    ? `Did you mean ${match}?`
    : 'Check its place and its spelling, and the version of its API.';
  return { hint, mayBeNew: FIELD_NAME.test(key) };
}
