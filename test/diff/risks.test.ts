import fc from 'fast-check';
import { diffUnrendered } from '../support/judge';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { brief, NFS, withClass } from '../support/components';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const one = (component, cluster = {}) => ({ ...cluster, components: { one: component } });
const CLASS = 'StorageClass/fast';
const IMMUTABLE = `error immutable-field ${CLASS}`;

const committed = async (cluster, files = {}) =>
  (await Workspace.withCluster(cluster, files).mustSynth()).commit();
const diffAfter = async (workspace, files) => diffUnrendered(await workspace.write(files).mustSynth());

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
    { rule: 'broad-waiver', severity: 'warning', hint: expect.stringContaining('stowage accept') },
  ]);
});

test('a new repository is not judged, and needs an apply', async () => {
  const { findings } = await diffAfter(await committed(withClass(NFS)), {
    'stowage.yaml': SETTINGS.replace(REPO_URL, 'https://git.example.com/new.git'),
  });
  expect(brief(findings)).toEqual([
    'warning needs-apply Application/storage-root',
    'error not-judged Cluster/test',
  ]);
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
