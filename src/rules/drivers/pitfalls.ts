import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { hasAllValues, valuesPath } from '../../../core/model/release';
import { isSnapshotClass } from '../../../core/model/resource';
import type { Observation } from '../../../core/model/rule';
import type { Pitfall } from '../../../systems/common/pitfalls';
import { setupsOf, storageBehind } from './setups';
import * as read from '../../../core/read';

type Found = Pitfall & Observation;

const systemPitfalls = read.once((cluster: Cluster): Found[] => {
  const all = setupsOf(cluster);
  const provisioners = cluster.storageClasses.map(({ provisioner }) => provisioner);
  const inSetups = all.flatMap((setup) => {
    const { storage, subject, release, prefix } = setup;
    const siblings = all.filter((foundSetup) => foundSetup.storage === storage);
    return (storage.pitfalls?.(setup, siblings, provisioners) ?? []).map((pitfall) => ({
      ...pitfall,
      subject,
      at: ['values', ...prefix, ...pitfall.at.slice(1)],
      // A value and the object that is rendered from it are one cause.
      cause: `${(release ?? subject).target} ${pitfall.message}`,
    }));
  });
  const inClasses = cluster.storageClasses.flatMap((subject) => {
    const { storage, setups } = storageBehind(subject, cluster);
    return (storage?.classPitfalls?.(subject, setups) ?? []).map((pitfall) => ({ ...pitfall, subject }));
  });
  return [...unique(inSetups, ({ cause }) => cause), ...inClasses];
});

/** Several rules pick from these, so the drivers are asked once. */
const allPitfalls = read.once(({ releases, facts, storageClasses, written }: Cluster): Found[] => [
  ...releases.filter(hasAllValues).flatMap((subject) =>
    (driverOf(subject)?.chart?.pitfalls?.(subject.installation) ?? []).map((pitfall) => {
      const at = pitfall.at[0] === 'values' ? valuesPath(subject, pitfall.at.slice(1)) : pitfall.at;
      return { ...pitfall, subject, at };
    }),
  ),
  ...storageClasses.flatMap((subject) => {
    const { driver, release } = driverBehind(subject, { releases, facts });
    const pitfalls = driver?.classes?.pitfalls?.(subject, release?.installation) ?? [];
    return pitfalls.map((pitfall) => ({ ...pitfall, subject }));
  }),
  ...written.filter(isSnapshotClass).flatMap((subject) => {
    const pitfalls = driverBehind(subject, { releases, facts }).driver?.classes?.snapshotPitfalls?.(
      subject.parameters,
    );
    return (pitfalls ?? []).map((pitfall) => ({ ...pitfall, subject }));
  }),
]);

/** What the drivers find wrong with their releases and classes, under one rule's id. */
export function driverPitfalls(id: Pitfall['rule']): (cluster: Cluster) => Observation[] {
  return (cluster) => [...allPitfalls(cluster), ...systemPitfalls(cluster)].filter(({ rule }) => rule === id);
}

/** The errors that a change brings to a storage system. Many show only in a render, such as the version of its image. */
export function newPitfalls(id: Pitfall['rule']): (comparison: Comparison) => Observation[] {
  const errorsOf = (cluster: Cluster): Found[] =>
    systemPitfalls(cluster).filter(({ rule, severity = 'error' }) => rule === id && severity === 'error');
  const keyOf = ({ subject, at, hint }: Found): string => [subject.target, ...at, hint].join(' ');
  return ({ before, after }) => {
    const known = new Set(errorsOf(before).map(keyOf));
    return errorsOf(after).filter((pitfall) => !known.has(keyOf(pitfall)));
  };
}
