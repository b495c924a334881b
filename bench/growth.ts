import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../core/yaml-text';
import { writeTree } from '../src/load/tree/files';
import { BACKUPS } from './dimensions/backups';
import { GENERAL } from './dimensions/general';
import { GENERATING } from './dimensions/generating';
import { REPO, type Dimension, type Files } from './dimensions/inputs';
import { writeFleet } from './fleet';
import { commitAll, goal, measure, SCRATCH, STOWAGE, type Job } from './measure';
import { synthesizeIn } from './synth';

const DIMENSIONS = { ...GENERAL, ...GENERATING, ...BACKUPS };

function jobOf(name: string, dimension: Dimension, size: number): Job {
  const cwd = join(SCRATCH, `${name.replaceAll(' ', '-')}-${size}`);
  const write = (files: Files): void => {
    writeTree(
      cwd,
      Object.entries(files).map(([path, content]) => [
        path,
        typeof content === 'string' ? content : toYaml(content),
      ]),
    );
    if (dimension.edit && 'clusters/test.yaml' in files) synthesizeIn(cwd);
  };
  write({ 'stowage.yaml': { repo: { url: REPO } }, ...dimension.files(size) });
  if (dimension.edit) {
    commitAll(cwd);
    write(dimension.edit(size));
  }
  const { command, code } = dimension;
  const flags = [
    ...(command === 'diff' ? ['--base', 'HEAD'] : []),
    ...(command === 'synth' ? [] : ['--charts', 'charts', '--cache-dir', '.git/cache']),
  ];
  return {
    cwd,
    command: [...STOWAGE, command, ...flags],
    code,
    clean: command === 'synth' ? 'dist' : '.git/cache',
  };
}

export function benchGrowth(only = ''): void {
  for (const [name, dimension] of Object.entries(DIMENSIONS).filter(([key]) => key.includes(only))) {
    const [small, large] = [dimension.size, dimension.size * 10].map((size) =>
      jobOf(name, dimension, size),
    ) as [Job, Job];
    const results = measure(
      `${dimension.command}, ${dimension.size} ${name} and ten times as many`,
      { small, large: { ...large, runs: 1 } },
      3,
    );
    goal('large / small', results.large.seconds / results.small.seconds, 'at most', 12);
  }
}

/** One class of one cluster gets a label. */
export function benchOneOfMany(): void {
  const jobFor = (size: number): Job => {
    const cwd = join(SCRATCH, `one-of-${size}`);
    writeFleet(cwd, size);
    synthesizeIn(cwd);
    commitAll(cwd);
    const file = join(cwd, 'clusters/c5.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('tier: b', 'tier: c'));
    synthesizeIn(cwd);
    return { cwd, command: [...STOWAGE, 'diff', '--base', 'HEAD', '--offline'] };
  };
  const results = measure('diff of one cluster', { 'among 10': jobFor(10), 'among 1,000': jobFor(1000) }, 5);
  goal('1,000 / 10', results['among 1,000'].seconds / results['among 10'].seconds, 'at most', 3);
}
