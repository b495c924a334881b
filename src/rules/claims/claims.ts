import { driverBehind } from '../../../charts/drivers/lookup';
import { getOwn } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import { isVolume } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { classNamed, undeclaredClasses } from '../data/reclaim';
import { volumeRequestsOf, type VolumeRequest } from '../data/volume-requests';

/** The claims and claim templates that a provisioner has to serve. One that can bind an existing volume needs none. */
function requestsOf(cluster: Cluster): VolumeRequest[] {
  const volumeClasses = cluster.resources.filter(isVolume).map(({ className }) => className);
  return volumeRequestsOf(cluster).filter(
    ({ subject, className, isStatic, isOfOperator }) =>
      !isStatic && !isOfOperator && !volumeClasses.includes(className) && !cluster.isContext(subject),
  );
}

export const noDefaultClass = defineRule('no-default-class', 'check', {
  severity: 'warning',
  why: 'A claim sets no class, and Git shows no default. Unless the cluster brings one, or a volume without a class, the claim stays Pending until a default comes. This is not checked in a hand-written repository, where the default class usually comes with the cluster.',
  fix: 'Name a class in the claim, or set `default: true` on one. Say in `builtinClasses` if the cluster brings a default.',
  cluster(cluster) {
    const { storageClasses, isComplete } = cluster;
    const hasBuiltin = undeclaredClasses(cluster).some((known) => known.default);
    if (!isComplete || hasBuiltin || storageClasses.some(({ isDefault }) => isDefault)) return [];
    return requestsOf(cluster)
      .filter(({ className }) => className === '')
      .map(({ subject, at, label }) => ({
        subject,
        at,
        message: `${label} names no class, and no class in Git is the default. Without one, the claim stays Pending.`,
        hint: 'Name a class, or make one the default.',
      }));
  },
});

export const unsupportedClaim = defineRule('unsupported-claim', 'check', {
  why: "A claim asks for an access mode or a volume mode that its class's driver lacks, so it stays Pending. In a hand-written repository it is a warning.",
  fix: 'Use a mode that the finding lists, or a class of another driver.',
  cluster: (cluster) =>
    requestsOf(cluster).flatMap(({ subject, at, label, className, accessModes, volumeMode }) => {
      const storageClass = classNamed(className || undefined, cluster);
      const { driver, release } = storageClass ? driverBehind(storageClass, cluster) : {};
      const modes = storageClass && driver?.classes?.modes?.(storageClass, release?.installation);
      const offered = modes && getOwn(modes, volumeMode);
      const lacking = offered
        ? accessModes.filter((mode) => !offered.includes(mode))
        : [`the volume mode ${volumeMode}`];
      if (!storageClass || !modes || lacking.length === 0) return [];
      return {
        subject,
        at,
        severity: cluster.isComplete ? 'error' : 'warning',
        faults: lacking.map((mode) => [storageClass.name, mode]),
        message: `${label} asks for ${lacking.join(' and ')}, which ${storageClass.provisioner} lacks. The claim stays Pending.`,
        hint: `Use ${(offered ?? Object.keys(modes)).join(' or ')}, or another class than ${storageClass.name}.`,
      };
    }),
});
