import { REPO_URL, Workspace } from '../support/workspace';

const withOptions = (options) => ({ annotations: { 'argocd.argoproj.io/sync-options': options } });

const storageClass = (name, more) => ({
  ...{ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name } },
  ...{ provisioner: 'example.com/disk', ...more },
});

const claimSpec = (storage, storageClassName) => ({
  ...{ accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage } } },
});

const claim = (name, { size = '1Gi', className = 'plain', ...metadata } = {}) => ({
  ...{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, ...metadata } },
  spec: claimSpec(size, className),
});

const statefulSet = (name, replicas) => ({
  ...{ apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name } },
  spec: {
    replicas,
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: { containers: [{ name, image: 'app:1' }] } },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec('1Gi', 'plain') }],
  },
});

const CLASSES = [
  storageClass('plain', {}),
  storageClass('growing', { allowVolumeExpansion: true }),
  storageClass('retaining', { reclaimPolicy: 'Retain' }),
];

async function outcomes(before, after) {
  const files = (objects) => ({
    'app/all.yaml': [...CLASSES, ...objects].map((object) => JSON.stringify(object)).join('\n---\n'),
  });
  const spec = {
    project: 'default',
    source: { repoURL: REPO_URL, path: 'app' },
    destination: { name: 'in-cluster', namespace: 'app' },
    syncPolicy: { automated: { prune: true } },
  };
  const root = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'app' }, spec };
  const workspace = new Workspace({ 'root.yaml': root, ...files(before) }).commit().write(files(after));
  const { json } = await workspace.run(['diff', '--base', 'main', 'root.yaml', '--format', 'json']);
  return Object.fromEntries(
    json.dataChanges.map(({ target, outcome, size }) => [target.split('/')[1], `${outcome} ${size}`]),
  );
}

const GUARDED = withOptions('Prune=false,Delete=false');

test('each object with data gets its outcome, and one that stays as it is gets none', async () => {
  const forced = withOptions('Force=true,Replace=true');
  const before = [
    ...[
      claim('same'),
      claim('pruned'),
      claim('guarded', GUARDED),
      claim('retained', { className: 'retaining' }),
    ],
    ...[claim('larger', { className: 'growing' }), claim('refused'), claim('forced', forced)],
    ...[claim('waiting', withOptions('Prune=confirm')), statefulSet('gone', 2), statefulSet('smaller', 3)],
  ];
  const after = [
    ...[
      claim('same'),
      claim('larger', { className: 'growing', size: '2Gi' }),
      claim('refused', { size: '2Gi' }),
    ],
    ...[claim('forced', { ...forced, className: 'growing' }), statefulSet('smaller', 2)],
  ];
  expect(await outcomes(before, after)).toEqual({
    pruned: 'deleted 1Gi',
    guarded: 'kept 1Gi',
    retained: 'stranded 1Gi',
    larger: 'grown 1Gi → 2Gi',
    forced: 'recreated 1Gi',
    waiting: 'at risk 1Gi',
    gone: 'stranded 2×1Gi',
    smaller: 'kept 3×1Gi → 2×1Gi',
  });
});

test('a guarded claim that is renamed strands its data', async () => {
  expect(await outcomes([claim('old', GUARDED)], [claim('new', GUARDED)])).toEqual({
    old: 'stranded 1Gi',
    new: 'new 1Gi',
  });
});
