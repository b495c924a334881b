import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFleet } from './fleet';
import { goal, measure, PROJECT, SCRATCH, STOWAGE } from './measure';
import type { Job, Result } from './measure';
import { fingerprint, preparePeers } from './peers';

type Results = Record<'stowage' | 'floor' | 'helm' | 'stock cdk8s', Result> & Partial<Record<string, Result>>;

export function copyExamples(name: string): string {
  const folder = join(SCRATCH, name);
  for (const path of ['stowage.yaml', 'cdk8s.yaml', 'package.json', 'clusters', 'infra/outputs']) {
    cpSync(join(PROJECT, path), join(folder, path), { recursive: true });
  }
  // The figures are of the five that have one chart each, or none.
  for (const name of ['aws', 'lab', 'metal']) rmSync(join(folder, `clusters/${name}.yaml`));
  for (const path of ['bin', 'node_modules']) symlinkSync(join(PROJECT, path), join(folder, path));
  return folder;
}

export function synthesizeIn(cwd: string): void {
  execFileSync(process.execPath, [...STOWAGE.slice(1), 'synth'], { cwd });
}

/** Stowage into an empty `dist/` beside its peers, whose outputs must hold the same objects. */
function againstPeers(
  title: string,
  cwd: string,
  runs: number,
  stockRuns: number,
  more: Record<string, Job> = {},
): Results {
  synthesizeIn(cwd);
  const peers = preparePeers(cwd);
  const stowage = { cwd, command: [...STOWAGE, 'synth'], clean: 'dist' };
  const results = measure(
    title,
    { ...more, stowage, ...peers, 'stock cdk8s': { ...peers['stock cdk8s'], runs: stockRuns } },
    runs,
  );
  const outputs = [
    join(cwd, 'dist'),
    join(cwd, 'peers/floor'),
    results.helm.stdout,
    join(cwd, 'peers/stock'),
  ];
  if (new Set(outputs.map(fingerprint)).size > 1) throw new Error('The outputs differ.');
  console.log('  All four outputs hold the same objects.');
  return results;
}

export function benchExamples(): void {
  const cwd = copyExamples('examples');
  const viaCdk8s = {
    'npx cdk8s synth': { cwd, command: ['npx', 'cdk8s', 'synth'], clean: 'dist', runs: 5 },
    'its start-up': { cwd, command: ['npx', 'cdk8s', '--version'], runs: 5 },
  };
  const results = againstPeers('The five examples', cwd, 9, 5, viaCdk8s);
  goal('stowage synth, seconds', results.stowage.seconds, 'at most', 0.5);
  goal('stowage synth, MB', results.stowage.megabytes, 'at most', 120);
  goal('stowage synth / floor', results.stowage.seconds / results.floor.seconds, 'at most', 3);
  goal(
    'npx cdk8s synth / stock cdk8s',
    (results['npx cdk8s synth']?.seconds ?? NaN) / results['stock cdk8s'].seconds,
    'at most',
    0.4,
  );
}

export function benchFleets(): void {
  const fleet = (clusters: number, runs: number): Results & { readonly cwd: Job['cwd'] } => {
    const cwd = join(SCRATCH, `fleet-${clusters}`);
    writeFleet(cwd, clusters);
    return Object.assign(againstPeers(`A fleet of ${clusters}`, cwd, runs, 1), { cwd });
  };
  const [one, hundred, thousand] = [fleet(1, 5), fleet(100, 3), fleet(1000, 3)];
  goal('stowage / helm', thousand.stowage.seconds / thousand.helm.seconds, 'at most', 0.5);
  goal('stock cdk8s / stowage', thousand['stock cdk8s'].seconds / thousand.stowage.seconds, 'at least', 25);
  goal('stowage, MB', thousand.stowage.megabytes, 'at most', 300);
  goal('1,000 / 100 clusters', thousand.stowage.seconds / hundred.stowage.seconds, 'at most', 10);

  const command = [...STOWAGE, 'synth', '--cluster', 'c0'];
  const jobs = {
    alone: { cwd: one.cwd, command, clean: 'dist/c0' },
    'of 1,000': { cwd: thousand.cwd, command, clean: 'dist/c0' },
  };
  const single = measure('One cluster', jobs, 9);
  goal('of 1,000 / alone', single['of 1,000'].seconds / single.alone.seconds, 'at most', 1.5);
}
