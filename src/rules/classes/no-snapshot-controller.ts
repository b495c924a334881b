import { isSnapshotClass } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { requesterOf, snapshotControllers } from './snapshots';

export const noSnapshotController: Rule = {
  id: 'no-snapshot-controller',
  stage: 'synth',
  severity: 'error',
  why: 'Without the snapshot CRDs a VolumeSnapshotClass cannot sync, and without a controller nothing acts on it.',
  fix: 'Add a `snapshot-controller` component, or list `snapshot.storage.k8s.io/v1` in `apiVersions` if there is one.',
  cluster({ written, releases, facts, isComplete }) {
    if (!isComplete || facts.hasSnapshotController || snapshotControllers(releases).length > 0) return [];
    return written.filter(isSnapshotClass).map((snapshotClass) => ({
      subject: requesterOf(snapshotClass),
      message: 'The cluster has a VolumeSnapshotClass, but no snapshot controller.',
      hint: 'Add a snapshot-controller component. If the cluster has one, add snapshot.storage.k8s.io/v1 to apiVersions.',
    }));
  },
};
