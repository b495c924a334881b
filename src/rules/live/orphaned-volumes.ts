import { groupBy } from '../../../core/data';
import { unchecked, type Unchecked } from '../../../core/finding';
import type { Volume } from '../../../core/kubernetes/volume';
import { findStorageClass, liveSubject, type LiveCluster } from '../../../core/model/live-cluster';
import type { Observation, Rule } from '../../../core/model/rule';
import { count, listed } from '../../../core/text';

function volumesWithoutClass(cluster: LiveCluster): (Observation | Unchecked)[] {
  const { desired, volumes } = cluster;
  if (volumes === undefined) return [];
  if (!cluster.areClassesListed)
    return [unchecked(liveSubject(desired), 'Volumes of removed classes: the classes may not be listed.')];
  const provisioners = desired.storageClasses.map(({ provisioner }) => provisioner);
  // Hand-made volumes often name a class that never existed, only to be matched with their claims.
  const hadClass = (volume: Volume): boolean =>
    volume.provisionedBy !== undefined || provisioners.includes(volume.csiDriver);
  return [...groupBy(volumes, ({ className }) => className)].flatMap(([name, all]) => {
    const state = findStorageClass(cluster, name)?.state;
    const isGone = name !== '' && state === undefined && all.some(hadClass);
    if (!isGone && state !== 'left over') return [];
    const where = isGone ? 'is neither in dist/ nor in the cluster' : 'has left dist/';
    const bound = all.filter(({ phase }) => phase === 'Bound').length;
    return {
      subject: liveSubject(desired, `StorageClass/${name}`),
      message: `StorageClass ${name} ${where}, and still has ${count(all.length, 'volume')} (${bound} bound): ${listed(all.map((volume) => volume.name))}.`,
      hint: 'Put the class back until the data has moved. A volume cannot change its class.',
    };
  });
}

export const orphanedVolumes: Rule = {
  id: 'orphaned-volumes',
  stage: 'status',
  severity: 'warning',
  why: 'Volumes name a class that `dist/` no longer has. Without the class they cannot be expanded, and some provisioners cannot delete them.',
  fix: 'Put the class back until the data has moved. A volume cannot change its class.',
  live: volumesWithoutClass,
};
