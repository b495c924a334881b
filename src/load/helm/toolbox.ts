import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { Failure } from '../../../core/errors';
import { scratchFolder } from '../tree/cleanup';
import { run, type RunResult } from '../tree/process';
import { Cache, defaultCacheDir, type CachePart } from './cache';

/** The flags of every command that needs charts. */
export interface HelmOptions {
  /** A folder that supplies the charts, in place of the network. */
  readonly charts?: string;
  /** No network at all, which `charts` implies. */
  readonly offline?: boolean;
  readonly cacheDir?: string;
  /** Milliseconds that one call of Helm, Kustomize or Git may take. */
  readonly timeout: number;
  readonly onProgress?: (text: string) => void;
}

/** Runs Helm and Kustomize for one command, and limits how many run at once. */
export class Toolbox {
  public readonly cacheDir: string;
  /** The folder of each repository and revision that has been asked for. */
  public readonly repositories = new Map<string, Promise<string>>();
  private readonly limit = pLimit(availableParallelism() + 1);
  private knownVersion?: Promise<string>;
  private scratchRoot?: string;

  public constructor(public readonly options: HelmOptions) {
    this.cacheDir = resolve(options.cacheDir ?? defaultCacheDir());
  }

  public get isOffline(): boolean {
    return this.options.offline === true || this.options.charts !== undefined;
  }

  public cache<T>(part: CachePart): Cache<T> {
    return new Cache(join(this.cacheDir, part));
  }

  public helm(args: readonly string[], input?: string): Promise<RunResult> {
    return this.run('helm', args, input);
  }

  /** Helm and Kustomize refuse their input with exit code 1. A higher code is a crash, and throws a Failure. */
  public async run(program: string, args: readonly string[], input?: string): Promise<RunResult> {
    // In an empty working directory, Helm cannot take a folder of the user's for a chart of the same name.
    const cwd = (this.scratchRoot ??= scratchFolder());
    const options = { input, cwd, timeoutMs: this.options.timeout, asGroup: true };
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
    this.knownVersion ??= this.helm(['version', '--short']).then(({ ok, stdout, stderr }) => {
      const version = /^v?([3-9]\.\d+\S*)/m.exec(stdout.toString())?.[1];
      if (ok && version !== undefined) return version;
      throw new Failure(
        `helm gave no version that Stowage can use. ${stderr}`.trim(),
        'Install Helm 3 or 4.',
      );
    });
    return this.knownVersion;
  }
}
