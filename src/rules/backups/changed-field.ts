/* Finds the field whose change ends a backup, by putting the changed fields back one at a time. */
import { cached, canonical, unique, withValue, type Path } from '../../../core/data';
import { differences } from '../../../core/differences';
import { identityOf, inBoth, isChanged } from '../../../core/fate/transition';
import type { Location } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { toResource, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { datasetsOf } from '../data/datasets';
import { releasesServing } from './installation';
import { isStillBackedUp, type Loss } from './losses';
import { sidesOf } from './staying-data';

/** Each try builds a model of the cluster. Past this many in one review, the first changed field is taken. */
const MAX_TRIES = 40;

interface ChangedField {
  readonly resource: Resource;
  readonly path: Path;
  readonly oldValue: unknown;
}

function withOldValue(cluster: Cluster, { resource, path, oldValue }: ChangedField): Cluster {
  const object = withValue(resource.object, path, oldValue);
  const swap = (other: Resource): Resource =>
    other.object === resource.object ? toResource(object, { ...other, object }) : other;
  return cluster.with({
    written: cluster.written.map(swap),
    renders: cluster.renders.map((render) =>
      render.state === 'rendered' ? { ...render, resources: render.resources.map(swap) } : render,
    ),
  });
}

const triesIn = once<Comparison, Map<string, Cluster>>(() => new Map());
const changedIn = once(({ objects }: Comparison) => inBoth(objects).filter(isChanged));

function changedFields({ after, lost: [{ backup }] }: Loss, comparison: Comparison): ChangedField[] {
  const ofData = after.claims.flatMap(({ users, storageClass, volume }) => [
    ...users.map(({ workload }) => workload),
    storageClass,
    volume,
  ]);
  const pairs = [
    ...inBoth([backup.subject, after.subject, ...ofData].map((resource) => comparison.pairOf(resource))),
    ...changedIn(comparison).filter((pair) => backup.tool.isPart(pair.after)),
  ];
  return unique(pairs, (pair) => pair.after).flatMap((pair) =>
    differences(pair.before.object, pair.after.object).map(({ path, before }) => ({
      resource: pair.after,
      path,
      oldValue: before,
    })),
  );
}

export function locateCause(loss: Loss, comparison: Comparison): Location {
  const { after } = sidesOf(comparison);
  const tries = triesIn(comparison);
  const isCause = (field: ChangedField): boolean => {
    const key = canonical([identityOf(field.resource), field.path]);
    if (!tries.has(key) && tries.size >= MAX_TRIES) return false;
    const cluster = cached(tries, key, () => withOldValue(after, field));
    const dataset = datasetsOf(cluster).find((candidate) => candidate.key === loss.after.key);
    return dataset !== undefined && isStillBackedUp(loss, dataset, cluster);
  };
  const fields = changedFields(loss, comparison);
  const cause = fields.find(isCause);
  if (cause) return cause.resource.locate(cause.path);
  if (loss.before.key !== loss.after.key) return loss.after.subject.locate(['metadata', 'name']);
  // A tool may read its settings from the values of its chart.
  const releases = releasesServing(loss.lost[0].backup.subject, after);
  for (const pair of inBoth(comparison.releases).filter((candidate) => releases.includes(candidate.after))) {
    const [difference] = differences(pair.before.values, pair.after.values);
    if (difference) return pair.after.locate(['values', ...difference.path]);
  }
  return fields[0]?.resource.locate(fields[0].path) ?? loss.after.subject.locate([]);
}
