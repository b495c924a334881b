import { driverBehind } from '../../../charts/drivers/lookup';
import { isSnapshotClass } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { requesterOf } from './snapshots';

export const snapshotsUnsupported: Rule = {
  id: 'snapshots-unsupported',
  stage: 'synth',
  severity: 'error',
  why: 'The driver cannot take snapshots. Every VolumeSnapshot would stay pending while it looks like a backup.',
  fix: 'Remove `snapshots` and back up at the file level.',
  cluster: ({ written, releases, facts }) =>
    written
      .filter(isSnapshotClass)
      .filter(
        (snapshotClass) =>
          driverBehind(snapshotClass, { releases, facts }).driver?.classes?.canSnapshot === false,
      )
      .map((snapshotClass) => ({
        subject: requesterOf(snapshotClass),
        message: `${snapshotClass.provisioner} cannot take snapshots: every VolumeSnapshot would stay pending.`,
        hint: 'Remove snapshots, and back up at the file level.',
      })),
};
