import { clusterFacts } from '../../../charts/plan/facts';
import type { DistributionName } from '../../../charts/props/distributions';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { finding, isFinding, isSkipped, skipped, type Finding, type Skipped } from '../../../core/finding';
import { count } from '../../../core/text';
import { ClusterRenderer } from '../../load/helm/cluster-renderer';
import type { HelmOptions } from '../../load/helm/toolbox';
import { Checkout } from '../../load/manifests/checkout';
import { clusterOfManifests, isJudgedKind, obstacleOf } from '../../load/manifests/clusters';
import { probableClusters } from '../../load/manifests/grouping';
import { readManifests } from '../../load/manifests/read';
import { invalidValue, misspeltKind } from '../../rules/input/invalid-value';
import { unknownFields, unknownKey } from '../../rules/input/unknown-key';
import type { Report } from '../report';
import { checkClusters } from './checking';

export interface PathOptions extends HelmOptions {
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly distribution?: DistributionName;
  readonly kubeletDir?: string;
}

/** Runs the rules on Applications, AppProjects and classes that anybody wrote. */
export async function checkPaths(
  paths: readonly string[],
  cwd: string,
  options: PathOptions,
): Promise<Report> {
  const read = await readManifests(paths, cwd);
  const ours = read.resources.filter(isJudgedKind);
  const misspelt = read.resources.flatMap(misspeltKind).map((one) => finding(invalidValue, one.subject, one));
  if (ours.length + misspelt.length + read.findings.length === 0) {
    const why = read.skipped[0] ? ` ${read.skipped[0].file}: ${read.skipped[0].reason}` : '';
    throw new Failure(
      `There is no Application, AppProject or StorageClass in ${paths.join(', ')}.${why}`,
      'Name the files or folders that hold them.',
    );
  }
  const judged = ours.filter((one) => obstacleOf(one) === undefined);
  const checkout = new Checkout(cwd);

  const { kubeVersion: kubernetes, apiVersions, distribution, kubeletDir } = options;
  const known = clusterFacts('', { kubernetes, apiVersions, distribution, kubeletDir });
  const facts = { ...known, kubeletDir: (distribution ?? kubeletDir) ? known.kubeletDir : '' };
  const models = probableClusters(judged).map((resources) => clusterOfManifests(facts, resources, checkout));
  const checked = await checkClusters(models, new ClusterRenderer(options));
  // A patch or a template is in no model, and can have a misspelt field all the same.
  const outside = ours.filter((one) => obstacleOf(one) !== undefined);
  const apart = `The input seems to be for several clusters, so it was judged in ${models.length} parts, and clashes between them were not looked for.`;
  const outcomes = unique<Finding | Skipped>([
    ...read.findings,
    ...read.skipped,
    ...outside.map((one) => skipped(one, obstacleOf(one) ?? '')),
    ...outside.flatMap(unknownFields).map((one) => finding(unknownKey, one.subject, one)),
    ...misspelt,
    ...checked.results,
    ...(models.length > 1 ? [{ cluster: '', target: '', reason: apart }] : []),
  ]);
  return {
    findings: outcomes.filter(isFinding),
    waived: [],
    skipped: outcomes.filter(isSkipped),
    failures: checked.failures,
    summary: `${count(judged.length, 'object')} for Kubernetes ${facts.kubernetes}, ${checked.summary}`,
    data: checked.data,
  };
}
