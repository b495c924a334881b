import type { Rule } from '../../../core/model/rule';
import { driverPitfalls } from '../drivers/pitfalls';

export const deleteOnlyArchives: Rule = {
  id: 'delete-only-archives',
  stage: 'synth',
  severity: 'warning',
  why: 'nfs-subdir renames the directory of a deleted volume to `archived-…`, so Delete frees no space.',
  fix: 'Set `archiveOnDelete` to `false`, or to `true` to say that archiving is meant.',
  cluster: driverPitfalls('delete-only-archives'),
};
