import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFleet } from './fleet';
import { goal, measure, PROJECT, SCRATCH, STOWAGE } from './measure';
import type { Job, Result } from './measure';
import { fingerprint, preparePeers } from './peers';

type Peer = keyof ReturnType<typeof preparePeers>;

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
  execFileSync(process.execPath, [...STOWAGE.slice(1), 'synth'], { cwd, stdio: 'ignore' });
}

/** Stowage into an empty `dist/` beside some of its peers, whose outputs must hold the same objects. */
function againstPeers<Name extends Peer>(
  title: string,
  cwd: string,
  runs: number,
  runsOfPeers: Record<Name, number>,
  more: Record<string, Job> = {},
): Record<Name | 'stowage', Result> & Partial<Record<string, Result>> {
  synthesizeIn(cwd);
  const peers = preparePeers(cwd);
  const names = Object.keys(runsOfPeers) as Name[];
  const jobs: Record<string, Job> = {
    ...more,
    stowage: { cwd, command: [...STOWAGE, 'synth'], clean: 'dist' },
    ...Object.fromEntries(names.map((name) => [name, { ...peers[name], runs: runsOfPeers[name] }])),
  };
  const results = measure<Name | 'stowage'>(title, jobs, runs);
  const folders: Partial<Record<Peer, string>> = { floor: 'peers/floor', 'stock cdk8s': 'peers/stock' };
  const outputs = names.map((name) => (folders[name] ? join(cwd, folders[name]) : results[name].stdout));
  if (new Set([join(cwd, 'dist'), ...outputs].map(fingerprint)).size > 1)
    throw new Error('The outputs differ.');
  console.log('  All outputs hold the same objects.');
  return results;
}

function fleetOf(clusters: number, name = 'fleet'): string {
  const cwd = join(SCRATCH, `${name}-${clusters}`);
  writeFleet(cwd, clusters);
  return cwd;
}

export function benchExamples(): void {
  const cwd = copyExamples('examples');
  const viaCdk8s = {
    'npx cdk8s synth': { cwd, command: ['npx', 'cdk8s', 'synth'], clean: 'dist', runs: 3 },
    'its start-up': { cwd, command: ['npx', 'cdk8s', '--version'], runs: 3 },
  };
  const results = againstPeers(
    'The five examples',
    cwd,
    9,
    { floor: 9, helm: 9, 'stock cdk8s': 3 },
    viaCdk8s,
  );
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
  const [one, hundredFolder, thousandFolder] = [fleetOf(1), fleetOf(100), fleetOf(1000)];
  againstPeers('A fleet of 1', one, 5, { floor: 5, helm: 5, 'stock cdk8s': 1 });
  const hundred = againstPeers('A fleet of 100', hundredFolder, 3, { floor: 3, helm: 3, 'stock cdk8s': 1 });
  const thousand = againstPeers('A fleet of 1000', thousandFolder, 3, { floor: 1, helm: 3 });
  goal('stowage / helm', thousand.stowage.seconds / thousand.helm.seconds, 'at most', 0.5);
  goal('stowage, MB', thousand.stowage.megabytes, 'at most', 300);
  goal('1,000 / 100 clusters', thousand.stowage.seconds / hundred.stowage.seconds, 'at most', 10);

  const command = [...STOWAGE, 'synth', '--cluster', 'c0'];
  const jobs = {
    alone: { cwd: one, command, clean: 'dist/c0' },
    'of 1,000': { cwd: thousandFolder, command, clean: 'dist/c0' },
  };
  const single = measure('One cluster', jobs, 9);
  goal('of 1,000 / alone', single['of 1,000'].seconds / single.alone.seconds, 'at most', 1.5);
}

/** Stock cdk8s takes minutes for this fleet. */
export function benchStockFleet(): void {
  const results = againstPeers('A fleet of 1000', fleetOf(1000, 'stock'), 1, { 'stock cdk8s': 1 });
  goal('stock cdk8s / stowage', results['stock cdk8s'].seconds / results.stowage.seconds, 'at least', 25);
}
