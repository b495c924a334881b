import { spawn, type ChildProcess } from 'node:child_process';
import { formatDuration } from '../../../core/duration';
import { codeOf, Failure } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { atExit } from './cleanup';
import { memoryOf } from './memory';

const MEMORY_CHECK_MS = 200;

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutMs?: number;
  readonly timeoutHint?: string;
  readonly maxBytes?: number;
  /** The most memory that the program and its children may hold, in bytes. */
  readonly maxMemory?: number;
  /** What messages call the command. The default is the program and its verb. */
  readonly label?: string;
  /** Also kills the program's children, which a version manager's shim needs. The program then has no terminal. */
  readonly asGroup?: boolean;
}

export interface RunResult {
  readonly ok: boolean;
  readonly code: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export class TimedOut extends Failure {}

function kill(child: ChildProcess, isGroup: boolean): void {
  try {
    if (isGroup && child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // The group has ended by itself.
  }
  for (const stream of child.stdio) stream?.destroy();
}

/**
 * Runs a program without a shell. It throws a Failure if the program is missing, times out, prints too much or is
 * killed. No program outlives this process.
 */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const {
    cwd,
    env = process.env,
    input = '',
    timeoutMs = 0,
    maxBytes = LIMITS.renderedBytes,
    asGroup = false,
  } = options;
  const { maxMemory, timeoutHint = 'Check the network, or raise --timeout.' } = options;
  const command =
    options.label ?? `${program} ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'))}`;
  const detached = asGroup && process.platform !== 'win32';
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, detached });
    const forget = atExit(() => kill(child, detached));
    const fail = (message: string, hint: string, Kind = Failure): void => {
      kill(child, detached);
      reject(new Kind(message, hint));
    };
    const tooSlow = `${command} timed out after ${formatDuration(timeoutMs)}.`;
    const timer = timeoutMs > 0 ? setTimeout(fail, timeoutMs, tooSlow, timeoutHint, TimedOut) : undefined;
    const checkMemory = (limit: number): void => {
      if (child.pid === undefined || memoryOf(child.pid) <= limit) return;
      const message = `${command} needs more memory than the limit of ${inMebibytes(limit)}.`;
      fail(message, 'Look for a loop, or for YAML aliases, in what the templates print.');
    };
    const watch = maxMemory === undefined ? undefined : setInterval(checkMemory, MEMORY_CHECK_MS, maxMemory);
    const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      stream.on('data', (chunk: Buffer) => {
        if ((bytes += chunk.length) <= maxBytes) return void chunks.push(chunk);
        const limit = inMebibytes(maxBytes);
        fail(`${command} printed more than the limit of ${limit}.`, 'Check the chart and its values.');
      });
      return chunks;
    });
    child.on('error', (error) => {
      const code = codeOf(error);
      const problem =
        code === 'ENOENT'
          ? 'is not installed, or is not on PATH'
          : `cannot be started. The system answers ${code}`;
      fail(`${program} ${problem}.`, `Install ${program} and put it on PATH.`);
    });
    child.on('exit', (_, signal) => {
      if (signal) fail(`${command} was ended by ${signal}.`, 'Check the free memory, and run again.');
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      clearInterval(watch);
      forget();
      if (code === null) return;
      const text = Buffer.concat(stderr).toString().trim();
      resolve({ ok: code === 0, code, stdout: Buffer.concat(stdout), stderr: text });
    });
    // A program that fails early does not read its input. Its exit code says so.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** The error of Helm or Kustomize, without the warnings that come before it. */
export function errorOutput(stderr: string, start = /^Error: /m): string {
  return stderr.slice(Math.max(0, stderr.search(start)));
}

/** Whether a program's error is about this machine, and says nothing of its input. */
export function isMachineTrouble(error: string): boolean {
  return /no space left|permission denied|cannot allocate|out of memory|too many open files/i.test(error);
}
