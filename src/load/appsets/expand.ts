import {
  compareText,
  groupBy,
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
import { applicationMaker } from './application';
import type { SetRun, SetContext } from './context';
import { PLAIN_ENGINE } from './engine';
import { kindsOf, noGenerator, parametersOf } from './generators';
import { GoEngine } from './go-engine';
import { checkCount, TooMany } from './limit';
import type { Params } from './parameters';

export type { SetContext } from './context';
export { setReads } from './reads';

export interface Expansion {
  readonly applications: readonly KubeObject[];
  /** One sentence for each generator that could not be followed. */
  readonly gaps: readonly string[];
  /** What the input cannot rule out, though nothing in it speaks for it. */
  readonly caveats: readonly string[];
}

interface Generated {
  readonly template: Data;
  readonly all: readonly Params[];
}

function generate(generator: unknown, path: Path, run: SetRun): Promise<Generated>[] {
  return kindsOf(generator).map(async (kind) => {
    const template = mapAt(generator, [kind, 'template']);
    try {
      return { template, all: await parametersOf(generator, kind, path, run) };
    } catch (error) {
      if (!(error instanceof UncheckedError) || error instanceof TooMany) throw error;
      run.gaps.add(error.message);
      return { template, all: [] };
    }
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
 * The Applications that the controller would create. Throws an InputError where it would fail too, an Unfollowable if
 * none of them can be told, and a Failure where the machine is at fault.
 */
export async function expandSet(set: KubeObject, context: SetContext): Promise<Expansion> {
  const isGo = valueAt(set, 'spec.goTemplate') === true;
  const engine = isGo ? new GoEngine(textsAt(set, 'spec.goTemplateOptions'), context.tools) : PLAIN_ENGINE;
  const run: SetRun = { context, isGo, engine, gaps: new Set(), caveats: new Set() };
  const generators = listAt(set, 'spec.generators');
  const unknown = generators.findIndex((generator) => kindsOf(generator).length === 0);
  if (unknown !== -1) throw noGenerator(['spec', 'generators', unknown]);
  const generated = await Promise.all(
    generators.flatMap((generator, index) => generate(generator, ['spec', 'generators', index], run)),
  );
  checkCount(generated.reduce((count, { all }) => count + all.length, 0));
  const applications = await Promise.all(
    generated.flatMap(({ template, all }) => all.map(applicationMaker(set, template, engine))),
  );
  checkNames(applications);
  return { applications, gaps: [...run.gaps].sort(compareText), caveats: [...run.caveats].sort(compareText) };
}
