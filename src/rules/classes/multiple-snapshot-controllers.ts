import type { Rule } from '../../../core/rule';

export const multipleSnapshotControllers: Rule = {
  id: 'multiple-snapshot-controllers',
  stage: 'synth',
  severity: 'error',
  why: 'Two snapshot controllers fight over the same CRDs and snapshots.',
  fix: 'Keep one. rke2 and yandex bring their own, as does a cluster whose `apiVersions` lists the snapshot API.',
};
