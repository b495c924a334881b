import { flag, integer, oneOf } from '../../core/fields';
import type { ClassResource } from '../../core/model/resource';
import { badParameter, checkParameters, spelledAs, type Pitfall } from '../common/pitfalls';
import type { System } from '../common/system';

export const VOLUME_TYPES = ['gp3', 'gp2', 'io1', 'io2', 'sc1', 'st1', 'standard'] as const;

const FIELDS = {
  type: oneOf('The volume type.', [...VOLUME_TYPES, 'sbp1', 'sbg1']),
  iops: integer('Operations per second.'),
  iopsPerGB: integer('Operations per second for each GiB.'),
  throughput: integer('MiB per second.'),
  encrypted: flag('Whether the volume is encrypted.'),
};

const OTHERS = [
  ...['kmsKeyId', 'allowAutoIOPSPerGBIncrease', 'allowAutoIOPSIncreaseOnModify', 'fsType', 'blockExpress'],
  ...['volumeInitializationRate', 'blockAttachUntilInitialized', 'blockSize', 'inodeSize', 'bytesPerInode'],
  ...['numberOfInodes', 'ext4BigAlloc', 'ext4ClusterSize', 'ext4EncryptionSupport'],
];

function* classPitfalls({ parameters: written }: ClassResource): Iterable<Pitfall> {
  const parameters = spelledAs([...Object.keys(FIELDS), ...OTHERS], written);
  const tags = Object.keys(parameters).filter((key) => key.startsWith('tagSpecification'));
  yield* checkParameters(parameters, { fields: FIELDS, others: [...OTHERS, ...tags], unknown: 'rejects' });
  if (parameters.iops && parameters.iopsPerGB) {
    const message = 'The driver refuses iops beside iopsPerGB, so every claim would stay Pending.';
    yield badParameter('iopsPerGB', message, 'Keep one of the two.');
  }
}

export const ebs: System = {
  storage: {
    charts: ['aws-ebs-csi-driver'],
    images: /(^|\/)aws-ebs-csi-driver$/,
    backend: [
      {
        key: 'controller.region',
        option: 'AWS_REGION',
        effect:
          'Existing volumes stay in the old region, where the driver can no longer attach or delete them.',
        safeWay: "Keep the region of the cluster's nodes.",
      },
      {
        key: 'controller.k8sTagClusterId',
        option: '--k8s-tag-cluster-id',
        severity: 'warning',
        effect:
          "Existing volumes keep the old tag. If the driver's role depends on that tag, they can no longer be attached.",
        safeWay: 'Give existing volumes the new tag first.',
      },
    ],
    classPitfalls,
  },
};
