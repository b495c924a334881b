import { flag, optional, ROLE_ARN, text } from '../../core/fields';
import { atLeast } from '../../core/versions';
import { efs, FILE_SYSTEM_KEYS, PARAMETERS } from '../../systems/efs';
import { csiKinds, sameNames, shareModes, type Driver } from './driver';

/** The chart's name for it, whatever the release is called. The role of infra/aws-efs trusts this account. */
export const EFS_CONTROLLER_ACCOUNT = 'efs-csi-controller-sa';

const props = {
  fileSystemId: PARAMETERS.fileSystemId,
  roleArn: optional(
    text(
      `The IAM role of the service account \`${EFS_CONTROLLER_ACCOUNT}\`. Pod Identity needs none.`,
      ROLE_ARN,
    ),
  ),
  deleteAccessPointRootDir: optional(flag('Deleting a volume also deletes its files.')),
};

export const awsEfs: Driver<typeof props, typeof PARAMETERS> = {
  type: 'aws-efs',
  summary: 'Amazon EFS: one access point per volume.',
  props,
  system: efs,
  example: {
    construct: 'AwsEfs',
    props: { fileSystemId: 'fs-0123456789abcdef0', storageClasses: { efs: { directoryPerms: '700' } } },
  },
  chart: {
    upstream: {
      repo: 'https://kubernetes-sigs.github.io/aws-efs-csi-driver/',
      name: 'aws-efs-csi-driver',
      version: '4.4.1',
    },
    namespace: 'kube-system',
    kubeletDir: { path: 'node.kubeletPath', since: '3.1.1' },
    settings: ({ roleArn, deleteAccessPointRootDir }, { version }) => [
      // As a hook, the CSIDriver would be deleted and recreated on every sync.
      { path: 'useHelmHooksForCSIDriver', value: atLeast(version, '3.1.1') ? false : undefined },
      {
        path: ['controller', 'serviceAccount', 'annotations', 'eks.amazonaws.com/role-arn'],
        value: roleArn,
        prop: 'roleArn',
      },
      {
        path: 'controller.deleteAccessPointRootDir',
        value: deleteAccessPointRootDir,
        prop: 'deleteAccessPointRootDir',
      },
    ],
    defaults: { useHelmHooksForCSIDriver: true },
    clusterKinds: csiKinds,
  },
  classes: {
    props: PARAMETERS,
    knownAs: 'efs.csi.aws.com',
    canExpand: false,
    canSnapshot: false,
    modes: shareModes,
    alternatives: FILE_SYSTEM_KEYS,
    parameters: sameNames(PARAMETERS),
  },
};
