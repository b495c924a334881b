import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../core/data';
import { writeFleet } from './fleet';
import { commitAll, goal, measure, SCRATCH, STOWAGE } from './measure';
import type { Result } from './measure';
import { copyExamples, synthesizeIn } from './synth';

const EXAMPLE_CHARTS = [
  'aws-efs-csi-driver-4.4.1',
  'csi-driver-nfs-4.13.1',
  'hcloud-csi-2.21.2',
  'nfs-subdir-external-provisioner-4.0.18',
];

const rendersOf = ({ stdout }: Result): number =>
  Number(valueAt(JSON.parse(readFileSync(stdout, 'utf8')), 'renders.rendered'));

export function benchReview(charts: string): void {
  const flags = ['--charts', charts, '--cache-dir', 'cache', '--format', 'json'];
  const check = [...STOWAGE, 'check', ...flags];
  const cwd = copyExamples('check');
  const paths = EXAMPLE_CHARTS.map((name) => join(charts, name)).map((path) =>
    existsSync(path) ? path : `${path}.tgz`,
  );
  const plain = ['sh', '-c', 'for chart; do helm template "$chart" || exit; done', 'sh', ...paths];
  const examples = measure(
    'check, the five examples',
    {
      'helm template': { cwd, command: plain },
      cold: { cwd, command: check, clean: 'cache' },
      warm: { cwd, command: check },
    },
    5,
  );
  goal(
    `cold, ${rendersOf(examples.cold)} renders / one plain render of each chart`,
    examples.cold.seconds / examples['helm template'].seconds,
    'at most',
    8,
  );
  goal('warm, seconds', examples.warm.seconds, 'at most', 1);
  goal('warm, renders', rendersOf(examples.warm), 'at most', 0);

  const sharing = (clusters: number): { cwd: string; command: string[]; clean: string } => {
    const folder = join(SCRATCH, `sharing-${clusters}`);
    writeFleet(folder, clusters, { shareValues: true });
    return { cwd: folder, command: check, clean: 'cache' };
  };
  const shared = measure(
    'check, clusters that share their values',
    { '1 cluster': sharing(1), '100 clusters': sharing(100) },
    3,
  );
  goal(
    'renders for 100 / for 1',
    rendersOf(shared['100 clusters']) / rendersOf(shared['1 cluster']),
    'at most',
    1,
  );

  const fleet = join(SCRATCH, 'diff');
  writeFleet(fleet, 100);
  synthesizeIn(fleet);
  commitAll(fleet);
  const file = join(fleet, 'clusters/c50.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('4.13.1', '4.13.2'));
  synthesizeIn(fleet);
  const { cold } = measure(
    'diff, one component of 100 clusters',
    { cold: { cwd: fleet, command: [...STOWAGE, 'diff', '--base', 'HEAD', ...flags], clean: 'cache' } },
    5,
  );
  goal('seconds', cold.seconds, 'at most', 3);
  goal('renders', rendersOf(cold), 'at most', 2);
}
