import { unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import { prunesByItself } from '../../rules/data/leftover-deleted';
import type { Commit } from './commits';
import { TOO_MANY_STATES, type History, type PastState } from './history';

/* An Application may have thousands of commits. This picks the few states that show when data left it. */

/** Patterns for `git log -G`, for the lines of a commit that matter most. */
const GUARDS = 'Prune=(false|confirm)';
const SOURCES = '(^|[ {,"])(path|valueFiles)"?:';
const PRUNING = '[Pp]rune|automated|finalizer';
const DATA = 'PersistentVolume|StatefulSet|kind"?: *"?Namespace|[Pp]ersistence|[Ss]torage|[Cc]laim|pvc';

/** A state, and the commit that led to it from the state before. */
export interface Step {
  readonly state: PastState;
  readonly commit?: Commit;
}

/** The objects with data that an Application had in one state and lacked in a later one. */
export function dataThatLeft(from: PastState, to: PastState): Resource[] {
  if (from.state !== 'rendered') return [];
  const staying = new Set(to.state === 'rendered' ? to.objects.map(identityOf) : []);
  return from.objects.filter(
    (object) => !staying.has(identityOf(object)) && dataAtRiskOf(object, from.cluster)?.holdsData,
  );
}

/** The commits to look at, the most telling first. */
async function rankCommits(
  commits: readonly Commit[],
  paths: readonly string[],
  node: ApplicationNode,
  history: History,
): Promise<Commit[]> {
  const log = await history.log;
  const changing = (pattern: string): Promise<Commit[]> => log.changing(pattern, commits, paths);
  // Before its oldest commit, the Application may have been in other files.
  const oldest = commits.slice(-1).filter(({ onlyAddsFiles }) => !onlyAddsFiles);
  const guards = await changing(GUARDS);
  const moves = [...(await changing(SOURCES)).filter((commit) => commit !== commits.at(-1)), ...oldest];
  // An Application that prunes has deleted all that left it, except for what was guarded.
  if (prunesByItself(node.resource)) return [...guards, ...moves];
  return [...guards, ...(await changing(PRUNING)), ...(await changing(DATA)), ...moves, ...commits];
}

/**
 * The states of an Application around the commits by which data may have left it, oldest first, ending with the base.
 * `whyIncomplete` is set if states that might matter could not be looked at.
 */
export async function stepsWithData(
  node: ApplicationNode,
  history: History,
): Promise<{ steps: Step[]; whyIncomplete?: string }> {
  const log = await history.log;
  const inputs = [history.inputsOf(node)];
  const isInput = (path: string): boolean => inputs.some((reads) => reads(path));
  const touching = (): Commit[] => log.commits.filter(({ files }) => files.some(isInput));
  /** Each state by the commit that ended it. The state of the base has the key `undefined`. */
  const states = new Map<Commit | undefined, PastState>();
  let whyIncomplete = log.whyIncomplete;

  const visit = async (end: Commit | undefined): Promise<void> => {
    if (states.has(end)) return;
    if (states.size > LIMITS.pastStates) return void (whyIncomplete ??= TOO_MANY_STATES);
    const state = await (end
      ? history.stateBefore(end, node)
      : history.stateAt(log.commits[0]?.id ?? '', node));
    states.set(end, state);
    if (state.state === 'unknown') whyIncomplete ??= state.reason;
    if (state.node) inputs.push(history.inputsOf(state.node));
  };
  const knownSteps = (commits: readonly Commit[]): (Step & { index: number })[] =>
    [undefined, ...commits].flatMap((end, index) => {
      const state = states.get(end);
      return state?.state === 'rendered' || state?.state === 'absent'
        ? { state, commit: commits[index], index }
        : [];
    });
  /** Halves each gap between two known states across which data has left, until the commit is found. */
  const bisect = async (commits: readonly Commit[]): Promise<void> => {
    for (let visited = -1; visited < states.size;) {
      visited = states.size;
      const steps = knownSteps(commits);
      for (const [position, newer] of steps.entries()) {
        const older = steps[position + 1];
        if (!older || dataThatLeft(older.state, newer.state).length === 0) continue;
        const between = commits.slice(newer.index, older.index - 1).filter((end) => !states.has(end));
        if (between.length > 0) await visit(between[Math.floor(between.length / 2)]);
      }
    }
  };

  // An earlier state may read other files, which brings more commits.
  let commits: Commit[] = [];
  for (let found = touching(); found.length > commits.length; found = touching()) {
    commits = found;
    const paths = unique(
      commits.flatMap(({ files }) => files.filter(isInput)),
      String,
    );
    for (const commit of new Set(await rankCommits(commits, paths, node, history))) {
      for (const end of [undefined, commit, commits[commits.indexOf(commit) - 1]]) await visit(end);
      await bisect(commits);
    }
  }
  return { steps: knownSteps(commits).toReversed(), whyIncomplete };
}
