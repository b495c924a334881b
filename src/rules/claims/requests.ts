import { textAt, textsAt, valueAt } from '../../../core/data';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';

/** A claim, or a StatefulSet's template of one, that a provisioner has to serve. */
export interface VolumeRequest {
  readonly subject: Resource;
  /** Such as `PersistentVolumeClaim/data`, or `The claim template of StatefulSet/db`. */
  readonly label: string;
  /** Empty for the default class. */
  readonly className: string;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
}

/** A claim that a volume of the cluster can bind needs no class, whatever it names. */
export const requestsOf = once((cluster: Cluster): VolumeRequest[] => {
  const volumes = cluster.resources.filter(isVolume);
  return cluster.resources
    .filter((resource) => !cluster.isContext(resource))
    .flatMap((subject) =>
      (isClaim(subject) ? [subject.object] : (asStatefulSet(subject.object)?.claimsOf(0) ?? [])).flatMap(
        (claim) => {
          const { className, volumeName } = asClaim(claim);
          const wantsNone = className === '' && valueAt(claim, 'spec.storageClassName') === '';
          if (
            wantsNone ||
            volumeName ||
            valueAt(claim, 'spec.selector') ||
            volumes.some((volume) => volume.className === className)
          )
            return [];
          return {
            subject,
            label: isClaim(subject) ? subject.target : `The claim template of ${subject.target}`,
            className,
            accessModes: textsAt(claim, 'spec.accessModes'),
            volumeMode: textAt(claim, 'spec.volumeMode') ?? 'Filesystem',
          };
        },
      ),
    );
});

/** Where a finding about it points in a cluster file. */
export const placeOf = ({ subject }: VolumeRequest): string[] => (subject.renderedBy ? ['values'] : ['spec']);
