import { groupBy } from '../../../core/data';
import { unchecked, type Unchecked } from '../../../core/finding';
import { findStorageClass, liveSubject, type LiveCluster } from '../../../core/model/live-cluster';
import type { Observation, Rule } from '../../../core/model/rule';
import { count, listed } from '../../../core/text';

const MAY_WAIT = 'Pending claims: without their class, it is unknown whether they only wait for a pod.';

function stuckClaims(cluster: LiveCluster): (Observation | Unchecked)[] {
  const { desired, claims, areClassesListed } = cluster;
  const pending = claims.filter(({ phase }) => phase === 'Pending');
  return [...groupBy(pending, ({ className }) => className)].flatMap(([name, all]) => {
    const { subject = liveSubject(desired, name ? `StorageClass/${name}` : undefined), live } =
      findStorageClass(cluster, name) ?? {};
    const mayWaitForPod = !areClassesListed || live?.object.volumeBindingMode === 'WaitForFirstConsumer';
    const stuck = all.filter(({ selectedNode, volumeName }) => selectedNode || volumeName || !mayWaitForPod);
    const unknown = !areClassesListed && stuck.length < all.length ? [unchecked(subject, MAY_WAIT)] : [];
    if (stuck.length === 0) return unknown;
    const cause =
      name === ''
        ? ' without a class'
        : areClassesListed && !live
          ? ' for a class that the cluster lacks'
          : '';
    const message = `${count(stuck.length, 'claim is', 'claims are')} pending${cause}: ${listed(stuck.map((claim) => claim.name))}.`;
    return [
      ...unknown,
      { subject, message, hint: '`kubectl describe pvc` shows what the provisioner says.' },
    ];
  });
}

export const pendingClaims: Rule = {
  id: 'pending-claims',
  stage: 'status',
  severity: 'warning',
  why: 'Claims have no volume, so their pods cannot start. Those that only wait for a first pod do not count.',
  fix: '`kubectl describe pvc` shows what the provisioner says.',
  live: stuckClaims,
};
