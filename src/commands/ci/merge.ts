import { Failure } from '../../../core/errors';
import { listed } from '../../../core/text';
import { askGit, listGit, objectId, tryGit } from '../../load/tree/git';

const FULL_CLONE = 'Check out every branch with its history: `fetch-depth: 0`, or `GIT_DEPTH: 0` on GitLab.';
const CONFLICT = 1;
const IDENTITY = ['-c', 'user.name=Stowage', '-c', 'user.email=stowage@localhost'];

/**
 * The commit that merging HEAD into `base` gives. That is HEAD itself where the forge has merged it already, as in a
 * merge queue. Otherwise it is a new commit that no branch has.
 */
export async function mergeResult(cwd: string, base: string, head: string): Promise<string> {
  const target = await objectId(cwd, `${base}^{commit}`);
  if (target === undefined) throw new Failure(`This clone does not have ${base}.`, FULL_CLONE);
  const fork = await askGit(cwd, ['merge-base', target, head]);
  if (fork === undefined) throw new Failure(`In this clone, HEAD shares no commit with ${base}.`, FULL_CLONE);
  if (fork === target) return head;

  const merge = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', target, head];
  const { ok, code, stdout, stderr } = await tryGit(cwd, merge);
  const [tree = '', ...conflicts] = stdout.toString().split('\0').filter(Boolean);
  if (code === CONFLICT)
    throw new Failure(
      `The change conflicts with ${base} in ${listed(conflicts, 5)}.`,
      'Bring the branch up to date, and resolve the conflicts.',
    );
  const commit = ['commit-tree', '--no-gpg-sign', '-p', target, '-p', head, '-m', 'Merge', tree];
  const merged = ok ? await askGit(cwd, [...IDENTITY, ...commit]) : undefined;
  if (merged === undefined)
    throw new Failure(`Git could not merge with ${base}. ${stderr}`.trim(), 'Use Git 2.38 or later.');
  return merged;
}

/** Runs `work` with `commit` checked out, and then goes back to the branch or the commit of before. */
export async function atCommit<T>(cwd: string, commit: string, work: () => Promise<T>): Promise<T> {
  const head = await objectId(cwd, 'HEAD');
  if (head === undefined || head === commit) return work();
  const former = (await askGit(cwd, ['symbolic-ref', '--quiet', '--short', 'HEAD'])) ?? head;
  await listGit(cwd, ['checkout', '--quiet', '--detach', commit]);
  try {
    return await work();
  } finally {
    await tryGit(cwd, ['checkout', '--quiet', former, '--']);
  }
}
