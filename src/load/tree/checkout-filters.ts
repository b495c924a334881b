import { readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { unlessThrows } from '../../../core/errors';
import { once } from '../../../core/read';
import { scratchFolder } from './cleanup';
import { gitOutput } from './git';
import type { ObjectStore } from './object-store';

/*
 * A checkout may change a file: its line ends, or all of it by a filter such as git-crypt. The files of a commit get the
 * same treatment as those of the working tree that they are compared with. A file in Git LFS stays a pointer.
 */

const CONVERTS = /\s(filter=(?!lfs\s)|eol=crlf|ident\b|working-tree-encoding=)/;
const ATTRIBUTES = ['filter', 'eol', 'ident', 'working-tree-encoding'];
const HARMLESS_VALUES = ['unspecified', 'unset', 'lfs', 'lf'];

/** The attributes of this clone and of this user, which apply to every commit. */
const localAttributesOf = once((store: ObjectStore): string[] => {
  const { top } = store;
  const ofClone = gitOutput(top, ['rev-parse', '--git-path', 'info/attributes']).toString().trim();
  const ofUser =
    store.setting('core.attributesfile')?.replace(/^~(?=\/)/, homedir) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/attributes');
  return [ofClone, ofUser].map((file) => unlessThrows(() => readFileSync(resolve(top, file), 'utf8')) ?? '');
});

/** Checks out files of one commit. Neither the working tree nor the index is touched. */
export class CommitCheckout {
  private readonly index = once((store: ObjectStore): NodeJS.ProcessEnv => {
    const env = { GIT_INDEX_FILE: join(scratchFolder(), 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
    gitOutput(store.top, ['read-tree', '--no-sparse-checkout', this.commit], { env });
    return env;
  });

  public constructor(
    private readonly store: ObjectStore,
    private readonly commit: string,
  ) {}

  /** Those of the paths that a checkout may change. `attributes` are the texts of the commit's `.gitattributes` files. */
  public convertedAmong(paths: readonly string[], attributes: readonly string[]): Set<string> {
    const { store } = this;
    const lineEnd = store.setting('core.eol') ?? 'native';
    const isCrlf = lineEnd === 'crlf' || (lineEnd === 'native' && process.platform === 'win32');
    if (isCrlf || store.isOn('core.autocrlf')) return new Set(paths);
    if (![...attributes, ...localAttributesOf(store)].some((text) => CONVERTS.test(text))) return new Set();
    const fields = this.git(['check-attr', '--cached', ...ATTRIBUTES], paths).split('\0');
    const isConverting = (value = 'unset'): boolean => !HARMLESS_VALUES.includes(value);
    return new Set(fields.filter((_, index) => index % 3 === 0 && isConverting(fields[index + 2])));
  }

  public write(paths: readonly string[], folder: string): void {
    this.git(['checkout-index', `--prefix=${folder}/`], paths);
  }

  /** The contents of files as a checkout has them. */
  public read(paths: readonly string[]): [path: string, content: Buffer][] {
    if (paths.length === 0) return [];
    const folder = scratchFolder();
    this.write(paths, folder);
    const files = paths.map((path): [string, Buffer] => [path, readFileSync(join(folder, path))]);
    rmSync(folder, { recursive: true, force: true });
    return files;
  }

  private git([verb = '', ...args]: readonly string[], paths: readonly string[]): string {
    const options = { env: this.index(this.store), input: paths.map((path) => `${path}\0`).join('') };
    return gitOutput(this.store.top, [verb, '-z', '--stdin', ...args], options).toString();
  }
}
