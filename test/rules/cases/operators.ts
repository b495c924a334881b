import { withValue } from '../../../core/data';
import { workload } from '../../support/charts';
import { storageClass } from '../../support/manifests';
import {
  annotated,
  change,
  claim,
  edit,
  hook,
  labelled,
  onArgocd,
  option,
  removal,
  resettle,
  resync,
  synced,
  withSpec,
} from './changes';
import { object, snapshotClass } from './given';
import {
  clickhouse,
  cnpg,
  crunchy,
  custom,
  dataVolume,
  disk,
  elasticsearch,
  kafka,
  ledger,
  machine,
  mariadb,
  minio,
  mongodb,
  nodePool,
  perconaPostgres,
  prometheus,
  pxc,
  rabbitmq,
  request,
  setting,
  template,
  topic,
  unknown,
  zalando,
} from './operated';

const error = ({ kind, metadata }) => `error ${kind}/${metadata.name}`;
const warning = (one) => error(one).replace('error', 'warning');
/** A row in which a field of the object changes, with an error in these words or with nothing. */
const row = (title, one, path, value?, words?) => [
  title,
  setting(one, path, value),
  ...(words ? [error(one), words] : []),
];

const fast = (fields = {}) => storageClass('fast', 'example.com/disk', fields);
const DEFAULT = annotated(fast(), { 'storageclass.kubernetes.io/is-default-class': 'true' });
const RETAIN = { reclaimPolicy: 'Retain' };
const beside = (one, other) => edit([one, other], other);
const [BOTH, REPLACE] = ['Force=true,Replace=true', { options: ['Replace=true'] }];
const [GO, STAY, REFUSES] = [/claims go with it/, /claims stay behind/, /operator refuses/];
const keeping = object('acid.zalan.do/v1', 'OperatorConfiguration', 'a', {
  configuration: { kubernetes: { enable_persistent_volume_claim_deletion: false } },
});
const kept = withSpec(elasticsearch, { volumeClaimDeletePolicy: 'DeleteOnScaledownOnly' });
const database = (spec) => custom('postgresql.cnpg.io/v1', 'Database', spec);
const schema = (spec) => custom('k8s.mariadb.com/v1alpha1', 'Database', spec);
const statefulSet = (whenDeleted) =>
  workload(
    'StatefulSet',
    'db',
    {},
    { volumeClaimTemplates: [template('data')], persistentVolumeClaimRetentionPolicy: { whenDeleted } },
  );

const SNAPSHOTS = 'snapshot.storage.k8s.io/v1';
const snapshot = custom(SNAPSHOTS, 'VolumeSnapshot', { volumeSnapshotClassName: 'snap' });
const content = custom(SNAPSHOTS, 'VolumeSnapshotContent', { deletionPolicy: 'Retain' });
const policy = (deletionPolicy) => snapshotClass('a', { deletionPolicy });
const volume = (name, csi = {}, spec = {}) =>
  object('v1', 'PersistentVolume', name, {
    spec: { accessModes: ['ReadWriteMany'], csi: { driver: 'a', volumeHandle: 'a', ...csi }, ...spec },
  });
const [a, b, elsewhere] = [volume('a'), volume('b'), volume('b', { volumeAttributes: { share: 'b' } })];
const restored = withSpec(claim, { dataSourceRef: { kind: 'PersistentVolumeClaim', name: 'a' } });

const marked = (name, annotations?) =>
  withValue(nodePool, 'spec.template.persistentVolumeClaim.metadata', {
    labels: { 'app.kubernetes.io/instance': name },
    annotations,
  });
const OLD = onArgocd('2.14');
const tracking = (method) =>
  object('v1', 'ConfigMap', 'argocd-cm', { data: { 'application.resourceTrackingMethod': method } });

export const TABLES = {
  'object-removed': [
    ...[cnpg, crunchy, elasticsearch, zalando, rabbitmq, clickhouse, dataVolume, machine].map((one) => [
      `a ${one.kind}, with its claims`,
      removal(one),
      error(one),
      GO,
    ]),
    ...[kept, kafka, nodePool, prometheus, mariadb, minio, pxc, mongodb, perconaPostgres].map((one) => [
      `a ${one.kind}, without its claims`,
      removal(one),
      error(one),
      STAY,
    ]),
    row('a renamed database', cnpg, 'metadata.name', 'other', /will be deleted/),
    row('a database in another namespace', cnpg, 'metadata.namespace', 'other', /will be deleted/),
    row('a database in a new API version', crunchy, 'apiVersion', 'postgres-operator.crunchydata.com/v1'),
    ['an operator that is told to keep claims', beside(zalando, keeping), error(zalando), STAY],
    [
      'a Kafka whose topics are in node pools',
      beside(withValue(kafka, 'spec', {}), nodePool),
      error(kafka),
      /brokers stop/,
    ],
    ['an ephemeral Kafka', removal(withValue(kafka, 'spec.kafka.storage', { type: 'ephemeral' }))],
    ['a Prometheus without storage', removal(withValue(prometheus, 'spec', {}))],
    ['a topic', removal(topic), error(topic), /every message/],
    ['a topic that is not managed', removal(annotated(topic, { 'strimzi.io/managed': 'false' }))],
    ['a Database that is dropped', removal(schema({})), 'error Database/db', /drops the database/],
    ['a Database that is retained', removal(database({}))],
    ['an unknown kind with a claim template', removal(ledger), error(ledger), /may go with it/],
    [
      'one with a size',
      removal(unknown({ persistence: { size: '1Gi' } })),
      error(ledger),
      /spec.persistence/,
    ],
    ['one with a bare size', removal(unknown({ dataVolumeSize: '1Gi' })), error(ledger)],
    ['one whose persistence is on', removal(unknown({ persistence: { enabled: true } })), error(ledger)],
    ['one with disks', removal(unknown({ disks: ['sdb'] })), error(ledger), /may erase/],
    ['one whose persistence is off', removal(unknown({ persistence: { enabled: false, size: '1Gi' } }))],
    [
      'one with scratch space',
      removal(
        unknown({
          volumes: [{ ephemeral: { volumeClaimTemplate: template('a') } }],
          resources: { requests: { 'ephemeral-storage': '1Gi' } },
        }),
      ),
    ],
    ['an address pool', removal(unknown({ addresses: ['192.0.2.0/24'], size: 8 }, 'IPAddressPool'))],
    [
      'a workflow',
      removal(custom('argoproj.io/v1alpha1', 'WorkflowTemplate', { volumeClaimTemplates: [template('a')] })),
    ],
    [
      'a claim in a class that retains',
      beside(withSpec(claim, { storageClassName: 'fast' }), fast(RETAIN)),
      error(claim),
      /StorageClass\/fast has reclaim policy Retain/,
    ],
    [
      'a claim in the default class',
      beside(claim, DEFAULT),
      error(claim),
      /StorageClass\/fast has reclaim policy Delete/,
    ],
    [
      'a claim with a volume of its own',
      edit([withSpec(claim, { volumeName: 'a' }), a, DEFAULT], [a, DEFAULT]),
      error(claim),
      /PersistentVolume\/a has reclaim policy Retain/,
    ],
    [
      "an operator's claims in a known class",
      beside(cnpg, fast(RETAIN)),
      error(cnpg),
      /fast has reclaim policy Retain/,
    ],
    [
      "a StatefulSet's claims in a known class",
      beside(statefulSet('Delete'), DEFAULT),
      'error StatefulSet/db',
      /fast has reclaim policy Delete/,
    ],
    ['a snapshot', removal(snapshot), error(snapshot), /Git does not show/],
    [
      'a snapshot whose class deletes',
      beside(snapshot, policy('Delete')),
      error(snapshot),
      /snapshot itself goes/,
    ],
    [
      'a snapshot whose class retains',
      beside(snapshot, policy('Retain')),
      warning(snapshot),
      /snapshot itself stays/,
    ],
  ],

  'object-destroyed': [
    ['a database that gains Force and Replace', edit(cnpg, option(cnpg, BOTH)), error(cnpg), GO],
    ['one whose live object has them', edit(option(cnpg, BOTH), cnpg), error(cnpg)],
    [
      "one with Force and its Application's Replace",
      resync(option(ledger, 'Force=true'), {}, REPLACE),
      error(ledger),
    ],
    ['a Prometheus that finds its claims again', resync(option(prometheus, BOTH))],
    ['a snapshot that is taken before each sync', resync(hook(snapshot))],
  ],

  'claims-changed': [
    row('a shrunk database', cnpg, 'spec.storage.size', '5Gi', /shrinks spec.storage from 10Gi to 5Gi/),
    row('a smaller unit', zalando, 'spec.volume.size', '10G', /shrinks/),
    row('the same size in another unit', cnpg, 'spec.storage.size', '10240Mi'),
    row('a grown database', cnpg, 'spec.storage.size', '1Ti'),
    [
      'growth in a class that forbids it',
      setting(cnpg, 'spec.storage.size', '1Ti', [fast()]),
      warning(cnpg),
      /keep their size/,
    ],
    row('a short form spelt out', cnpg, 'spec.storage', {
      pvcTemplate: { ...request(), storageClassName: 'fast' },
    }),
    row(
      'another class',
      cnpg,
      'spec.storage.storageClass',
      'slow',
      /class of spec.storage from fast to slow/,
    ),
    [
      'a misspelt class that is corrected',
      setting(withValue(cnpg, 'spec.storage.storageClass', 'fsat'), 'spec.storage.storageClass', 'fast', [
        fast(),
      ]),
      warning(cnpg),
      /repair of a typo/,
    ],
    ['the default class by name', setting(zalando, 'spec.volume.storageClass', 'fast', [DEFAULT])],
    [
      'a class that may be the default',
      setting(zalando, 'spec.volume.storageClass', 'fast'),
      warning(zalando),
    ],
    row(
      'other access modes',
      pxc,
      'spec.pxc.volumeSpec.persistentVolumeClaim.accessModes',
      ['ReadWriteMany'],
      /accessModes/,
    ),
    row('a dropped WAL volume', cnpg, 'spec.walStorage', undefined, REFUSES),
    row('a new tablespace', cnpg, 'spec.tablespaces', [{ name: 'a', storage: { size: '1Gi' } }]),
    row('a renamed instance set', crunchy, 'spec.instances.0.name', 'b', /deletes those claims/),
    row('a dropped backup volume', crunchy, 'spec.backups', undefined, /repo1/),
    row('a renamed replica set', mongodb, 'spec.replsets.0.name', 'rs1', /stay behind/),
    row('an emptyDir for a claim', pxc, 'spec.pxc.volumeSpec', { emptyDir: {} }, /stay behind/),
    [
      'a renamed node set, whose data moves',
      setting(elasticsearch, 'spec.nodeSets.0.name', 'warm'),
      warning(elasticsearch),
      /first moves/,
    ],
    row('the last data nodes', elasticsearch, 'spec.nodeSets.0', undefined, /deletes those claims/),
    row(
      'the last data nodes, scaled to none',
      elasticsearch,
      'spec.nodeSets.0.count',
      0,
      /deletes those claims/,
    ),
    row('fewer data nodes', elasticsearch, 'spec.nodeSets.0.count', 2),
    row(
      'node sets in another order',
      elasticsearch,
      'spec.nodeSets',
      elasticsearch.spec.nodeSets.toReversed(),
    ),
    row(
      "a node set's renamed template",
      elasticsearch,
      'spec.nodeSets.0.volumeClaimTemplates',
      [template('a')],
      REFUSES,
    ),
    [
      'a refused change with Force',
      setting(option(elasticsearch, 'Force=true'), 'spec.nodeSets.0.volumeClaimTemplates'),
      error(elasticsearch),
      /to 1Gi.*Force=true has Argo CD delete/,
    ],
    row('a volume that leaves a JBOD', nodePool, 'spec.storage.volumes', [disk(1)], /data-0.*stay behind/),
    row('a volume that joins it', nodePool, 'spec.storage.volumes', [disk(2), disk(0), disk(1)]),
    row('brokers made ephemeral', kafka, 'spec.kafka.storage', { type: 'ephemeral' }, REFUSES),
    [
      'brokers that move to the pool kafka',
      edit(kafka, [withValue(kafka, 'spec', {}), withValue(nodePool, 'metadata.name', 'kafka')]),
    ],
    [
      'brokers that move to another pool',
      edit(kafka, [withValue(kafka, 'spec', {}), nodePool]),
      error(kafka),
    ],
    row(
      'a renamed claim template',
      prometheus,
      'spec.storage.volumeClaimTemplate.metadata.name',
      'a',
      /starts empty/,
    ),
    row(
      'its default name spelt out',
      prometheus,
      'spec.storage.volumeClaimTemplate.metadata.name',
      'prometheus-db-db',
    ),
    row('an emptyDir that wins over it', prometheus, 'spec.storage.emptyDir', {}, /stay behind/),
    row('an ephemeral MariaDB', mariadb, 'spec.storage.ephemeral', true, /stay behind/),
    row('a RabbitMQ without a claim', rabbitmq, 'spec.persistence.storage', '0', REFUSES),
    row('a RabbitMQ below its default size', rabbitmq, 'spec.persistence.storage', '1Gi', /shrinks/),
    row('a pool with more servers', minio, 'spec.pools.0.servers', 8, /servers.*from 4 to 8.*decommission/),
    row('a further pool', minio, 'spec.pools.1', { name: 'b', volumeClaimTemplate: template('data') }),
    row(
      'fewer shards',
      clickhouse,
      'spec.configuration.clusters.0.layout.shardsCount',
      1,
      /2 to 1 shards.*deletes/,
    ),
    row(
      'fewer members of an unknown kind',
      unknown({ size: 3, storageClass: 'a', volumeSize: '1Gi' }),
      'spec.size',
      2,
    ),
    row(
      'a size below a class',
      unknown({ storage: { storageClass: 'a', data: { volumeSize: '2Gi' } } }),
      'spec.storage.data.volumeSize',
      '1Gi',
      /shrinks/,
    ),
    row(
      'persistence that is switched off',
      unknown({ persistence: { enabled: true } }),
      'spec.persistence.enabled',
      false,
      /not known/,
    ),
    row(
      'persistence that is spelt out',
      unknown({ persistence: { enabled: true } }),
      'spec.persistence.data',
      request(),
    ),
    row('fewer replicas of each', clickhouse, 'spec.configuration.clusters.0.layout.replicasCount', 1),
    row('a template that nothing names', clickhouse, 'spec.defaults', undefined, /deletes those claims/),
    row(
      "a disk's new source",
      dataVolume,
      'spec.source.http.url',
      'https://a:b@example.com/c?d',
      /"https:..example.com.c".*refuses/,
    ),
    row("a machine's renamed disk", machine, 'spec.dataVolumeTemplates.0.metadata.name', 'a', /claims root/),
    row(
      "an unknown kind's renamed template",
      ledger,
      'spec.nodes.0.volumeClaimTemplate.metadata.name',
      'a',
      /not known/,
    ),
    row(
      "an unknown kind's smaller size",
      ledger,
      'spec.nodes.0.volumeClaimTemplate.spec',
      request('1Gi'),
      /shrinks/,
    ),
    row("an unknown kind's larger size", ledger, 'spec.nodes.0.volumeClaimTemplate.spec', request('1Ti')),
    row(
      'another setting beside it',
      unknown({ storage: { volumeClaimTemplate: template('a') } }),
      'spec.storage.retention',
      '1d',
    ),
  ],

  'protection-lifted': [
    row('a delete policy that goes', kept, 'spec.volumeClaimDeletePolicy', undefined, GO),
    row('one that comes', elasticsearch, 'spec.volumeClaimDeletePolicy', 'DeleteOnScaledownOnly'),
    row('deleteClaim', nodePool, 'spec.storage.volumes.1.deleteClaim', true, /deleteClaim is true/),
    row("Percona's finalizer", pxc, 'metadata.finalizers', ['percona.com/delete-pxc-pvc'], GO),
    row('another of its finalizers', pxc, 'metadata.finalizers', ['percona.com/delete-ssl']),
    row('whenDeleted', prometheus, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted', 'Delete', GO),
    row('whenScaled', mariadb, 'spec.storage.pvcRetentionPolicy.whenScaled', 'Delete', /scales down/),
    row("an operator's own setting", keeping, 'configuration', {}, /claims go with the cluster/),
    row('ensure: absent', database({}), 'spec.ensure', 'absent', /drops its database/),
    row(
      'a snapshot class that starts to delete',
      policy('Retain'),
      'deletionPolicy',
      'Delete',
      /no longer Retain/,
    ),
    row('one that starts to retain', policy('Delete'), 'deletionPolicy', 'Retain'),
    row("a snapshot's content", content, 'spec.deletionPolicy', 'Delete', /no longer Retain/),
  ],

  'immutable-field': [
    row('another data source', restored, 'spec.dataSourceRef.name', 'b', /dataSourceRef.*sync will fail/),
    row(
      'a data source for a claim that exists',
      claim,
      'spec.dataSource',
      restored.spec.dataSourceRef,
      /sync will fail/,
    ),
    row('a data source that is taken out of Git', restored, 'spec.dataSourceRef'),
    [
      'a forced one',
      setting(option(restored, 'Force=true'), 'spec.dataSourceRef.name', 'b', [DEFAULT]),
      error(claim),
      /made again.*fast has reclaim policy Delete/,
    ],
  ],

  'unsafe-sync-option': [
    ['Force and Replace on a database', synced(option(cnpg, BOTH)), error(cnpg), /At every sync.*made again/],
    [
      'the same on a StatefulSet that keeps its claims',
      synced(option(statefulSet('Retain'), BOTH)),
      'warning StatefulSet/db',
      /data stays/,
    ],
    ['the same on an address pool', synced(option(unknown({}, 'IPAddressPool'), BOTH))],
    ['Force alone', synced(option(cnpg, 'Force=true')), warning(cnpg)],
    ['Force on a class', synced(option(fast(), 'Force=true'))],
    ["an Application's Replace on a claim", synced(claim, REPLACE), error(claim), /sync will fail/],
    [
      'the same, only when it changes',
      synced(claim, { options: ['Replace=true', 'ApplyOutOfSyncOnly=true'] }),
      warning(claim),
    ],
    ['the same on a database', synced(cnpg, REPLACE), warning(cnpg), /deletes nothing/],
    ['the same on a StatefulSet', synced(statefulSet('Delete'), REPLACE)],
    ['a database that gains Force', edit(cnpg, option(cnpg, 'Force=true')), error(cnpg), GO],
    ['one that has had it', edit(option(cnpg, 'Force=true'), labelled(option(cnpg, 'Force=true')))],
    [
      'a StatefulSet that gains Force',
      edit(statefulSet('Delete'), option(statefulSet('Delete'), 'Force=true')),
      'error StatefulSet/db',
    ],
    ['one that keeps its claims', edit(statefulSet('Retain'), option(statefulSet('Retain'), 'Force=true'))],
    ['a new database with Force and Replace', edit([], option(cnpg, BOTH)), error(cnpg)],
    ['Replace that starts no sync, beside Force', resettle(option(cnpg, 'Force=true'), REPLACE), error(cnpg)],
    ['Replace that starts no sync, on a claim', resettle(claim, REPLACE), error(claim)],
    ['Replace that goes', resettle(option(cnpg, 'Force=true'), { options: [] }, REPLACE)],
    ['what object-destroyed reports', edit(cnpg, option(cnpg, BOTH))],
    ['what sync-refused reports', resync(claim, {}, REPLACE)],
    ['what protection-lifted reports', edit(claim, option(claim, 'Force=true'))],
  ],

  'claims-pruned': [
    ['the tracking label on 2.x', synced(marked('one'), OLD), warning(nodePool), /prunes them/],
    ['the same on 3.x', synced(marked('one'))],
    ['3.x that is told to track by label', synced([marked('one'), tracking('label')]), warning(nodePool)],
    ['2.x that is told not to', synced([marked('one'), tracking('annotation')], OLD)],
    ['a label that names no Application', synced(marked('other'), OLD)],
    [
      'claims with Prune=false',
      synced(marked('one', { 'argocd.argoproj.io/sync-options': 'Prune=false' }), OLD),
    ],
    ['a label that comes', edit(nodePool, marked('one'), OLD), warning(nodePool)],
    ['one that was there', resync(marked('one'), OLD)],
  ],

  'shared-volume-handle': [
    ['two shares with one handle', synced([a, elsewhere]), error(b), /PersistentVolume\/a and.*wrong data/],
    [
      'one disk twice',
      synced([a, volume('b', {}, { accessModes: ['ReadWriteOnce'] })]),
      error(b),
      /one writer/,
    ],
    ['one share twice', synced([a, b]), warning(b)],
    [
      'the same with Delete',
      synced([a, volume('b', {}, { persistentVolumeReclaimPolicy: 'Delete' })]),
      error(b),
    ],
    ['two handles', synced([a, volume('b', { volumeHandle: 'b' })])],
    ['two drivers', synced([a, volume('b', { driver: 'b' })])],
    ['a copied volume', edit(a, [a, elsewhere]), error(b)],
    ['one of three that goes', change(synced([a, elsewhere, volume('c')]), synced([a, elsewhere]))],
  ],
};
