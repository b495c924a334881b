import { isMap, textAt, textsAt } from '../../core/data';
import { flag, optional } from '../../core/fields';
import { configFile } from '../../core/kubernetes/config-file';
import { checkParameters, driverPitfall, type Pitfall } from '../common/pitfalls';
import { RENAMED, type Setup, type StorageSetting, type System } from '../common/system';

const CONFIG = 'driver.config';
const PARENT = 'zfs.datasetParentName';
const SNAPSHOT_PARENT = 'zfs.detachedSnapshotsDatasetParentName';
const SECOND_RELEASE = 'Install a second release for the new backend, and move the claims one by one.';

export const COPY_PARAMETERS = {
  detachedVolumesFromSnapshots: optional(flag('Whether a volume from a snapshot is a full copy.')),
  detachedVolumesFromVolumes: optional(flag('Whether a clone is a full copy.')),
};

function inConfig(keys: readonly string[], effect: string, more?: Partial<StorageSetting>): StorageSetting[] {
  return keys.map((key) => ({ key: `${CONFIG}.${key}`, effect, safeWay: SECOND_RELEASE, ...more }));
}

const FIXED_ADDRESS =
  'Each existing volume has the old address fixed in its PersistentVolume, and no longer mounts once that is gone.';

/** A portal may move between the two keys, and may spell out the default port. */
function portals({ values }: Setup): string[] | undefined {
  const portal = textAt(values, `${CONFIG}.iscsi.targetPortal`);
  const listed = [...(portal ? [portal] : []), ...textsAt(values, `${CONFIG}.iscsi.targetPortals`)];
  return listed.length > 0
    ? listed.map((portal) => (/:\d+$/.test(portal) ? portal : `${portal}:3260`))
    : undefined;
}

/** Over SSH or through the API, and under either name of the product, the volumes are the same. */
function driverFamily({ values }: Setup): string[] | undefined {
  const driver = textAt(values, `${CONFIG}.driver`);
  return driver ? [driver.replace(/^(free|true)nas-(api-)?/, 'freenas-')] : undefined;
}

const backend: StorageSetting[] = [
  ...inConfig(
    [PARENT, 'synology.volume', 'objectivefs.pool'],
    'No data moves. The driver looks for existing volumes in the new place, so it can no longer grow, snapshot or delete them.',
  ),
  ...inConfig(
    [SNAPSHOT_PARENT],
    'No snapshot moves. The driver looks for detached snapshots in the new place, so existing ones cannot be restored.',
  ),
  ...inConfig(['iscsi.targetPortal'], FIXED_ADDRESS, { items: portals }),
  ...inConfig(['nvmeof.transports', 'nfs.shareHost', 'smb.shareHost', 'lustre.shareHost'], FIXED_ADDRESS),
  ...inConfig(
    ['nfs', 'smb', 'lustre', 'local-hostpath'].map((driver) => `${driver}.shareBasePath`),
    'No data moves. Existing volumes keep the old folder, and the driver looks for them in the new one.',
  ),
  ...inConfig(
    ['driver'],
    'Existing volumes were made by the old driver, and the new one cannot manage them.',
    { items: driverFamily },
  ),
  ...inConfig(
    ['httpConnection.host', 'sshConnection.host'],
    'Unless that is the same server under another address, the driver no longer finds its existing volumes.',
    { severity: 'warning' },
  ),
  ...inConfig(
    ['iscsi.namePrefix', 'iscsi.nameSuffix', 'iscsi.nameTemplate'],
    'Existing targets keep their names, so the driver may not find them when it grows or deletes a volume.',
    { severity: 'warning', fallback: '', safeWay: 'Keep the names while the driver has volumes.' },
  ),
  {
    key: 'driver.existingConfigSecret',
    fallback: '',
    severity: 'warning',
    effect: 'If the new configuration has another dataset, portal or host, existing volumes stay behind.',
    safeWay: 'Compare the two configurations before the merge.',
  },
];

function nestedParents({ values }: Setup): Pitfall[] {
  const [volumes, snapshots] = [PARENT, SNAPSHOT_PARENT].map((key) => textAt(values, `${CONFIG}.${key}`));
  const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);
  if (!volumes || !snapshots || !(isWithin(volumes, snapshots) || isWithin(snapshots, volumes))) return [];
  const message = `${PARENT} and ${SNAPSHOT_PARENT} overlap, so the driver can take volumes for snapshots. Its deletion is recursive.`;
  const hint = 'Make them siblings, such as tank/k8s/volumes and tank/k8s/snapshots.';
  return [driverPitfall(['values', 'driver', 'config', 'zfs'], message, hint)];
}

export const democraticCsi: System = {
  storage: {
    charts: ['democratic-csi'],
    images: /(^|\/)democratic-csi$/,
    provisioners: /^org\.democratic-csi\./,
    valuesIn(object) {
      const config = configFile(object, 'driver-config-file.yaml');
      return isMap(config) ? { driver: { config } } : undefined;
    },
    backend,
    names: [{ key: 'csiDriver.name', option: '--csi-name', ...RENAMED }],
    classPitfalls: ({ parameters }) =>
      checkParameters(parameters, { fields: COPY_PARAMETERS }).map((pitfall) => ({
        ...pitfall,
        severity: 'warning',
      })),
    pitfalls: nestedParents,
  },
};
