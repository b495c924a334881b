import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt, type Data } from '../core/data';
import { toYaml } from '../core/yaml-text';
import { writeTree } from '../src/load/tree/files';
import { application, REPO } from './follow';
import { commitAll, goal, measure, SCRATCH, STOWAGE } from './measure';

type Side = readonly [chart: string, version: string, values: Data];

const LONGHORN = {
  persistence: { defaultClassReplicaCount: 2, reclaimPolicy: 'Retain' },
  defaultSettings: { defaultReplicaCount: 2, storageMinimalAvailablePercentage: 15 },
  longhornUI: { replicas: 1 },
  ingress: { enabled: true, host: 'longhorn.example.com', tls: true },
};
const ROOK = { monitoring: { enabled: false }, enableDiscoveryDaemon: true, logLevel: 'DEBUG' };

/** Each change as its base, if it has one, and its result. */
const CHANGES: Readonly<Record<string, readonly [Side | undefined, Side]>> = {
  'a value is edited': [
    ['longhorn', '1.11.3', LONGHORN],
    ['longhorn', '1.11.3', { ...LONGHORN, longhornUI: { replicas: 3 } }],
  ],
  'a value is added': [
    ['longhorn', '1.11.3', LONGHORN],
    ['longhorn', '1.11.3', { ...LONGHORN, csi: { attacherReplicaCount: 2 } }],
  ],
  'Longhorn is upgraded': [
    ['longhorn', '1.11.3', LONGHORN],
    ['longhorn', '1.12.1', LONGHORN],
  ],
  'Rook is upgraded': [
    ['rook-ceph', 'v1.18.11', ROOK],
    ['rook-ceph', 'v1.19.10', ROOK],
  ],
  'Longhorn is added': [undefined, ['longhorn', '1.11.3', LONGHORN]],
};

function filesOf([chart, targetRevision, valuesObject]: Side): [string, string][] {
  const source = { repoURL: 'https://charts.example.com', chart, targetRevision, helm: { valuesObject } };
  return [[`apps/${chart}.yaml`, application(chart, source)]];
}

/** A cold review against one plain `helm template` of each side, with the start of the command taken off. */
export function benchReach(charts: string): void {
  for (const [index, [title, [before, after]]] of Object.entries(CHANGES).entries()) {
    const cwd = join(SCRATCH, `reach-${index}`);
    const sides = before ? [before, after] : [after];
    writeTree(cwd, [
      ['root.yaml', application('root', { path: 'apps' })],
      ['apps/README.md', ''],
      ...sides.map(([, , values], side) => [`values-${side}.yaml`, toYaml(values)] as const),
      ...(before ? filesOf(before) : []),
    ]);
    commitAll(cwd);
    writeTree(cwd, filesOf(after));
    const plain = sides.map(
      ([chart, version], side) =>
        `helm template "$1/${chart}-${version}" --include-crds -f values-${side}.yaml`,
    );
    const flags = ['--repo-url', REPO, '--charts', charts, '--cache-dir', '.git/cache', '--format', 'json'];
    const diff = [...STOWAGE, 'diff', '--base', 'HEAD', 'root.yaml', ...flags];
    const results = measure(
      `diff, cold: ${title}`,
      {
        'helm template': { cwd, command: ['sh', '-c', plain.join(' && '), 'sh', charts] },
        start: { cwd, command: [...STOWAGE, '--version'] },
        stowage: { cwd, command: diff, clean: '.git/cache', code: 'any' },
      },
      5,
    );
    const renders = Number(
      valueAt(JSON.parse(readFileSync(results.stowage.stdout, 'utf8')), 'renders.rendered'),
    );
    const ratio = (results.stowage.seconds - results.start.seconds) / results['helm template'].seconds;
    goal(`${renders} renders, without the start / ${sides.length} plain`, ratio, 'at most', 2);
  }
}
