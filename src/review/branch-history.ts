import { isMisspelling } from '../../core/suggest';
import { shellWord } from '../../core/text';
import { pathIn } from '../load/manifests/source-files';
import type { GitSource } from '../load/sources/git-source';
import type { Repositories } from '../load/sources/repositories';
import { askGit } from '../load/tree/git';
import type { Review } from './review';

/** The branches whose files the review has already, so that they are not read from their tips. */
export interface ReviewedBranches {
  /** The branch that the change is merged into. It has the base before the merge, and the working tree after it. */
  readonly target: string;
  /** The branch that has the change now. */
  readonly current?: string;
  /** The short name of the branch that a revision refers to. */
  readonly named: (revision: string) => Promise<string>;
}

/** `rootRevisions` are what the roots follow both before and after the change. */
export async function reviewedBranches(
  { branches }: Repositories,
  { flags, top, commit }: Review,
  rootRevisions: readonly string[],
): Promise<ReviewedBranches> {
  const byDefault = await branches.named('HEAD');
  const guess = async (): Promise<string> => {
    const names = [byDefault, ...(await Promise.all(rootRevisions.map((name) => branches.named(name))))];
    for (const name of names) if ((await branches.tipOf(name)) === commit) return name;
    for (const name of names) {
      const tip = await branches.tipOf(name);
      if (tip && (await branches.isAncestor(commit, tip))) return name;
    }
    return byDefault;
  };
  const baseBranch = ['HEAD', '@'].includes(flags.base) ? undefined : await branches.branchOf(flags.base);
  const target = baseBranch ?? (await guess());
  // CI checks out a commit, and names the pull request's branch in a variable.
  const { GITHUB_HEAD_REF, CI_MERGE_REQUEST_SOURCE_BRANCH_NAME } = process.env;
  const current =
    (await branches.branchOf('HEAD')) ?? (GITHUB_HEAD_REF || CI_MERGE_REQUEST_SOURCE_BRANCH_NAME);
  // Without origin/HEAD, main and master, a clone that has every branch does not show which one is the default.
  const isDefaultUnknown = !(await branches.tipOf(byDefault)) && !(await isPartialClone(top));
  const named = async (revision: string): Promise<string> =>
    isDefaultUnknown && ['', 'HEAD'].includes(revision) ? target : branches.named(revision);
  return { target, current, named };
}

/** The merged branch in the subjects that Git, GitLab, GitHub, Forgejo and Bitbucket give to a merge commit. */
const MERGE_SUBJECTS = [
  /^Merge branch '([^']+)'/,
  /^Merge remote-tracking branch '[^/]+\/([^']+)'/,
  /^Merge pull request #\d+ from [^/\s]+\/(\S+)/,
  /^Merge pull request .* from (\S+) into /,
  /^Merged in (\S+)/,
];

/** The last commit that a branch had when it was last merged, if a merge commit names the branch. */
async function mergedTipOf(branch: string, top: string): Promise<string | undefined> {
  const args = ['log', '--merges', '--fixed-strings', `--grep=${branch}`, '--format=%P%x09%s', 'HEAD', '--'];
  const merges = ((await askGit(top, args)) ?? '').split('\n').map((line) => line.split('\t'));
  const [parents] =
    merges.find(([, subject = '']) => MERGE_SUBJECTS.some((form) => form.exec(subject)?.[1] === branch)) ??
    [];
  return parents?.split(' ')[1];
}

/** Whether the clone is shallow, or is set up to fetch only some branches. */
async function isPartialClone(top: string): Promise<boolean> {
  const refspecs = await askGit(top, ['config', '--get-all', 'remote.origin.fetch']);
  const isShallow = (await askGit(top, ['rev-parse', '--is-shallow-repository'])) === 'true';
  return isShallow || refspecs?.includes('refs/heads/*:') === false;
}

/** Whether the clone has every branch that the server had when it was last fetched. */
async function hasAllBranches(top: string): Promise<boolean> {
  const hasFetched = Boolean(await askGit(top, ['for-each-ref', '--count=1', 'refs/remotes/origin']));
  return hasFetched && !(await isPartialClone(top));
}

const TRIAL_SECONDS = 90 * 24 * 3600;
const MAX_SEARCHED_FILES = 200;

/** The parent of the last commit at which the changed files came to name the branch. `limits` narrow the search. */
async function commitBeforeNamed(
  branch: string,
  { top, commit, changedFiles }: Review,
  ...limits: string[]
): Promise<string | undefined> {
  const paths = changedFiles.files.slice(0, MAX_SEARCHED_FILES).map(({ path }) => `:(literal)${path}`);
  const search = ['log', '-1', '--min-parents=1', ...limits, `-S${branch}`, '--format=%P'];
  return (await askGit(top, [...search, commit, '--', ...paths]))?.split(' ')[0] || undefined;
}

/** Whether the changed files came to name the branch only lately, as for a trial. A long-lived branch is rarely deleted. */
async function wasNamedLately(branch: string, review: Review): Promise<boolean> {
  const since =
    Number(await askGit(review.top, ['log', '-1', '--format=%ct', review.commit, '--'])) - TRIAL_SECONDS;
  return (await commitBeforeNamed(branch, review, `--max-age=${since}`)) !== undefined;
}

/**
 * Undefined unless a branch that the clone lacks has been deleted, or is a misspelling of `target`. Its `lastCommit` is
 * known if a merge commit names it, and not after a squash or a rebase.
 */
export async function findDeletedBranch(
  { url, branch, paths }: Pick<GitSource, 'url' | 'paths'> & { readonly branch: string },
  target: string,
  repositories: Repositories,
  review: Review,
): Promise<{ readonly lastCommit?: string } | undefined> {
  const { commit, isUnknown } = await repositories.onServer(url, branch);
  if (commit === undefined && [target, 'HEAD'].some((meant) => isMisspelling(branch, meant))) {
    // Nothing has been synced since the typo was made.
    const lastCommit = await commitBeforeNamed(branch, review);
    const files = lastCommit ? await repositories.filesOfCommit(lastCommit) : undefined;
    return paths.every((path) => files?.has(pathIn(path))) ? { lastCommit } : {};
  }
  if (commit !== undefined || (isUnknown && !(await hasAllBranches(review.top)))) return undefined;
  const lastCommit = await mergedTipOf(branch, review.top);
  return !isUnknown || lastCommit || (await wasNamedLately(branch, review)) ? { lastCommit } : undefined;
}

export const notFetched = (branch: string): string =>
  `The branch ${branch} is not fetched. Run \`git fetch origin ${shellWord(`${branch}:refs/remotes/origin/${branch}`)}\`.`;

export const takenAsMerged = (branch: string): string =>
  `The branch ${branch} does not exist, so the cluster is taken to run the files of the base.`;
