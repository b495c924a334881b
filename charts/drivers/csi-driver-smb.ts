import { textAt, valueAt } from '../../core/data';
import { group, HOST, optional, text } from '../../core/fields';
import { FIELDS, PROVISIONER, smb } from '../../systems/smb';
import { defaultMountOptions } from '../props/volume';
import { csiKinds, SECRET_REFERENCE, secretParameters, shareModes, type Driver } from './driver';
import { fault } from './fault';
import { existingSubDir, withoutOuterSlashes } from './volumes';

const INHERITED = 'On the component it is the default for its classes and volumes.';

const shareProps = {
  server: optional(text(`The SMB server. ${INHERITED}`, HOST)),
  share: optional(text(`The share's name, with a folder in it if you like. ${INHERITED}`)),
  credentialsSecret: optional(
    group(
      `The Secret with \`username\`, \`password\` and optionally \`domain\`. ${INHERITED}`,
      SECRET_REFERENCE,
    ),
  ),
};

const props = { ...shareProps, mountOptions: defaultMountOptions };
const volumeProps = { ...shareProps, subDir: existingSubDir };
const classProps = { ...shareProps, subDir: optional(FIELDS.subDir), onDelete: optional(FIELDS.onDelete) };

export const csiDriverSmb: Driver<typeof props, typeof classProps, typeof volumeProps> = {
  type: 'csi-driver-smb',
  summary: 'An SMB share, with a folder for each volume.',
  props,
  system: smb,
  example: {
    construct: 'CsiDriverSmb',
    props: {
      server: 'nas.example.com',
      share: 'volumes',
      credentialsSecret: { name: 'smb', namespace: 'kube-system' },
      storageClasses: { smb: {} },
    },
  },
  faults: (config) =>
    Object.entries(config.storageClasses ?? {}).flatMap(([name, storageClass]) => {
      const { mountOptions = config.mountOptions ?? [], parameters = {} } = storageClass;
      const hasSecret = Object.keys(parameters).some((key) => key.endsWith('-secret-name'));
      const needed = parameters.source ? [] : ['server', 'share'];
      if (!hasSecret && !mountOptions.includes('guest')) needed.push('credentialsSecret');
      const hint = 'Set it on the class or on its component.';
      return needed
        .filter((key) => valueAt({ ...config, ...storageClass }, key) === undefined)
        .flatMap((key) => fault(['storageClasses', name], `The class ${name} lacks ${key}.`, hint));
    }),
  chart: {
    upstream: {
      repo: 'https://kubernetes-csi.github.io/csi-driver-smb',
      name: 'csi-driver-smb',
      version: '1.20.3',
    },
    namespace: 'kube-system',
    kubeletDir: { path: 'linux.kubelet', since: '1.2.0' },
    clusterKinds: csiKinds,
  },
  classes: {
    props: classProps,
    knownAs: PROVISIONER,
    provisioner: ({ values }) => textAt(values, 'driver.name') ?? PROVISIONER,
    canExpand: true,
    canSnapshot: false,
    ignoresCase: true,
    inheritsMountOptions: true,
    modes: shareModes,
    parameters: { subDir: 'subDir', onDelete: 'onDelete' },
    // Without the provisioner's Secret no folder is created, and all volumes share the root.
    moreParameters: ({ server, share, credentialsSecret: secret }) => ({
      ...(server && share && { source: `//${server}/${share.replace(/^\/+/, '')}` }),
      ...(secret && secretParameters(['provisioner', 'node-stage'], secret.name, secret.namespace)),
    }),
  },
  volumes: {
    props: volumeProps,
    required: ['server', 'share'],
    faults: ({ name, credentialsSecret, mountOptions = [] }) => {
      const hint = 'Set it on the volume or on its component, or add the mount option guest.';
      const canMount = credentialsSecret !== undefined || mountOptions.includes('guest');
      return canMount ? [] : fault([], `The volume ${name} lacks credentialsSecret.`, hint);
    },
    source: ({ name, server, share, subDir, credentialsSecret }, driver) => {
      const address = `${server}/${withoutOuterSlashes(share)}`;
      return {
        csi: {
          driver,
          // The fields are those of the driver's own handles. The last one keeps it from ever deleting the files.
          volumeHandle: [address, withoutOuterSlashes(subDir), name, 'retain'].join('#'),
          volumeAttributes: { source: `//${address}`, subDir },
          nodeStageSecretRef: credentialsSecret,
        },
      };
    },
  },
};
