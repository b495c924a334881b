import type { Data } from '../../../core/data';
import type { Failure } from '../../../core/errors';
import type { Finding, Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { count } from '../../../core/text';
import { failuresOf, type ClusterRenderer } from '../../load/helm/cluster-renderer';
import { judgeCluster } from '../../rules/judge';

export interface Checked {
  readonly clusters: readonly Cluster[];
  readonly results: readonly (Finding | Unchecked)[];
  readonly failures: readonly Failure[];
  readonly summary: string;
  readonly data: Data;
}

/** Renders clusters, and runs all rules on them. */
export async function checkClusters(given: readonly Cluster[], renderer: ClusterRenderer): Promise<Checked> {
  const releases = given.flatMap((cluster) => cluster.releases);
  const needsHelm = releases.some(({ uncheckedReason }) => uncheckedReason === undefined);
  const helm = needsHelm ? await renderer.tools.helmVersion() : undefined;
  if (needsHelm) renderer.tools.options.onProgress?.('Fetching charts');
  const clusters = await Promise.all(given.map((cluster) => renderer.renderAndProbe(cluster)));
  const { length: rendered } = clusters.flatMap((cluster) => cluster.rendered);
  return {
    clusters,
    results: clusters.flatMap((cluster) => judgeCluster(cluster, 'check')),
    failures: failuresOf(clusters),
    summary: `${rendered} of ${count(releases.length, 'release')} rendered${helm ? ` with Helm ${helm.replace(/\+.*/, '')}` : ''}.`,
    data: { helm, renders: renderer.counts },
  };
}
