import fc from 'fast-check';
import { runDiff } from '../../src/commands/diff/run';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { brief, EFS, HELM, NFS, SUBDIR, withClass } from '../support/components';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const one = (component, cluster = {}) => ({ ...cluster, components: { one: component } });
const CLASS = 'StorageClass/fast';
const APP = 'Application/one';
const IMMUTABLE = `error immutable-field ${CLASS}`;
const remote = (name, more = {}) => ({ argocd: { destination: { name }, ...more } });
const keepAll = { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=true' } };

/** Title, before, after, findings. */
const CASES: [string, object, object, ...string[]][] = [
  ['nothing', withClass(NFS), withClass(NFS)],
  ['a new component', {}, withClass(NFS)],
  ['a patch release', withClass(NFS), withClass({ ...NFS, version: '4.13.2' })],
  [
    'mutable class fields',
    withClass(NFS),
    withClass(NFS, { allowVolumeExpansion: false, labels: { a: 'b' } }),
  ],
  [
    'a class that moves to another component',
    withClass(NFS),
    { components: { one: NFS, two: { ...NFS, storageClasses: { fast: {} } } } },
  ],
  ['the reclaim policy', withClass(NFS), withClass(NFS, { reclaimPolicy: 'Delete' }), IMMUTABLE],
  [
    'the binding mode',
    withClass(NFS),
    withClass(NFS, { volumeBindingMode: 'WaitForFirstConsumer' }),
    IMMUTABLE,
  ],
  ['a parameter', withClass(NFS), withClass(NFS, { onDelete: 'archive' }), IMMUTABLE],
  [
    'a parameter with recreate',
    withClass(NFS),
    withClass(NFS, { onDelete: 'archive', recreate: true }),
    `warning immutable-field ${CLASS}`,
  ],
  [
    'the server with recreate',
    withClass(NFS),
    withClass({ ...NFS, server: 'other' }, { recreate: true }),
    `error backend-changed ${CLASS}`,
    `warning immutable-field ${CLASS}`,
  ],
  [
    'the file system',
    withClass(EFS),
    withClass({ ...EFS, fileSystemId: 'fs-00000000' }),
    `error backend-changed ${CLASS}`,
    IMMUTABLE,
  ],
  [
    "the provisioner's export",
    withClass(SUBDIR),
    withClass({ ...SUBDIR, path: '/other' }),
    `error backend-changed ${APP}`,
  ],
  [
    "the provisioner's name",
    withClass(SUBDIR),
    withClass({ ...SUBDIR, provisioner: 'a/b' }),
    IMMUTABLE,
    `error provisioner-changed ${APP}`,
  ],
  [
    'a renamed class',
    withClass(NFS),
    one({ ...NFS, storageClasses: { quick: {} } }),
    `error object-removed ${CLASS}`,
  ],
  ['a removed namespace', { namespaces: { a: {} } }, {}, 'error object-removed Namespace/a'],
  ['a disabled driver', one(NFS), one({ ...NFS, enabled: false }), `error driver-removed ${APP}`],
  [
    'a renamed driver',
    one(NFS),
    { components: { two: { ...NFS, releaseName: 'one' } } },
    `error driver-removed ${APP}`,
  ],
  ['the kubelet directory', one(NFS), one(NFS, { distribution: 'k0s' }), `error kubelet-dir-changed ${APP}`],
  ['the release name', one(NFS), one({ ...NFS, releaseName: 'two' }), `error release-renamed ${APP}`],
  [
    'the namespace',
    one(NFS),
    one({ ...NFS, namespace: 'nfs' }),
    `error destination-changed ${APP}`,
    'warning wider-rights AppProject/one',
  ],
  [
    'the destination',
    one(NFS, remote('a')),
    one(NFS, remote('b')),
    `error destination-changed ${APP}`,
    'warning wider-rights AppProject/one',
  ],
  [
    'the same cluster by its URL',
    one(NFS),
    one(NFS, { argocd: { destination: { server: 'https://kubernetes.default.svc' } } }),
  ],
  [
    'the prefix',
    one(NFS, remote('a')),
    one(NFS, remote('a', { namePrefix: 'a-' })),
    `error driver-removed ${APP}`,
    'warning needs-apply Application/storage-root',
  ],
  ['cascade turned on', one(NFS), one({ ...NFS, sync: { cascade: true } }), `error protection-lifted ${APP}`],
  ['cascade turned off', one({ ...NFS, sync: { cascade: true } }), one(NFS)],
  [
    'pruning turned on',
    one({ ...NFS, sync: { automated: { prune: false } } }),
    one(NFS),
    `error protection-lifted ${APP}`,
  ],
  ['a class that may be pruned', withClass(NFS), withClass(NFS, keepAll), `error protection-lifted ${CLASS}`],
  [
    'a driver that starts to remove files',
    one(EFS),
    one({ ...EFS, deleteAccessPointRootDir: true }),
    `error protection-lifted ${APP}`,
  ],
  [
    'a recreated class that starts to remove files',
    withClass(SUBDIR, { reclaimPolicy: 'Delete' }),
    withClass(SUBDIR, { reclaimPolicy: 'Delete', archiveOnDelete: false, recreate: true }),
    `error protection-lifted ${CLASS}`,
    `warning immutable-field ${CLASS}`,
  ],
  [
    'removing files, spelt as text',
    one(EFS),
    one({ ...EFS, values: { controller: { deleteAccessPointRootDir: 'true' } } }),
    `error protection-lifted ${APP}`,
  ],
  [
    'removing files, with only Retain classes',
    withClass(EFS),
    withClass({ ...EFS, deleteAccessPointRootDir: true }),
    `warning protection-lifted ${APP}`,
  ],
  [
    'Force and Replace on an Application, where Force does nothing',
    one({ ...NFS, sync: { options: ['Force=true'] } }),
    one({ ...NFS, sync: { options: ['Force=true', 'Replace=true'] } }),
  ],
  [
    "an unknown driver's server",
    withClass({ ...HELM, provisioner: 'a', values: { nfs: { shareHost: 'a' } } }),
    withClass({ ...HELM, provisioner: 'a', values: { nfs: { shareHost: 'b' } } }),
    `warning backend-changed ${APP}`,
  ],
  [
    'the default class',
    withClass(NFS),
    withClass(NFS, { default: true }),
    `warning default-class-changed ${CLASS}`,
  ],
  ['a downgrade', one(NFS), one({ ...NFS, version: '4.12.1' }), `warning downgrade ${APP}`],
  ['a major upgrade', one(HELM), one({ ...HELM, version: 'v2.0.0' }), `warning major-upgrade ${APP}`],
  [
    'a wider project',
    one(NFS),
    one({ ...NFS, project: { clusterResources: [{ group: '*', kind: '*' }] } }),
    'warning wider-rights AppProject/one',
  ],
  [
    'a narrower project',
    one({ ...HELM, project: { clusterResources: [{ group: '*', kind: '*' }] } }),
    one({ ...HELM, project: { clusterResources: [{ kind: 'Node' }] } }),
  ],
  [
    'the default project',
    one(NFS),
    one({ ...NFS, project: { existing: 'default' } }),
    `warning wider-rights ${APP}`,
  ],
  [
    'mount options',
    withClass(NFS),
    withClass(NFS, { mountOptions: ['soft'] }),
    `warning mount-options-changed ${CLASS}`,
  ],
  [
    "Argo CD's namespace",
    withClass(NFS),
    withClass(NFS, {}, { argocd: { namespace: 'gitops' } }),
    'warning needs-apply Application/storage-root',
  ],
];

const committed = async (cluster, files = {}) =>
  (await Workspace.withCluster(cluster, files).mustSynth()).commit();
const diffAfter = async (workspace, files) =>
  runDiff((await workspace.write(files).mustSynth()).root, { base: 'HEAD', render: false, timeout: 60_000 });

test.each(CASES.map(([title, before, after, ...expected]) => ({ title, before, after, expected })))(
  '$title',
  async ({ before, after, expected }) => {
    const { findings } = await diffAfter(await committed(before), { 'clusters/test.yaml': after });
    expect(brief(findings).sort()).toEqual(expected);
    for (const { severity, message } of findings)
      if (severity === 'error')
        expect(message).toMatch(/deleted|orphaned|sync will fail|old one|left behind/);
  },
);

test('a tree does not differ from itself, also when its files are written in another way', async () => {
  const property = fc.asyncProperty(arbitraryCluster, async (cluster) => {
    const workspace = await Workspace.withCluster(cluster).mustSynth();
    // Other bytes, so that the objects are really read back and compared.
    for (const [path, text] of Object.entries(workspace.tree()))
      workspace.write({ [`dist/${path}`]: `${text}# older\n` });
    expect(await diffAfter(workspace.commit(), {})).toMatchObject({ findings: [], changes: [] });
  });
  await fc.assert(property, { seed: 19, numRuns: 30 });
});

test.each([
  ['kustomization.yaml', 'resources: []'],
  ['policy.json', '{ "Version": "1" }'],
  ['copy.yaml', 'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: { name: fast }'],
])('%s beside the classes is an error, which synth only warns of', async (name, text) => {
  const workspace = await committed(withClass(NFS));
  const expected = { rule: 'disruptive-file', file: `dist/test/classes/${name}` };
  expect((await diffAfter(workspace, { [expected.file]: text })).findings).toContainEqual(
    expect.objectContaining({ ...expected, severity: 'error' }),
  );
  expect((await workspace.synth()).findings).toMatchObject([{ ...expected, severity: 'warning' }]);
});

test('a waiver without a digest works, and says what it lets through', async () => {
  const allow = [{ rule: 'object-removed', target: CLASS, reason: 'Unused.' }];
  const { findings } = await diffAfter(await committed(withClass(NFS)), {
    'clusters/test.yaml': one(NFS, { allow }),
  });
  expect(findings).toMatchObject([
    { rule: 'broad-waiver', severity: 'warning', hint: expect.stringMatching(/change: \w{12}$/) },
  ]);
});

test('a new repository needs an apply', async () => {
  const { findings } = await diffAfter(await committed(withClass(NFS)), {
    'stowage.yaml': SETTINGS.replace(REPO_URL, 'https://git.example.com/new.git'),
  });
  expect(brief(findings)).toEqual(['warning needs-apply Application/storage-root']);
});

test('a pasted waiver covers its change and no later one, and is never unused', async () => {
  const workspace = await committed(withClass(NFS));
  const change = async (props, waiver = '') => {
    workspace.write({ 'clusters/test.yaml': withClass(NFS, props) });
    return diffAfter(workspace, { 'clusters/test.yaml': workspace.read('clusters/test.yaml') + waiver });
  };
  const { waiver } = (await change({ onDelete: 'archive' })).findings[0];
  await expect(change({ onDelete: 'archive' }, waiver)).rejects.toThrow(/reason/);
  const pasted = waiver!.replace('""', 'No volume has it yet.');
  expect(await change({ onDelete: 'archive' }, pasted)).toMatchObject({
    findings: [],
    waived: [{ reason: 'No volume has it yet.' }],
  });
  expect(brief((await change({ onDelete: 'retain' }, pasted)).findings)).toEqual([IMMUTABLE]);
  expect((await change({}, pasted)).findings).toEqual([]);
});

test("a removed cluster's waiver goes into stowage.yaml", async () => {
  const workspace = await committed({}, { 'clusters/old.yaml': withClass(NFS) });
  const { findings } = await diffAfter(workspace, { 'clusters/old.yaml': undefined });
  expect(brief(findings)).toEqual(['error cluster-removed Cluster/old']);
  expect(
    (
      await diffAfter(workspace, {
        'stowage.yaml': SETTINGS + findings[0].waiver!.replace('""', 'Scrapped.'),
      })
    ).findings,
  ).toEqual([]);
});

test('objects are compared, not files, and hand-written files count', async () => {
  const mine =
    'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: { name: mine }\nprovisioner: a\n';
  const workspace = await committed(withClass(NFS), { 'dist/test/classes/a.yaml': mine });
  const moved = await diffAfter(workspace, {
    'dist/test/classes/a.yaml': undefined,
    'dist/test/classes/b.yml': `${mine}reclaimPolicy: Delete\n`,
  });
  expect(moved.findings).toEqual([]);
  const removed = await diffAfter(workspace, { 'dist/test/classes/b.yml': undefined });
  expect(removed.findings).toMatchObject([
    { rule: 'object-removed', message: expect.stringContaining('will be deleted') },
  ]);
});
