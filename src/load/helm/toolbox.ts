import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { cached } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Unchecked } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { scratchFolder } from '../tree/cleanup';
import { run, type RunOptions, type RunResult } from '../tree/process';
import { Cache, defaultCacheDir, type CachePart } from './cache';

export interface HelmOptions {
  /** A folder that supplies the charts, in place of the network. */
  readonly charts?: string;
  /** Forbids all use of the network. `charts` implies this. */
  readonly offline?: boolean;
  readonly cacheDir?: string;
  /** Milliseconds that one call of Helm, Kustomize or Git may take. */
  readonly timeout: number;
  readonly onProgress?: (text: string) => void;
}

/** What one command shares: it runs Helm and Kustomize, limits how many run at once, and keeps their results. */
export class Toolbox {
  public readonly cacheDir: string;
  public readonly counts = { rendered: 0, cached: 0 };
  /** What the report must say about the whole run, such as that a cached copy may be out of date. */
  public readonly notes: Unchecked[] = [];
  private readonly limit = pLimit(availableParallelism() + 1);
  private readonly results = new Map<string, unknown>();

  public constructor(public readonly options: HelmOptions) {
    this.cacheDir = resolve(options.cacheDir ?? defaultCacheDir());
  }

  public get isOffline(): boolean {
    return this.options.offline === true || this.options.charts !== undefined;
  }

  /** Does a piece of work once in this command. `key` starts with a word for the kind of work. */
  public once<T>(key: string, compute: () => T): T {
    return cached(this.results, key, compute) as T;
  }

  public cache<T>(part: CachePart): Cache<T> {
    return new Cache(join(this.cacheDir, part));
  }

  public helm(args: readonly string[], input?: string): Promise<RunResult> {
    return this.run('helm', args, { input });
  }

  /** Runs a program that needs no network, to render the chart or the folder `name`. Its memory is limited. */
  public render(
    program: string,
    args: readonly string[],
    { name, input, inputBytes = 0 }: { name: string; input?: string; inputBytes?: number },
  ): Promise<RunResult> {
    const maxMemory = LIMITS.renderMemoryBytes + LIMITS.memoryPerInputByte * inputBytes;
    const timeoutHint =
      'Look for a loop or a repeated base in the input. If it is only large, raise --timeout.';
    // Go's default spends a third of a render on collecting garbage. Near the limit it collects as often as it must.
    const env = { GOGC: '400', GOMEMLIMIT: String(Math.floor(maxMemory / 2)), ...process.env };
    return this.run(program, args, {
      env,
      input,
      maxMemory,
      timeoutHint,
      label: `${program} ${args[0]} of ${name}`,
    });
  }

  /** Helm and Kustomize refuse their input with exit code 1. A higher code is a crash, and throws a Failure. */
  public async run(program: string, args: readonly string[], more: RunOptions = {}): Promise<RunResult> {
    // In an empty working directory, Helm cannot mistake a folder of the user's for a chart of the same name.
    const cwd = this.once('cwd', scratchFolder);
    const options = { ...more, cwd, timeoutMs: this.options.timeout, asGroup: true };
    const outcome = await this.limit(() => run(program, args, options));
    if (outcome.code <= 1) return outcome;
    // A panic may quote any value, so only the words of Go's runtime are passed on.
    const cause = /^(?:fatal error|panic: runtime error): ([a-z :]+)/m.exec(outcome.stderr)?.[1]?.trim();
    throw new Failure(
      `${program} ${args[0]} crashed with exit code ${outcome.code}${cause ? ` (${cause})` : ''}.`,
      `Check the free memory and the installation of ${program}, and run again.`,
    );
  }

  public helmVersion(): Promise<string> {
    return this.once('helm-version', async () => {
      const { ok, stdout, stderr } = await this.helm(['version', '--short']);
      const version = /^v?([3-9]\.\d+\S*)/m.exec(stdout.toString())?.[1];
      if (ok && version !== undefined) return version;
      throw new Failure(
        `helm gave no version that Stowage can use. ${stderr}`.trim(),
        'Install Helm 3 or 4.',
      );
    });
  }
}
