import { withValue } from '../../../core/data';
import { edit } from './changes';
import { object } from './given';

/* Custom resources that hold data. Each is named `db`. */

export const request = (storage = '10Gi') => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage } },
});
export const template = (name) => ({ metadata: { name }, spec: request() });
export const custom = (apiVersion, kind, spec, metadata?) =>
  object(apiVersion, kind, 'db', { spec }, metadata);
/** A change of one field. Without a value the field goes. */
export const setting = (one, path, value?, beside = []) =>
  edit([one, ...beside], [withValue(one, path, value), ...beside]);

export const cnpg = custom('postgresql.cnpg.io/v1', 'Cluster', {
  storage: { size: '10Gi', storageClass: 'fast' },
  walStorage: { pvcTemplate: request() },
});
export const zalando = custom('acid.zalan.do/v1', 'postgresql', { volume: { size: '10Gi' } });
const instances = [{ name: 'a', dataVolumeClaimSpec: request() }];
export const crunchy = custom('postgres-operator.crunchydata.com/v1beta1', 'PostgresCluster', {
  instances,
  backups: { pgbackrest: { repos: [{ name: 'repo1', volume: { volumeClaimSpec: request() } }] } },
});
export const perconaPostgres = custom('pgv2.percona.com/v2', 'PerconaPGCluster', { instances });
const volumeSpec = { persistentVolumeClaim: request() };
export const pxc = custom('pxc.percona.com/v1', 'PerconaXtraDBCluster', { pxc: { volumeSpec } });
export const mongodb = custom('psmdb.percona.com/v1', 'PerconaServerMongoDB', {
  replsets: [{ name: 'rs0', volumeSpec }],
});
export const elasticsearch = custom('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', {
  nodeSets: [
    { name: 'hot', count: 3, volumeClaimTemplates: [template('elasticsearch-data')] },
    { name: 'masters', count: 3, config: { 'node.roles': ['master'] } },
  ],
});
const STRIMZI = 'kafka.strimzi.io/v1beta2';
export const disk = (id) => ({ id, type: 'persistent-claim', size: '10Gi' });
const storage = { type: 'jbod', volumes: [disk(0), disk(1)] };
export const kafka = custom(STRIMZI, 'Kafka', { kafka: { storage } });
export const nodePool = custom(
  STRIMZI,
  'KafkaNodePool',
  { storage },
  { labels: { 'strimzi.io/cluster': 'db' } },
);
export const topic = custom(STRIMZI, 'KafkaTopic', {});
export const prometheus = custom('monitoring.coreos.com/v1', 'Prometheus', {
  storage: { volumeClaimTemplate: { spec: request() } },
});
export const mariadb = custom('k8s.mariadb.com/v1alpha1', 'MariaDB', { storage: { size: '10Gi' } });
export const rabbitmq = custom('rabbitmq.com/v1beta1', 'RabbitmqCluster', {});
export const minio = custom('minio.min.io/v2', 'Tenant', {
  pools: [{ name: 'a', servers: 4, volumeClaimTemplate: template('data') }],
});
export const clickhouse = custom('clickhouse.altinity.com/v1', 'ClickHouseInstallation', {
  defaults: { templates: { dataVolumeClaimTemplate: 'data' } },
  configuration: { clusters: [{ name: 'main', layout: { shardsCount: 2, replicasCount: 2 } }] },
  templates: { volumeClaimTemplates: [{ name: 'data', spec: request() }] },
});
export const dataVolume = custom('cdi.kubevirt.io/v1beta1', 'DataVolume', { storage: request() });
export const machine = custom('kubevirt.io/v1', 'VirtualMachine', {
  dataVolumeTemplates: [{ metadata: { name: 'root' }, spec: { pvc: request() } }],
});
export const unknown = (spec, kind = 'Ledger') => custom('example.com/v1', kind, spec);
export const ledger = unknown({ nodes: [{ name: 'a', volumeClaimTemplate: template('data') }] });
