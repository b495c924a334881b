import type { Pitfall } from '../../../charts/drivers/driver';
import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import type { Cluster } from '../../../core/model/cluster';
import { valuesPath } from '../../../core/model/release';
import { isSnapshotClass } from '../../../core/model/resource';
import type { Observation } from '../../../core/model/rule';
import * as read from '../../../core/read';

/** Several rules pick from these, so the drivers are asked once. */
const allPitfalls = read.once(({ releases, storageClasses, written }: Cluster): (Pitfall & Observation)[] => [
  // With values that could not be read, a driver would miss what is set there.
  ...releases
    .filter(({ obstacle, chartValueFiles }) => obstacle === undefined && chartValueFiles.length === 0)
    .flatMap((subject) =>
      (driverOf(subject)?.chart?.pitfalls?.(subject.installation) ?? []).map((one) => {
        const at = one.at[0] === 'values' ? valuesPath(subject, one.at.slice(1)) : one.at;
        return { ...one, subject, at };
      }),
    ),
  ...storageClasses.flatMap((subject) => {
    const { driver, release } = driverBehind(subject, releases);
    const pitfalls = driver?.classes?.pitfalls?.(subject, release?.installation) ?? [];
    return pitfalls.map((one) => ({ ...one, subject }));
  }),
  ...written.filter(isSnapshotClass).flatMap((subject) => {
    const pitfalls = driverBehind(subject, releases).driver?.classes?.snapshotPitfalls?.(subject.parameters);
    return (pitfalls ?? []).map((one) => ({ ...one, subject }));
  }),
]);

/** What the drivers find wrong with their releases and classes, under one rule's id. */
export function driverPitfalls(id: Pitfall['rule']): (cluster: Cluster) => Observation[] {
  return (cluster) => allPitfalls(cluster).filter(({ rule }) => rule === id);
}
