import { canonical } from '../../../core/data';
import { isFinding, isUnchecked } from '../../../core/finding';
import { count } from '../../../core/text';
import { load } from '../../load/config/repository';
import { SETTINGS_FILE } from '../../load/config/settings';
import { disruptiveFiles } from '../../generate/foreign';
import { withForeignFiles, type GeneratedCluster } from '../../generate/generate';
import { compareWithDist } from '../../generate/staleness';
import { ClusterRenderer } from '../../load/helm/cluster-renderer';
import { lockKey } from '../../load/helm/lock-file';
import type { HelmOptions } from '../../load/helm/toolbox';
import { askGit } from '../../load/tree/git';
import { WorkingTree } from '../../load/tree/working-tree';
import { judgeCluster, withoutSuperseded } from '../../rules/judge';
import { lockFindings, openLock } from '../lock/run';
import { repoPathFindings } from '../repo-path';
import type { Report } from '../report';
import { judge, synthesize } from '../../generate/synthesize';
import { checkClusters } from './checking';

export interface CheckOptions extends HelmOptions {
  readonly cluster?: readonly string[];
}

/** Checks the clusters of a Stowage repository, as its input describes them. */
export async function checkRepository(root: string, options: CheckOptions): Promise<Report> {
  const repository = await load(new WorkingTree(root));
  const generated: GeneratedCluster[] = [];
  const synthesis = synthesize(repository, {
    only: options.cluster,
    onCluster: (one) => generated.push(one),
  });
  const [dist, lock] = [compareWithDist(root, synthesis), openLock(repository.tree)];
  // A cached copy would hide exactly what the lock is there to show.
  const renderer = new ClusterRenderer(options, (ref) => lock.entries?.has(lockKey(ref)) ?? false);
  const checked = await checkClusters(
    generated.map((one) => withForeignFiles(one, repository.tree, dist.foreign)),
    renderer,
  );

  const unrendered = checked.clusters.filter(({ renders, rendered }) => rendered.length < renders.length);
  const unjudged = [...synthesis.unjudged, ...unrendered.map(({ facts }) => facts.name)];
  const malformed = synthesis.clusters.filter((name) => synthesis.unjudged.includes(name));
  // With the charts rendered, a rule may word the same fault differently. What it said without them gives way.
  const superseded = new Set(
    generated.flatMap(({ cluster }) => judgeCluster(cluster, 'synth')).map(canonical),
  );
  const findings = withoutSuperseded([
    ...synthesis.findings.filter((finding) => !superseded.has(canonical(finding))),
    ...checked.results.filter(isFinding),
    ...lockFindings(
      lock,
      checked.clusters.flatMap(({ rendered }) => rendered),
    ),
    ...((await askGit(root, ['ls-files', SETTINGS_FILE])) ? await repoPathFindings(repository) : []),
    ...disruptiveFiles(root, dist, synthesis.files),
  ]);
  return {
    ...judge({ ...synthesis, findings, unjudged }, [], ['check']),
    skipped: [
      ...malformed.map((cluster) => ({
        cluster,
        target: `Cluster/${cluster}`,
        reason: 'The charts are rendered once the input is valid.',
      })),
      ...checked.results.filter(isUnchecked),
    ],
    failures: checked.failures,
    summary: `${count(synthesis.clusters.length, 'cluster')}, ${checked.summary}`,
    data: { clusters: synthesis.clusters, ...checked.data },
  };
}
