import { listAt, valueAt } from '../../../core/data';
import { podTemplatePath } from '../../../core/kubernetes/workload';
import type { ImageUser } from '../../../systems/common/access';
import { isBitnami } from '../../../systems/common/program';
import type { Instance } from '../containers/instance';

/** The user and groups with which a container opens files. An id is undefined if it is up to an unknown image. */
export interface Identity {
  /** The user that the container starts as. */
  readonly uid?: number;
  /** The user that it writes its files as. */
  readonly owner?: number;
  readonly mayBeRoot: boolean;
  /** Whether root keeps the capability to open the files of other users. */
  readonly overridesModes: boolean;
  /** The groups that the manifest gives it, including `fsGroup`. */
  readonly groups: readonly number[];
  readonly fsGroup?: number;
  /** Whether the kubelet leaves a volume alone whose top folder already has the `fsGroup`. */
  readonly checksOnlyTop: boolean;
}

const BITNAMI_USER: ImageUser = { uid: 1001 };

export function identityOf({ workload, container, launch, program }: Instance): Identity {
  const [own, ofPod] = [container.securityContext, workload.pod.securityContext];
  const podContext = valueAt(workload.object, [
    ...(podTemplatePath(workload.object) ?? []),
    'spec',
    'securityContext',
  ]);
  const imageUser = isBitnami(launch.image) ? BITNAMI_USER : program?.user?.(launch.image);
  const uid = own.runAsUser ?? ofPod.runAsUser ?? (imageUser?.startsAsRoot ? 0 : imageUser?.uid);
  // Many images start as root, and then become the user that this variable names.
  const named = Number(launch.setting('PUID')) || undefined;
  const has = (capabilities: readonly string[]): boolean =>
    capabilities.some((name) => /^(CAP_)?(ALL|DAC_OVERRIDE)$/i.test(name));
  const supplemental = listAt(podContext, 'supplementalGroups').map(Number);
  return {
    uid,
    owner: uid || (named ?? (imageUser?.startsAsRoot ? imageUser.uid : uid)),
    mayBeRoot: uid === undefined ? !(own.runAsNonRoot ?? ofPod.runAsNonRoot) : uid === 0,
    overridesModes: own.privileged === true || !has(own.capabilities.drop) || has(own.capabilities.add),
    groups: [own.runAsGroup ?? ofPod.runAsGroup ?? [], ofPod.fsGroup ?? [], supplemental].flat(),
    fsGroup: ofPod.fsGroup,
    checksOnlyTop: valueAt(podContext, 'fsGroupChangePolicy') === 'OnRootMismatch',
  };
}
