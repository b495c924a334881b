import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const cleanups = new Set<() => void>();
let isListening = false;

function listen(): void {
  isListening = true;
  process.once('exit', () => [...cleanups].reverse().forEach((cleanup) => cleanup()));
  for (const signal of SIGNALS) {
    // Left to itself, Node dies of a signal with no `exit` event. A command that listens too ends in its own time.
    process.prependListener(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
}

/** Runs `cleanup` when this process ends, also by an interrupt, the latest first. Returns a way to call that off. */
export function atExit(cleanup: () => void): () => void {
  if (!isListening) listen();
  cleanups.add(cleanup);
  return () => void cleanups.delete(cleanup);
}

let top: string | undefined;

/** A new folder that lasts as long as this run. */
export function scratchFolder(): string {
  if (top === undefined) {
    const made = (top = realpathSync(mkdtempSync(join(tmpdir(), 'stowage-'))));
    atExit(() => rmSync(made, { recursive: true, force: true }));
  }
  return mkdtempSync(join(top, 'work-'));
}
