import { join } from 'node:path';
import { PROJECT } from '../measure';
import { cluster, manifests, named, object, REPO, times, type Dimension, type Files } from './inputs';

const labelled = (target: string, key = 'tier'): object => ({
  target,
  merge: { metadata: { labels: { [key]: 'a' } } },
});

const volumes = (size: number, more = {}): Files =>
  cluster({
    shares: {
      type: 'static',
      volumes: named(size, (index) => ({
        namespace: `team${index}`,
        nfs: { server: 'nas.example.com', path: `/srv/${index}` },
        ...more,
      })),
    },
  });

/** Each component has an object and a namespace, and every other one depends on the one before it. */
const app = (clusters: number, components: number): Files => ({
  'stowage.yaml': { repo: { url: REPO }, entry: 'main.ts' },
  'main.ts': `import { ApiObject, App } from ${JSON.stringify(join(PROJECT, 'node_modules/cdk8s'))};
import { Cluster, Manifests } from ${JSON.stringify(PROJECT)};
const app = new App();
for (let site = 0; site < ${clusters}; site += 1) {
  const cluster = new Cluster(app, 'site' + site);
  let previous;
  for (let index = 0; index < ${components}; index += 1) {
    const component = new Manifests(cluster, 'app' + index, { namespace: 'app' + index });
    new ApiObject(component, 'settings', { apiVersion: 'v1', kind: 'ConfigMap' });
    if (index % 2 === 1) component.node.addDependency(previous);
    previous = component;
  }
}
export default app;
`,
});

export const GENERATING: Readonly<Record<string, Dimension>> = {
  'patched objects': {
    size: 200,
    command: 'synth',
    files: (size) =>
      manifests(
        times(size, (index) => object('ConfigMap', `key${index}`)),
        { patches: times(size, (index) => labelled(`ConfigMap/key${index}`)) },
      ),
  },
  'patched classes': {
    size: 200,
    command: 'synth',
    files: (size) =>
      cluster({
        disks: {
          type: 'static',
          storageClasses: named(size, () => ({})),
          patches: times(size, (index) => labelled(`StorageClass/key${index}`)),
        },
      }),
  },
  'patches of one object': {
    size: 100,
    command: 'synth',
    files: (size) =>
      manifests([object('ConfigMap', 'a')], {
        patches: times(size, (index) => labelled('ConfigMap/a', `key${index}`)),
      }),
  },
  volumes: { size: 100, command: 'synth', files: volumes },
  'changed volumes': {
    size: 100,
    command: 'diff',
    files: volumes,
    edit: (size) => volumes(size, { labels: { tier: 'a' } }),
  },
  'clusters of a TypeScript app': { size: 30, command: 'synth', files: (size) => app(size, 4) },
  'components of a TypeScript app': { size: 100, command: 'synth', files: (size) => app(1, size) },
};
