import { posix } from 'node:path';
import { unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import { KUSTOMIZATION_NAMES } from '../../load/kustomize/finder';
import { isApplicationOrSet } from '../../load/sources/application-loader';
import type { ApplicationNode } from '../../load/sources/application-node';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import { prunesByItself } from '../../rules/data/leftover-deleted';
import type { Commit } from './commits';
import { TOO_MANY_STATES, type History, type PastState } from './history';

/* An Application may have thousands of commits. This picks the few states that show when data left it. */

/** Patterns for `git log -G`, for the lines of a commit that matter most. */
const GUARDS = 'Prune=(false|confirm)';
const SOURCES = '(^|[ {,"])(path|valueFiles)"?:';
const LIST_ENTRY = '^ *- [^:]*$|^(resources|components|bases):';
const PRUNING = '[Pp]rune|automated|finalizer';
const DATA = 'PersistentVolume|StatefulSet|kind"?: *"?Namespace|[Pp]ersistence|[Ss]torage|[Cc]laim|pvc';

/** A state, and the commit that led to it from the state before. */
export interface Step {
  readonly state: PastState;
  readonly commit?: Commit;
  /** Whether the settings for pruning changed since the state before, to a state that was not seen. */
  readonly followsUnseenPruning: boolean;
}

/** The objects with data, and the Applications, that an Application had in one state and lacked in a later one. */
export function dataThatLeft(from: PastState, to: PastState): Resource[] {
  if (from.state !== 'rendered') return [];
  const staying = new Set(to.state === 'rendered' ? to.objects.map(identityOf) : []);
  return from.objects
    .filter((object) => !staying.has(identityOf(object)))
    .filter((object) => isApplicationOrSet(object) || dataAtRiskOf(object, from.cluster)?.holdsData);
}

/** The commits to look at, the most relevant first. `pruning` are those that may change whether the Application prunes. */
async function rankCommits(
  commits: readonly Commit[],
  paths: readonly string[],
  node: ApplicationNode,
  history: History,
): Promise<{ ranked: Commit[]; pruning: Commit[] }> {
  const log = await history.log;
  const changing = async (pattern: string, files = paths): Promise<Commit[]> =>
    files.length > 0 ? log.changing(pattern, commits, files) : [];
  const kustomizations = paths.filter((path) => KUSTOMIZATION_NAMES.includes(posix.basename(path)));
  const specFiles = paths.filter((path) => !node.reads(path) || path === history.fileOf(node.resource));
  const [guards, sources, entries, pruning] = await Promise.all([
    changing(GUARDS),
    changing(SOURCES, specFiles),
    changing(LIST_ENTRY, kustomizations),
    changing(PRUNING, specFiles),
  ]);
  const oldest = commits.at(-1);
  const later = (found: readonly Commit[]): Commit[] => found.filter((commit) => commit !== oldest);
  // These commits change which files it reads. Before the oldest, it may have come from other files altogether.
  const moves = [...later(sources), ...later(entries), ...(oldest && !oldest.onlyAddsFiles ? [oldest] : [])];
  // An Application that prunes has deleted all that left it, except for what was guarded.
  if (prunesByItself(node.resource)) return { ranked: [...guards, ...moves], pruning: [] };
  const deleting = commits.filter(({ deletedFiles }) => deletedFiles.some((path) => paths.includes(path)));
  return {
    ranked: [...pruning, ...guards, ...deleting, ...(await changing(DATA)), ...moves, ...commits],
    pruning,
  };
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

    const state = await (end
      ? history.stateBefore(end, node)
      : history.stateAt(log.commits[0]?.id ?? '', node));
    states.set(end, state);
    if (state.state === 'unknown') whyIncomplete ??= state.reason;
    if (state.node) inputs.push(history.inputsOf(state.node));
  };
  const knownSteps = (commits: readonly Commit[]): { state: PastState; index: number }[] =>
    [undefined, ...commits].flatMap((end, index) => {
      const state = states.get(end);
      return state?.state === 'rendered' || state?.state === 'absent' ? { state, index } : [];
    });
  /** Bisects between two known states that differ in their data, to find the commit that removed it. */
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
  let pruning: Commit[] = [];
  for (let found = touching(); found.length > commits.length; found = touching()) {
    commits = found;
    const paths = unique(
      commits.flatMap(({ files }) => files.filter(isInput)),
      String,
    );
    const ranking = await rankCommits(commits, paths, node, history);
    ({ pruning } = ranking);
    for (const commit of new Set(ranking.ranked)) {
      const ends = [undefined, commit, commits[commits.indexOf(commit) - 1]].filter(
        (end) => !states.has(end),
      );
      if (ends.length === 0) continue;
      if (states.size > LIMITS.pastStates) {
        whyIncomplete ??= TOO_MANY_STATES;
        break;
      }
      for (const end of ends) await visit(end);
      await bisect(commits);
    }
  }
  const steps = knownSteps(commits).map(({ state, index }, position, all) => {
    const skipped = commits.slice(index + 1, all[position + 1]?.index);
    const isUnseen = (commit: Commit): boolean =>
      states.get(commits[commits.indexOf(commit) - 1])?.state !== 'broken';
    const followsUnseenPruning = skipped.some((commit) => pruning.includes(commit) && isUnseen(commit));
    return { state, commit: commits[index], followsUnseenPruning };
  });
  return { steps: steps.toReversed(), whyIncomplete };
}
