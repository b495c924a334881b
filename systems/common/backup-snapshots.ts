import type { Cluster } from '../../core/model/cluster';
import type { DatasetClaim } from '../../core/model/dataset';
import type { Coverage } from './backup';

/** The name of a CSI driver has no slash. Kubernetes migrates its in-tree plugins to CSI drivers. */
function lacksCsiDriver({ provisioner = '', volume }: DatasetClaim): boolean {
  if (volume) return !volume.csiDriver;
  const isMigrated =
    provisioner.startsWith('kubernetes.io/') && provisioner !== 'kubernetes.io/no-provisioner';
  return provisioner.includes('/') && !isMigrated;
}

/** Reduces `taken` to what is possible for a backup that starts with a CSI snapshot or clone. */
export function afterSnapshot(
  taken: Coverage,
  claim: DatasetClaim,
  snapshotClassName: string | undefined,
  { snapshotClasses }: Cluster,
): Coverage {
  if (lacksCsiDriver(claim))
    return { takes: 'nothing', because: 'it needs a snapshot or a clone, and the volume has no CSI driver' };
  if (!snapshotClassName) return taken;
  const snapshotClass = snapshotClasses.find(({ name }) => name === snapshotClassName);
  if (!snapshotClass)
    return {
      ...taken,
      assumes: taken.assumes ?? `VolumeSnapshotClass/${snapshotClassName} exists outside Git`,
    };
  const { provisioner } = claim;
  if (!provisioner || provisioner.includes('/') || snapshotClass.provisioner === provisioner)
    return { ...taken, reliesOn: snapshotClass };
  return {
    takes: 'nothing',
    because: `${snapshotClass.target} is for ${snapshotClass.provisioner}, and the volume is from ${provisioner}`,
  };
}
