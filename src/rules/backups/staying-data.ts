/* Pairs the data of the base with what holds it after a change. */
import { groupBy, textAt } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import { identityOf, inBoth, type Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Dataset } from '../../../core/model/dataset';
import { once } from '../../../core/read';
import { datasetsOf } from '../data/datasets';
import { rebindingFrom } from '../data/rebindings';
import { stoppedSetsThatMove } from '../data/stopped-sets';
import { withClassVolumes } from './class-volumes';

export interface StayingData extends Required<Pair<Dataset>> {
  /** True if the only link between the two is that one is added where the other is removed. */
  readonly isGuessed?: boolean;
}

/** Both sides, without the objects of a chart that renders on only one of them. Those would seem to come or go. */
export const sidesOf = once(({ before, after, renders }: Comparison): Required<Pair<Cluster>> => {
  const oneSided = new Set(
    inBoth(renders)
      .filter((pair) => (pair.before.state === 'rendered') !== (pair.after.state === 'rendered'))
      .flatMap((pair) => [pair.before, pair.after]),
  );
  const comparable = (cluster: Cluster): Cluster =>
    withClassVolumes(
      oneSided.size > 0
        ? cluster.with({ renders: cluster.renders.filter((render) => !oneSided.has(render)) })
        : cluster,
    );
  return { before: comparable(before), after: comparable(after) };
});

/** What data keeps under a new name: its volume, its place in a pod, and the name by which a clone refers to it. */
function linksOf({ claims, subject }: Dataset): string[] {
  return claims.flatMap(({ object, volume, users }) => {
    const volumeName = volume?.name ?? textAt(object, 'spec.volumeName');
    const source = textAt(object, 'spec.dataSource.name') ?? textAt(object, 'spec.dataSourceRef.name');
    return [
      ...(volumeName ? [`volume ${volumeName}`] : []),
      ...[object.metadata.name, source ?? []].flat().map((name) => `claim ${subject.namespace}/${name}`),
      ...users.map(({ workload, volumeName: name }) => `pod ${identityOf(workload)} ${name}`),
    ];
  });
}

const isMounted = ({ claims }: Dataset): boolean => claims.some(({ users }) => users.length > 0);
const placeOf = ({ subject }: Dataset): string =>
  `${subject.kind} ${subject.namespace} ${subject.owner?.target}`;

/** The data that takes over the volumes of a dataset. A StatefulSet comes before the manifests of its claims. */
function heirOf(old: Dataset, news: readonly Dataset[], comparison: Comparison): Dataset | undefined {
  const set = stoppedSetsThatMove(comparison).find(({ before }) => before.object === old.subject.object);
  if (set)
    return news.find(
      ({ subject, template }) => subject.object === set.after.object && template === old.template,
    );
  const name = old.claims[0]?.object.metadata.name ?? '';
  const to = rebindingFrom({ name, namespace: old.subject.namespace }, comparison)?.to;
  if (!to) return undefined;
  const heirs = news.filter(
    ({ subject, claims }) =>
      subject.namespace === to.namespace && claims[0]?.object.metadata.name === to.name,
  );
  return heirs.find(({ form }) => form === old.form) ?? heirs[0];
}

export const stayingData = once((comparison: Comparison): StayingData[] => {
  const sides = sidesOf(comparison);
  const [olds, news] = [datasetsOf(sides.before), datasetsOf(sides.after)];
  const oldByKey = new Map(olds.map((dataset) => [dataset.key, dataset]));
  const newByKey = new Map(news.map((dataset) => [dataset.key, dataset]));
  // A copy may be declared first, and take the place of the original in a later change.
  const arriving = news.filter((dataset) => {
    const old = oldByKey.get(dataset.key);
    return !old || (!isMounted(old) && isMounted(dataset));
  });
  const byLink = new Map(arriving.flatMap((dataset) => linksOf(dataset).map((link) => [link, dataset])));
  const removed = groupBy(
    olds.filter(({ key }) => !newByKey.has(key)),
    placeOf,
  );
  const added = groupBy(
    news.filter(({ key }) => !oldByKey.has(key)),
    placeOf,
  );

  return olds.flatMap((before): StayingData[] => {
    const heir = heirOf(before, news, comparison);
    if (heir) return [{ before, after: heir }];
    const same = newByKey.get(before.key);
    const isLeft = !same || (isMounted(before) && !isMounted(same));
    const successor = linksOf(before)
      .filter((link) => isLeft && (!same || link.startsWith('pod ')))
      .map((link) => byLink.get(link))
      .find((dataset) => dataset !== undefined);
    if (successor) return [{ before, after: successor }];
    if (same)
      return isDestroyed(comparison.fateOfData(comparison.pairOf(before.subject)))
        ? []
        : [{ before, after: same }];
    const [only, other] = added.get(placeOf(before)) ?? [];
    const isAlone = only && !other && removed.get(placeOf(before))?.length === 1;
    return isAlone ? [{ before, after: only, isGuessed: true }] : [];
  });
});
