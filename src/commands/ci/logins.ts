import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../core/errors';
import { HIDDEN, shellWord } from '../../../core/text';
import { scratchFolder } from '../../load/tree/cleanup';
import { run } from '../../load/tree/process';

const KINDS = ['helm', 'registry', 'git'];
const TIMEOUT_MS = 120_000;

export interface Login {
  readonly line: number;
  readonly kind: string;
  readonly address: string;
  readonly user: string;
  readonly password: string;
}

/** Reads STOWAGE_LOGINS. An error names a line by its number, because any word of it may be the password. */
export function parseLogins(text = ''): Login[] {
  return text.split('\n').flatMap((written, index) => {
    if (written.trim() === '') return [];
    const [, kind = '', address = '', user = '', password = ''] =
      /^(\S+)\s+(\S+)\s+(\S+)\s+(\S.*)/.exec(written.trim()) ?? [];
    if (KINDS.includes(kind)) return [{ line: index + 1, kind, address, user, password }];
    throw new Failure(
      `Line ${index + 1} of STOWAGE_LOGINS is not a login.`,
      'Write helm, registry or git, and then the address, the user and the password.',
    );
  });
}

/** Copies of Helm's two files of logins, so that those of earlier steps apply too. */
async function helmSettings(folder: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const copies = {
    HELM_REPOSITORY_CONFIG: join(folder, 'repositories.yaml'),
    HELM_REGISTRY_CONFIG: join(folder, 'registries.json'),
  };
  for (const [name, copy] of Object.entries(copies)) {
    const original = (await run('helm', ['env', name], { env })).stdout.toString().trim();
    if (existsSync(original)) copyFileSync(original, copy);
  }
  return copies;
}

/** Settings that Git reads from the environment, after those that are there already. */
function gitSettings(folder: string, logins: readonly Login[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const store = `store --file ${shellWord(join(folder, 'git-credentials'))}`;
  // An empty helper drops the machine's own, which would keep the password too.
  const settings = logins.flatMap(({ address }) =>
    ['', store].map((helper) => ({ key: `credential.${address}.helper`, helper })),
  );
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: String(first + settings.length) };
  for (const [index, { key, helper }] of settings.entries()) {
    variables[`GIT_CONFIG_KEY_${first + index}`] = key;
    variables[`GIT_CONFIG_VALUE_${first + index}`] = helper;
  }
  return variables;
}

function commandFor(login: Login, folder: string): [program: string, args: string[], input: string] {
  const { line, kind, address, user, password } = login;
  if (kind === 'git')
    return ['git', ['credential', 'approve'], `url=${address}\nusername=${user}\npassword=${password}\n`];
  const verb =
    kind === 'helm'
      ? ['repo', 'add', `--repository-cache=${folder}`, `private-${line}`]
      : ['registry', 'login'];
  return ['helm', [...verb, `--username=${user}`, '--password-stdin', '--', address], password];
}

/**
 * Logs in, and returns the environment in which Helm and Git find the logins. They lie in a folder that ends with this
 * process, so the next job on the same runner gets none.
 */
export async function logIn(logins: readonly Login[], outer: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (logins.length === 0) return outer;
  const folder = scratchFolder();
  const forGit = logins.filter(({ kind }) => kind === 'git');
  const env = { ...outer, ...(await helmSettings(folder, outer)), ...gitSettings(folder, forGit, outer) };
  for (const login of logins) {
    const [program, args, input] = commandFor(login, folder);
    const { ok, stderr } = await run(program, args, { cwd: folder, env, input, timeoutMs: TIMEOUT_MS });
    if (ok) continue;
    // The failure goes into the comment, so the program's own words go only to the log.
    process.stderr.write(`${stderr.replaceAll(login.password, HIDDEN)}\n`);
    throw new Failure(
      `The login on line ${login.line} of STOWAGE_LOGINS failed.`,
      'Check its address, its user and its password.',
    );
  }
  return env;
}
