import type { Rule } from '../../../core/rule';

export const noSnapshotController: Rule = {
  id: 'no-snapshot-controller',
  stage: 'synth',
  severity: 'error',
  why: 'Without the snapshot CRDs a VolumeSnapshotClass cannot sync, and without a controller nothing acts on it.',
  fix: 'Add a `snapshot-controller` component, or list `snapshot.storage.k8s.io/v1` in `apiVersions` if there is one.',
};
