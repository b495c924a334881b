import { textAt, valueAt } from '../../core/data';
import { parseImage } from '../../core/kubernetes/image';
import type { ClassResource } from '../../core/model/resource';
import { atLeast, isBefore, majorOf } from '../../core/versions';
import { badParameter, parametersToProvision, type Pitfall } from '../common/pitfalls';
import type { Setup } from '../common/system';

export const [OPERATOR_CHART, CLUSTER_CHART, DRIVERS_CHART] = [
  'rook-ceph',
  'rook-ceph-cluster',
  'ceph-csi-drivers',
];

/** The majors of Ceph that Rook runs, from each of its versions on. */
const MAJORS = [
  { since: '1.21.0', lowest: 19, highest: Infinity },
  { since: '1.19.0', lowest: 19, highest: 20 },
  { since: '1.18.8', lowest: 18, highest: 20 },
  { since: '1.16.0', lowest: 18, highest: 19 },
  { since: '1.15.0', lowest: 17, highest: 19 },
  { since: '1.13.0', lowest: 17, highest: 18 },
];

/** Each feature of an RBD image, and the one that it needs. */
const FEATURES = new Map([
  ['layering', undefined],
  ['exclusive-lock', undefined],
  ['deep-flatten', undefined],
  ['object-map', 'exclusive-lock'],
  ['journaling', 'exclusive-lock'],
  ['fast-diff', 'object-map'],
]);

function featurePitfalls(list: string): Pitfall[] {
  const features = list.split(',');
  return features.flatMap((feature) => {
    const needed = FEATURES.get(feature);
    if (FEATURES.has(feature) && (needed === undefined || features.includes(needed))) return [];
    return badParameter(
      'imageFeatures',
      `The driver refuses ${JSON.stringify(feature)} in imageFeatures${needed ? ` without ${needed}` : ''}, so every claim would stay Pending.`,
      needed
        ? `Add ${needed}.`
        : `Use only these, with commas and no spaces: ${[...FEATURES.keys()].join(', ')}.`,
    );
  });
}

export function classPitfalls({ provisioner, parameters }: ClassResource): Pitfall[] {
  const { imageFeatures, topologyConstrainedPools } = parameters;
  if (provisioner.endsWith('cephfs.csi.ceph.com'))
    return parametersToProvision(parameters, ['clusterID', 'fsName']);
  if (!provisioner.endsWith('rbd.csi.ceph.com')) return [];
  return [
    ...parametersToProvision(parameters, topologyConstrainedPools ? ['clusterID'] : ['clusterID', 'pool']),
    ...(imageFeatures === undefined ? [] : featurePitfalls(imageFeatures)),
  ];
}

/** An object that has a version runs the operator. */
function rookVersion(all: readonly Setup[]): string | undefined {
  const operator = all.find(({ chart, version }) => version && (!chart || chart.name === OPERATOR_CHART));
  return textAt(operator?.values, 'image.tag') || operator?.version;
}

function cephVersion({ values, version }: Setup): string | undefined {
  const image = textAt(values, 'cephClusterSpec.cephVersion.image');
  // Before 1.19 the chart ignores cephImage.
  const tag = image
    ? parseImage(image).tag
    : isBefore(version, '1.19')
      ? ''
      : textAt(values, 'cephImage.tag');
  return /^v?\d+(\.\d+)*/.exec(tag ?? '')?.[0];
}

function unfitMajor(setup: Setup, rook: string | undefined): Pitfall[] {
  const [ceph, fit] = [cephVersion(setup), MAJORS.find(({ since }) => atLeast(rook, since))];
  if (!ceph || !fit) return [];
  const isTooOld = majorOf(ceph) < fit.lowest;
  const isAllowed = valueAt(setup.values, 'cephClusterSpec.cephVersion.allowUnsupported') === true;
  if (!isTooOld && (majorOf(ceph) <= fit.highest || isAllowed)) return [];
  return [
    {
      rule: 'driver-pitfall',
      message: `Rook ${rook} does not run Ceph ${ceph}. The data stays, but the operator stops looking after the cluster, so nothing that fails is repaired.`,
      hint: isTooOld
        ? `Take Ceph to ${fit.lowest} under the older Rook first.`
        : `Upgrade Rook first, and keep Ceph at ${fit.highest} until then.`,
      at: ['values'],
    },
  ];
}

/** The chart's own names for its drivers lack the prefix that Rook's classes have. */
function unprefixedDrivers({ chart, values }: Setup, provisioners: readonly string[]): Pitfall[] {
  return ['rbd', 'cephfs'].flatMap((type) => {
    const name = `${type}.csi.ceph.com`;
    const wanted = provisioners.find((provisioner) => provisioner.endsWith(`.${name}`));
    if (chart?.name !== DRIVERS_CHART || textAt(values, ['drivers', type, 'name']) !== name) return [];
    if (!wanted || provisioners.includes(name)) return [];
    return {
      rule: 'driver-pitfall',
      message: `The driver is named ${name}, and the classes and their volumes name ${wanted}. The data stays, but no driver mounts it.`,
      hint: `Set drivers.${type}.name to ${wanted}.`,
      at: ['values', 'drivers', type],
    };
  });
}

function armedCleanup({ values }: Setup): Pitfall[] {
  if (!textAt(values, 'cephClusterSpec.cleanupPolicy.confirmation')) return [];
  return [
    {
      rule: 'driver-pitfall',
      severity: 'warning',
      message:
        'With cleanupPolicy.confirmation, Rook no longer looks after the cluster, and wipes its disks when the CephCluster goes.',
      hint: 'Leave it empty until the cluster is to be destroyed.',
      at: ['values', 'cephClusterSpec', 'cleanupPolicy'],
    },
  ];
}

function corruptingReads(setup: Setup): Pitfall[] {
  const hasAffinity = valueAt(setup.values, 'cephClusterSpec.csi.readAffinity.enabled') === true;
  if (!hasAffinity || !/^v?20\.2\.0$/.test(cephVersion(setup) ?? '')) return [];
  const message = 'Ceph 20.2.0 can corrupt data while csi.readAffinity is enabled.';
  return [{ rule: 'driver-pitfall', message, hint: 'Use a later Ceph, or turn it off.', at: ['values'] }];
}

export function pitfalls(setup: Setup, all: readonly Setup[], provisioners: readonly string[]): Pitfall[] {
  return [
    ...unfitMajor(setup, rookVersion(all)),
    ...unprefixedDrivers(setup, provisioners),
    ...armedCleanup(setup),
    ...corruptingReads(setup),
  ];
}
