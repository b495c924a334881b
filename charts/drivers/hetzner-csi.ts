import { textAt, valueAt } from '../../core/data';
import { defaulted, fill, group, oneOf, optional, stringMap, text } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import { FS_TYPE } from '../../systems/common/pitfalls';
import { hetzner } from '../../systems/hetzner';
import { diskModes, kindsIf, RBAC_KINDS, SECRET_REFERENCE, secretParameters, type Driver } from './driver';

const TOKEN = 'controller.hcloudToken';

const tokenProps = {
  name: defaulted(text('Name of the Secret.'), 'hcloud'),
  key: defaulted(text("The key that holds the token. The chart's own default is `token`."), 'HCLOUD_TOKEN'),
};

const props = {
  tokenSecret: optional(group("The Secret with the API token, in the component's namespace.", tokenProps)),
};

const classProps = {
  fsType: defaulted(oneOf('The file system of new volumes.', ['ext4', 'xfs']), 'ext4'),
  fsFormatOptions: optional(text('Options for mkfs.')),
  volumeLabels: optional(stringMap('Labels that the volumes get in Hetzner Cloud.')),
  encryptionSecret: optional(
    group('Encrypts volumes with LUKS, with the `encryption-passphrase` of this Secret.', SECRET_REFERENCE),
  ),
};

export const hetznerCsi: Driver<typeof props, typeof classProps> = {
  type: 'hetzner-csi',
  summary: 'Hetzner Cloud block volumes.',
  props,
  system: hetzner,
  example: {
    construct: 'HetznerCsi',
    props: {
      tokenSecret: { name: 'hcloud', key: 'HCLOUD_TOKEN' },
      storageClasses: { 'hcloud-volumes': { fsType: 'ext4' } },
    },
  },
  chart: {
    upstream: { repo: 'https://charts.hetzner.cloud', name: 'hcloud-csi', version: '2.21.2' },
    namespace: 'kube-system',
    kubeletDir: { path: 'node.kubeletDir', since: '2.6.0' },
    settings: ({ tokenSecret }) => {
      const { name, key } = fill(tokenProps, tokenSecret);
      return [
        // The chart's own class is the cluster's default and deletes volumes.
        { path: 'storageClasses', value: [] },
        { path: `${TOKEN}.existingSecret.name`, value: name, prop: 'tokenSecret.name' },
        { path: `${TOKEN}.existingSecret.key`, value: key, prop: 'tokenSecret.key' },
      ];
    },
    defaults: {
      storageClasses: [{ name: 'hcloud-volumes', defaultStorageClass: true, reclaimPolicy: 'Delete' }],
      controller: { hcloudToken: { existingSecret: { name: 'hcloud', key: 'token' } } },
    },
    clusterKinds: (values) => [
      ...RBAC_KINDS,
      KINDS.csiDriver,
      ...kindsIf(
        valueAt(values, 'storageClasses') === undefined || valueAt(values, 'storageClasses.0'),
        KINDS.storageClass,
      ),
    ],
    secrets: (values) => {
      if (valueAt(values, `${TOKEN}.value`) || valueAt(values, `${TOKEN}.file`)) return [];
      const name = textAt(values, `${TOKEN}.existingSecret.name`) ?? 'hcloud';
      return [{ name, key: textAt(values, `${TOKEN}.existingSecret.key`) ?? 'token' }];
    },
  },
  classes: {
    props: classProps,
    binding: 'WaitForFirstConsumer',
    knownAs: 'csi.hetzner.cloud',
    canExpand: true,
    canSnapshot: false,
    modes: diskModes,
    parameters: { fsType: FS_TYPE, fsFormatOptions: 'fsFormatOptions' },
    moreParameters: ({ volumeLabels = {}, encryptionSecret: secret }) => {
      const labels = Object.entries(volumeLabels).map(([key, value]) => `${key}=${value}`);
      return {
        ...(labels.length > 0 && { labels: labels.sort().join(',') }),
        ...(secret && secretParameters(['node-publish'], secret.name, secret.namespace)),
      };
    },
  },
};
