import type { DistributionName } from '../../../charts/distributions';
import { clusterFacts } from '../../../charts/plan/facts';
import { isArgocd } from '../../../core/argocd/application';
import { Cluster } from '../../../core/cluster';
import { unique, valueAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { finding, isFinding, isSkipped, skipped, type Finding, type Skipped } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/resource';
import { count } from '../../../core/text';
import { ClusterRenderer } from '../../load/helm/cluster-renderer';
import type { HelmOptions } from '../../load/helm/toolbox';
import { Checkout } from '../../load/manifests/checkout';
import type { WrittenResource } from '../../load/manifests/documents';
import { probableClusters } from '../../load/manifests/grouping';
import { readManifests } from '../../load/manifests/read';
import { releasesOf } from '../../load/manifests/releases';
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

const ARGOCD_KINDS = ['Application', 'ApplicationSet', 'AppProject'];
const PLAIN_KINDS = [
  'CSIDriver',
  'CustomResourceDefinition',
  'Namespace',
  'StorageClass',
  'VolumeSnapshotClass',
];

/** Why an object of ours cannot be judged. */
function obstacleOf(resource: WrittenResource): string | undefined {
  const { object, target } = resource;
  if (isArgocd(object, 'ApplicationSet'))
    return 'An ApplicationSet is not expanded. Check the output of `argocd appset generate`.';
  if (/\{\{|\$\{/.test(object.metadata.name))
    return `${target} is a template. Render it and pipe the result in.`;
  const isPatch = isApplication(resource)
    ? !valueAt(object, 'spec.destination') || !resource.sources.some(({ repoURL }) => repoURL)
    : object.kind === 'StorageClass' && !object.provisioner;
  return isPatch
    ? `${target} is incomplete, as a Kustomize patch is. Build it and pipe the result in.`
    : undefined;
}

function unrenderedSources(application: ApplicationResource, releases: readonly Release[]): Skipped[] {
  return application.sources
    .filter((source) => source.path !== undefined && !releases.some((release) => release.source === source))
    .map(() => skipped(application, 'A source that is not known to be a Helm chart is not rendered.'));
}

/** Runs the rules on Applications, AppProjects and classes that anybody wrote. */
export async function checkPaths(
  paths: readonly string[],
  cwd: string,
  options: PathOptions,
): Promise<Report> {
  const read = await readManifests(paths, cwd);
  const ours = read.resources.filter(
    (one) => PLAIN_KINDS.includes(one.object.kind) || ARGOCD_KINDS.some((kind) => isArgocd(one.object, kind)),
  );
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
  const releases = new Map<Resource, Release[]>(
    judged.filter(isApplication).map((one) => [one, releasesOf(one, checkout)]),
  );

  const { kubeVersion: kubernetes, apiVersions, distribution, kubeletDir } = options;
  const known = clusterFacts('', { kubernetes, apiVersions, distribution, kubeletDir });
  const facts = { ...known, kubeletDir: (distribution ?? kubeletDir) ? known.kubeletDir : '' };
  const models = probableClusters(judged).map(
    (resources) =>
      new Cluster({
        facts,
        written: resources,
        releases: resources.flatMap((one) => releases.get(one) ?? []),
        isComplete: false,
      }),
  );
  const checked = await checkClusters(models, new ClusterRenderer(options));
  // A patch or a template is in no model, and can have a misspelt field all the same.
  const modelled = new Set(models.flatMap(({ written }) => written.map(({ object }) => object)));
  const outside = ours.filter(({ object }) => !modelled.has(object));
  const apart = `The input seems to be for several clusters, so it was judged in ${models.length} parts, and clashes between them were not looked for.`;
  const outcomes = unique<Finding | Skipped>([
    ...read.findings,
    ...read.skipped,
    ...ours.flatMap((one) => [obstacleOf(one) ?? []].flat().map((reason) => skipped(one, reason))),
    ...judged.filter(isApplication).flatMap((one) => unrenderedSources(one, releases.get(one) ?? [])),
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
