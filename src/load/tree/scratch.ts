import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let top: string | undefined;

/** A new folder that lasts as long as this run. */
export function scratchFolder(): string {
  if (top === undefined) {
    const made = (top = realpathSync(mkdtempSync(join(tmpdir(), 'stowage-'))));
    process.once('exit', () => rmSync(made, { recursive: true, force: true }));
    process.once('SIGINT', () => process.exit(130));
  }
  return mkdtempSync(join(top, 'work-'));
}
