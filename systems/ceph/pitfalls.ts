import { textAt, valueAt } from '../../core/data';
import { parseImage } from '../../core/kubernetes/image';
import type { ClassResource } from '../../core/model/resource';
import { atLeast, isBefore, majorOf } from '../../core/versions';
import { badParameter, driverPitfall, missingParameterPitfalls, type Pitfall } from '../common/pitfalls';
import type { Setup } from '../common/system';

export const OPERATOR_CHART = 'rook-ceph';
export const CLUSTER_CHART = 'rook-ceph-cluster';
export const DRIVERS_CHART = 'ceph-csi-drivers';
export const CEPH_IMAGE = 'cephClusterSpec.cephVersion.image';

/** The major versions of Ceph that Rook supports. Each row applies from the Rook version in `since` onwards. */
const SUPPORTED_CEPH = [
  { since: '1.21.0', lowest: 19, highest: Infinity },
  { since: '1.19.0', lowest: 19, highest: 20 },
  { since: '1.18.8', lowest: 18, highest: 20 },
  { since: '1.16.0', lowest: 18, highest: 19 },
  { since: '1.15.0', lowest: 17, highest: 19 },
  { since: '1.13.0', lowest: 17, highest: 18 },
];

/** Maps each feature of an RBD image to the feature that it requires. */
const FEATURES = new Map([
  ['layering', undefined],
  ['exclusive-lock', undefined],
  ['deep-flatten', undefined],
  ['object-map', 'exclusive-lock'],
  ['journaling', 'exclusive-lock'],
  ['fast-diff', 'object-map'],
]);

export function* classPitfalls({ provisioner, parameters }: ClassResource): Iterable<Pitfall> {
  if (provisioner.endsWith('cephfs.csi.ceph.com'))
    yield* missingParameterPitfalls(parameters, ['clusterID', 'fsName']);
  if (!provisioner.endsWith('rbd.csi.ceph.com')) return;
  const { imageFeatures, topologyConstrainedPools } = parameters;
  const required = topologyConstrainedPools ? ['clusterID'] : ['clusterID', 'pool'];
  yield* missingParameterPitfalls(parameters, required);
  const features = imageFeatures?.split(',') ?? [];
  for (const feature of features) {
    const needed = FEATURES.get(feature);
    if (FEATURES.has(feature) && (needed === undefined || features.includes(needed))) continue;
    const message = `The driver refuses ${JSON.stringify(feature)} in imageFeatures${needed ? ` without ${needed}` : ''}, so every claim would stay Pending.`;
    const choices = `Use only these, with commas and no spaces: ${[...FEATURES.keys()].join(', ')}.`;
    yield badParameter('imageFeatures', message, needed ? `Add ${needed}.` : choices);
  }
}

/** Reads Rook's version from the operator chart, or from the operator's workload. No other object has a version. */
function rookVersion(setups: readonly Setup[]): string | undefined {
  const operator = setups.find(({ chart, version }) => version && (!chart || chart.name === OPERATOR_CHART));
  return textAt(operator?.values, 'image.tag') || operator?.version;
}

function cephVersion({ values, version }: Setup): string | undefined {
  const image = textAt(values, CEPH_IMAGE);
  // Before 1.19 the chart ignores cephImage.
  const chartTag = isBefore(version, '1.19') ? '' : textAt(values, 'cephImage.tag');
  const tag = image ? parseImage(image).tag : chartTag;
  return /^v?\d+(\.\d+)*/.exec(tag ?? '')?.[0];
}

function unsupportedMajor(setup: Setup, rook: string | undefined): Pitfall[] {
  const ceph = cephVersion(setup);
  const supported = SUPPORTED_CEPH.find(({ since }) => atLeast(rook, since));
  if (!ceph || !supported) return [];
  const isTooOld = majorOf(ceph) < supported.lowest;
  const isAllowed = valueAt(setup.values, 'cephClusterSpec.cephVersion.allowUnsupported') === true;
  if (!isTooOld && (majorOf(ceph) <= supported.highest || isAllowed)) return [];
  const message = `Rook ${rook} does not run Ceph ${ceph}. The data stays, but the operator stops reconciling the cluster, so nothing that fails is repaired.`;
  const hint = isTooOld
    ? `Upgrade Ceph to ${supported.lowest} first, and only then upgrade Rook.`
    : `Upgrade Rook first, and keep Ceph at ${supported.highest} until then.`;
  return [driverPitfall(['values'], message, hint)];
}

/** The chart's default driver names lack the prefix that the provisioners of Rook's classes have. */
function unprefixedDrivers({ chart, values }: Setup, provisioners: readonly string[]): Pitfall[] {
  return ['rbd', 'cephfs'].flatMap((type) => {
    const name = `${type}.csi.ceph.com`;
    const prefixedName = provisioners.find((provisioner) => provisioner.endsWith(`.${name}`));
    if (chart?.name !== DRIVERS_CHART || textAt(values, ['drivers', type, 'name']) !== name) return [];
    if (!prefixedName || provisioners.includes(name)) return [];
    const message = `The driver is named ${name}, but the classes and their volumes refer to ${prefixedName}. The data stays, but no driver mounts it.`;
    const hint = `Set drivers.${type}.name to ${prefixedName}.`;
    return driverPitfall(['values', 'drivers', type], message, hint);
  });
}

function* riskySettings(setup: Setup): Iterable<Pitfall> {
  if (textAt(setup.values, 'cephClusterSpec.cleanupPolicy.confirmation')) {
    const message =
      'With cleanupPolicy.confirmation, Rook no longer reconciles the cluster, and wipes its disks when the CephCluster is deleted.';
    const hint = 'Leave it empty until the cluster is to be destroyed.';
    yield driverPitfall(['values', 'cephClusterSpec', 'cleanupPolicy'], message, hint, 'warning');
  }
  const hasAffinity = valueAt(setup.values, 'cephClusterSpec.csi.readAffinity.enabled') === true;
  if (hasAffinity && /^v?20\.2\.0$/.test(cephVersion(setup) ?? '')) {
    const message = 'Ceph 20.2.0 can corrupt data while csi.readAffinity is enabled.';
    yield driverPitfall(['values'], message, 'Use a later Ceph, or turn csi.readAffinity off.');
  }
}

export function pitfalls(setup: Setup, setups: readonly Setup[], provisioners: readonly string[]): Pitfall[] {
  return [
    ...unsupportedMajor(setup, rookVersion(setups)),
    ...unprefixedDrivers(setup, provisioners),
    ...riskySettings(setup),
  ];
}
