import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hasErrors, type Finding } from '../../../core/finding';
import { asUnchecked } from '../../../core/model/unchecked-input';
import { staleFindings } from '../../generate/staleness';
import { judge } from '../../generate/synthesize';
import type { AccessOptions } from '../../load/live/connect';
import { isAboutObject, isRefusal } from '../../load/live/errors';
import { createRenderers, failuresOf } from '../../load/sources/rendering';
import { editSource } from '../../move/edits';
import type { Move } from '../../move/move';
import { findSituation } from '../../move/situation';
import { nothingToFollow, type LoadFlags, type Scope } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';
import { runSynth } from '../synth/run';
import { Advance, type AdvanceOptions, type Journal } from './advance';
import { moveReport, type MoveReport, type Outcome } from './report';
import { tooFewRights } from './rights';

export interface MoveOptions extends AccessOptions, Omit<LoadFlags, 'cluster'>, AdvanceOptions {
  readonly cluster?: string;
  /** The flags to repeat when the command is run again. */
  readonly again: readonly string[];
}

const errorsOf = (findings: readonly Finding[]): Finding[] =>
  findings.filter(({ severity }) => severity === 'error');

async function attempt(move: Move, scope: Scope, options: MoveOptions, journal: Journal): Promise<Outcome> {
  if (hasErrors(scope.findings)) return { findings: errorsOf(scope.findings) };
  const flags = { ...options, cluster: undefined };
  const { generation, graphs } = await loadWorkingTree(scope, flags, createRenderers(options));
  const invalid = generation ? errorsOf(judge(generation.synthesis).findings) : [];
  if (invalid.length > 0) return { findings: invalid };
  const instances = graphs.flatMap((graph) => graph.instances).filter(({ roots }) => roots.length > 0);
  if (instances.length === 0)
    throw nothingToFollow(
      scope,
      graphs.flatMap(({ unchecked }) => unchecked),
    );
  const situation = await findSituation(move, instances, options);
  const { desired } = situation;
  // What is to be moved may be in a chart that this machine cannot render.
  const [unrendered] = move.concerns(desired) ? [] : failuresOf([desired]);
  if (unrendered) throw unrendered;
  const skipped = [
    ...desired.uncheckedInputs.map(asUnchecked),
    ...desired.renders.flatMap((render) =>
      render.state === 'rendered'
        ? []
        : asUnchecked({ subject: render.release, reason: render.failure?.message ?? render.reason }),
    ),
  ];

  // Argo CD reads dist/, and the plan is made from the input. So nothing is written while the two differ.
  const isStale = generation !== undefined && staleFindings(generation.dist).length > 0;
  const stop = await new Advance(move, situation, { ...options, isStale }, journal).run();
  const edit = stop.at === 'edit' ? await editSource(stop.changes, scope, flags) : undefined;
  const needsSynth = edit?.needsSynth === true || (isStale && stop.at === 'merge');
  const synth = needsSynth && !options.dryRun ? await runSynth(scope.cwd) : undefined;
  const { written = [], removed = [] } = (synth?.data ?? {}) as { written?: string[]; removed?: string[] };
  const edited = unique([...(edit?.files ?? []), ...written, ...removed]);
  return { stop, edited, byHand: edit?.byHand, skipped, findings: errorsOf(synth?.findings ?? []) };
}

/** Does the steps of a move that are due, in the cluster or in the working tree. It never commits or pushes. */
export async function runMove(move: Move, scope: Scope, options: MoveOptions): Promise<MoveReport> {
  const journal: Journal = { written: [] };
  const outcome = await attempt(move, scope, options, journal).catch((error: unknown): Outcome => {
    if (!isAboutObject(error) && isRefusal(error, 403)) return { failure: tooFewRights(error.reason) };
    if (!(error instanceof Failure)) throw error;
    return { failure: error };
  });
  return moveReport([move.command, ...options.again].join(' '), journal, outcome, options.dryRun === true);
}
