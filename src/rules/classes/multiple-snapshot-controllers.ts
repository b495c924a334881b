import type { Rule } from '../../../core/model/rule';
import { snapshotControllers } from './snapshots';

export const multipleSnapshotControllers: Rule = {
  id: 'multiple-snapshot-controllers',
  stage: 'synth',
  severity: 'error',
  why: 'Two snapshot controllers fight over the same CRDs and snapshots.',
  fix: 'Keep one. rke2 and yandex bring their own, as does a cluster whose `apiVersions` lists the snapshot API.',
  cluster({ releases, facts }) {
    const controllers = snapshotControllers(releases);
    const builtin = facts.hasSnapshotController ? ["the cluster's own"] : [];
    const names = [...builtin, ...controllers.map(({ target }) => target)];
    return controllers.slice(builtin.length > 0 ? 0 : 1).map((subject) => ({
      subject,
      message: `The cluster would run ${names.length} snapshot controllers: ${names.join(', ')}.`,
      hint: 'Keep one.',
    }));
  },
};
