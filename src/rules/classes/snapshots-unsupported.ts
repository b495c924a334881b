import type { Rule } from '../../../core/rule';

export const snapshotsUnsupported: Rule = {
  id: 'snapshots-unsupported',
  stage: 'synth',
  severity: 'error',
  why: 'The driver cannot take snapshots. Every VolumeSnapshot would stay pending while it looks like a backup.',
  fix: 'Remove `snapshots` and back up at the file level.',
};
