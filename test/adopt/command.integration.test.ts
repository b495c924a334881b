import { application, CHARTS, documents, namespace, storageClass } from '../support/manifests';
import { SETTINGS, Workspace } from '../support/workspace';

const nfs = application('nfs', CHARTS.nfs);
const repository = (files = {}) =>
  new Workspace({ 'stowage.yaml': SETTINGS, 'old/nfs.yaml': documents(nfs), ...files });

/** As `kubectl get` prints it. */
const live = (object) => ({
  ...object,
  metadata: {
    ...object.metadata,
    uid: '0c1f',
    resourceVersion: '42',
    creationTimestamp: '2024-01-01T00:00:00Z',
    managedFields: [{ manager: 'kubectl', fieldsV1: { 'f:spec': {} } }],
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"password":"hunter2-hunter2"}\n' },
  },
  status: { phase: 'Active', sync: { status: 'Synced' } },
});

test.each([
  ['YAML', documents],
  ['JSON', JSON.stringify],
])('a piped kubectl list in %s becomes a file without its bookkeeping', async (_, print) => {
  const parameters = { server: 'nas.example.com', share: '/export' };
  const items = [
    nfs,
    storageClass('fast', 'nfs.csi.k8s.io', { parameters }),
    ...['a', 'b', 'c'].map((name) => namespace(name)),
  ];
  const workspace = repository();
  const input = print({ apiVersion: 'v1', kind: 'List', items: items.map(live) });
  const { code, stdout } = await workspace.run(['adopt', '--cluster', 'lab', '--kubernetes', '1.30', '-'], {
    input,
  });
  expect(code).toBe(0);
  expect(stdout).toContain('adopted  nfs  csi-driver-nfs 4.13.1, with fast');
  expect(stdout).toContain('Namespace/*\n  a, b, c:\n  Each holds no adopted component.');
  expect(workspace.read('clusters/lab.yaml'))
    .toBe(`# yaml-language-server: $schema=../node_modules/cdk8s-stowage/schema/cluster.json
kubernetes: "1.30"
argocd:
  destination:
    server: https://kubernetes.default.svc

components:
  nfs:
    type: csi-driver-nfs
    version: 4.13.1
    server: nas.example.com
    share: /export
    project:
      existing: default
    sync:
      automated: false
      retry: false
      options:
        - CreateNamespace=false
    storageClasses:
      fast:
        reclaimPolicy: Delete
        allowVolumeExpansion: false
`);
});

test('--dry-run from a subfolder gives the text and writes nothing', async () => {
  const workspace = repository();
  const { code, json } = await workspace.run(
    ['adopt', '--cluster', 'lab', '--dry-run', '--format', 'json', '.'],
    { cwd: workspace.path('old') },
  );
  expect(code).toBe(0);
  expect(json).toMatchObject({ file: '../clusters/lab.yaml', written: false, components: [{ name: 'nfs' }] });
  expect(json.text).toContain('type: csi-driver-nfs');
  expect(workspace.tree('clusters')).toEqual({});
});

test.each([
  [['--cluster', 'lab', 'old'], { 'clusters/lab.yaml': '# mine\n' }, 'clusters/lab.yaml exists'],
  [['--cluster', 'lab', 'old'], { 'clusters/Lab.yml': '# mine\n' }, 'clusters/Lab.yml exists'],
  [['--cluster', 'lab', 'old'], { 'stowage.yaml': `${SETTINGS}entry: main.ts\n` }, 'would not be read'],
  [['--cluster', '../lab', 'old'], {}, 'cannot be the name'],
  [['--cluster', 'lab', 'absent'], {}, 'absent does not exist'],
  [['--cluster', 'lab', '--kubernetes', 'new', 'old'], {}, 'not a Kubernetes version'],
  [['old'], {}, '--cluster'],
])('adopt %j with %j exits 2 and touches nothing', async (args, files, message) => {
  const workspace = repository(files);
  const before = workspace.tree('.');
  const { code, stderr } = await workspace.run(['adopt', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(workspace.tree('.')).toEqual(before);
});
