import { mergeValues } from '../../core/data';
import { chartFiles, under, workload } from '../support/charts';
import { clusterSecret, documents, LOCAL, namespace } from '../support/manifests';
import { applicationSet, CASCADING, claim, folderApp, folders, settings } from './support';

/*
 * Changes that lose a file though its claim seems to stay, each beside a harmless twin. A row is
 * `[title, base, change, errors, claim]`. Its root syncs `apps/`, and the file is in the claim `data` of the namespace
 * `name`, unless the row names another. The gate's tests want the errors; Argo CD's want the file gone if there are any.
 */
export function indirectLosses(name, repoURL) {
  const app = (source = {}, metadata = {}, path = 'db') =>
    folderApp(name, path, source, { repoURL, metadata });
  const own = (...given) => ({ 'apps/db.yaml': app(...given) });
  const stays = { 'db/a.yaml': settings('a') };
  const base = { ...own({}, CASCADING), ...stays, 'db/claim.yaml': claim() };
  const withClaim = (fields) => ({ 'db/claim.yaml': mergeValues(claim(), fields) });
  const options = (text) => ({ annotations: { 'argocd.argoproj.io/sync-options': text } });
  const [RACE, DESTROYED, REMOVED] = ['sync-race', 'object-destroyed', 'object-removed'].map((rule) => [
    `${rule} PersistentVolumeClaim/data`,
  ]);

  const recursing = { ...own({ directory: { recurse: true } }, CASCADING), 'db/sub/claim.yaml': claim() };
  const chart = (parameters?, valueFiles?) => own({ helm: { parameters, valueFiles } });
  const charted = (template) => under('db', chartFiles('db', '1.0.0', { template, a: settings('a') }));
  const optional = {
    ...charted(`{{- if .Values.persistent }}\n${documents(claim())}{{- end }}`),
    ...chart(undefined, ['a.yaml']),
    'db/a.yaml': { persistent: true },
  };
  const secondFile = { ...chart(undefined, ['a.yaml', 'b.yaml']), 'db/b.yaml': { persistent: true } };
  const kustomized = {
    ...base,
    ...own({ directory: { recurse: false } }),
    'db/kustomization.yaml': { resources: ['a.yaml', 'claim.yaml'] },
  };
  const second = folderApp(`${name}-b`, 'b', {}, { repoURL, spec: { destination: { namespace: name } } });
  // With automated sync it might take the claim over first.
  const byHand = { ...second, spec: { ...second.spec, syncPolicy: {} } };
  const twice = (object) => ({
    ...base,
    'db/claim.yaml': object,
    'apps/second.yaml': second,
    'b/a.yaml': settings('b'),
    'b/claim.yaml': object,
  });
  const stale = {
    ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'a', uid: 'from-elsewhere' }],
  };
  const remade = options('Force=true,Replace=true');
  const set = (metadata?, path = 'db') => ({
    'apps/set.yaml': mergeValues(
      applicationSet(name, [folders(path, repoURL)], name, '{{path}}', { repoURL }),
      { metadata },
    ),
  });
  const copied = { ...set({}, 'new'), 'new/claim.yaml': claim() };
  const ofSet = { ...base, 'apps/db.yaml': settings(name), ...set() };
  const forced = (spec?) => withClaim({ metadata: options('Force=true'), spec });
  const volume = (policy, claimName) => ({
    'db/volume.yaml': {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name },
      spec: {
        storageClassName: 'host',
        accessModes: ['ReadWriteOnce'],
        capacity: { storage: '1Gi' },
        hostPath: { path: `/tmp/hostpath_pv/${name}` },
        persistentVolumeReclaimPolicy: policy,
        claimRef: { namespace: name, name: claimName },
      },
    },
  });
  const bound = (policy) => ({
    ...base,
    ...withClaim({ spec: { volumeName: name } }),
    ...volume(policy, 'data'),
  });
  const copy = (file) => ({ [file]: app({}, CASCADING, 'other'), 'other/a.yaml': settings('a') });
  const joined = (separator) => ({
    'db/claim.yaml': documents(settings('b')) + separator + documents(claim()),
  });
  const database = (whenScaled, more = {}) => ({
    'db/claim.yaml': workload(
      'StatefulSet',
      'db',
      {},
      {
        serviceName: 'db',
        replicas: 2,
        persistentVolumeClaimRetentionPolicy: { whenScaled },
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim().spec }],
        ...more,
      },
    ),
  });
  const scaler = {
    'db/scaler.yaml': {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'db' },
      spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'db' }, maxReplicas: 1 },
    },
  };
  const scaled = {
    ...base,
    ...database('Delete', { replicas: undefined }),
    'db/scaler.yaml': mergeValues(scaler['db/scaler.yaml'], { spec: { minReplicas: 2, maxReplicas: 2 } }),
  };
  const unscaled = (replicas) => ({ ...database('Delete', { replicas }), 'db/scaler.yaml': undefined });
  const registered = (labels) => ({
    'apps/cluster.yaml': clusterSecret(name, { name, server: LOCAL, config: '{}' }, labels),
  });
  const selecting = (matchLabels) => ({
    'apps/set.yaml': applicationSet(name, [{ clusters: { selector: { matchLabels } } }], name, 'db', {
      repoURL,
    }),
  });
  const [OLD, NEW] = [{ env: name }, { stage: name }];
  const ofCluster = { ...ofSet, ...registered(OLD), ...selecting(OLD) };
  const shifted = database('Delete', { ordinals: { start: 2 } });

  return [
    [
      'a claim moves to a subfolder as its Application starts to recurse',
      base,
      { ...recursing, 'db/claim.yaml': undefined },
      RACE,
    ],
    ['it is copied there first', base, recursing, []],
    ['a value moves to a new values file', optional, { ...secondFile, 'db/a.yaml': {} }, RACE],
    ['it is copied there', optional, secondFile, []],
    [
      'a claim moves to the folder that its Application now names',
      base,
      { ...own({}, CASCADING, 'new'), 'new/claim.yaml': claim(), 'db/claim.yaml': undefined },
      RACE,
    ],
    [
      'the whole folder moves',
      base,
      {
        ...own({}, CASCADING, 'new'),
        'new/claim.yaml': claim(),
        'db/claim.yaml': undefined,
        'db/a.yaml': undefined,
      },
      [],
    ],
    [
      'a kustomization under a blank directory block drops a claim',
      kustomized,
      { 'db/kustomization.yaml': { resources: ['a.yaml'] } },
      REMOVED,
    ],
    ['it drops a ConfigMap', kustomized, { 'db/kustomization.yaml': { resources: ['claim.yaml'] } }, []],
    [
      'the first of two Applications drops a claim that both have',
      { ...twice(claim()), 'apps/second.yaml': byHand },
      { 'db/claim.yaml': undefined },
      REMOVED,
    ],
    [
      'the first of two Applications drops a namespace that both have',
      { ...twice(namespace(name)), 'b/data.yaml': claim() },
      { 'db/claim.yaml': undefined },
      [`object-removed Namespace/${name}`],
    ],
    [
      'it drops one that is guarded',
      twice(claim('data', options('Prune=false'))),
      { 'db/claim.yaml': undefined },
      [],
    ],
    [
      'a cascading Application gains Force and Replace',
      base,
      own({}, { ...CASCADING, ...remade }),
      DESTROYED,
    ],
    ['one that does not cascade gains them', { ...base, ...own() }, own({}, remade), []],
    ['a set gains Force and Replace', ofSet, set(remade), DESTROYED],
    ['a folder moves as its set starts to look there', ofSet, { ...copied, db: undefined }, RACE],
    ['it is copied as the set starts to look there', ofSet, copied, []],
    ['a set gains a label', ofSet, set({ labels: { a: 'b' } }), []],
    ['a claim gains an owner from another cluster', base, withClaim({ metadata: stale }), DESTROYED],
    ['a cascading Application gains one', base, own({}, { ...CASCADING, ...stale }), DESTROYED],
    ['a ConfigMap gains one', base, { 'db/a.yaml': mergeValues(settings('a'), { metadata: stale }) }, []],
    [
      'a volume is pointed at another claim',
      bound('Delete'),
      volume('Delete', 'new'),
      [`volume-released PersistentVolume/${name}`],
    ],
    ['a retained one is', bound('Retain'), volume('Retain', 'new'), []],
    ['a later file has the same Application with another path', base, copy('apps/z.yaml'), REMOVED],
    ['an earlier file has', base, copy('apps/a.yaml'), []],
    [
      'a forced claim gains a volumeName',
      { ...base, ...forced() },
      forced({ volumeName: 'other' }),
      ['immutable-field PersistentVolumeClaim/data'],
    ],
    [
      'a forced claim gains a limit',
      { ...base, ...forced() },
      forced({ resources: { limits: { storage: '9Gi' } } }),
      ['immutable-field PersistentVolumeClaim/data'],
    ],
    ['a claim comes to follow three dots', base, joined('...\n'), REMOVED],
    ['it comes to follow three dots and three dashes', base, joined('...\n---\n'), []],
    [
      'an autoscaler comes for replicas whose claims go with them',
      { ...base, ...database('Delete') },
      scaler,
      ['protection-lifted HorizontalPodAutoscaler/db'],
      'data-db-1',
    ],
    ['one comes for replicas whose claims stay', { ...base, ...database('Retain') }, scaler, [], 'data-db-1'],
    [
      'an autoscaler gives way to fewer replicas',
      scaled,
      unscaled(1),
      ['protection-lifted StatefulSet/db'],
      'data-db-1',
    ],
    ['it gives way to as many', scaled, unscaled(2), [], 'data-db-1'],
    ['a cluster loses the label that a set selects', ofCluster, registered({}), REMOVED],
    ['it gains another', ofCluster, registered({ ...OLD, ...NEW }), []],
    [
      'the label is renamed in the Secret and in the set',
      ofCluster,
      { ...registered(NEW), ...selecting(NEW) },
      RACE,
    ],
    [
      'the set comes to select a label that was there',
      { ...ofCluster, ...registered({ ...OLD, ...NEW }) },
      selecting(NEW),
      [],
    ],
    [
      'a StatefulSet that retains its claims moves to another Application',
      { ...base, ...database('Retain') },
      {
        'db/claim.yaml': undefined,
        'apps/second.yaml': second,
        'b/db.yaml': database('Retain')['db/claim.yaml'],
      },
      [],
      'data-db-1',
    ],
    [
      'the ordinals of such replicas shift',
      { ...base, ...database('Delete') },
      shifted,
      ['object-removed StatefulSet/db'],
      'data-db-1',
    ],
  ];
}
