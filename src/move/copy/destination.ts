import { driverBehind } from '../../../charts/drivers/lookup';
import { SYNC_WAVE, waveOf } from '../../../core/argocd/names';
import { getOwn, textAt, textsAt, unlessEmpty, valueAt, withValue } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { POD_SECURITY, type KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStorageClass } from '../../../core/kubernetes/storage-class';
import { asClaim, CLAIM_SIZE, requestedSize } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource, WorkloadResource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { NAMESPACE, reference, STORAGE_CLASS, type KubeApi } from '../../load/live/api';
import { classNamed } from '../../rules/data/reclaim';
import type { Override } from '../overrides';
import type { Copy } from './request';

/** The fields that tie a claim to its class, its volume or its initial contents. */
const SOURCE_ONLY_FIELDS = [
  ...['volumeName', 'selector', 'dataSource', 'dataSourceRef', 'volumeAttributesClassName'].map((key) => [
    'spec',
    key,
  ]),
  ['metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'],
  ['status'],
];

/** Throws unless a Job can copy the live claim into the class. Returns that class. */
export async function requireCopyable(api: KubeApi, copy: Copy, source: KubeObject): Promise<KubeObject> {
  const { namespace, name, className } = copy;
  if (asClaim(source).className === className)
    throw new Failure(
      `The claim ${namespace}/${name} has the class ${className} already.`,
      'Give --class the new class.',
    );
  if (textAt(source, 'spec.volumeMode') === 'Block')
    throw new Failure(
      `The claim ${namespace}/${name} is a block device, and only files can be copied and verified.`,
      'Move its data with the program that owns the device, or restore a backup into a new claim.',
    );
  const storageClass = await api.get(reference(STORAGE_CLASS, className));
  if (!storageClass) {
    const names = await api.list(STORAGE_CLASS, ({ metadata }) => metadata.name);
    throw new Failure(`The cluster has no StorageClass ${className}.`, suggestion(className, names));
  }
  const labels = (await api.get(reference(NAMESPACE, namespace)))?.metadata.labels;
  if (labels?.[POD_SECURITY] === 'restricted')
    throw new Failure(
      `The namespace ${namespace} enforces the Pod Security level restricted, and the copy must run as root to keep the owners of files.`,
      `Set its label ${POD_SECURITY} to baseline until the move is done.`,
    );
  return storageClass;
}

/** The access modes of the source, as far as the class has them. One pod can do with ReadWriteOnce. */
export function modesFor(
  copy: Copy,
  source: Resource,
  writers: readonly WorkloadResource[],
  desired: Cluster,
): string[] {
  const stated = textsAt(source.object, 'spec.accessModes');
  const storageClass = classNamed(copy.className, desired);
  const { driver, release } = storageClass ? driverBehind(storageClass, desired) : {};
  const offered =
    storageClass && getOwn(driver?.classes?.modes?.(storageClass, release?.installation), 'Filesystem');
  const modes = stated.filter((mode) => offered?.includes(mode) ?? true);
  const lacking = stated.filter((mode) => mode.endsWith('Many') && !modes.includes(mode));
  if (lacking.length > 0 && (writers.length > 1 || writers.some(({ replicas }) => replicas > 1)))
    throw new Failure(
      `Several pods share the claim ${copy.namespace}/${copy.name}, and the class ${copy.className} lacks ${lacking.join(' and ')}.`,
      'Give --class a class whose volumes several nodes can mount.',
    );
  // The Job must write to it.
  return modes.every((mode) => mode === 'ReadOnlyMany') ? ['ReadWriteOnce', ...modes] : modes;
}

/** The second claim: the source as the user wrote it, in the new class. `guards` are those that the move has added. */
export function destinationOf(
  copy: Copy,
  source: Resource,
  {
    live,
    storageClass,
    guards,
    modes,
    writers,
  }: {
    readonly live: KubeObject;
    readonly storageClass: KubeObject;
    readonly modes: readonly string[];
    readonly guards: readonly Override[];
    readonly writers: readonly Resource[];
  },
): KubeObject {
  let claim = source.object;
  for (const { path, was } of guards) claim = withValue(claim, path, was);
  for (const path of SOURCE_ONLY_FIELDS)
    if (valueAt(claim, path) !== undefined) claim = withValue(claim, path, undefined);
  // A volume may be larger than its claim asks for, and be full.
  const capacity = valueAt(live, 'status.capacity.storage');
  if (bytesOf(capacity) > bytesOf(requestedSize(claim))) claim = withValue(claim, CLAIM_SIZE, capacity);
  claim = withValue(claim, 'spec.accessModes', modes);
  // A Pending claim holds up all later waves, and with them the stop of the writers.
  const wave = Math.max(...[source, ...writers].map(({ object }) => waveOf(object)));
  if (asStorageClass(storageClass).volumeBindingMode !== 'Immediate' && wave !== waveOf(claim))
    claim = withValue(claim, ['metadata', 'annotations', SYNC_WAVE], String(wave));
  claim = withValue(claim, 'metadata.annotations', unlessEmpty(claim.metadata.annotations));
  return withValue(withValue(claim, 'metadata.name', copy.to), 'spec.storageClassName', copy.className);
}
