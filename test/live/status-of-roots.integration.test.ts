import { applicationSet, folderApp, folders, repository, settings } from '../sources/support';
import { API_SERVER_NEEDS } from '../support/api-server';
import { brief } from '../support/components';
import { storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { healthyStatus } from './fake-argocd';
import { useCluster } from './setup';

const root = folderApp('root', 'apps');
const storage = folderApp('storage', 'storage');
const disk = storageClass('disk', 'kubernetes.io/no-provisioner', { reclaimPolicy: 'Retain' });
const FILES = {
  'stowage.yaml': { roots: ['root.yaml'] },
  'apps/storage.yaml': storage,
  'storage/disk.yaml': disk,
};
const errorsOf = ({ json }) => brief(json.findings.filter(({ severity }) => severity === 'error'));
const namesOf = ({ json }) => json.applications.map(({ name }) => name);

describeWith(API_SERVER_NEEDS, 'stowage status with roots', () => {
  const cluster = useCluster();
  const { server } = cluster;

  async function install(...objects) {
    for (const object of objects) {
      const live = await server.mustApply(object);
      if (live.kind === 'Application') await server.patch(live, { status: healthyStatus(live.spec) });
    }
  }

  test('finds a cluster in step, by the roots of stowage.yaml or by --root', async () => {
    await install(root, storage, disk);
    const inStep = {
      code: 0,
      json: {
        cluster: 'in-cluster',
        applications: ['storage', 'root'].map((name) => ({ name, state: 'in step', health: 'Healthy' })),
        classes: [{ name: 'disk', state: 'in step' }],
      },
    };
    expect(await cluster.run(repository(FILES), ['status'])).toMatchObject(inStep);
    expect(await cluster.run(repository(FILES), ['status', 'in-cluster'])).toMatchObject(inStep);
    const bare = repository(FILES).write({ 'stowage.yaml': undefined });
    expect(await cluster.run(bare, ['status', '--root', 'root.yaml'])).toMatchObject(inStep);
  });

  test('reports a class that has drifted and an Application of a set that is missing, until they are waived', async () => {
    await install(root, storage, { ...disk, reclaimPolicy: 'Delete' });
    const workspace = repository({
      ...FILES,
      'apps/teams.yaml': applicationSet('teams', [folders('teams/*')], '{{path.basename}}', '{{path}}'),
      'teams/web/a.yaml': settings('a'),
    });
    expect(errorsOf(await cluster.run(workspace, ['status'])).sort()).toEqual([
      'error drifted StorageClass/disk',
      'error missing-object Application/web',
    ]);
    const allow = [{ rule: 'drifted', target: 'StorageClass/disk', reason: 'Known.' }];
    workspace.write({ 'stowage.yaml': { roots: ['root.yaml'], allow } });
    expect(errorsOf(await cluster.run(workspace, ['status']))).toEqual([
      'error missing-object Application/web',
    ]);
  });

  test('looks at one destination, and names the others for a wrong name', async () => {
    const edge = folderApp('edge', 'storage');
    edge.spec.destination = { name: 'edge', namespace: 'storage' };
    await install(root, storage, edge, disk);
    const workspace = repository({ ...FILES, 'apps/edge.yaml': edge });
    expect(namesOf(await cluster.run(workspace, ['status']))).toEqual(['storage', 'root']);
    expect(namesOf(await cluster.run(workspace, ['status', 'edge', '--argocd-context', 'here']))).toEqual([
      'edge',
      'root',
    ]);
    expect(await cluster.run(workspace, ['status', 'edge'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--argocd-context'),
    });
    expect(await cluster.run(workspace, ['status', 'egde'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('edge'),
    });
  });
});
