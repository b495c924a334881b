import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../../core/duration';
import { Failure } from '../../../core/errors';
import { listed } from '../../../core/text';
import { isRefusal, Refused } from '../../load/live/errors';
import type { Due, Move, ObjectChange, Plan } from '../../move/move';
import type { FoundSituation } from '../../move/situation';
import type { Progress } from '../progress';
import { requireRights } from './rights';
import { SyncCheck } from './sync';

/** Why a run has stopped. */
export type Stop =
  | { readonly at: 'end' }
  | { readonly at: 'edit'; readonly changes: readonly ObjectChange[] }
  | { readonly at: 'merge' | 'time'; readonly because: string }
  /** Only a dry run stops before a write. */
  | { readonly at: 'write'; readonly description: string };

/** What a run has seen and done so far. It is reported even if the run fails. */
export interface Journal {
  first?: Plan;
  last?: Plan;
  readonly written: string[];
}

export interface AdvanceOptions {
  readonly dryRun?: boolean;
  /** The limit of each wait, in milliseconds. */
  readonly wait: number;
  readonly progress: Progress;
  /** Throws a Failure unless the user agrees to the write. */
  confirm(description: string, plan: Plan): Promise<void>;
}

const POLL_MS = 1000;
/** How long an automated sync may take to start, before its Application counts as out of sync. */
const SYNC_START_MS = 15_000;
const MAX_ATTEMPTS = 8;

/** Does what is due in the cluster, until the move needs an edit, a merge or more time than it is given. */
export class Advance {
  private readonly sync: SyncCheck;
  private readonly attempts = new Map<string, number>();
  private hasRights = false;
  private waiting?: { readonly target: string; readonly since: number };

  public constructor(
    private readonly move: Move,
    private readonly situation: FoundSituation,
    private readonly options: AdvanceOptions & { readonly isStale: boolean },
    private readonly journal: Journal,
  ) {
    this.sync = new SyncCheck(situation);
  }

  public async run(): Promise<Stop> {
    for (;;) {
      const plan = await this.plan();
      const stop = plan.due ? await this.attend(plan, plan.due) : { at: 'end' as const };
      if (stop) return stop;
    }
  }

  private async plan(): Promise<Plan> {
    const plan = await this.move.plan(this.situation).catch(async (error: unknown) => {
      if (!(error instanceof Failure) || error instanceof Refused) throw error;
      const { desired, whyUnlikely } = this.situation;
      // With a stale checkout, the move's own error may be misleading. So the checkout is checked first.
      await this.sync.unmergedFiles(desired.applications);
      throw whyUnlikely
        ? new Failure(`${error.message} This may be the wrong cluster. ${whyUnlikely}`, error.hint)
        : error;
    });
    this.journal.first ??= plan;
    return (this.journal.last = plan);
  }

  /** Undefined if it is time to plan again. */
  private async attend(plan: Plan, due: Due): Promise<Stop | undefined> {
    const { applications, position } = plan;
    const step = `Step ${position + 1}`;
    if (due.needs === 'time')
      return (await this.pause(step, due.because)) ? undefined : this.timeIsUp(due.because);
    if (due.needs !== 'merge') await this.sync.requireLive(applications);
    // The checkout must be up to date even for a step that allows its Applications to be out of sync.
    if (applications.length === 0) await this.sync.unmergedFiles(this.situation.desired.applications);
    const unmerged = await this.sync.unmergedFiles(applications);
    const lag = await this.sync.lagOf(applications);
    if (due.needs === 'merge') {
      const whyStuck = lag?.state === 'stuck' ? ` ${lag.message}` : '';
      return { at: 'merge', because: due.because + whyStuck };
    }
    this.sync.requireRendered(applications);
    if (due.needs === 'write' && this.options.isStale)
      return { at: 'merge', because: 'Argo CD has not seen the changes to the input of dist/ yet.' };
    // A change that is on its way, such as a revert, could undo what the write relies on.
    if (due.needs === 'write' && unmerged.length > 0)
      return { at: 'merge', because: `Argo CD has not seen the changes to ${listed(unmerged, 3)} yet.` };
    if (lag) {
      const limit = { syncing: Infinity, due: SYNC_START_MS, stuck: 0 }[lag.state];
      if (await this.pause(`Sync before step ${position + 1}`, lag.message, limit)) return undefined;
      if (lag.state === 'syncing') return this.timeIsUp(lag.message);
      throw new Failure(lag.message, lag.hint);
    }
    this.endWait();
    if (!this.hasRights) await requireRights(this.situation.live, plan.permissions);
    this.hasRights = true;
    if (due.needs === 'edit') return { at: 'edit', changes: due.changes };
    if (this.options.dryRun) return { at: 'write', description: due.description };
    await this.write(plan, due);
    return undefined;
  }

  private async write(plan: Plan, due: Extract<Due, { needs: 'write' }>): Promise<void> {
    const { description } = due;
    const attempts = this.attempts.get(description);
    this.attempts.set(description, attempts === undefined ? 0 : attempts + 1);
    // The user may take minutes to confirm, so the write is made only if a new plan still asks for it.
    if (attempts === undefined) return this.options.confirm(description, plan);
    if (attempts >= MAX_ATTEMPTS)
      throw new Failure(
        `This write was tried ${MAX_ATTEMPTS} times, and is still due: ${description}`,
        'Something else keeps changing the object. Stop it, and run the command again.',
      );
    await sleep(attempts * 250);
    try {
      await due.write();
    } catch (error) {
      if (isRefusal(error, 409)) return;
      throw error;
    }
    if (this.journal.written.at(-1) !== description) this.journal.written.push(description);
  }

  /** Waits for one poll. False if the time is up, and in a dry run. */
  private async pause(target: string, reason: string, most = Infinity): Promise<boolean> {
    const { dryRun, wait, progress } = this.options;
    if (this.waiting?.target !== target) this.endWait();
    const { since } = (this.waiting ??= { target, since: performance.now() });
    const limit = Math.min(wait, most);
    if (dryRun || performance.now() - since >= limit) return false;
    progress.waiting(target, reason, limit);
    await sleep(POLL_MS);
    return true;
  }

  private endWait(): void {
    if (this.waiting) this.options.progress.endWait(this.waiting.target);
    this.waiting = undefined;
  }

  private timeIsUp(because: string): Stop {
    const { dryRun, wait } = this.options;
    return {
      at: 'time',
      because: dryRun ? because : `${because} This run has waited for ${formatDuration(wait)}.`,
    };
  }
}
