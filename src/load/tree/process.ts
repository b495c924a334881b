import { execFile } from 'node:child_process';
import { formatDuration } from '../../../core/duration';
import { codeOf, Failure } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutMs?: number;
  readonly maxBytes?: number;
}

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs a program with no shell between. One that is missing, hangs, floods or is killed is a Failure. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const { cwd, env, input = '', timeoutMs = 0, maxBytes = LIMITS.renderedBytes } = options;
  const settings = { cwd, env, timeout: timeoutMs, maxBuffer: maxBytes };
  const command = `${program} ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'))}`;
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { ...settings, encoding: 'buffer', killSignal: 'SIGKILL' },
      (error, stdout, stderr) => {
        if (error === null || typeof error.code === 'number') {
          resolve({ ok: error === null, stdout, stderr: stderr.toString().trim() });
        } else if (codeOf(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
          reject(
            new Failure(
              `${command} printed more than the limit of ${inMebibytes(maxBytes)}.`,
              'Check the chart and its values.',
            ),
          );
        } else if (error.killed) {
          reject(
            new Failure(
              `${command} timed out after ${formatDuration(timeoutMs)}.`,
              'Check the network, or raise --timeout.',
            ),
          );
        } else if (error.signal) {
          reject(
            new Failure(`${command} was ended by ${error.signal}.`, 'Check the free memory, and run again.'),
          );
        } else {
          reject(
            new Failure(
              `${program} cannot be run (${codeOf(error)}).`,
              `Install ${program} and put it on PATH.`,
            ),
          );
        }
      },
    );
    // A program that fails early does not read its input. Its exit code says so.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
