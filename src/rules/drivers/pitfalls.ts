import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import { hasAllValues, valuesPath } from '../../../core/model/release';
import { isSnapshotClass } from '../../../core/model/resource';
import { defineRule, newlySeen, type Observation, type Rule, type RuleBody } from '../../../core/model/rule';
import { once } from '../../../core/read';
import type { Pitfall } from '../../../systems/common/pitfalls';
import { setupsOf, storageOfProvisioner } from './setups';

type ObservedPitfall = Pitfall & Observation;

function inReleases({ releases }: Cluster): ObservedPitfall[] {
  return releases.filter(hasAllValues).flatMap((subject) =>
    Array.from(driverOf(subject)?.system?.chartPitfalls?.(subject.installation) ?? [], (pitfall) => {
      const at = pitfall.at[0] === 'values' ? valuesPath(subject, pitfall.at.slice(1)) : pitfall.at;
      return { ...pitfall, subject, at };
    }),
  );
}

function inSetups(cluster: Cluster): ObservedPitfall[] {
  const setups = setupsOf(cluster).filter(({ isPartial }) => !isPartial);
  const provisioners = cluster.storageClasses.map(({ provisioner }) => provisioner);
  const pitfalls = setups.flatMap((setup) => {
    const { storage, subject, release, prefix = [] } = setup;
    const siblings = setups.filter((other) => other.storage === storage);
    return Array.from(storage.pitfalls?.(setup, siblings, provisioners) ?? [], (pitfall) => ({
      ...pitfall,
      subject,
      at: ['values', ...prefix, ...pitfall.at.slice(1)],
      // A Helm value and the object that is rendered from it get only one finding.
      cause: `${(release ?? subject).target} ${pitfall.message}`,
    }));
  });
  return unique(pitfalls, ({ cause }) => cause);
}

function inClasses(cluster: Cluster): ObservedPitfall[] {
  const inStorageClasses = cluster.storageClasses.flatMap((subject) => {
    const { driver, release } = driverBehind(subject, cluster);
    const { storage, setups } = storageOfProvisioner(subject.provisioner, cluster);
    return [...new Set([driver?.system?.storage, storage])]
      .flatMap((known) => [...(known?.classPitfalls?.(subject, release?.installation, setups) ?? [])])
      .map((pitfall) => ({ ...pitfall, subject }));
  });
  const inSnapshotClasses = cluster.written.filter(isSnapshotClass).flatMap((subject) => {
    const storage = driverBehind(subject, cluster).driver?.system?.storage;
    const pitfalls = storage?.snapshotPitfalls?.(subject.parameters) ?? [];
    return pitfalls.map((pitfall) => ({ ...pitfall, subject }));
  });
  return [...inStorageClasses, ...inSnapshotClasses];
}

/** All the rules below filter this list, so it is computed once. */
const pitfallsOf = once((cluster: Cluster) => [
  ...inReleases(cluster),
  ...inSetups(cluster),
  ...inClasses(cluster),
]);

function pitfallRule(id: Pitfall['rule'], body: RuleBody): Rule {
  const observe = (cluster: Cluster): ObservedPitfall[] =>
    pitfallsOf(cluster).filter(({ rule }) => rule === id);
  const errorsOf = (cluster: Cluster): ObservedPitfall[] =>
    observe(cluster).filter(({ severity = 'error' }) => severity === 'error');
  const keyOf = ({ subject, at, hint }: ObservedPitfall): string => [subject.target, ...at, hint].join(' ');
  const rule = defineRule(id, 'synth', { ...body, cluster: observe });
  if (rule.severity !== 'error') return rule;
  // `diff` reports the errors that a change introduces. Many need a render, for example to see an image's version.
  return { ...rule, change: (comparison) => newlySeen(comparison, errorsOf, keyOf) };
}

export const classParameter = pitfallRule('class-parameter', {
  why: 'The API server accepts any parameter, and the driver fails at the first claim. Parameters are immutable by then, and a new version of a driver may refuse a parameter that the old version accepted. It is a warning when the driver only ignores the parameter, or when volumes that are made by hand still work.',
  fix: "Use the driver's typed props.",
});

export const unsafePath = pitfallRule('unsafe-path', {
  why: 'With this path pattern or driver version, deleting one volume removes the wrong directory. It is a warning for a Retain class, whose volumes are at risk only once their policy is changed.',
  fix: 'Give each volume a directory of its own, upgrade the driver, or set `onDelete: retain`.',
});

export const deleteKeepsData = pitfallRule('delete-keeps-data', {
  severity: 'info',
  why: 'The EFS driver deletes the access point and leaves its files.',
  fix: 'Set `deleteAccessPointRootDir` either way.',
});

export const deleteOnlyArchives = pitfallRule('delete-only-archives', {
  severity: 'warning',
  why: 'nfs-subdir renames the directory of a deleted volume to `archived-…`, so Delete frees no space.',
  fix: 'Set `archiveOnDelete` to `false`, or to `true` to say that archiving is meant.',
});

export const driverPitfall = pitfallRule('driver-pitfall', {
  why: 'The chart is known not to work with this source, version or value. It is a warning or a note when the chart may still work.',
  fix: 'The finding names the way around it.',
});
