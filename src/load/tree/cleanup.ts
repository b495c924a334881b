import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeTree } from './files';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const cleanups = new Set<() => void>();
let isListening = false;

function listen(): void {
  isListening = true;
  process.once('exit', () => [...cleanups].reverse().forEach((cleanup) => cleanup()));
  for (const signal of SIGNALS) {
    // Without a listener, a signal ends Node with no `exit` event. If a command listens too, it ends the process
    // itself.
    process.prependListener(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
}

/** Runs `cleanup` when this process ends, even by a signal, newest first. Returns a function that cancels it. */
export function atExit(cleanup: () => void): () => void {
  if (!isListening) listen();
  cleanups.add(cleanup);
  return () => void cleanups.delete(cleanup);
}

let top: string | undefined;

/** Creates a folder with these files. It is deleted when this process ends. */
export function scratchFolder(files: Parameters<typeof writeTree>[1] = []): string {
  if (top === undefined) {
    const folder = (top = realpathSync(mkdtempSync(join(tmpdir(), 'stowage-'))));
    atExit(() => rmSync(folder, { recursive: true, force: true }));
  }
  const folder = mkdtempSync(join(top, 'work-'));
  writeTree(folder, files);
  return folder;
}
