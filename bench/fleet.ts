import { toYaml } from '../core/yaml-text';
import { writeTree } from '../src/load/tree/files';

const size = (memory: number): object => ({
  requests: { cpu: '10m', memory: `${memory}Mi` },
  limits: { memory: `${memory}Mi` },
});

/** Four components with two classes each. `seed` makes the values differ between clusters. */
function cluster(seed: number): object {
  const sized = (...containers: string[]): object =>
    Object.fromEntries(containers.map((name, index) => [name, size(64 + seed + index)]));
  const classes = (name: string): object => ({ [`${name}-a`]: {}, [`${name}-b`]: { labels: { tier: 'b' } } });
  const server = `nas-${seed}.example.com`;
  const controller = {
    resources: sized('csiProvisioner', 'csiResizer', 'csiSnapshotter', 'livenessProbe', 'nfs'),
  };
  const node = { resources: sized('livenessProbe', 'nodeDriverRegistrar', 'nfs') };
  const hcloud = {
    resources: sized('csiAttacher', 'csiProvisioner', 'csiResizer', 'hcloudCSIDriver', 'livenessProbe'),
  };
  const efs = { controller: { resources: size(64 + seed) }, node: { resources: size(65 + seed) } };
  return {
    components: {
      nfs: {
        type: 'csi-driver-nfs',
        version: '4.13.1',
        namespace: 'nfs',
        server,
        share: '/export',
        controllerReplicas: 2,
        values: { controller, node },
        storageClasses: classes('nfs'),
      },
      subdir: {
        type: 'nfs-subdir',
        version: '4.0.18',
        server,
        path: '/export',
        values: { resources: size(64 + seed) },
        storageClasses: classes('subdir'),
      },
      hcloud: {
        type: 'hetzner-csi',
        version: '2.21.2',
        values: { controller: hcloud },
        storageClasses: classes('hcloud'),
      },
      efs: {
        type: 'aws-efs',
        version: '4.4.1',
        fileSystemId: `fs-${String(seed).padStart(17, '0')}`,
        values: efs,
        storageClasses: classes('efs'),
      },
    },
  };
}

export function writeFleet(folder: string, clusters: number, { shareValues = false } = {}): void {
  const files = Array.from(
    { length: clusters },
    (_, index) =>
      [`clusters/c${index}.yaml`, toYaml(cluster(shareValues ? 0 : index), { sort: false })] as const,
  );
  writeTree(folder, [
    ['stowage.yaml', 'repo: { url: https://git.example.com/fleet.git }\ndefaults: { kubernetes: "1.30" }\n'],
    ...files,
  ]);
}
