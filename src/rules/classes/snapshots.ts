import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import { isSnapshotController } from '../../../charts/drivers/snapshot-controller';
import type { Subject } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import { isSnapshotClass, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';

function snapshotControllers(releases: readonly Release[]): Release[] {
  return releases.filter((release) =>
    isSnapshotController(driverOf(release), release.chartName, release.installation.values),
  );
}

/** `snapshots: true` is a prop of the component, so a waiver targets the component. */
function requesterOf(snapshotClass: Resource): Subject {
  const { component } = snapshotClass;
  return component ? { ...snapshotClass, target: `Application/${component.name}` } : snapshotClass;
}

export const snapshotsUnsupported = defineRule('snapshots-unsupported', 'synth', {
  why: 'The driver cannot take snapshots. Every VolumeSnapshot would stay pending while it looks like a backup.',
  fix: 'Remove `snapshots` and back up at the file level.',
  cluster: (cluster) =>
    cluster.written
      .filter(isSnapshotClass)
      .filter((snapshotClass) => driverBehind(snapshotClass, cluster).driver?.classes?.canSnapshot === false)
      .map((snapshotClass) => ({
        subject: requesterOf(snapshotClass),
        message: `${snapshotClass.provisioner} cannot take snapshots: every VolumeSnapshot would stay pending.`,
        hint: 'Remove snapshots, and back up at the file level.',
      })),
});

export const noSnapshotController = defineRule('no-snapshot-controller', 'synth', {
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
});

export const multipleSnapshotControllers = defineRule('multiple-snapshot-controllers', 'synth', {
  why: 'Two snapshot controllers fight over the same CRDs and snapshots.',
  fix: 'Keep one. rke2 and yandex bring their own, as does a cluster whose `apiVersions` lists the snapshot API.',
  cluster({ releases, facts }) {
    const controllers = snapshotControllers(releases);
    const builtin = facts.hasSnapshotController ? ["the cluster's own"] : [];
    const names = [...builtin, ...controllers.map(({ target }) => target)];
    return controllers.slice(builtin.length > 0 ? 0 : 1).map((subject) => ({
      subject,
      faults: [...names.keys()],
      message: `The cluster would run ${names.length} snapshot controllers: ${names.join(', ')}.`,
      hint: 'Keep one.',
    }));
  },
});
