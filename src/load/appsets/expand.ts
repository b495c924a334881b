import {
  compareText,
  formatPath,
  groupBy,
  isMap,
  listAt,
  mapAt,
  textsAt,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import type { KubeObject } from '../../../core/kubernetes/object';
import { selects } from '../../../core/kubernetes/selectors';
import { applicationMaker } from './application';
import { clusterParameters } from './clusters';
import { matrixParameters, mergeParameters, type RunChild } from './combining';
import {
  checkCount,
  flattened,
  selectorOf,
  TooMany,
  type ExpansionContext,
  type Params,
  type SetRun,
} from './context';
import { PLAIN_ENGINE } from './engine';
import { gitParameters } from './git';
import { GoEngine } from './go-engine';
import { listParameters } from './list';

type Generate = (spec: Data, path: Path, run: SetRun, child: RunChild) => Params[] | Promise<Params[]>;

const needsLiveData =
  (service: string): Generate =>
  (_, path) => {
    const where = formatPath(path.slice(0, -1));
    throw new UncheckedError(`The ${path.at(-1)} generator in ${where} asks ${service}.`);
  };

const GENERATORS = {
  list: listParameters,
  clusters: clusterParameters,
  git: gitParameters,
  scmProvider: needsLiveData('a Git host for its repositories'),
  clusterDecisionResource: needsLiveData('a resource in the cluster'),
  pullRequest: needsLiveData('a Git host for its pull requests'),
  matrix: matrixParameters,
  merge: mergeParameters,
  plugin: needsLiveData('a service'),
} satisfies Record<string, Generate>;

type GeneratorKind = keyof typeof GENERATORS;

const KINDS = Object.keys(GENERATORS) as GeneratorKind[];

/** The generators in one entry of `generators`, which may have several. */
const kindsOf = (generator: unknown): GeneratorKind[] =>
  KINDS.filter((kind) => isMap(valueAt(generator, [kind])));

function noGenerator(path: Path): InputError {
  return new InputError(`${formatPath(path)} must name one generator.`, `Use one of ${KINDS.join(', ')}.`);
}

/** Runs one generator. Its selector is used as it was written, even if the rest has been `filled` in. */
async function parametersOf(
  generator: unknown,
  kind: GeneratorKind,
  path: Path,
  run: SetRun,
  filled = generator,
): Promise<Params[]> {
  const child: RunChild = async (inner, at, innerFilled) => {
    const [only, another] = kindsOf(inner);
    if (only === undefined || another !== undefined) throw noGenerator(at);
    if ((only === 'matrix' || only === 'merge') && at.filter((step) => step === 'generators').length > 2)
      throw new InputError(`${formatPath(at)} nests a ${only} too deep.`, 'Nest matrix and merge only once.');
    return parametersOf(inner, only, at, run, innerFilled);
  };
  const selector = selectorOf(valueAt(generator, 'selector'), path);
  const generateRows: Generate = GENERATORS[kind];
  const rows = await generateRows(mapAt(filled, [kind]), [...path, kind], run, child);
  checkCount(rows.length);
  return selector ? rows.filter((parameters) => selects(selector, flattened(parameters))) : rows;
}

export type { ExpansionContext } from './context';

export interface Expansion {
  readonly applications: readonly KubeObject[];
  /** One sentence for each generator whose Applications cannot be worked out. */
  readonly unchecked: readonly string[];
  /** One sentence for each generator that may make more Applications, though nothing in the input suggests it. */
  readonly possiblyUnchecked: readonly string[];
}

/** The parameters of one generator. There are none if it cannot be followed, and `run` then has the reason. */
async function rowsOf(generator: unknown, kind: GeneratorKind, path: Path, run: SetRun): Promise<Params[]> {
  return parametersOf(generator, kind, path, run).catch((error: unknown) => {
    if (!(error instanceof UncheckedError) || error instanceof TooMany) throw error;
    run.unchecked.add(error.message);
    return [];
  });
}

function checkNames(applications: readonly KubeObject[]): void {
  for (const [name, { length }] of groupBy(applications, ({ metadata }) => metadata.name)) {
    if (!NAME_FORMS.object.test(name)) {
      throw new InputError(
        `The ApplicationSet generates an Application named "${name.slice(0, 253)}", which Kubernetes refuses.`,
        `Check the parameters in the name. It takes ${NAME_FORMS.object.allowed}.`,
      );
    }
    if (length > 1) {
      throw new InputError(
        `The ApplicationSet generates ${length} Applications named ${name}.`,
        'Put a parameter into the name that tells them apart.',
      );
    }
  }
}

/**
 * The Applications that the controller would create. Throws an InputError where the controller would fail too, an
 * UncheckedError if none of them can be worked out, and a Failure if the cause lies in this machine.
 */
export async function expandSet(set: KubeObject, context: ExpansionContext): Promise<Expansion> {
  const isGo = valueAt(set, 'spec.goTemplate') === true;
  const engine = isGo ? new GoEngine(textsAt(set, 'spec.goTemplateOptions'), context.tools) : PLAIN_ENGINE;
  const run: SetRun = { context, isGo, engine, unchecked: new Set(), possiblyUnchecked: new Set() };
  const generators = listAt(set, 'spec.generators');
  const unnamed = generators.findIndex((generator) => kindsOf(generator).length === 0);
  if (unnamed !== -1) throw noGenerator(['spec', 'generators', unnamed]);
  const generated = await Promise.all(
    generators.flatMap((generator, index) =>
      kindsOf(generator).map(async (kind) => ({
        template: mapAt(generator, [kind, 'template']),
        rows: await rowsOf(generator, kind, ['spec', 'generators', index], run),
      })),
    ),
  );
  checkCount(generated.reduce((count, { rows }) => count + rows.length, 0));
  const applications = await Promise.all(
    generated.flatMap(({ template, rows }) => rows.map(applicationMaker(set, template, engine))),
  );
  checkNames(applications);
  return {
    applications,
    unchecked: [...run.unchecked].sort(compareText),
    possiblyUnchecked: [...run.possiblyUnchecked].sort(compareText),
  };
}
