import { openRepository } from '../../load/config/repository';
import { lockKey } from '../../load/helm/lock-file';
import type { HelmOptions } from '../../load/helm/toolbox';
import type { Cluster } from '../../../core/cluster';
import { compareWithDist } from '../../load/generated/staleness';
import { disruptiveFiles } from '../../load/generated/foreign';
import { judge, synthesize } from '../synth/synthesize';
import type { Report } from '../../report/report';
import { count } from '../../report/style';
import { Checker } from './checker';
import { lockFindings, openLock } from '../lock/run';

export interface CheckOptions extends HelmOptions {
  readonly cluster?: readonly string[];
}

/** Checks the clusters of a Stowage repository, as its input describes them. */
export async function checkRepository(root: string, options: CheckOptions): Promise<Report> {
  const models: Cluster[] = [];
  const synthesis = synthesize(await openRepository(root), {
    only: options.cluster,
    onCluster: ({ model }) => models.push(model),
  });
  const lock = openLock(root);
  // A cached copy would hide exactly what the lock is there to show.
  const checked = await new Checker(options, (ref) => lock.entries?.has(lockKey(ref)) ?? false).check(models);

  const charts = checked.releases.flatMap((one) =>
    one.state === 'rendered' ? { release: one.release, chart: one.request.chart } : [],
  );
  const unrendered = checked.releases
    .filter(({ state }) => state !== 'rendered')
    .map(({ release }) => release.cluster);
  const disruptive = disruptiveFiles(root, compareWithDist(root, synthesis), synthesis.files);
  const unjudged = [...synthesis.unjudged, ...unrendered];
  const malformed = synthesis.clusters.filter((name) => synthesis.unjudged.includes(name));
  return {
    ...judge(
      { ...synthesis, unjudged },
      [...checked.findings, ...lockFindings(lock, charts), ...disruptive],
      ['check'],
    ),
    skipped: [
      ...malformed.map((cluster) => ({
        cluster,
        target: `Cluster/${cluster}`,
        reason: 'Its charts are rendered once its input is valid.',
      })),
      ...checked.skipped,
    ],
    failures: checked.failures,
    summary: `${count(synthesis.clusters.length, 'cluster')}, ${checked.summary}`,
    data: { clusters: synthesis.clusters, ...checked.data },
  };
}
