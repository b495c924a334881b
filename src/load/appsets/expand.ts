import {
  canonical,
  compareText,
  formatPath,
  getOwn,
  isMap,
  listAt,
  mapAt,
  mapValues,
  textsAt,
  unique,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import { selects } from '../../../core/kubernetes/selectors';
import { isBefore } from '../../../core/versions';
import { applicationMaker, checkNames } from './application';
import { clusterParameters } from './clusters';
import {
  assertWithinLimit,
  flattened,
  mergeInPlace,
  printed,
  selectorOf,
  SetTooLargeError,
  type ExpansionContext,
  type SetContext,
  type UncheckedGenerator,
} from './context';
import { PLAIN_ENGINE, templatesIn, withResults, type Params, type SetText } from './engine';
import { gitParameters } from './git';
import { GoEngine } from './go-engine';
import { listParameters } from './list';
import { LABELS, requirementsOf, STAND_IN_PARAMETER } from './stand-in';

type Generate = (spec: Data, path: Path, run: SetContext) => Params[] | Promise<Params[]>;

type Generator = readonly [kind: string, generate: Generate];

const needsLiveData =
  (service: string): Generate =>
  (_, path) => {
    const where = formatPath(path.slice(0, -1));
    throw new UncheckedError(`The ${path.at(-1)} generator in ${where} asks ${service}.`);
  };

const GENERATORS: Readonly<Record<string, Generate>> = {
  list: listParameters,
  clusters: clusterParameters,
  git: gitParameters,
  scmProvider: needsLiveData('a Git host for its repositories'),
  clusterDecisionResource: needsLiveData('a resource in the cluster'),
  pullRequest: needsLiveData('a Git host for its pull requests'),
  matrix: matrixParameters,
  merge: mergeParameters,
  plugin: needsLiveData('a service'),
};

/** The generators in one entry of `generators`. The controller skips an entry that has none, such as `{}`. */
const generatorsIn = (entry: unknown): Generator[] =>
  Object.entries(GENERATORS).filter(([kind]) => isMap(valueAt(entry, [kind])));

function notOneGenerator(path: Path): InputError {
  const kinds = Object.keys(GENERATORS).join(', ');
  return new InputError(`${formatPath(path)} must hold one generator.`, `Use one of ${kinds}.`);
}

const depthOf = (path: Path): number => path.filter((step) => step === 'generators').length;

const asking = (run: SetContext, more: SetContext['requirements']): SetContext => ({
  ...run,
  requirements: [...run.requirements, ...more],
});

/** Runs one generator of an entry. The selector comes from the entry as written, and the rest from `filled`. */
async function parametersOf(
  entry: unknown,
  [kind, generate]: Generator,
  path: Path,
  run: SetContext,
  filled = entry,
): Promise<Params[]> {
  const isIgnored = run.ignoresNestedSelectors && depthOf(path) > 2;
  const selector = isIgnored ? undefined : selectorOf(valueAt(entry, 'selector'), path);
  const rows = await generate(mapAt(filled, [kind]), [...path, kind], asking(run, requirementsOf(selector)));
  assertWithinLimit(rows.length);
  return selector && !run.ignoresPostSelectors
    ? rows.filter((parameters) => selects(selector, flattened(parameters)))
    : rows;
}

/** Runs an entry of a matrix or a merge. The entry must hold exactly one generator. */
async function childParameters(
  entry: unknown,
  path: Path,
  run: SetContext,
  filled = entry,
): Promise<Params[]> {
  const [generator, another] = generatorsIn(entry);
  if (generator === undefined || another !== undefined) throw notOneGenerator(path);
  const [kind] = generator;
  if ((kind === 'matrix' || kind === 'merge') && depthOf(path) > 2)
    throw new InputError(`${formatPath(path)} nests a ${kind} too deep.`, 'Nest matrix and merge only once.');
  return parametersOf(entry, generator, path, run, filled);
}

/** A matrix is expanded this many rows at a time, so that a matrix that exceeds the limit is refused early. */
const ROWS_AT_ONCE = 100;

/** Whether a string is in a generator's `values`. These may use parameters that the generator has yet to produce. */
const isGeneratorValue = ({ path }: SetText): boolean =>
  path.at(-2) === 'values' && typeof path.at(-4) === 'number' && path.at(-5) === 'generators';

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

async function matrixParameters(matrix: Data, path: Path, run: SetContext): Promise<Params[]> {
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
  const rows = await childParameters(first, [...path, 'generators', 0], run);
  if (rows.length > 0 && fields.length === 0)
    assertWithinLimit(rows.length * (await childParameters(second, secondPath, run)).length);
  let count = 0;
  const multiply = async (row: Params): Promise<Params[]> => {
    const fill = async (field: SetText): Promise<string> =>
      isGeneratorValue(field)
        ? run.engine.fillIfKnown(field, row)
        : (await run.engine.fill([field], row)).join('');
    const filled =
      Object.keys(row).length === 0 ? second : withResults(second, await Promise.all(fields.map(fill)));
    const columns = await childParameters(second, secondPath, run, filled);
    assertWithinLimit((count += columns.length));
    return columns.map((column) =>
      run.goTemplate ? mergeInPlace({ ...column }, row) : joinPlain(row, column, path),
    );
  };
  const product: Params[][] = [];
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE)
    product.push(...(await Promise.all(rows.slice(start, start + ROWS_AT_ONCE).map(multiply))));
  return product.flat();
}

async function mergeParameters(merge: Data, path: Path, run: SetContext): Promise<Params[]> {
  const [children, keys] = [listAt(merge, 'generators'), textsAt(merge, 'mergeKeys')];
  if (children.length < 2 || keys.length === 0) {
    throw new InputError(`${formatPath(path)} needs mergeKeys and at least two generators.`, 'Give it both.');
  }
  const byKey = async (generator: unknown, index: number): Promise<Map<string, Params>> => {
    const at = [...path, 'generators', index];
    // An override applies only to the clusters that the first generator selects.
    const first = index === 0 ? undefined : selectorOf(valueAt(children[0], 'clusters.selector'), path);
    const rows = await childParameters(generator, at, asking(run, requirementsOf(first, LABELS)));
    for (const row of rows)
      run.onMergeKeys?.(path, Object.fromEntries(keys.map((key) => [key, getOwn(row, key)])));
    const keyed = new Map(
      rows.map((parameters) => [canonical(keys.map((key) => getOwn(parameters, key))), parameters]),
    );
    // Two stand-ins may have the same guess for a key.
    if (keyed.size === rows.length || rows.some((row) => STAND_IN_PARAMETER in row)) return keyed;
    throw new InputError(
      `${formatPath(at)} gives two sets of parameters that agree in the mergeKeys ${keys.join(', ')}.`,
      'Choose keys that tell them apart. With goTemplate, a key cannot be nested.',
    );
  };
  const [base = new Map<string, Params>(), ...overrides] = await Promise.all(children.map(byKey));
  for (const [key, patch] of overrides.flatMap((keyed) => [...keyed])) {
    const row = base.get(key);
    if (row) base.set(key, run.goTemplate ? mergeInPlace(row, patch) : { ...row, ...patch });
  }
  return [...base.values()];
}

export interface Expansion {
  readonly applications: readonly KubeObject[];
  /** The stand-in cluster of each Application that has one. Two such Applications may have the same name. */
  readonly standInOf: ReadonlyMap<KubeObject, unknown>;
  readonly unchecked: UncheckedGenerator[];
}

/**
 * The Applications that the controller would create. Throws an InputError where the controller would fail too, an
 * UncheckedError if none of them can be worked out, and a Failure if the cause lies in this machine.
 */
export async function expandSet(set: KubeObject, context: ExpansionContext): Promise<Expansion> {
  const goTemplate = valueAt(set, 'spec.goTemplate') === true;
  const engine = goTemplate
    ? new GoEngine(textsAt(set, 'spec.goTemplateOptions'), context.tools)
    : PLAIN_ENGINE;
  const ignoresNestedSelectors =
    isBefore(context.argocdVersion, '3.0') && valueAt(set, 'spec.applyNestedSelectors') !== true;
  const run: SetContext = {
    ...context,
    goTemplate,
    engine,
    ignoresNestedSelectors,
    unchecked: [],
    requirements: [],
  };
  const generators = listAt(set, 'spec.generators').flatMap((entry, index) => {
    const path = ['spec', 'generators', index];
    return generatorsIn(entry).map((generator) => ({ entry, generator, path }));
  });
  const noteUnchecked = (error: unknown): Params[] => {
    if (!(error instanceof UncheckedError) || error instanceof SetTooLargeError) throw error;
    run.unchecked.push({ reason: error.message });
    return [];
  };
  const generated = await Promise.all(
    generators.map(async ({ entry, generator, path }) => ({
      template: mapAt(entry, [generator[0], 'template']),
      rows: await parametersOf(entry, generator, path, run).catch(noteUnchecked),
    })),
  );
  assertWithinLimit(generated.reduce((count, { rows }) => count + rows.length, 0));
  const applications = await Promise.all(
    generated.flatMap(({ template, rows }) => rows.map(applicationMaker(set, template, engine))),
  );
  const standIns = generated.flatMap(({ rows }) => rows.map((row) => row[STAND_IN_PARAMETER]));
  const standInOf = new Map(
    applications.flatMap((application, index) => (standIns[index] ? [[application, standIns[index]]] : [])),
  );
  const reason = checkNames(applications.filter((application) => !standInOf.has(application)));
  if (reason !== undefined) run.unchecked.push({ reason, isBroken: true });
  return {
    applications: unique(applications, (object) => (standInOf.has(object) ? object : object.metadata.name)),
    standInOf,
    unchecked: unique(run.unchecked).sort((a, b) => compareText(a.reason, b.reason)),
  };
}
