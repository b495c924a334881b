import { withValue } from '../../../core/data';
import { toYaml } from '../../../core/yaml-text';
import { change } from './changes';
import { object, written } from './given';
import { cephObject, chart, configMap, installed, running } from './storage-given';

const [ONE, WARNED] = ['error Application/one', 'warning Application/one'];

/** One value of a chart goes from one thing to another. */
const valueEdit = (name, key, from, to, rest = {}) =>
  change(...[from, to].map((value) => installed(name, withValue(rest, key, value))));
const configEdit = (key, from, to, rest?) =>
  valueEdit('democratic-csi', `driver.config.${key}`, from, to, rest);

const zfs = (datasetParentName, password = 'one') => ({
  zfs: { datasetParentName },
  httpConnection: { password },
});
const configSecret = (...given) =>
  object('v1', 'Secret', 'config', { stringData: { 'driver-config-file.yaml': toYaml(zfs(...given)) } });
const encodedSecret = (parent) =>
  object('v1', 'Secret', 'config', { data: { 'driver-config-file.yaml': btoa(toYaml(zfs(parent))) } });
const democratic = (parent) =>
  installed('democratic-csi', { driver: { config: zfs(parent) } }, [configSecret(parent)]);
const aliased = (parent) =>
  installed('umbrella', { nas: { driver: { config: zfs(parent) } } }, [
    running('ghcr.io/democratic-csi/democratic-csi:v1.9.3'),
  ]);
const portals = (targetPortal, targetPortals) => ({ targetPortal, targetPortals });
const clusters = (...ids) => ids.map((clusterID) => ({ clusterID, monitors: ['192.0.2.1'] }));
const csiConfig = (...ids) => written(configMap('config.json', JSON.stringify(clusters(...ids))));
const paths = (...list) => [{ node: 'DEFAULT_PATH_FOR_NON_LISTED_NODES', paths: list }];
const DATA_PATH = { defaultSettings: { defaultDataPath: '/data' } };
const nodes = (...names) =>
  written(cephObject('CephCluster', { storage: { nodes: names.map((name) => ({ name })) } }));
const localPath = (name, tag = 'v0.0.36') =>
  written(
    running(`rancher/local-path-provisioner:${tag}`, { command: ['start', '--provisioner-name', name] }),
  );
const released = (releaseName, values = {}) =>
  written(withValue(chart('local-path-provisioner', values), 'spec.source.helm.releaseName', releaseName));
const FIXED_NAME = { storageClass: { provisionerName: 'a/b' } };

const dataPools = (...names) =>
  written(cephObject('CephFilesystem', { dataPools: names.map((name) => ({ name })) }));
const pool = (spec) => written(cephObject('CephBlockPool', spec));
const bucket = (spec) => written(object('objectbucket.io/v1alpha1', 'ObjectBucketClaim', 'photos', { spec }));

const FLAG = 'defaultSettings.deletingConfirmationFlag';
const flagSetting = (value) =>
  object('longhorn.io/v1beta2', 'Setting', 'deleting-confirmation-flag', { value });
const cleanup = (cleanupPolicy) => cephObject('CephCluster', { cleanupPolicy });
const DESTROY = { confirmation: 'yes-really-destroy-data' };
const flagFile = (value) =>
  installed('umbrella', {}, [configMap('default-setting.yaml', `deleting-confirmation-flag: ${value}`)]);

export const TABLES = {
  'backend-changed': [
    [
      'a parent dataset',
      configEdit('zfs.datasetParentName', 'tank/a', 'tank/b'),
      ONE,
      /from tank\/a to tank\/b/,
    ],
    ['the same dataset with a slash', configEdit('zfs.datasetParentName', 'tank/a', 'tank/a/')],
    [
      'a dataset and the Secret that holds it',
      change(democratic('tank/a'), democratic('tank/b')),
      ONE,
      /datasetParentName changes\./,
    ],
    [
      'a dataset in a subchart',
      valueEdit('umbrella', 'democratic-csi.driver.config', zfs('a'), zfs('b')),
      ONE,
    ],
    [
      'a dataset in a subchart that is off',
      valueEdit('umbrella', 'democratic-csi.driver.config', zfs('a'), zfs('b'), {
        'democratic-csi': { enabled: false },
      }),
    ],
    ['a dataset in a subchart with an alias', change(aliased('a'), aliased('b')), ONE, /^nas\.driver/],
    [
      'a dataset in a Secret of its own, which is not shown',
      change(written(configSecret('tank/a')), written(encodedSecret('tank/b'))),
      'error Secret/config',
      /zfs\.datasetParentName changes\./,
    ],
    ['a password beside the dataset', change(written(configSecret('a')), written(configSecret('a', 'two')))],
    [
      'a configuration that does not parse',
      change(written(configMap('config.json', '[')), written(configMap('config.json', '{'))),
    ],
    ['a portal', configEdit('iscsi', portals('a:3260'), portals('b:3260')), ONE],
    [
      'a second portal, and the default port',
      configEdit('iscsi', portals('a'), portals('', ['a:3260', 'b'])),
    ],
    ['an NFS host', configEdit('nfs.shareHost', 'a', 'b'), ONE],
    ["the address of the server's API", configEdit('httpConnection.host', 'a', 'b'), WARNED],
    ['NFS in the place of iSCSI', configEdit('driver', 'freenas-iscsi', 'freenas-nfs'), ONE],
    ['the API in the place of SSH', configEdit('driver', 'freenas-nfs', 'freenas-api-nfs')],
    [
      'a configuration that Git no longer shows',
      valueEdit('democratic-csi', 'driver.existingConfigSecret', undefined, 'a'),
      WARNED,
    ],
    ['a cluster id', valueEdit('ceph-csi-rbd', 'csiConfig', clusters('a'), clusters('b')), ONE],
    ['a cluster id in a ConfigMap', change(csiConfig('a'), csiConfig('b')), 'error ConfigMap/config'],
    ['a second cluster id', change(csiConfig('a'), csiConfig('b', 'a'))],
    [
      "the monitors' folder",
      valueEdit('rook-ceph-cluster', 'cephClusterSpec.dataDirHostPath', '/a', '/b'),
      ONE,
    ],
    ['a node of Ceph that goes', change(nodes('a', 'b'), nodes('a')), 'warning CephCluster/ceph'],
    ['a data pool that is renamed', change(dataPools('a'), dataPools('b')), 'error CephFilesystem/ceph'],
    ['a data pool that is added', change(dataPools('a'), dataPools('a', 'b'))],
    [
      'a pool that turns to erasure coding',
      change(pool({ replicated: { size: 3 } }), pool({ erasureCoded: { dataChunks: 2 } })),
      'error CephBlockPool/ceph',
    ],
    ['a pool with more copies', change(pool({ replicated: { size: 2 } }), pool({ replicated: { size: 3 } }))],
    [
      'another bucket',
      change(bucket({ bucketName: 'a' }), bucket({ bucketName: 'b' })),
      'error ObjectBucketClaim/photos',
    ],
    ['a node of Ceph that comes', change(nodes('a'), nodes('a', 'b'))],
    ["Longhorn's data path", change(installed('longhorn'), installed('longhorn', DATA_PATH)), WARNED],
    [
      'its default spelt out',
      valueEdit('longhorn', 'defaultSettings.defaultDataPath', undefined, '/var/lib/longhorn/'),
    ],
    [
      'a chart that goes into a wrapper',
      change(installed('longhorn', DATA_PATH), installed('longhorn', { longhorn: DATA_PATH })),
    ],
    [
      "local-path's folder",
      valueEdit('local-path-provisioner', 'nodePathMap', paths('/a'), paths('/b')),
      WARNED,
    ],
    ['a second folder', valueEdit('local-path-provisioner', 'nodePathMap', paths('/a'), paths('/a', '/b'))],
    ['a region', valueEdit('aws-ebs-csi-driver', 'controller.region', 'eu-west-1', 'eu-west-2'), ONE],
    ['a region that is spelt out', valueEdit('aws-ebs-csi-driver', 'controller.region', '', 'eu-west-2')],
  ],

  'provisioner-changed': [
    ["democratic-csi's name", valueEdit('democratic-csi', 'csiDriver.name', 'a', 'b'), ONE],
    ["SMB's name", valueEdit('csi-driver-smb', 'driver.name', undefined, 'b'), ONE],
    ["Rook's operator namespace", valueEdit('rook-ceph-cluster', 'operatorNamespace', undefined, 'b'), ONE],
    [
      'the same with a fixed prefix',
      valueEdit('rook-ceph-cluster', 'operatorNamespace', 'a', 'b', { csiDriverNamePrefix: 'a' }),
    ],
    ["Rook's prefix", valueEdit('rook-ceph', 'csi.csiDriverNamePrefix', undefined, 'b'), ONE],
    [
      'a prefix that 1.20 no longer reads',
      change(
        installed('rook-ceph', { csi: { csiDriverNamePrefix: 'a' } }, [], 'v1.19.6'),
        installed('rook-ceph', {}, [], 'v1.20.0'),
      ),
    ],
    [
      'a name that follows the release',
      change(released('a'), released('b')),
      ONE,
      /cluster\.local\/a-local-path/,
    ],
    ['a name that does not', change(released('a', FIXED_NAME), released('b', FIXED_NAME))],
    ['a name in a manifest', change(localPath('a/b'), localPath('a/c')), 'error Deployment/driver'],
    ['another image with the same name', change(localPath('a/b'), localPath('a/b', 'v0.0.37'))],
  ],

  'erasure-enabled': [
    ["Longhorn's flag", valueEdit('longhorn', FLAG, undefined, true), ONE, /erases every volume/],
    ['the flag turned off', valueEdit('longhorn', FLAG, true, false)],
    ['the flag as text, as it was', valueEdit('longhorn', FLAG, true, 'true')],
    [
      'the flag in what a subchart renders',
      change(flagFile(false), flagFile(true)),
      'error ConfigMap/config',
    ],
    [
      'the flag as a new Setting',
      change(written(chart('longhorn')), written(chart('longhorn'), flagSetting('true'))),
      'error Setting/deleting-confirmation-flag',
    ],
    [
      'the flag on a first install',
      change(written(), installed('longhorn', withValue({}, FLAG, true))),
      WARNED,
    ],
    [
      'orphans',
      valueEdit(
        'longhorn',
        'defaultSettings.orphanResourceAutoDeletion',
        'instance',
        'instance;replica-data',
      ),
      WARNED,
    ],
    [
      "Ceph's cleanupPolicy",
      change(written(cleanup({ confirmation: '' })), written(cleanup(DESTROY))),
      'error CephCluster/ceph',
      /cleanupPolicy/,
    ],
    [
      'the same in values and in their render',
      change(
        installed('rook-ceph-cluster', {}, [cleanup()]),
        installed('rook-ceph-cluster', { cephClusterSpec: { cleanupPolicy: DESTROY } }, [cleanup(DESTROY)]),
      ),
      ONE,
    ],
    [
      'the disks of other clusters',
      change(written(cleanup()), written(cleanup({ wipeDevicesFromOtherClusters: true }))),
      'error CephCluster/ceph',
    ],
    [
      'only the way to wipe',
      change(
        written(cleanup()),
        written(cleanup({ confirmation: '', sanitizeDisks: { method: 'complete' } })),
      ),
    ],
  ],
};
