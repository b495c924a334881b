import { isMap, mapAt, textAt, type Data } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import { recordOn } from '../../../core/model/move-record';
import type { ClaimResource, Resource } from '../../../core/model/resource';
import { CLAIM, reference, VOLUME, type KubeApi } from '../../load/live/api';
import type { ObjectChange } from '../move';

export interface ClaimName extends Data {
  readonly namespace: string;
  readonly name: string;
}

/** One volume on its way from one claim to another. */
export interface Rebinding {
  readonly from: ClaimName;
  readonly to: ClaimName;
  readonly volume: KubeObject;
  /** For a claim that is not in Git, such as a StatefulSet's: the new claim, which the move creates itself. */
  readonly manifest?: KubeObject;
}

/**
 * What a rename or a change of namespace must do, as read from Git and the cluster for one plan. The switch is the
 * merge that replaces the old claims with the new ones.
 */
export interface Route {
  readonly rebindings: readonly Rebinding[];
  /** Whether the working tree has the new name or namespace. */
  readonly isSwitched: boolean;
  /** The objects whose removal from Git would delete a claim: the old claims, and their Namespace. */
  readonly leaving: readonly Resource[];
  /** The edits that the switch still needs, apart from those for each rebinding. */
  readonly changes: readonly ObjectChange[];
  /** The edits that remove what only the switch needed. They go into the merge that starts the pods. */
  readonly cleanup?: readonly ObjectChange[];
  /** The title of the step that switches. */
  readonly switchTitle: string;
  /** What the user must do before the pods start again. */
  readonly beforeStart?: string;
  readonly afterwards: readonly string[];
}

export const shown = ({ namespace, name }: ClaimName): string => `${namespace}/${name}`;

export const isNamed = (
  claim: { namespace?: string; name: string },
  { namespace, name }: ClaimName,
): boolean => claim.name === name && claim.namespace === namespace;

export function claimInGit(desired: Cluster, name: ClaimName): ClaimResource | undefined {
  return desired.claims.find((claim) => isNamed(claim, name));
}

export function liveClaim(api: KubeApi, { namespace, name }: ClaimName): Promise<KubeObject | undefined> {
  return api.get(reference(CLAIM, name, namespace));
}

export function liveVolumes(api: KubeApi): Promise<KubeObject[]> {
  return api.list(VOLUME, (volume) => volume);
}

/** The rebindings that this command has begun, from the notes on their volumes. */
export function notedRebindings(volumes: readonly KubeObject[], command: string): Rebinding[] {
  return volumes.flatMap((volume) => {
    const record = recordOn(volume);
    if (record?.command !== command) return [];
    const nameAt = (key: string): ClaimName => ({
      namespace: textAt(record, [key, 'namespace']) ?? '',
      name: textAt(record, [key, 'name']) ?? '',
    });
    const to = nameAt('to');
    const manifest = isMap(record.manifest) ? newClaimLike(record.manifest, to, volume) : undefined;
    return { from: nameAt('from'), to, volume, manifest };
  });
}

/** The annotations that Kubernetes, kubectl and Argo CD add to a claim. They must not be copied to the new claim. */
const SYSTEM_ANNOTATIONS =
  /^(pv\.kubernetes\.io|volume\.(beta\.)?kubernetes\.io|kubectl\.kubernetes\.io)\/|^argocd\.argoproj\.io\/tracking-id$/;

/** A claim that asks for the volume of `claim`. It has no data source, as the volume is filled already. */
export function newClaimLike(claim: Data, to: ClaimName, volume: KubeObject): KubeObject {
  const { accessModes, resources, storageClassName, volumeMode, volumeAttributesClassName } = mapAt(
    claim,
    'spec',
  );
  const annotations = Object.entries(mapAt(claim, 'metadata.annotations')).filter(
    ([key]) => !SYSTEM_ANNOTATIONS.test(key),
  );
  return {
    ...CLAIM,
    metadata: {
      ...to,
      labels: mapAt(claim, 'metadata.labels'),
      annotations: Object.fromEntries(annotations),
    },
    spec: {
      accessModes,
      resources,
      // Without this field, the claim would get the default class.
      storageClassName: storageClassName ?? textAt(volume, 'spec.storageClassName') ?? '',
      volumeMode,
      volumeAttributesClassName,
      volumeName: volume.metadata.name,
    },
  } as KubeObject;
}
