import { textAt, textsAt, valueAt, type Path } from '../../../core/data';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, type KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { isClaim, isWorkload, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { claimSetsOf } from './reclaim';

/** A claim, a workload's claim template, or the storage that a custom resource asks its operator for. */
export interface VolumeRequest {
  readonly subject: Resource;
  /** Such as `PersistentVolumeClaim/data`, or `The claim template of StatefulSet/db`. */
  readonly label: string;
  /** Empty for the default class. */
  readonly className: string;
  /** Whether it asks for an existing volume: by its name, by a selector, or by having no class. */
  readonly isStatic: boolean;
  /** An operator may fill in other modes than the defaults that are given here. */
  readonly isOfOperator: boolean;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
  /** The place in a cluster file that a finding points to. */
  readonly at: Path;
}

function claimsOf(resource: Resource): readonly KubeObject[] {
  if (isClaim(resource)) return [resource.object];
  const volumes = isWorkload(resource) ? resource.pod.volumes : [];
  const ephemeral = volumes.flatMap(({ name, written }) => {
    const spec = valueAt(written, 'ephemeral.volumeClaimTemplate.spec');
    return spec ? { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec } : [];
  });
  return [...(asStatefulSet(resource.object)?.claimsOf(0) ?? []), ...ephemeral];
}

function requestsBy(subject: Resource, cluster: Cluster): VolumeRequest[] {
  const { object, target } = subject;
  const at = subject.renderedBy ? ['values'] : ['spec'];
  if (isWorkload(subject) || knownScope(groupKindOf(object)) !== undefined)
    return claimsOf(subject).map((claim) => {
      const { className, volumeName } = asClaim(claim);
      const wantsNone = className === '' && valueAt(claim, 'spec.storageClassName') === '';
      return {
        subject,
        at,
        label: isClaim(subject) ? target : `The claim template of ${target}`,
        className,
        isStatic: wantsNone || Boolean(volumeName || valueAt(claim, 'spec.selector')),
        isOfOperator: false,
        accessModes: textsAt(claim, 'spec.accessModes'),
        volumeMode: textAt(claim, 'spec.volumeMode') ?? 'Filesystem',
      };
    });
  const common = { subject, at, isOfOperator: true, accessModes: [], volumeMode: 'Filesystem' };
  const requests = claimSetsOf(subject, cluster).map(({ field, className = '', fixed }) => ({
    ...common,
    label: `In ${target}, ${field}`,
    className,
    isStatic: fixed.selector !== undefined,
  }));
  // Some resources, such as a bucket, have a class and no claims.
  const className = textAt(object, 'spec.storageClassName');
  return requests.length === 0 && className
    ? [{ ...common, label: target, className, isStatic: false }]
    : requests;
}

export const volumeRequestsOf = once((cluster: Cluster): VolumeRequest[] =>
  cluster.resources.flatMap((resource) => requestsBy(resource, cluster)),
);
