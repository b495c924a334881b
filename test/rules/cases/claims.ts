import { workload } from '../../support/charts';
import { storageClass } from '../../support/manifests';
import { object } from './given';

const DATA = 'PersistentVolumeClaim/data';
const claim = (spec) =>
  object('v1', 'PersistentVolumeClaim', 'data', { spec: { accessModes: ['ReadWriteOnce'], ...spec } });
const named = (storageClassName, spec = {}) => claim({ storageClassName, ...spec });
const database = (spec) =>
  workload('StatefulSet', 'db', {}, { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] });
const DISKS = storageClass('hcloud-volumes', 'csi.hetzner.cloud');
const DEFAULT = storageClass(
  'nas',
  'nfs.csi.k8s.io',
  {},
  { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
);
const operator = object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'operator', {
  rules: [{ apiGroups: ['storage.k8s.io'], resources: ['storageclasses'], verbs: ['create'] }],
});
const beside = (one, objects, more = {}) => ({ written: [one], rendered: { one: objects }, ...more });
const FOREIGN = { isComplete: false };

export const TABLES = {
  'unknown-class': [
    ['a misspelt class', beside(DISKS, [named('hcloud-volume')]), `error ${DATA}`],
    [
      'one in a template',
      beside(DISKS, [database({ storageClassName: 'hcloud-volume' })]),
      'error StatefulSet/db',
    ],
    ['one that may be managed elsewhere', beside(DISKS, [named('fast')]), `warning ${DATA}`],
    ['one that an operator may make', beside(DISKS, [named('hcloud-volume'), operator]), `warning ${DATA}`],
    [
      "a near miss in somebody's repository",
      beside(DISKS, [named('hcloud-volume')], FOREIGN),
      `error ${DATA}`,
    ],
    ['another name there', beside(DISKS, [named('gp3')], FOREIGN)],
    ['a class of the cluster', beside(DISKS, [named('hcloud-volumes')])],
    ["the distribution's", beside(DISKS, [named('local-path')], { facts: { distribution: 'k3s' } })],
    [
      'a name that only binds a volume',
      beside(DISKS, [
        named('manual'),
        object('v1', 'PersistentVolume', 'a', { spec: { storageClassName: 'manual' } }),
      ]),
    ],
  ],
  'no-default-class': [
    ['no default', beside(DISKS, [claim({})]), `warning ${DATA}`],
    ['no class at all', { rendered: { one: [claim({})] } }, `warning ${DATA}`],
    ['a default', beside(DEFAULT, [claim({})])],
    ['a claim that asks for no class', beside(DISKS, [named('')])],
    ["somebody's repository", beside(DISKS, [claim({})], FOREIGN)],
  ],
  'unsupported-claim': [
    [
      'a disk for many nodes',
      beside(DISKS, [named('hcloud-volumes', { accessModes: ['ReadWriteMany'] })]),
      `error ${DATA}`,
    ],
    [
      'a block device of the default share',
      beside(DEFAULT, [claim({ volumeMode: 'Block' })]),
      `error ${DATA}`,
    ],
    [
      "the same in somebody's repository",
      beside(DEFAULT, [claim({ volumeMode: 'Block' })], FOREIGN),
      `warning ${DATA}`,
    ],
    ['a share for many nodes', beside(DEFAULT, [claim({ accessModes: ['ReadWriteMany'] })])],
    ['a disk as a block device', beside(DISKS, [named('hcloud-volumes', { volumeMode: 'Block' })])],
    ['an unknown driver', beside(storageClass('a', 'example.com/a'), [named('a', { volumeMode: 'Block' })])],
  ],
};
