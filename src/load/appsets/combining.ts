import {
  canonical,
  formatPath,
  getOwn,
  listAt,
  mapValues,
  textsAt,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError } from '../../../core/errors';
import { checkCount, override, printed, type Params, type SetRun } from './context';
import { templatesIn, withResults, type SetText } from './engine';

/** Runs the child generator at `path`. `filled` is the same generator with its templates filled in. */
export type RunChild = (generator: unknown, path: Path, filled?: unknown) => Promise<Params[]>;

/** A matrix is multiplied out this many rows at a time, so that one past the limit is refused early. */
const ROWS_AT_ONCE = 100;

/** Whether a text is in a generator's `values`, which may use that generator's own, not yet known, parameters. */
const isGeneratorValue = ({ path }: SetText): boolean =>
  path.at(-2) === 'values' && typeof path.at(-4) === 'number' && path.at(-5) === 'generators';

async function interpolated(
  generator: unknown,
  fields: readonly SetText[],
  row: Params,
  { engine }: SetRun,
): Promise<unknown> {
  if (Object.keys(row).length === 0) return generator;
  const texts = fields.map(async (field) =>
    isGeneratorValue(field) ? engine.fillIfKnown(field, row) : (await engine.fill([field], row)).join(''),
  );
  return withResults(generator, await Promise.all(texts));
}

function joinPlain(first: Params, second: Params, path: Path): Params {
  const clash = Object.keys(second).find(
    (key) => Object.hasOwn(first, key) && printed(first[key]) !== printed(second[key]),
  );
  if (clash === undefined) return mapValues({ ...first, ...second }, printed);
  throw new InputError(
    `Both generators of ${formatPath(path)} give the parameter ${clash}, with different values.`,
    'Rename one, or set pathParamPrefix on a git generator.',
  );
}

export async function matrixParameters(
  matrix: Data,
  path: Path,
  run: SetRun,
  child: RunChild,
): Promise<Params[]> {
  const children = listAt(matrix, 'generators');
  if (children.length !== 2) {
    throw new InputError(
      `${formatPath(path)} must have two generators, and has ${children.length}.`,
      'To combine three, nest a matrix in it.',
    );
  }
  const [first, second] = children;
  const secondPath = [...path, 'generators', 1];
  const fields = templatesIn(second, secondPath);
  const rows = await child(first, [...path, 'generators', 0]);
  if (rows.length > 0 && fields.length === 0)
    checkCount(rows.length * (await child(second, secondPath)).length);
  let count = 0;
  const multiply = async (row: Params): Promise<Params[]> => {
    const columns = await child(second, secondPath, await interpolated(second, fields, row, run));
    checkCount((count += columns.length));
    return columns.map((column) => (run.isGo ? override({ ...column }, row) : joinPlain(row, column, path)));
  };
  const product: Params[][] = [];
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE)
    product.push(...(await Promise.all(rows.slice(start, start + ROWS_AT_ONCE).map(multiply))));
  return product.flat();
}

export async function mergeParameters(
  merge: Data,
  path: Path,
  run: SetRun,
  child: RunChild,
): Promise<Params[]> {
  const [children, keys] = [listAt(merge, 'generators'), textsAt(merge, 'mergeKeys')];
  if (children.length < 2 || keys.length === 0) {
    throw new InputError(`${formatPath(path)} needs mergeKeys and at least two generators.`, 'Give it both.');
  }
  const byKey = async (generator: unknown, index: number): Promise<Map<string, Params>> => {
    const at = [...path, 'generators', index];
    const rows = await child(generator, at);
    const keyed = new Map(
      rows.map((parameters) => [canonical(keys.map((key) => getOwn(parameters, key))), parameters]),
    );
    if (keyed.size === rows.length) return keyed;
    throw new InputError(
      `${formatPath(at)} gives two sets of parameters that agree in the mergeKeys ${keys.join(', ')}.`,
      'Choose keys that tell them apart. With goTemplate, a key cannot be nested.',
    );
  };
  const [base = new Map<string, Params>(), ...overrides] = await Promise.all(children.map(byKey));
  for (const [key, upper] of overrides.flatMap((keyed) => [...keyed])) {
    const lower = base.get(key);
    if (lower) base.set(key, run.isGo ? override(lower, upper) : { ...lower, ...upper });
  }
  return [...base.values()];
}
