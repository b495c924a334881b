import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { goal, median, runOnce, SCRATCH, STOWAGE, withOtherBuild, type Job } from './measure';

function git(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
}

/** A clone of the user's clone, so that checking out a commit leaves theirs alone. */
function scratchClone(clone: string): string {
  const cwd = join(SCRATCH, `clone-${basename(clone)}`);
  git(SCRATCH, 'clone', '--quiet', '--shared', '--no-checkout', clone, cwd);
  git(cwd, 'remote', 'set-url', 'origin', git(clone, 'remote', 'get-url', 'origin'));
  return cwd;
}

/**
 * Reviews real commits against their first parents, in order and with one cache for each build, as CI would. Each line of
 * `table` has the folder of a clone, a commit, and further arguments of `diff`, with spaces between them.
 */
export function benchCommits(table: string): void {
  const rows = readFileSync(table, 'utf8').trim().split('\n');
  const clones = new Map<string, string>();
  const times: Record<'own' | 'other', number[]> = { own: [], other: [] };
  console.log('\ndiff of real commits, processor seconds');
  for (const [clone = '', commit = '', ...args] of rows.map((row) => row.trim().split(/\s+/))) {
    const cwd = clones.get(clone) ?? scratchClone(clone);
    clones.set(clone, cwd);
    git(cwd, 'checkout', '--quiet', '--force', '--detach', commit);
    const diff = [...STOWAGE, 'diff', '--base', 'HEAD^', '--offline', '--format', 'json', ...args];
    const withCache = (name: string): Job => ({
      cwd,
      command: [...diff, '--cache-dir', join(SCRATCH, name)],
      code: 'any',
    });
    const other = withOtherBuild(withCache('cache-of-other-build'));
    if (other) times.other.push(runOnce(other).processorSeconds);
    times.own.push(runOnce(withCache('cache')).processorSeconds);
    const ofOther = other ? `, the other build ${times.other.at(-1)?.toFixed(2)}` : '';
    console.log(`  ${basename(clone)} ${commit}: ${times.own.at(-1)?.toFixed(2)}${ofOther}`);
  }
  for (const [build, seconds] of Object.entries(times).filter(([, { length }]) => length > 0))
    console.log(
      `  ${build} build: median ${median(seconds).toFixed(2)}, worst ${Math.max(...seconds).toFixed(1)}`,
    );
  if (times.other.length === 0) return;
  goal('median / that of the other build', median(times.own) / median(times.other), 'at most', 0.5);
  goal('worst / that of the other build', Math.max(...times.own) / Math.max(...times.other), 'at most', 0.25);
}
