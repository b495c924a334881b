import { firstMerge } from '../../../core/advice';
import { groupBy, mapValues, unique } from '../../../core/data';
import { normalPath } from '../../../core/kubernetes/normal-form';
import type { Volume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { isVolume, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';

type Volumes = readonly [Resource & Volume, ...(Resource & Volume)[]];

/** Says what harm the shared handle does. Undefined for one share that is offered to several claims on purpose. */
function harmOf(volumes: Volumes): string | undefined {
  if (unique(volumes.map(({ attributes }) => mapValues(attributes, normalPath))).length > 1)
    return 'Their volumeAttributes differ, but a node mounts a handle only once, so pods can read and write the wrong data.';
  if (volumes.some(({ accessModes }) => accessModes.some((mode) => mode.startsWith('ReadWriteOnce'))))
    return 'The volume is meant for one writer, and two claims now hand it out, so pods wait for it or overwrite the same files.';
  return volumes.some(({ reclaimPolicy }) => reclaimPolicy === 'Delete')
    ? 'With reclaim policy Delete, releasing one of them can delete the data of all.'
    : undefined;
}

function groupsOf({ resources }: Cluster): Volumes[] {
  const volumes = unique(resources.filter(isVolume), ({ name }) => name).filter(({ handle }) => handle);
  const groups = groupBy(volumes, ({ csiDriver, handle }) => `${csiDriver} ${handle}`);
  return [...groups.values()].filter(({ length }) => length > 1);
}

function riskOf(group: Volumes): Risk {
  const subject = group.at(-1) ?? group[0];
  const targets = group.map(({ target }) => target);
  const harm = harmOf(group);
  return {
    subject,
    states: [subject.handle, targets.toSorted()],
    severity: harm ? 'error' : 'warning',
    message: `${targets.join(' and ')} have the same volumeHandle, so to ${subject.csiDriver} they are one volume. ${harm ?? 'They name the same data, which is safe until one pod mounts both and cannot start.'}`,
    hint: `Give each volume a handle of its own. A handle cannot change, so an existing volume needs a new name too. Before you rename one, ${firstMerge('sets its reclaim policy to Retain')}.`,
  };
}

export const sharedVolumeHandle = defineRule('shared-volume-handle', 'check', {
  why: 'Two PersistentVolumes have the same CSI driver and `volumeHandle`, and Kubernetes treats them as one volume. It is a warning where both refer to the same retained share, for many readers or writers. `diff` reports the change that brings this about.',
  fix: 'Give each volume a handle of its own.',
  // In `diff`, only `change` decides what is new.
  cluster: (cluster) => groupsOf(cluster).map((group) => ({ ...riskOf(group), faults: [] })),
  change({ before, after }) {
    const oldGroups = groupsOf(before);
    const covers = (oldGroup: Volumes, group: Volumes): boolean =>
      group.every(({ name }) => oldGroup.some((volume) => volume.name === name)) &&
      (harmOf(oldGroup) !== undefined || harmOf(group) === undefined);
    return groupsOf(after).flatMap((group) =>
      oldGroups.some((old) => covers(old, group)) ? [] : riskOf(group),
    );
  },
});
