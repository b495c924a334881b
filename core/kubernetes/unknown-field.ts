import { formatPath, type Path } from '../data';
import { once } from '../read';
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
const METADATA = ['annotations', 'finalizers', 'labels', 'namespace'];
const AMOUNTS = ['cpu', 'memory', 'storage'];

const has = ({ schema }: Level, key: string): boolean => Object.hasOwn(schema.properties, key);

/** For each field in the maps below a schema, the shortest way to the map that has it. */
const homesBelow = once((top: CrdSchema): ReadonlyMap<string, Path> => {
  const homes = new Map<string, Path>();
  let levels: Level[] = [{ schema: top, path: [] }];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    levels = levels.flatMap(({ schema, path }) =>
      Object.keys(schema.properties).flatMap((key) => {
        const field = fieldOf(schema, key);
        return field ? { schema: field.type === 'array' ? itemOf(field) : field, path: [...path, key] } : [];
      }),
    );
    for (const { schema, path } of levels)
      for (const key of Object.keys(schema.properties)) if (!homes.has(key)) homes.set(key, path);
  }
  return homes;
});

/** The nearest map that has a field of this name: one that holds the level, or lies below or beside it. */
function homeOf(key: string, level: Level): Path | undefined {
  if (AMOUNTS.includes(key) && has(level, 'requests')) return [...level.path, 'requests'];
  if (level.schema.isResource && METADATA.includes(key)) return [...level.path, 'metadata'];
  const below = homesBelow(level.schema).get(key);
  for (
    let [above, depth] = [level.above, 1];
    above && depth <= (below?.length ?? MAX_DEPTH);
    above = above.above, depth++
  )
    if (has(above, key)) return above.path;
  if (below) return [...level.path, ...below];
  const beside = level.above && homesBelow(level.above.schema).get(key);
  return level.above && beside?.length === 1 ? [...level.above.path, ...beside] : undefined;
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
