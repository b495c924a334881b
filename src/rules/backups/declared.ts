/* Says, in each finding that loses or endangers data, whether Git declares a backup of that data. */
import { groupBy, unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import type { Subject } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Dataset } from '../../../core/model/dataset';
import type { Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { listed } from '../../../core/text';
import { datasetsOf } from '../data/datasets';
import { copiedClaims, protectionsOf, type Protection } from '../data/protections';
import { unrenderedApplications } from '../references/unseen';

/** The rules whose findings are about the data of their subject. */
export const DATA_RULES: readonly string[] = [
  'backend-changed',
  'claims-changed',
  'claims-pruned',
  'destination-changed',
  'layout-changed',
  'mount-changed',
  'object-destroyed',
  'object-removed',
  'protection-lifted',
  'release-renamed',
  'retention-cut',
  'two-writers',
  'user-changed',
  'version-step',
  'volume-released',
];

/** Whether the model has the objects of every Application. */
export const isAllRead = (cluster: Cluster): boolean =>
  !cluster.isPartlyLoaded && unrenderedApplications(cluster).length === 0;

/** Indexes the datasets by each object that holds, mounts, binds or contains them. */
const datasetsByHolder = once((cluster: Cluster) => {
  const entries = datasetsOf(cluster).flatMap((dataset) => {
    const { subject, claims } = dataset;
    const ofClaims = claims.flatMap(({ users, volume }) =>
      [...users.map(({ workload }) => workload), volume ?? []].flat(),
    );
    const containers =
      claims.length > 0 ? [`Namespace/${subject.namespace}`, subject.owner?.target ?? []].flat() : [];
    return unique([...[subject, ...ofClaims].map(identityOf), ...containers]).map((key) => ({
      key,
      dataset,
    }));
  });
  return groupBy(entries, ({ key }) => key);
});

function datasetsHeldBy(subject: Subject, cluster: Cluster): Dataset[] {
  const byHolder = datasetsByHolder(cluster);
  const ofObject = 'object' in subject ? byHolder.get(identityOf(subject as Resource)) : undefined;
  // No tool copies what a resource stands for outside the cluster, so there is nothing to say of that.
  return (ofObject ?? byHolder.get(subject.target) ?? [])
    .map(({ dataset }) => dataset)
    .filter(({ claims }) => claims.length > 0);
}

function describeBackups(protections: readonly Protection[]): string {
  const backups = protections.map(
    ({ backup: { tool, subject, schedule } }) =>
      `${tool.name} ${subject.target}${schedule ? ` (${schedule})` : ''}`,
  );
  return listed(unique(backups), 2);
}

/** The base counts, since its backups are the ones that may have been made. Undefined if the subject has no known data. */
export function declaredBackups(subject: Subject, { before }: Comparison): string | undefined {
  const datasets = datasetsHeldBy(subject, before);
  if (datasets.length === 0) return undefined;
  const protections = datasets.flatMap((dataset) => protectionsOf(dataset, before));
  const copies = protections.filter(({ takes }) => takes === 'copy');
  const snapshots = protections.filter(({ takes }) => takes === 'snapshot');
  if (copies.length > 0) {
    const isWhole = datasets.every((dataset) => copiedClaims(dataset, before).size === dataset.claims.length);
    return `Git declares a backup of ${isWhole ? 'the' : 'a part of the'} data: ${describeBackups(copies)}.`;
  }
  const declares = isAllRead(before) ? 'Git declares' : 'The Applications that were read declare';
  return snapshots.length > 0
    ? `${declares} only snapshots of the data, on the same storage: ${describeBackups(snapshots)}.`
    : `${declares} no backup of the data.`;
}
