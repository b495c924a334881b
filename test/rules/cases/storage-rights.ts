import { annotated, change, edit, option } from './changes';
import { object } from './given';
import { chart, fast, running } from './storage-given';

const RBAC = 'rbac.authorization.k8s.io/v1';
const rule = (resource, ...verbs) => ({ apiGroups: [''], resources: [resource], verbs });
const VOLUMES = rule('persistentvolumes', 'list', 'watch', 'create', 'delete');

const account = (name = 'driver') => object('v1', 'ServiceAccount', name);
const role = (rules = [VOLUMES, rule('secrets', 'get')], name = 'driver') =>
  object(RBAC, 'ClusterRole', name, { rules });
const binding = (name = 'driver', roleName = name, namespace = 'one') =>
  object(RBAC, 'ClusterRoleBinding', name, {
    roleRef: { kind: 'ClusterRole', name: roleName },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  });
const withRights = (name, namespace?) => [
  account(name),
  role(undefined, name),
  binding(name, name, namespace),
];
const pod = (serviceAccountName = 'driver', image = 'registry.k8s.io/sig-storage/csi-provisioner:v5.1.0') =>
  running(image, {}, { serviceAccountName });

const DRIVER = [pod(), ...withRights('driver')];
const WEB = pod('driver', 'nginx:1');
const OPERATOR = running('example/operator:1');

const RBD = fast('rook-ceph.rbd.csi.ceph.com');
const ceph = (...names) => names.flatMap((name) => withRights(name, 'storage'));
const [OLD_RBD, OLD_CEPHFS, NEW_RBD] = [
  'ceph-csi-rbd-ctrlplugin-sa',
  'ceph-csi-cephfs-ctrlplugin-sa',
  'rook-ceph-rbd-csi-ceph-com-ctrlplugin-sa',
];
const rook = (version, accounts, drivers?) => ({
  written: [
    chart('rook-ceph', {}, version),
    RBD,
    ...(drivers ? [chart('ceph-csi-drivers', {}, '1.0.4', 'drivers')] : []),
  ],
  rendered: {
    one: [running(`docker.io/rook/ceph:${version}`), ...ceph(...accounts)],
    ...(drivers && { drivers: ceph(...drivers) }),
  },
});

export const TABLES = {
  'rights-removed': [
    [
      "a driver's account",
      edit(DRIVER, [pod(), role(), binding()]),
      'error ServiceAccount/driver',
      /will be deleted/,
      /Prune=false,Delete=false and .* IgnoreExtraneous/,
    ],
    ['an account that is not pruned', edit([pod(), option(account(), 'Prune=false')], [pod()])],
    [
      'its role and binding',
      edit(DRIVER, [pod(), account()]),
      'error ClusterRoleBinding/driver',
      /all its rights/,
    ],
    ['its role alone', edit(DRIVER, [pod(), account(), binding()]), 'error ClusterRole/driver'],
    [
      'a right that it needs',
      edit(DRIVER, [pod(), account(), binding(), role([rule('persistentvolumes', 'list', 'watch')])]),
      'error ClusterRole/driver',
      /create, delete persistentvolumes/,
    ],
    ['a right that it may not need', edit(DRIVER, [pod(), account(), binding(), role([VOLUMES])])],
    [
      'a binding to another namespace',
      edit(DRIVER, [pod(), account(), role(), binding('driver', 'driver', 'two')]),
      'error ClusterRoleBinding/driver',
    ],
    ['a role that Git does not have', edit(DRIVER, [pod(), account(), binding('driver', 'cluster-admin')])],
    ['all of it under a new name', edit(DRIVER, [pod('new'), ...withRights('new')])],
    ['an account from elsewhere', edit(DRIVER, [pod('other')]), 'warning ClusterRoleBinding/driver'],
    ['the default account', edit(DRIVER, [pod('')]), 'error ClusterRoleBinding/driver'],
    ['the driver with its account', edit(DRIVER, [])],
    ['the account of something else', edit([WEB, account()], [WEB])],
    [
      'its cloud role',
      edit([pod(), annotated(account(), { 'eks.amazonaws.com/role-arn': 'arn' })], [pod(), account()]),
      'warning ServiceAccount/driver',
    ],
    [
      "an account for an unknown operator's pods",
      edit([OPERATOR, ...withRights('csi')], [OPERATOR]),
      'warning ServiceAccount/csi',
    ],
    ['the same under a new name', edit([OPERATOR, ...withRights('csi')], [OPERATOR, ...withRights('new')])],
    [
      'Rook 1.20 without the drivers chart',
      change(rook('v1.19.6', [OLD_RBD, OLD_CEPHFS]), rook('v1.20.0', [])),
      `error ServiceAccount/${OLD_RBD}`,
      /ceph-csi-drivers/,
    ],
    ['Rook 1.20 with it', change(rook('v1.19.6', [OLD_RBD, OLD_CEPHFS]), rook('v1.20.0', [], [NEW_RBD]))],
    [
      'the account of the OSDs',
      change(rook('v1.20.0', ['rook-ceph-osd']), rook('v1.20.0', [])),
      'error ServiceAccount/rook-ceph-osd',
    ],
  ],
};
