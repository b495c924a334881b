import { textAt, valueAt } from '../../core/data';
import { ABSOLUTE_PATH, defaulted, group, integer, oneOf, optional, text, texts } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import { atLeast, isBefore } from '../../core/versions';
import { FS_TYPE, type Pitfall } from '../../systems/common/pitfalls';
import { FIELDS } from '../../systems/longhorn';
import { MANY_NODES, RBAC_KINDS, secretParameters, type Driver } from './driver';

const [NAMESPACE, PROVISIONER, OWN_CLASS] = ['longhorn-system', 'driver.longhorn.io', 'longhorn'];
/** Releases for which Longhorn has announced a regression. */
const REGRESSIONS = ['1.7.0', '1.9.0', '1.10.0', '1.10.1', '1.11.0'];

const props = {
  dataPath: optional(
    text('The folder of the first disk of each new node. A change moves no data.', ABSOLUTE_PATH),
  ),
  backup: optional(
    group('Where backups go.', {
      target: text('Its URL.', {
        pattern: '^(s3|nfs|cifs|azblob)://',
        expects: 'an s3://, nfs://, cifs:// or azblob:// URL',
      }),
      secret: optional(text('The Secret with its credentials, in longhorn-system.')),
    }),
  ),
};

const classProps = {
  replicas: defaulted({ ...integer('How many copies a volume has.', 1), maximum: 20 }, 3),
  dataLocality: optional(FIELDS.dataLocality),
  replicaAutoBalance: optional(FIELDS.replicaAutoBalance),
  dataEngine: optional(FIELDS.dataEngine),
  staleReplicaTimeout: optional(FIELDS.staleReplicaTimeout),
  migratable: optional(FIELDS.migratable),
  fsType: defaulted(oneOf('The file system of new volumes.', ['ext4', 'xfs']), 'ext4'),
  diskSelector: optional(texts('Tags that a disk must have.')),
  nodeSelector: optional(texts('Tags that a node must have.')),
  encryptionSecret: optional(text('Encrypts volumes with the key in this Secret of longhorn-system.')),
};

const backupKey = (version?: string): string =>
  isBefore(version, '1.8') ? 'defaultSettings' : 'defaultBackupStore';

/** The manager makes it from the text of a ConfigMap, which only 1.12 and later can leave out. */
function hasOwnClass({ values, version }: Installation): boolean {
  return isBefore(version, '1.12') || valueAt(values, 'persistence.createStorageClass') !== false;
}

function pitfalls({ values, version = '' }: Installation): Pitfall[] {
  const warning = (at: string[], message: string, hint: string): Pitfall => ({
    rule: 'driver-pitfall',
    severity: 'warning',
    at,
    message,
    hint,
  });
  return [
    ...(REGRESSIONS.includes(version)
      ? [
          warning(
            ['version'],
            `Longhorn has announced a regression in ${version}.`,
            'Use the latest patch of that minor version.',
          ),
        ]
      : []),
    ...(valueAt(values, 'preUpgradeChecker.upgradeVersionCheck') === false
      ? [
          warning(
            ['values', 'preUpgradeChecker'],
            'Without upgradeVersionCheck, Longhorn starts on data that it cannot read.',
            'Switch off only jobEnabled.',
          ),
        ]
      : []),
  ];
}

const DEFAULT_SWITCH = 'persistence.defaultClass';

export const longhorn: Driver<typeof props, typeof classProps> = {
  type: 'longhorn',
  summary: "Replicated block volumes on the nodes' own disks.",
  props,
  example: { construct: 'Longhorn', props: { storageClasses: { replicated: { replicas: 3 } } } },
  faults: ({ namespace = NAMESPACE }) =>
    namespace === NAMESPACE
      ? []
      : [
          {
            at: ['namespace'],
            message: `Longhorn supports only the namespace ${NAMESPACE}.`,
            hint: 'Remove namespace.',
          },
        ],
  chart: {
    upstream: { repo: 'https://charts.longhorn.io', name: 'longhorn', version: '1.12.1' },
    namespace: NAMESPACE,
    kubeletDir: { path: 'csi.kubeletRootDir', since: '1.0.0' },
    isPrivileged: true,
    apiGroups: ['longhorn.io'],
    settings: ({ dataPath, backup }, { version }) => [
      // Argo CD would run it before the first sync, when its service account is not there yet.
      { path: 'preUpgradeChecker.jobEnabled', value: false },
      {
        path: `persistence.${atLeast(version, '1.12') ? 'createStorageClass' : 'defaultClass'}`,
        value: false,
      },
      { path: 'defaultSettings.defaultDataPath', value: dataPath, prop: 'dataPath' },
      { path: `${backupKey(version)}.backupTarget`, value: backup?.target, prop: 'backup.target' },
      {
        path: `${backupKey(version)}.backupTargetCredentialSecret`,
        value: backup?.secret,
        prop: 'backup.secret',
      },
    ],
    defaults: {
      preUpgradeChecker: { jobEnabled: true },
      persistence: { defaultClass: true, createStorageClass: true },
    },
    clusterKinds: () => [...RBAC_KINDS, KINDS.crd, { group: 'scheduling.k8s.io', kind: 'PriorityClass' }],
    hiddenClasses: (installation) =>
      hasOwnClass(installation)
        ? [
            {
              name: OWN_CLASS,
              provisioner: PROVISIONER,
              default: valueAt(installation.values, DEFAULT_SWITCH) !== false,
              defaultSwitch: DEFAULT_SWITCH,
            },
          ]
        : [],
    pitfalls,
    deadValueCause: (path) =>
      /^defaultSettings\.backup(Target|store)/.test(path.join('.'))
        ? 'From 1.8 on, this belongs under defaultBackupStore.'
        : undefined,
  },
  classes: {
    props: classProps,
    binding: 'Immediate',
    expansion: true,
    knownAs: PROVISIONER,
    canExpand: true,
    canSnapshot: true,
    modes: () => ({ Filesystem: MANY_NODES, Block: MANY_NODES }),
    parameters: {
      replicas: 'numberOfReplicas',
      dataLocality: 'dataLocality',
      replicaAutoBalance: 'replicaAutoBalance',
      dataEngine: 'dataEngine',
      staleReplicaTimeout: 'staleReplicaTimeout',
      migratable: 'migratable',
      fsType: FS_TYPE,
    },
    moreParameters: ({ diskSelector, nodeSelector, encryptionSecret }) => ({
      ...(diskSelector && { diskSelector: diskSelector.join(',') }),
      ...(nodeSelector && { nodeSelector: nodeSelector.join(',') }),
      ...(encryptionSecret && {
        encrypted: 'true',
        ...secretParameters(
          ['provisioner', 'node-publish', 'node-stage', 'node-expand'],
          encryptionSecret,
          NAMESPACE,
        ),
      }),
    }),
    // Without a type, every snapshot is a backup, and fails where there is no target.
    snapshotParameters: ({ values, version }) => ({
      type: textAt(values, `${backupKey(version)}.backupTarget`) ? 'bak' : 'snap',
    }),
  },
};
