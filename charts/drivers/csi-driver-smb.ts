import { textAt, valueAt } from '../../core/data';
import { group, HOST, optional, text } from '../../core/fields';
import { FIELDS, PROVISIONER, smb } from '../../systems/smb';
import { csiKinds, fault, SECRET_REFERENCE, secretParameters, shareModes, type Driver } from './driver';

const INHERITED = 'On the component it is the default for its classes.';

const props = {
  server: optional(text(`The SMB server. ${INHERITED}`, HOST)),
  share: optional(text(`The share's name, with a folder in it if you like. ${INHERITED}`)),
  credentialsSecret: optional(
    group(
      `The Secret with \`username\`, \`password\` and perhaps \`domain\`. ${INHERITED}`,
      SECRET_REFERENCE,
    ),
  ),
};

const classProps = { ...props, subDir: optional(FIELDS.subDir), onDelete: optional(FIELDS.onDelete) };

export const csiDriverSmb: Driver<typeof props, typeof classProps> = {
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
      const { mountOptions = [], parameters = {} } = storageClass;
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
    modes: shareModes,
    parameters: { subDir: 'subDir', onDelete: 'onDelete' },
    // Without the provisioner's Secret no folder is created, and all volumes share the root.
    moreParameters: ({ server, share, credentialsSecret: secret }) => ({
      ...(server && share && { source: `//${server}/${share.replace(/^\/+/, '')}` }),
      ...(secret && secretParameters(['provisioner', 'node-stage'], secret.name, secret.namespace)),
    }),
  },
};
