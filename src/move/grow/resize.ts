import { mapsAt, textAt, valueAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStorageClass } from '../../../core/kubernetes/storage-class';
import { asClaim, asVolume, requestedSize } from '../../../core/kubernetes/volume';
import { reference, STORAGE_CLASS, type KubeApi } from '../../load/live/api';
import type { Due } from '../move';
import { boundVolumeOf, refuseOtherMove } from '../retain';
import { podsMounting } from '../writers';

/** What `grow` is asked for. */
export interface Growth {
  readonly namespace: string;
  readonly name: string;
  readonly size: string;
  /** One of several claim templates, or of an operator's sets of claims. */
  readonly template?: string;
}

export const NO_WAY_BACK = 'None: a volume cannot shrink. Its data stays as it is.';

export function commandOf({ namespace, name, size, template }: Growth): string {
  return `stowage grow ${namespace}/${name} --size ${size}${template ? ` --template ${template}` : ''}`;
}

export const asksFor = (claim: unknown, size: string): boolean =>
  bytesOf(requestedSize(claim)) >= bytesOf(size);

const holds = (claim: KubeObject, size: string): boolean =>
  bytesOf(valueAt(claim, 'status.capacity.storage')) >= bytesOf(size);

export function refuseShrinking(label: string, present: unknown, size: string): void {
  if (bytesOf(present) > bytesOf(size))
    throw new Failure(
      `${label} asks for ${String(present)}, and cannot shrink to ${size}.`,
      'Give --size a larger size. Kubernetes cannot make a volume smaller.',
    );
}

export async function requireExpandableClass(api: KubeApi, className: string, hint: string): Promise<void> {
  const storageClass = await api.get(reference(STORAGE_CLASS, className));
  if (!storageClass)
    throw new Failure(`The cluster has no StorageClass ${className} that could expand it.`, hint);
  if (!asStorageClass(storageClass).allowVolumeExpansion)
    throw new Failure(
      `The StorageClass ${className} cannot expand volumes, as it lacks allowVolumeExpansion: true.`,
      `If its driver can grow volumes, give the class that field, and let it sync. ${hint}`,
    );
}

/** Throws unless Kubernetes can give the live claim the size. */
export async function requireGrowable(api: KubeApi, claim: KubeObject, growth: Growth): Promise<void> {
  if (asksFor(claim, growth.size)) return;
  const volume = await boundVolumeOf(api, claim);
  refuseOtherMove(volume, commandOf(growth));
  const { className } = asClaim(claim);
  const { provisionedBy, csiDriver } = asVolume(volume);
  const target = `${growth.namespace}/${claim.metadata.name}`;
  const hint = `Otherwise copy the data to a class that can expand: stowage move ${target} --class CLASS`;
  if (!className || !(provisionedBy ?? csiDriver))
    throw new Failure(
      `The claim ${target} has the static volume ${volume.metadata.name}, which no driver can expand.`,
      `Grow the disk or the share itself. ${hint}`,
    );
  await requireExpandableClass(api, className, hint);
}

/** The write that raises the request of the first claim that is still too small. */
export function requestSize(api: KubeApi, claims: readonly KubeObject[], size: string): Due | undefined {
  const claim = claims.find((candidate) => !asksFor(candidate, size));
  if (!claim) return undefined;
  const metadata = { resourceVersion: textAt(claim, 'metadata.resourceVersion') };
  return {
    needs: 'write',
    description: `Grow the claim ${claim.metadata.namespace}/${claim.metadata.name} to ${size}.`,
    write: () => api.merge(claim, { metadata, spec: { resources: { requests: { storage: size } } } }),
  };
}

function conditionOf(claim: KubeObject, ...types: string[]): Data | undefined {
  return mapsAt(claim, 'status.conditions').find(
    ({ type, status }) => status === 'True' && types.includes(String(type)),
  );
}

/**
 * Waits for the volumes to grow. Undefined once each has the size, or only needs its file system resized at the next
 * mount.
 */
export async function awaitResize(
  api: KubeApi,
  claims: readonly KubeObject[],
  { namespace, size }: Growth,
): Promise<Due | undefined> {
  for (const claim of claims.filter((candidate) => !holds(candidate, size))) {
    const { name } = claim.metadata;
    const error = textAt(conditionOf(claim, 'ControllerResizeError', 'NodeResizeError'), 'message');
    const state = textAt(claim, 'status.allocatedResourceStatuses.storage') ?? '';
    const look = `\`kubectl describe pvc ${name} --namespace ${namespace}\` shows what its driver says.`;
    if (/(Failed|Infeasible)$/.test(state))
      throw new Failure(
        `The driver could not grow the claim ${namespace}/${name} to ${size}: ${error ?? state}`,
        `Its data is as it was. ${look} Remove the cause, and run this command again.`,
      );
    if (error ?? !conditionOf(claim, 'FileSystemResizePending')) {
      const failure = error ? ` The last attempt failed: ${error}` : '';
      return { needs: 'time', because: `The claim ${name} does not have ${size} yet. ${look}${failure}` };
    }
    const [pod] = await podsMounting(api, namespace, [name]);
    if (pod)
      return {
        needs: 'time',
        because: `The claim ${name} is FileSystemResizePending. If that lasts, its driver needs a new mount: restart the pod ${pod.metadata.name}.`,
      };
  }
  return undefined;
}

export function pendingFileSystems(claims: readonly KubeObject[], size: string): string[] {
  return claims
    .filter((claim) => !holds(claim, size))
    .map(({ metadata }) => `The file system of ${metadata.name} grows when a pod next mounts it.`);
}
