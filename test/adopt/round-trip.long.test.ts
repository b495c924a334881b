import fc from 'fast-check';
import { runAdopt } from '../../src/commands/adopt/run';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { HELM, NFS } from '../support/components';
import { PROJECT, SETTINGS, Workspace } from '../support/workspace';

/** Adopts what a cluster file generates into a fresh repository, and expects the same files from that. */
async function roundTrip(cluster) {
  const original = await Workspace.withCluster(cluster).mustSynth();
  const copy = new Workspace({ 'stowage.yaml': SETTINGS });
  const { findings } = await runAdopt([original.path('dist/test')], copy.root, { cluster: 'test' });
  const ofAdoption = ['not-adopted', 'adoption-difference', 'old-owner'];
  expect(findings.filter(({ rule, severity }) => severity === 'error' || ofAdoption.includes(rule))).toEqual(
    [],
  );
  expect((await copy.mustSynth()).tree()).toEqual(original.tree());
  return copy.read('clusters/test.yaml');
}

test.each([
  ['eks', ['aws-efs']],
  ['hetzner', ['hetzner-csi']],
  ['homelab', ['csi-driver-nfs']],
  ['synology', ['nfs-subdir', 'static']],
  ['yandex', ['yandex-disk']],
])('the example %s comes back typed, with the same files', async (cluster, types) => {
  const project = new Workspace({}, PROJECT);
  const copy = new Workspace({ 'stowage.yaml': project.read('stowage.yaml') });
  const { data } = await runAdopt([project.path(`dist/${cluster}`)], copy.root, { cluster });
  expect(data.components).toMatchObject(types.map((type) => ({ type })));
  expect((await copy.mustSynth()).tree(`dist/${cluster}`)).toEqual(project.tree(`dist/${cluster}`));
});

test('the implied snapshot controller stays implied, and waves become dependsOn', async () => {
  const text = await roundTrip({
    components: { nfs: { ...NFS, snapshots: true }, smb: { ...HELM, dependsOn: ['nfs'] } },
  });
  expect(text).toContain('snapshots: true');
  expect(text).toMatch(/dependsOn:\n +- nfs/);
  expect(text).not.toMatch(/type: snapshot-controller|sync-wave|storage-/);
});

test('a wave that overrode the derived one does so again', async () => {
  const annotations = { 'argocd.argoproj.io/sync-wave': '7' };
  expect(await roundTrip({ components: { smb: { ...HELM, annotations } } })).toContain('sync-wave: "7"');
});

test("a driver's own snapshot controller is not doubled when the driver is `helm`", async () => {
  const nfs = {
    ...HELM,
    source: { ...HELM.source, chart: 'csi-driver-nfs' },
    version: '4.13.1',
    provisioner: 'nfs.csi.k8s.io',
    values: { externalSnapshotter: { enabled: true } },
    snapshots: { controller: false },
  };
  expect(await roundTrip({ components: { nfs } })).toContain('controller: false');
});

test('any valid cluster comes back with the same files', async () => {
  const property = fc.asyncProperty(arbitraryCluster, async (cluster) => void (await roundTrip(cluster)));
  await fc.assert(property, {
    seed: 7,
    numRuns: 60,
  });
});

test('the clusters of a whole dist/ are not mixed', async () => {
  const { root } = new Workspace({ 'stowage.yaml': SETTINGS });
  await expect(runAdopt([`${PROJECT}/dist`], root, { cluster: 'test' })).rejects.toThrow(
    'dist/eks, dist/hetzner',
  );
});
