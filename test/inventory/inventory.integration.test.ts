import { folderApp } from '../sources/support';
import { brief } from '../support/components';
import { storageClass } from '../support/manifests';
import { Workspace } from '../support/workspace';
import { claim, object, postgres, shop, statefulSet, volsync, volume, workload } from './given';

const inventory = (workspace, ...args) => workspace.run(['inventory', '--offline', ...args]);
const asJson = (workspace, ...args) => inventory(workspace, '--format', 'json', ...args);
const byName = ({ json }, key) => Object.fromEntries(json.datasets.map((row) => [row.name, row[key]]));

const GUARD = { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' } };
const MIXED = [
  claim('uploads', {}, GUARD),
  volsync('uploads'),
  claim('paused'),
  volsync('paused', { paused: true }),
  statefulSet('db', 2),
  volsync('data-db-0'),
  claim('snapped', {}, { labels: { snap: 'hourly' } }),
  object('snapscheduler.backube/v1', 'SnapshotSchedule', 'hourly', {
    schedule: '0 * * * *',
    claimSelector: { matchLabels: { snap: 'hourly' } },
  }),
];

test('tells copies from snapshots, from backups that take nothing, and from backups of some replicas', async () => {
  const { code, json } = await asJson(shop(MIXED));
  expect([code, json.complete]).toEqual([0, true]);
  expect(json.datasets).toMatchObject([
    { kind: 'StatefulSet', name: 'db', template: 'data', protection: 'partial', uncovered: ['data-db-1'] },
    { name: 'paused', guarded: false, backups: [], ineffective: [{ reason: 'it is paused' }] },
    { name: 'snapped', protection: 'snapshot', backups: [], snapshots: [{ schedule: '0 * * * *' }] },
    {
      cluster: 'in-cluster',
      namespace: 'shop',
      kind: 'PersistentVolumeClaim',
      name: 'uploads',
      size: '1Gi',
      class: 'fast',
      guarded: true,
      backups: [{ tool: 'volsync', schedule: '0 3 * * *', retention: '7 daily' }],
      rebuild: 'empty',
      file: 'shop/0.yaml',
    },
  ]);
});

test('shows the same in text, Markdown and annotations', async () => {
  const workspace = shop(MIXED);
  const { stdout: text } = await inventory(workspace);
  expect(text).toMatch(/^! paused +1Gi +fast +no +empty +NONE\n +nothing is taken by .*: it is paused$/m);
  expect(text).toMatch(/^ {2}uploads +1Gi +fast +yes +empty +volsync 0 3 \* \* \*, keeps 7 daily$/m);
  expect(text).toMatch(/^ {2}! +No backup.*\n {2}GUARD +Whether.*\n {2}REBUILD +What/m);
  expect(text).toContain('Git declares 4 datasets (5Gi): 1 with a backup (1Gi), 1 with a backup of some');
  expect((await inventory(workspace, '--format', 'markdown')).stdout).toContain(
    '| shop | uploads | 1Gi | fast | yes | empty | volsync 0 3 \\* \\* \\*, keeps 7 daily |',
  );
  const { stdout: annotations } = await inventory(workspace, '--format', 'github');
  expect(annotations.match(/(?<=^::notice file=)[^,]+/gm)).toEqual([4, 2, 6].map((n) => `shop/${n}.yaml`));
});

test("keeps the user's text as text, and a destination's credentials out", async () => {
  const barmanObjectStore = { destinationPath: 's3://db', endpointURL: 'https://me:hunter22@s3.example.com' };
  const workspace = shop([
    claim('odd', { storageClassName: '<b>|x\n::error::\u001b[2J' }),
    postgres('db', { backup: { barmanObjectStore } }),
    object('postgresql.cnpg.io/v1', 'ScheduledBackup', 'db', { schedule: '@daily', cluster: { name: 'db' } }),
  ]);
  const { stdout } = await asJson(workspace);
  expect(stdout).toContain('s3.example.com');
  expect(stdout).not.toContain('hunter22');
  expect((await inventory(workspace)).stdout).toContain('<b>|x\\n\\::error::\\u001b[2J');
  expect((await inventory(workspace, '--format', 'markdown')).stdout).toContain('&lt;b&gt;\\|x ');
});

test('says what a new cluster gets', async () => {
  const from = (name) => ({
    dataSourceRef: { apiGroup: 'volsync.backube', kind: 'ReplicationDestination', name },
  });
  const store = { destinationPath: 's3://db' };
  const recovering = (source) => ({
    backup: { barmanObjectStore: store },
    bootstrap: { recovery: { source } },
    externalClusters: [{ name: source, barmanObjectStore: store }],
  });
  const share = (name, subDir) => storageClass(name, 'nfs.csi.k8s.io', { parameters: { subDir } });
  const bucket = (apiVersion, name, metadata = {}) => object(apiVersion, 'Bucket', name, { name }, metadata);
  const adopts = { annotations: { 'services.k8s.aws/adoption-policy': 'adopt-or-create' } };
  const result = await asJson(
    shop([
      claim('populated', from('nightly')),
      object('volsync.backube/v1alpha1', 'ReplicationDestination', 'nightly'),
      claim('no-populator', from('absent')),
      claim('static', { volumeName: 'media' }),
      volume('media'),
      claim('no-volume', { volumeName: 'absent' }),
      claim('too-big', { volumeName: 'small' }),
      volume('small', { capacity: { storage: '1Mi' } }),
      claim('matched', { storageClassName: 'manual' }),
      claim('matched-second', { storageClassName: 'manual' }),
      volume('free', { storageClassName: 'manual' }),
      claim('classless', { storageClassName: '' }),
      claim('same-folder', { storageClassName: 'by-claim' }),
      share('by-claim', '${pvc.metadata.namespace}/${pvc.metadata.name}'),
      claim('new-folder', { storageClassName: 'by-volume' }),
      share('by-volume', '${pv.metadata.name}'),
      postgres('pg-plain'),
      postgres('pg-archiving', { backup: { barmanObjectStore: store } }),
      postgres('pg-recovering', recovering('earlier')),
      postgres('pg-same', recovering('pg-same')),
      postgres('pg-unchecked', recovering('pg-unchecked'), {
        annotations: { 'cnpg.io/skipEmptyWalArchiveCheck': 'enabled' },
      }),
      bucket('s3.aws.upbound.io/v1beta1', 'crossplane'),
      bucket('s3.services.k8s.aws/v1alpha1', 'ack'),
      bucket('s3.services.k8s.aws/v1alpha1', 'ack-adopting', adopts),
    ]),
  );
  const all = (outcome, names) => Object.fromEntries(names.split(' ').map((name) => [name, outcome]));
  expect(byName(result, 'rebuild')).toEqual({
    ...all('restored', 'populated pg-recovering pg-unchecked'),
    ...all('reattached', 'static matched same-folder crossplane ack-adopting'),
    ...all('empty', 'matched-second new-folder pg-plain'),
    ...all('stuck', 'no-populator no-volume too-big classless pg-archiving pg-same ack'),
  });
  expect(result.code).toBe(0);
});

test('shows the largest claim of an operator that is not known', async () => {
  const storage = (size) => ({ storage: { size, storageClassName: 'fast' } });
  const spec = { a: storage('1Gi'), b: storage('8Gi'), c: storage('2Gi') };
  const { json } = await asJson(shop([object('metrics.example.com/v1', 'Store', 'metrics', spec)]));
  expect(json.datasets).toMatchObject([{ size: '8Gi', bytes: 11 * 2 ** 30 }]);
});

test("lists volumes without a claim apart, and leaves the node's own folders out", async () => {
  const volumes = [
    { name: 'media', nfs: { server: 'nas.example.com', path: '/media' } },
    { name: 'state', hostPath: { path: '/srv/state' } },
    { name: 'logs', hostPath: { path: '/var/log/pods' } },
  ];
  const { json } = await asJson(shop([workload('Deployment', 'web', volumes), volume('spare')]));
  expect(json.datasets).toEqual([]);
  expect(json.otherVolumes.map(({ source, name }) => source ?? name)).toEqual([
    'spare',
    'nas.example.com:/media',
    '/srv/state',
  ]);
});

test('never reads as "no data" where something was not rendered, and fails for broken input', async () => {
  const hidden = shop([], {
    'apps/shop.yaml': folderApp('shop', 'shop', { plugin: { name: 'own' } }),
    'shop/a.txt': 'a',
  });
  expect(await asJson(hidden)).toMatchObject({
    code: 0,
    json: { complete: false, datasets: [], unrendered: [{ name: 'shop' }] },
  });
  expect((await inventory(hidden)).stdout).toContain('What was not read may hold more data');
  const broken = await asJson(shop([claim('data')], { 'apps/gone.yaml': folderApp('gone', 'gone') }));
  expect(brief(broken.json.findings)).toEqual(['error render-failed Application/gone']);
  expect(broken).toMatchObject({ code: 1, json: { complete: false, datasets: [{ name: 'data' }] } });
  expect((await inventory(new Workspace())).code).toBe(2);
});

test('fails under requireBackups, unless the data is waived', async () => {
  const settings = { roots: ['root.yaml'], defaults: { requireBackups: true } };
  const workspace = shop([claim('data')], { 'stowage.yaml': settings });
  expect(await asJson(workspace)).toMatchObject({
    code: 1,
    json: { complete: true, findings: [{ rule: 'backup-required' }] },
  });
  const allow = [{ rule: 'backup-required', target: 'PersistentVolumeClaim/data', reason: 'A cache.' }];
  expect((await asJson(workspace.write({ 'stowage.yaml': { ...settings, allow } }))).code).toBe(0);
});

test('takes one destination with --cluster', async () => {
  const edge = folderApp('edge', 'shop');
  edge.spec.destination = { name: 'edge', namespace: 'shop' };
  const workspace = shop([claim('data')], { 'apps/edge.yaml': edge });
  expect((await asJson(workspace, '--cluster', 'edge')).json.datasets).toMatchObject([{ cluster: 'edge' }]);
  expect(await inventory(workspace, '--cluster', 'egde')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean edge?'),
  });
});

test('lists a generated cluster, in which a class that nothing provides is certain', async () => {
  const cluster = {
    kubernetes: '1.33',
    builtinClasses: [{ name: 'fast', provisioner: 'disk.example.com' }],
    components: {
      shop: {
        type: 'manifests',
        namespace: 'shop',
        objects: [claim('data'), claim('lost', { storageClassName: 'tape' })],
      },
    },
  };
  const result = await asJson(Workspace.withCluster(cluster));
  expect(result.json.findings).toEqual([]);
  expect(byName(result, 'rebuild')).toEqual({ data: 'empty', lost: 'stuck' });
  expect(result.json.datasets[0]).toMatchObject({ cluster: 'test', file: 'clusters/test.yaml' });
});
