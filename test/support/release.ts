import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT, temporaryFolder } from './workspace';

const FIRST_RELEASE = '4e619b8';

/** Builds the command of the first release from this repository's history, and gives its path. */
export function buildFirstRelease() {
  const folder = temporaryFolder();
  const archive = execFileSync('git', ['archive', FIRST_RELEASE], { cwd: PROJECT, maxBuffer: 2 ** 26 });
  execFileSync('tar', ['-x'], { cwd: folder, input: archive });
  symlinkSync(join(PROJECT, 'node_modules'), join(folder, 'node_modules'));
  execFileSync(process.execPath, [require.resolve('tsx/cli'), 'scripts/bundle.ts'], { cwd: folder });
  return join(folder, 'bin/stowage.js');
}
