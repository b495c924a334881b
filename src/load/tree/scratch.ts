import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atExit } from './exit';

let top: string | undefined;

/** A new folder that lasts as long as this run. */
export function scratchFolder(): string {
  if (top === undefined) {
    const made = (top = realpathSync(mkdtempSync(join(tmpdir(), 'stowage-'))));
    atExit(() => rmSync(made, { recursive: true, force: true }));
  }
  return mkdtempSync(join(top, 'work-'));
}
