import { driverOf } from '../../../charts/drivers/lookup';
import { isSnapshotController } from '../../../charts/drivers/snapshot-controller';
import type { Subject } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';

export function snapshotControllers(releases: readonly Release[]): Release[] {
  return releases.filter((release) =>
    isSnapshotController(driverOf(release), release.chartName, release.installation.values),
  );
}

/** `snapshots: true` is a prop of the component, so that is what a waiver names. */
export function requesterOf(snapshotClass: Resource): Subject {
  const { component } = snapshotClass;
  return component ? { ...snapshotClass, target: `Application/${component.name}` } : snapshotClass;
}
