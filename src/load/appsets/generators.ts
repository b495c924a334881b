import { formatPath, isMap, mapAt, valueAt, type Data, type Path } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { selects } from '../../../core/kubernetes/selectors';
import { clusterParameters } from './clusters';
import { matrixParameters, mergeParameters, type Child } from './combining';
import type { SetRun } from './context';
import { gitParameters } from './git';
import { checkCount } from './limit';
import { listParameters } from './list';
import { flattened, type Params } from './parameters';
import { selectorOf } from './selector';

type Generate = (spec: Data, path: Path, run: SetRun, child: Child) => Params[] | Promise<Params[]>;

const asking =
  (service: string): Generate =>
  (_, path) => {
    const where = formatPath(path.slice(0, -1));
    throw new UncheckedError(`The ${path.at(-1)} generator in ${where} asks ${service}.`);
  };

const GENERATORS = {
  list: listParameters,
  clusters: clusterParameters,
  git: gitParameters,
  scmProvider: asking('a Git host for its repositories'),
  clusterDecisionResource: asking('a resource in the cluster'),
  pullRequest: asking('a Git host for its pull requests'),
  matrix: matrixParameters,
  merge: mergeParameters,
  plugin: asking('a service'),
} satisfies Record<string, Generate>;

type Kind = keyof typeof GENERATORS;

const KINDS = Object.keys(GENERATORS) as Kind[];

/** One entry of `generators` may name several. */
export const kindsOf = (generator: unknown): Kind[] =>
  KINDS.filter((kind) => isMap(valueAt(generator, [kind])));

export function noGenerator(path: Path): InputError {
  return new InputError(`${formatPath(path)} must name one generator.`, `Use one of ${KINDS.join(', ')}.`);
}

/** The selector is taken as it was written, even where the rest of the generator has been `filled` in. */
export async function parametersOf(
  generator: unknown,
  kind: Kind,
  path: Path,
  run: SetRun,
  filled = generator,
): Promise<Params[]> {
  const child: Child = async (inner, at, innerFilled) => {
    const [only, another] = kindsOf(inner);
    if (only === undefined || another !== undefined) throw noGenerator(at);
    if ((only === 'matrix' || only === 'merge') && at.filter((step) => step === 'generators').length > 2)
      throw new InputError(`${formatPath(at)} nests a ${only} too deep.`, 'Nest matrix and merge only once.');
    return parametersOf(inner, only, at, run, innerFilled);
  };
  const selector = selectorOf(valueAt(generator, 'selector'), path);
  const generate: Generate = GENERATORS[kind];
  const all = await generate(mapAt(filled, [kind]), [...path, kind], run, child);
  checkCount(all.length);
  return selector ? all.filter((parameters) => selects(selector, flattened(parameters))) : all;
}
