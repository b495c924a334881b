import type { Failure } from '../../../core/errors';
import type { Finding, Unchecked } from '../../../core/finding';
import type { EditResult } from '../../move/edits';
import type { Plan, Step } from '../../move/move';
import type { Report } from '../report';
import type { Journal, Stop } from './advance';

/** How a run has ended. Without `stop`, it was refused. */
export interface Outcome {
  readonly stop?: Stop;
  readonly edited?: readonly string[];
  readonly byHand?: EditResult['byHand'];
  readonly findings?: readonly Finding[];
  readonly skipped?: readonly Unchecked[];
  readonly failure?: Failure;
}

export interface StepRow extends Step {
  readonly state: 'done' | 'due' | 'to do';
}

export interface Next {
  /** `edit` means an edit by the user. `run` means a run without `--dry-run`. */
  readonly needs: 'edit' | 'merge' | 'time' | 'run';
  readonly because: string;
  /** What the output of a chart or of TypeScript must become. */
  readonly instructions?: readonly string[];
  readonly command: string;
}

export type MoveData = {
  readonly done: boolean;
  readonly dryRun: boolean;
  readonly title?: string;
  readonly steps: readonly StepRow[];
  /** In a dry run, these two say what would be edited and written. */
  readonly edited: readonly string[];
  readonly written: readonly string[];
  readonly next?: Next;
  readonly afterwards?: readonly string[];
};

export interface MoveReport extends Report {
  readonly data: MoveData;
  /** Whether this run has found the move at its start. */
  readonly isFirstRun: boolean;
}

export function stepRows({ steps, position, due }: Plan): StepRow[] {
  return steps.map((step, index) => {
    const state = !due || index < position ? 'done' : index === position ? 'due' : 'to do';
    return { ...step, state };
  });
}

function nextOf({ stop, byHand }: Outcome, dryRun: boolean): Omit<Next, 'command'> | undefined {
  if (!stop || stop.at === 'end') return undefined;
  if (stop.at === 'merge' || stop.at === 'time') return { needs: stop.at, because: stop.because };
  if (byHand) return { needs: 'edit', ...byHand };
  if (dryRun) return { needs: 'run', because: 'This was a dry run.' };
  return { needs: 'merge', because: 'The step is in the working tree.' };
}

function summaryOf({ done, steps, next, written, edited, dryRun }: MoveData): string {
  if (done) return 'The move is done.';
  const step = `Step ${steps.findIndex(({ state }) => state === 'due') + 1} of ${steps.length}`;
  if (dryRun && next) return `${step} is due. Nothing was changed.`;
  if (next)
    return `${step} waits for ${{ edit: 'your edit', merge: 'its merge', time: 'the cluster', run: 'a run' }[next.needs]}.`;
  return written.length + edited.length > 0 ? `${step} could not be done.` : 'Nothing was changed.';
}

export function moveReport(command: string, journal: Journal, outcome: Outcome, dryRun: boolean): MoveReport {
  const { first, last } = journal;
  const { stop, findings = [], edited = [], skipped, failure } = outcome;
  const done = stop?.at === 'end';
  const next = findings.length > 0 ? undefined : nextOf(outcome, dryRun);
  const data = {
    done,
    dryRun,
    title: last?.title,
    steps: last ? stepRows(last) : [],
    edited,
    written: stop?.at === 'write' ? [stop.description] : journal.written,
    next: next && { ...next, command },
    afterwards: done ? last?.afterwards : undefined,
  };
  return {
    findings,
    waived: [],
    skipped,
    failures: failure && [failure],
    summary: summaryOf(data),
    data,
    isFirstRun: first?.position === 0 && first.due !== undefined && first.due.needs !== 'merge',
  };
}
