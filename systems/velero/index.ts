import { findPath, textsAt, valueAt } from '../../core/data';
import { matchesGlob } from '../../core/glob';
import { groupKindOf } from '../../core/kubernetes/object';
import { isApplication, type Resource } from '../../core/model/resource';
import { followInList, type Referrer } from '../common/references';
import type { System } from '../common/system';
import { isDataProtectionApplication } from './declared';
import { CHART, EXCLUDE_LABEL, GROUP, hasExcludeLabel } from './names';
import { archives, backups } from './schedules';
import { veleroContainerOf } from './server';
import { lastBackup } from './records';

function isPart(resource: Resource): boolean {
  const { object, kind } = resource;
  if (kind === 'Namespace' || kind === 'PersistentVolume') return hasExcludeLabel(object);
  if (kind === 'ConfigMap')
    return (
      findPath(object.data, (text) => /volumePolicies|includeExcludePolicy/.test(String(text))) !== undefined
    );
  if (isApplication(resource)) {
    const namesVelero = findPath(
      valueAt(object, 'spec'),
      (value, path) => path.at(-1) === EXCLUDE_LABEL || (path.at(-1) === 'chart' && value === CHART),
    );
    return namesVelero !== undefined;
  }
  return (
    kind === 'VolumeSnapshotClass' ||
    groupKindOf(object).group === GROUP ||
    isDataProtectionApplication(object) ||
    veleroContainerOf(resource) !== undefined
  );
}

/** A renamed claim keeps its labels and the names of its pods' volumes, so only its namespace matters. */
const schedule: Referrer = {
  group: GROUP,
  kind: 'Schedule',
  afterNamespaceMove({ object }, move) {
    const path = ['spec', 'template', 'includedNamespaces'];
    const globs = textsAt(object, path);
    return followInList(path, globs, move, (name) => globs.some((glob) => matchesGlob(glob, name)));
  },
};

export const velero: System = {
  apis: [
    {
      group: GROUP,
      charts: [CHART],
      namespaced: 'Backup BackupRepository BackupStorageLocation Restore Schedule VolumeSnapshotLocation',
    },
  ],
  referrers: [schedule],
  backupTool: { name: 'velero', mentionedBy: /\bvelero\.io/, lastBackup, isPart, backups, archives },
};
