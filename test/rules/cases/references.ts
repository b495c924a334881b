import { workload } from '../../support/charts';
import { application, CHARTS, storageClass, withValues } from '../../support/manifests';
import { object } from './given';

const AUTOMATED = { automated: { prune: true } };
const app = (name, namespace = name, syncOptions: string[] = []) =>
  application(name, CHARTS.other, { destination: { namespace }, syncPolicy: { ...AUTOMATED, syncOptions } });
/** Somebody's repository, whose Application `one` has these objects. */
const repo = (objects, more = {}, written = [app('one')]) => ({
  written,
  rendered: { one: objects, ...more },
  isComplete: false,
});
const change = (before, after) => ({ before: repo(before), after: repo(after) });
const adding = (kept, ...added) => change(kept, [...kept, ...added]);

const claim = (name, spec = {}, metadata = {}) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    name,
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec } },
    metadata,
  );
const volume = (name, spec = {}) =>
  object('v1', 'PersistentVolume', name, {
    spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, ...spec },
  });
const mounting = (claimName) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const web = (claimName, name = 'web') => workload('Deployment', name, mounting(claimName));
const TEMPLATES = { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: {} }] };
const postgres = (storage = {}) =>
  object('postgresql.cnpg.io/v1', 'Cluster', 'pg', { spec: { storage: { size: '1Gi', ...storage } } });
const settings = (metadata = {}) => object('v1', 'ConfigMap', 'settings', {}, metadata);

const share = (name, namespace = 'one') =>
  storageClass('share', 'smb.csi.k8s.io', {
    parameters: {
      'csi.storage.k8s.io/node-stage-secret-name': name,
      'csi.storage.k8s.io/node-stage-secret-namespace': namespace,
    },
  });
const secret = (name, metadata = {}) => object('v1', 'Secret', name, {}, metadata);
const external = (name, target = {}) =>
  object('external-secrets.io/v1', 'ExternalSecret', 'login', { spec: { target: { name, ...target } } });
const sealed = (name) => object('bitnami.com/v1alpha1', 'SealedSecret', name);

const DEMOCRATIC = {
  repoURL: 'https://democratic-csi.github.io/charts/',
  chart: 'democratic-csi',
  targetRevision: '0.15.1',
};
const driver = (values) =>
  application('one', withValues(DEMOCRATIC, values), { destination: { namespace: 'one' } });

const FAST = storageClass('fast-disks', 'example.com/a');
const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
const USUAL = storageClass('usual', 'example.com/a', {}, { annotations });
const pinned = (spec = {}, name = 'data') =>
  claim(name, { volumeName: 'archive', storageClassName: '', ...spec });
const naming = (storageClassName, others: object[] = [], metadata = {}) =>
  change(
    [claim('data', {}, metadata), ...others],
    [claim('data', { storageClassName }, metadata), ...others],
  );

const [WEB, DATA, SHARE] = ['Deployment/web', 'PersistentVolumeClaim/data', 'StorageClass/share'];

export const TABLES = {
  'unknown-claim': [
    ['a typo', repo([claim('photos'), web('phtoos')]), `error ${WEB}`, /Did you mean photos\?/],
    ['a last letter that is left out', adding([claim('photos')], web('photo')), `error ${WEB}`],
    ['a suffix on a claim that nothing mounts', adding([claim('photos')], web('photos-pvc')), `error ${WEB}`],
    ['the claim', repo([claim('photos'), web('photos')])],
    ['another number', adding([claim('data-1')], web('data-2')), `warning ${WEB}`],
    ['another short word', adding([claim('media-ro')], web('media-rw')), `warning ${WEB}`],
    ['two names that both exist', adding([claim('app-config'), claim('app-configs')], web('app-configs'))],
    ['an absent claim', adding([], web('by-hand')), `warning ${WEB}`],
    ['one that the base mounts too', adding([web('photo', 'old')], web('photo'), claim('photos'))],
    ['absent claims in a repository that has none', repo([web('by-hand')])],
    [
      'a claim in another namespace',
      adding([claim('photos', {}, { namespace: 'two' })], web('photos')),
      `error ${WEB}`,
      /in the namespace two/,
    ],
    [
      'a name that several namespaces have',
      adding(
        ['two', 'three'].map((namespace) => claim('data', {}, { namespace })),
        web('data'),
      ),
      `warning ${WEB}`,
    ],
    ["a StatefulSet's claim", adding([workload('StatefulSet', 'db', {}, TEMPLATES)], web('data-db-3'))],
    ['a typo of it', adding([workload('StatefulSet', 'db', {}, TEMPLATES)], web('dta-db-0')), `error ${WEB}`],
    [
      'a volume that a template replaces',
      adding([], workload('StatefulSet', 'db', mounting('x'), TEMPLATES)),
    ],
    ["an operator's claim", adding([postgres()], web('pg-1'))],
    [
      'a typo beside a chart that is only a placeholder',
      {
        ...repo([claim('photos'), web('photo')], { two: [] }, [app('one'), app('two', 'one')]),
        render: { keys: { takesValues: () => false } },
      },
      `warning ${WEB}`,
    ],
    ["a plugin's placeholder", adding([], web('<path:kv#claim>'))],
    ['a removed claim, which has its own finding', change([claim('a'), web('a')], [web('a')])],
  ],
  'unknown-volume': [
    ['a typo', repo([volume('archives'), pinned()]), `error ${DATA}`],
    ['the volume', repo([volume('archive'), pinned()])],
    ['an absent volume', adding([], pinned()), `warning ${DATA}`],
    ['a provisioned one', adding([], pinned({ volumeName: 'pvc-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f' }))],
  ],
  'unbindable-claim': [
    ['a volume that fits', repo([volume('archive'), pinned()])],
    [
      'one that is too small',
      repo([volume('archive', { capacity: { storage: '1Mi' } }), pinned()]),
      `error ${DATA}`,
    ],
    ['another class', adding([volume('archive', { storageClassName: 'a' })], pinned()), `error ${DATA}`],
    [
      'another access mode',
      adding([volume('archive')], pinned({ accessModes: ['ReadWriteMany'] })),
      `error ${DATA}`,
    ],
    ['another volume mode', adding([volume('archive')], pinned({ volumeMode: 'Block' })), `error ${DATA}`],
    [
      'the default class',
      adding([volume('archive'), USUAL], pinned({ storageClassName: undefined })),
      `error ${DATA}`,
      /gets the default class usual/,
    ],
    ['a volume that is taken', adding([volume('archive'), pinned({}, 'first')], pinned()), `error ${DATA}`],
    [
      'one that is reserved for another',
      adding([volume('archive', { claimRef: { namespace: 'two', name: 'data' } })], pinned()),
      `error ${DATA}`,
    ],
    [
      'one that is reserved for it, and is not checked',
      adding(
        [volume('archive', { storageClassName: 'a', claimRef: { namespace: 'one', name: 'data' } })],
        pinned(),
      ),
    ],
    [
      'a bound volume that changes',
      change([volume('archive'), pinned()], [volume('archive', { storageClassName: 'a' }), pinned()]),
    ],
    [
      'a volume that comes into Git later',
      adding([pinned()], volume('archive', { storageClassName: 'a' })),
      `warning ${DATA}`,
    ],
  ],
  'unknown-class': [
    ["an operator's typo", adding([FAST], postgres({ storageClass: 'fast-disk' })), 'error Cluster/pg'],
    ["an operator's class", adding([FAST], postgres({ storageClass: 'fast-disks' }))],
    ['a class that comes with the cluster', adding([FAST], postgres({ storageClass: 'gp3' }))],
    [
      'another generation',
      adding([storageClass('gp3', 'a')], claim('data', { storageClassName: 'gp2' })),
      `warning ${DATA}`,
    ],
  ],
  'object-removed': [
    [
      'a class that is still used',
      change(
        [FAST, postgres({ storageClass: 'fast-disks' }), claim('data', { storageClassName: 'fast-disks' })],
        [postgres({ storageClass: 'fast-disks' }), claim('data', { storageClassName: 'fast-disks' })],
      ),
      'error StorageClass/fast-disks',
      /still used by Cluster\/pg in one, PersistentVolumeClaim\/data in one\./,
    ],
  ],
  'unknown-secret': [
    ['a typo', repo([sealed('nas-login'), share('nas-logn')]), `error ${SHARE}`],
    ['a sealed Secret', repo([sealed('nas-login'), share('nas-login')])],
    ['the target of an ExternalSecret', adding([external('nas')], share('nas'))],
    ['another namespace', adding([external('nas')], share('nas', 'two')), `error ${SHARE}`],
    ["a name without Kustomize's hash", adding([secret('nas-7h8g5k2m9t')], share('nas')), `error ${SHARE}`],
    [
      'a Secret that is copied',
      adding(
        [secret('nas', { annotations: { 'replicator.v1.mittwald.de/replicate-to': 'two' } })],
        share('nas', 'two'),
      ),
    ],
    [
      'one of a SopsSecret',
      adding(
        [
          sealed('other'),
          object('isindir.github.com/v1alpha3', 'SopsSecret', 'all', {
            spec: { secretTemplates: [{ name: 'nas' }] },
          }),
        ],
        share('nas'),
      ),
    ],
    [
      'one of an unknown controller',
      adding([sealed('other'), object('example.com/v1', 'Item', 'nas')], share('nas')),
    ],
    ['one for each claim', adding([sealed('other')], share('${pvc.name}'))],
    ['an absent one', adding([sealed('other')], share('nas')), `warning ${SHARE}`],
    ['a repository without Secrets', adding([], share('nas'))],
    [
      'a typo in a volume',
      adding(
        [sealed('nas-login')],
        volume('a', { csi: { nodeStageSecretRef: { name: 'naslogin', namespace: 'one' } } }),
      ),
      'error PersistentVolume/a',
    ],
    [
      "a typo in a driver's values",
      repo([sealed('truenas')], {}, [driver({ driver: { existingConfigSecret: 'truneas' } })]),
      'error Application/one',
    ],
    [
      'a renamed target',
      change([external('nas'), share('nas')], [external('storage'), share('nas')]),
      `error ${SHARE}`,
      /replaces it with one\/storage/,
    ],
    ['a deleted maker', change([external('nas'), share('nas')], [share('nas')]), `error ${SHARE}`],
    [
      'one whose Secret stays',
      change([external('nas', { creationPolicy: 'Orphan' }), share('nas')], [share('nas')]),
      `warning ${SHARE}`,
    ],
    [
      'a sealed Secret without an owner',
      change(
        [
          {
            ...sealed('nas'),
            spec: {
              template: {
                metadata: { annotations: { 'sealedsecrets.bitnami.com/skip-set-owner-references': 'true' } },
              },
            },
          },
          share('nas'),
        ],
        [share('nas')],
      ),
      `warning ${SHARE}`,
    ],
    [
      'an orphaned Secret of every namespace',
      change(
        [
          object('external-secrets.io/v1', 'ClusterExternalSecret', 'nas', {
            spec: { externalSecretSpec: { target: { creationPolicy: 'Orphan' } } },
          }),
          share('nas'),
        ],
        [share('nas')],
      ),
      `warning ${SHARE}`,
    ],
    [
      'another maker of the same Secret',
      change([sealed('nas'), share('nas')], [external('nas'), share('nas')]),
    ],
  ],
  'unknown-namespace': [
    [
      'a typo',
      repo([settings({ namespace: 'kube-sytem' })]),
      'error Application/one',
      /Did you mean kube-system\?/,
    ],
    ['a built-in namespace', repo([settings({ namespace: 'kube-system' })])],
    [
      'a new Application',
      { before: { isComplete: false }, after: repo([settings()]) },
      'warning Application/one',
      /Add CreateNamespace=true/,
    ],
    [
      'one that creates it',
      {
        before: { isComplete: false },
        after: repo([settings()], {}, [app('one', 'one', ['CreateNamespace=true'])]),
      },
    ],
    [
      'an object beside its destination',
      adding([], settings({ namespace: 'wiki' })),
      'warning Application/one',
      /only the namespace of the destination/,
    ],
    [
      'one with its Namespace',
      adding([], settings({ namespace: 'wiki' }), object('v1', 'Namespace', 'wiki')),
    ],
    ['one that the base syncs into', adding([], settings())],
  ],
  'default-class-named': [
    ['an unknown default', naming('fast-disks'), `warning ${DATA}`],
    ['the default', naming('usual', [USUAL])],
    ['another than the default, which has its own finding', naming('fast-disks', [USUAL])],
    [
      "another than the distribution's",
      {
        before: { ...naming('a').before, facts: { distribution: 'k3s' } },
        after: { ...naming('a').after, facts: { distribution: 'k3s' } },
      },
      `error ${DATA}`,
    ],
    [
      'an unknown default under Force',
      naming('a', [], { annotations: { 'argocd.argoproj.io/sync-options': 'Force=true' } }),
      `error ${DATA}`,
    ],
  ],
  'immutable-field': [
    ['a claim that names another class than the default', naming('fast-disks', [USUAL]), `error ${DATA}`],
    [
      'one that no longer names the default',
      change([USUAL, claim('data', { storageClassName: 'usual' })], [USUAL, claim('data')]),
      `error ${DATA}`,
    ],
  ],
};
