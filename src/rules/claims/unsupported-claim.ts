import { driverBehind } from '../../../charts/drivers/lookup';
import { getOwn } from '../../../core/data';
import type { Rule } from '../../../core/model/rule';
import { classNamed } from '../data/reclaim';
import { placeOf, requestsOf } from './requests';

export const unsupportedClaim: Rule = {
  id: 'unsupported-claim',
  stage: 'check',
  severity: 'error',
  why: "A claim asks for an access mode or a volume mode that its class's driver lacks, so it stays Pending. In somebody's repository it is a warning.",
  fix: 'Use a mode that the finding lists, or a class of another driver.',
  cluster: (cluster) =>
    requestsOf(cluster).flatMap((request) => {
      const { subject, label, className, accessModes, volumeMode } = request;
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
        at: placeOf(request),
        severity: cluster.isComplete ? 'error' : 'warning',
        message: `${label} asks for ${lacking.join(' and ')}, which ${storageClass.provisioner} lacks. The claim stays Pending.`,
        hint: `Use ${(offered ?? Object.keys(modes)).join(' or ')}, or another class than ${storageClass.name}.`,
      };
    }),
};
