import { mapAt, sortedEntries, unique, unlessEmpty, valueAt, withoutUnset, type Data } from '../../core/data';
import { KINDS } from '../../core/kubernetes/object';
import { DEFAULT_KUBELET_DIR } from '../../core/model/facts';
import { CHART, GROUP } from '../../systems/velero/names';
import { kindsIf, type Driver, type Setting } from './driver';
import { fault, type Fault } from './fault';
import { PLUGIN_VERSION, props, type Config, type Location } from './velero-props';

const PLUGINS = { aws: 'aws', gcp: 'gcp', azure: 'microsoft-azure' };
const SECRET_KEY = 'cloud';
const LOCATIONS = 'configuration.backupStorageLocation';

const PROVIDER_OF_PROP = {
  region: 'aws',
  url: 'aws',
  storageAccount: 'azure',
  resourceGroup: 'azure',
  subscriptionId: 'azure',
} as const;

function defaultLocations({ locations }: Config): string[] {
  const writable = sortedEntries(locations).filter(([, { readOnly }]) => !readOnly);
  return writable.filter(([, location]) => location.default ?? writable.length === 1).map(([name]) => name);
}

function pluginConfig(location: Location, { credentials = {} }: Config): Data {
  const { provider, region, url, storageAccount, resourceGroup, subscriptionId } = location;
  if (provider === 'gcp') return { serviceAccount: credentials.serviceAccount };
  if (provider === 'azure')
    return { storageAccount, resourceGroup, subscriptionId, useAAD: credentials.clientId && 'true' };
  // Many compatible stores have no host name for each bucket, and reject the checksums that Amazon's SDK adds.
  return url
    ? { region: region ?? 'us-east-1', s3Url: url, s3ForcePathStyle: 'true', checksumAlgorithm: '' }
    : { region };
}

function locationSettings(config: Config, clusterName: string): Setting[] {
  const { pluginVersion = PLUGIN_VERSION } = config;
  const entries = sortedEntries(config.locations);
  const locations = entries.map(([name, location]) =>
    withoutUnset({
      name,
      provider: location.provider,
      bucket: location.bucket,
      prefix: location.prefix ?? clusterName,
      default: defaultLocations(config).includes(name) || undefined,
      accessMode: location.readOnly ? 'ReadOnly' : undefined,
      credential: location.secret && { name: location.secret, key: SECRET_KEY },
      config: unlessEmpty(withoutUnset({ ...pluginConfig(location, config), ...location.config })),
    }),
  );
  const plugins = unique(entries.map(([, { provider }]) => `velero-plugin-for-${PLUGINS[provider]}`)).map(
    (name) => ({
      name,
      image: `docker.io/velero/${name}:${pluginVersion}`,
      volumeMounts: [{ name: 'plugins', mountPath: '/target' }],
    }),
  );
  const hasPlugins = (actual: unknown): boolean =>
    plugins.every(({ name }) => JSON.stringify(actual ?? '').includes(name));
  return [
    { path: LOCATIONS, value: unlessEmpty(locations), prop: 'locations' },
    { path: 'initContainers', value: unlessEmpty(plugins), prop: 'locations', accepts: hasPlugins },
  ];
}

function credentialSettings({ credentials = {} }: Config): Setting[] {
  const { secret, roleArn, serviceAccount, clientId } = credentials;
  const annotation = (key: string, value: string | undefined, prop: string): Setting => ({
    path: ['serviceAccount', 'server', 'annotations', key],
    value,
    prop: `credentials.${prop}`,
  });
  return [
    { path: 'credentials.existingSecret', value: secret, prop: 'credentials.secret' },
    { path: 'credentials.useSecret', value: secret ? undefined : false },
    annotation('eks.amazonaws.com/role-arn', roleArn, 'roleArn'),
    annotation('iam.gke.io/gcp-service-account', serviceAccount, 'serviceAccount'),
    annotation('azure.workload.identity/client-id', clientId, 'clientId'),
    ...[[], ['nodeAgent']].map((parent) => ({
      path: [...parent, 'podLabels', 'azure.workload.identity/use'],
      value: clientId && 'true',
    })),
  ];
}

function locationFaults(name: string, location: Location): Fault[] {
  const { provider, region, url, storageAccount } = location;
  const at = ['locations', name];
  const foreign = Object.entries(PROVIDER_OF_PROP).flatMap(([prop, owner]) =>
    owner !== provider && valueAt(location, prop) !== undefined
      ? fault([...at, prop], `${prop} has no effect with the provider ${provider}.`, 'Remove it.')
      : [],
  );
  if (!/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name))
    return fault(
      at,
      `${name} cannot be the name of a location.`,
      'Use lower-case letters, digits and hyphens.',
    );
  if (provider === 'aws' && !region && !url)
    return fault(
      at,
      `The location ${name} lacks region.`,
      'Add region, or url for a store other than Amazon S3.',
    );
  if (provider === 'azure' && !storageAccount)
    return fault(at, `The location ${name} lacks storageAccount.`, 'Add storageAccount.');
  return foreign;
}

function faults(config: Config & { readonly values?: Data }): Fault[] {
  const entries = sortedEntries(config.locations);
  const found = entries.flatMap(([name, location]) => locationFaults(name, location));
  if (entries.length === 0 && valueAt(config.values, LOCATIONS) === undefined)
    found.push(
      ...fault(
        [],
        'Velero has no location for its backups.',
        'Add one to locations, with provider and bucket.',
      ),
    );
  if (entries.some(([, { readOnly }]) => !readOnly) && defaultLocations(config).length !== 1)
    found.push(
      ...fault(
        ['locations'],
        'It is not clear to which location backups go.',
        'Set default: true on exactly one that is not readOnly.',
      ),
    );
  if (entries.length > 0 && unlessEmpty(mapAt(config.values, 'credentials.secretContents')))
    found.push(
      ...fault(
        ['values', 'credentials', 'secretContents'],
        'secretContents would put the credentials into Git.',
        'Create the Secret elsewhere, and name it in credentials.secret.',
      ),
    );
  return found;
}

export const velero: Driver<typeof props> = {
  type: 'velero',
  summary: 'Velero, which copies the volumes of each class with `backup` to an object store.',
  props,
  providesNoStorage: true,
  example: {
    construct: 'Velero',
    props: {
      locations: { default: { provider: 'aws', bucket: 'my-backups', region: 'eu-central-1' } },
      credentials: { secret: 'velero-credentials' },
    },
  },
  faults,
  chart: {
    upstream: { repo: 'https://vmware-tanzu.github.io/helm-charts', name: CHART, version: '12.1.0' },
    namespace: 'velero',
    // The node agent mounts the kubelet's folders.
    isPrivileged: true,
    apiGroups: [GROUP],
    settings: (config, _, { name, kubeletDir }) => [
      // Argo CD applies the chart's CRDs in each sync, so the hook that upgrades them would be a second writer.
      { path: 'upgradeCRDs', value: false },
      // The chart's own VolumeSnapshotLocation has no provider, which the API server rejects.
      { path: 'snapshotsEnabled', value: false },
      { path: 'deployNodeAgent', value: true },
      // A volume is copied by the agent on the node of its pod, whatever taints that node has.
      { path: 'nodeAgent.tolerations', value: [{ operator: 'Exists' }] },
      ...Object.entries({ podVolumePath: 'pods', pluginVolumePath: 'plugins' }).map(([key, folder]) => ({
        path: ['nodeAgent', key],
        value: kubeletDir && kubeletDir !== DEFAULT_KUBELET_DIR ? `${kubeletDir}/${folder}` : undefined,
      })),
      { path: 'configuration.features', value: 'EnableCSI' },
      { path: 'configuration.defaultSnapshotMoveData', value: true },
      { path: 'configuration.defaultVolumesToFsBackup', value: true },
      ...locationSettings(config, name),
      ...credentialSettings(config),
    ],
    clusterKinds: (values) => [
      ...kindsIf(valueAt(values, 'upgradeCRDs') !== false, KINDS.clusterRole),
      KINDS.clusterRoleBinding,
      KINDS.crd,
    ],
  },
};
