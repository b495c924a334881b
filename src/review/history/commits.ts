import { LIMITS } from '../../../core/limits';
import { once } from '../../../core/read';
import { grepCommit } from '../../load/tree/commit-search';
import { askGit, MAX_GIT_BYTES, tryGit } from '../../load/tree/git';
import { objectStoreOf } from '../../load/tree/object-store';

export interface Commit {
  readonly id: string;
  /** The files in which it differs from its first parent. */
  readonly files: readonly string[];
  readonly deletedFiles: readonly string[];
  readonly onlyAddsFiles: boolean;
}

export const shortId = (id: string): string => id.slice(0, 9);

/** These flags keep the user's Git configuration from altering the output. */
const LOG = ['log', '--first-parent', '-m', '--root', '--no-renames', '--no-follow', '--no-show-signature'];

/** A command line has a limited length. With more paths than this, whole commits are searched. */
const MAX_PATHS = 200;

function parseCommit(entry: string): Commit {
  const [id = '', ...fields] = entry.split('\0');
  const statuses = fields.filter((_, index) => index % 2 === 0).map((status) => status.trim());
  const files = fields.filter((_, index) => index % 2 === 1);
  const deletedFiles = files.filter((_, index) => statuses[index] === 'D');
  return { id, files, deletedFiles, onlyAddsFiles: files.every((_, index) => statuses[index] === 'A') };
}

/** The first parents of the base, newest first. These are the commits that Argo CD has seen on its branch. */
export class CommitLog {
  public constructor(
    private readonly top: string,
    public readonly commits: readonly Commit[],
    /** Why the log does not reach the first commit of the repository. Undefined if it does. */
    public readonly whyIncomplete?: string,
  ) {}

  /** The commits that add or remove a matching line in these files. If Git cannot tell, it returns all commits. */
  public async changing(
    pattern: string,
    commits: readonly Commit[],
    paths: readonly string[],
  ): Promise<Commit[]> {
    if (commits.length === 0) return [];
    const search = [...LOG, '--no-walk', '--stdin', '--no-textconv', '-s', '--format=%H', `-G${pattern}`];
    const args = ['--literal-pathspecs', ...search, '--', ...(paths.length > MAX_PATHS ? [] : paths)];
    const input = commits.map(({ id }) => `${id}\n`).join('');
    const { ok, stdout } = await tryGit(this.top, args, { input });
    const found = new Set(stdout.toString().split('\n'));
    return commits.filter(({ id }) => !ok || found.has(id));
  }

  /** The files of a commit that hold this text. */
  public async filesWith(text: string, commit: string): Promise<string[]> {
    const listing = await grepCommit(this.top, commit, ['-zIlF', '-e', text]);
    return listing.split('\0').flatMap((entry) => entry.slice(commit.length + 1) || []);
  }
}

/** Reads the log once for each review. It needs no file contents, so it also works in a partial clone. */
export const commitLogOf = once(async ({ top, commit }: { top: string; commit: string }) => {
  const format = ['--name-status', '-z', '--format=%x01%H', `--max-count=${LIMITS.loggedCommits}`];
  objectStoreOf(top).obtainTrees(['--first-parent', `--max-count=${LIMITS.loggedCommits + 1}`, commit, '--']);
  const { ok, stdout } = await tryGit(top, [...LOG, ...format, commit, '--'], { maxBytes: MAX_GIT_BYTES });
  const commits = stdout.toString().split('\x01').slice(1).map(parseCommit);
  const oldest = commits.at(-1);
  if (!ok || !oldest) return new CommitLog(top, [], 'Git cannot read the history of this clone.');
  // In a shallow clone, only the raw commit shows that it has a parent.
  const raw = await askGit(top, ['cat-file', 'commit', oldest.id]);
  if (raw !== undefined && !/^tree \w+\nparent /.test(raw)) return new CommitLog(top, commits);
  const reason =
    commits.length < LIMITS.loggedCommits
      ? 'This clone is shallow. Run `git fetch --unshallow`, or check out with fetch-depth: 0.'
      : `Only the last ${LIMITS.loggedCommits} commits are searched.`;
  return new CommitLog(top, commits, reason);
});
