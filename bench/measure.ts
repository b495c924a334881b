import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const PROJECT = join(__dirname, '..');
export const STOWAGE = [process.execPath, join(PROJECT, 'bin/stowage.js')];
export const SCRATCH = mkdtempSync(join(tmpdir(), 'stowage-bench-'));

export interface Job {
  readonly cwd: string;
  readonly command: readonly string[];
  /** Is taken away before each run. */
  readonly clean?: string;
  readonly runs?: number;
  /** The exit code, for a job that has findings. */
  readonly code?: number | 'any';
}

export interface Result {
  readonly seconds: number;
  /** The processor time of the job and of all that it started. */
  readonly processorSeconds: number;
  readonly megabytes: number;
  /** The file that holds what the last run printed. */
  readonly stdout: string;
}

// With extra certificates, Node parses its whole trust store at start-up. Nothing here uses the network.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CDK8S_CHECK_UPGRADE: 'false' };
let counter = 0;

export function runOnce({ cwd, command, clean, code = 0 }: Job): Result {
  const id = join(SCRATCH, `run-${(counter += 1)}`);
  mkdirSync(id);
  // Moved and not deleted, so that the file system is not still busy with that during the run.
  if (clean !== undefined && existsSync(join(cwd, clean))) renameSync(join(cwd, clean), join(id, 'old'));
  const [stdout, usage] = [join(id, 'stdout'), join(id, 'usage')];
  const output = openSync(stdout, 'w');
  const started = performance.now();
  const { status, stderr, error } = spawnSync('/usr/bin/time', ['-f', '%M %U %S', '-o', usage, ...command], {
    cwd,
    env,
    stdio: ['ignore', output, 'pipe'],
  });
  const seconds = (performance.now() - started) / 1000;
  closeSync(output);
  if (error) throw new Error('The benchmark needs GNU time as /usr/bin/time.');
  if (status !== code && code !== 'any')
    throw new Error(
      `${command.join(' ')} failed:\n${stderr.toString()}${readFileSync(stdout, 'utf8').slice(-2000)}`,
    );
  const lastLine = readFileSync(usage, 'utf8').trim().split('\n').at(-1) ?? '';
  const [kilobytes = NaN, user = NaN, system = NaN] = lastLine.split(' ').map(Number);
  return { seconds, processorSeconds: user + system, megabytes: kilobytes / 1024, stdout };
}

/** The same job for the build in STOWAGE_BENCH_AGAINST, if that is set and the job is Stowage's. */
export function withOtherBuild(job: Job): Job | undefined {
  const other = process.env.STOWAGE_BENCH_AGAINST;
  const [node = '', program, ...args] = job.command;
  if (!other || program !== STOWAGE[1]) return undefined;
  return { ...job, command: [node, resolve(other, 'bin/stowage.js'), ...args] };
}

export const median = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)] ?? NaN;

const medianSeconds = (results: readonly Result[]): number => median(results.map(({ seconds }) => seconds));

/** The jobs take turns, so that a slow minute hits all alike. Gives the median time and the highest peak of each. */
export function measure<Name extends string>(
  title: string,
  jobs: Record<Name, Job>,
  runs: number,
): Record<Name, Result> {
  const entries = Object.entries<Job>(jobs).map(([name, job]) => ({
    name,
    job,
    results: [] as Result[],
    ofOtherBuild: [] as Result[],
  }));
  for (let round = 0; round < runs; round += 1) {
    for (const { job, results, ofOtherBuild } of entries.filter(
      (entry) => round < (entry.job.runs ?? runs),
    )) {
      const other = withOtherBuild(job);
      if (other) ofOtherBuild.push(runOnce(other));
      results.push(runOnce(job));
    }
  }
  console.log(`\n${title}`);
  const summaries = entries.map(({ name, results, ofOtherBuild }) => {
    const seconds = medianSeconds(results);
    const megabytes = Math.max(...results.map((result) => result.megabytes));
    const ratio =
      ofOtherBuild.length > 0
        ? `  ${(seconds / medianSeconds(ofOtherBuild)).toFixed(2)} of the other build`
        : '';
    console.log(
      `  ${name.padEnd(16)}${seconds.toFixed(2).padStart(8)} s${megabytes.toFixed(0).padStart(6)} MB  (${results.length} runs)${ratio}`,
    );
    const processorSeconds = median(results.map((result) => result.processorSeconds));
    return [name, { seconds, processorSeconds, megabytes, stdout: results.at(-1)?.stdout }];
  });
  return Object.fromEntries(summaries) as Record<Name, Result>;
}

export function goal(what: string, value: number, bound: 'at most' | 'at least', limit: number): void {
  const isMet = bound === 'at most' ? value <= limit : value >= limit;
  console.log(
    `  ${isMet ? 'met   ' : 'MISSED'}  ${what}: ${Number(value.toPrecision(3))} (${bound} ${limit})`,
  );
}

export function commitAll(cwd: string): void {
  const settings = [
    'user.name=bench',
    'user.email=bench@example.com',
    'commit.gpgSign=false',
    'gc.auto=0',
  ].flatMap((setting) => ['-c', setting]);
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Base'],
  ])
    execFileSync('git', [...settings, ...args], { cwd });
}
