import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Failure } from '../../../core/errors';
import { atExit } from '../../load/tree/cleanup';
import { findUp } from '../../load/tree/files';
import { askGit, objectId, tryGit } from '../../load/tree/git';
import { scopeOf } from '../../review/scope';
import { logIn, parseLogins } from './logins';
import { atCommit, mergeResult } from './merge';
import { pathWithTools } from './tools';

export interface CiOptions {
  readonly base: string;
  readonly output: string;
  readonly cacheDir?: string;
  readonly annotate?: boolean;
  /** More flags for `check` and `diff`. */
  readonly flags: readonly string[];
}

/** The exit code of each command that has run, in order. The last one is `diff`. */
export type CiResult = readonly { readonly command: string; readonly code: number }[];

export const reportsIn = (output: string): Record<'markdown' | 'html', string> => ({
  markdown: resolve(output, 'review.md'),
  html: resolve(output, 'review.html'),
});

/** The review needs none of these. Forgejo hands its token to every step. */
const WITHHELD = ['STOWAGE_LOGINS', 'STOWAGE_COMMENT_TOKEN', 'FORGEJO_TOKEN', 'GITEA_TOKEN'];

async function runVisibly(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { env, stdio: ['ignore', 'inherit', 'inherit'] });
  const forget = atExit(() => child.kill());
  const [code] = (await once(child, 'close').finally(forget)) as [number | null];
  return code ?? 2;
}

/** GitLab keeps only folders in the checkout. Such a folder must not count as part of the change, nor come with it. */
async function setAside(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (findUp(folder, '.git') === undefined) return;
  if (await askGit(folder, ['ls-files']))
    throw new Failure(`${folder} holds files of the repository.`, 'Name a folder that is only for Stowage.');
  rmSync(join(folder, '.gitignore'), { force: true });
  writeFileSync(join(folder, '.gitignore'), '*\n');
}

async function runCommands(options: CiOptions, env: NodeJS.ProcessEnv, head: string): Promise<CiResult> {
  const cwd = process.cwd();
  const { base, output, cacheDir, annotate } = options;
  const { generated } = await scopeOf([], cwd, { timeout: 0 });
  // The job has installed the packages of the branch, and dist/ must fit those of the merge.
  const hasOtherPackages =
    generated && !(await tryGit(cwd, ['diff', '--quiet', head, 'HEAD', '--', 'package-lock.json'])).ok;
  if (hasOtherPackages && (await runVisibly('npm', ['ci'], env)) !== 0)
    throw new Failure(`npm ci failed after the merge with ${base}.`, 'Bring the branch up to date.');

  const flags = [...(cacheDir ? ['--cache-dir', cacheDir] : []), ...options.flags];
  const reports = Object.values(reportsIn(output)).flatMap((file) => ['--report', file]);
  const commands = {
    ...(generated && { 'synth --check': [], check: flags }),
    diff: ['--base', base, ...reports, ...flags],
  };
  const result = [];
  for (const [command, args] of Object.entries(commands)) {
    process.stdout.write(`$ stowage ${command}\n`);
    const words = [...command.split(' '), ...(annotate ? ['--format', 'github'] : []), ...args];
    result.push({
      command,
      code: await runVisibly(process.execPath, [process.argv[1] ?? '', ...words], env),
    });
  }
  return result;
}

/** All that the job of a pull request does between the checkout and the comment. */
export async function runCi(options: CiOptions): Promise<CiResult> {
  const cwd = process.cwd();
  for (const folder of [options.output, options.cacheDir]) if (folder) await setAside(resolve(folder));
  for (const file of Object.values(reportsIn(options.output))) rmSync(file, { force: true });
  const logins = parseLogins(process.env.STOWAGE_LOGINS);
  for (const { password } of options.annotate ? logins : [])
    process.stdout.write(`::add-mask::${password.replaceAll('%', '%25')}\n`);
  for (const name of WITHHELD) Reflect.deleteProperty(process.env, name);

  const head = await objectId(cwd, 'HEAD');
  if (head === undefined)
    throw new Failure('This folder is in no Git checkout.', 'Check out the change first.');
  const merged = await mergeResult(cwd, options.base, head);
  const env = await logIn(logins, { ...process.env, PATH: await pathWithTools(process.env.PATH) });
  return atCommit(cwd, merged, () => runCommands(options, env, head));
}
