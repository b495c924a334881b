import { textAt, unique, valueAt } from '../../../core/data';
import type { DistributionName } from '../../../charts/distributions';
import { clusterFacts } from '../../../charts/plan/facts';
import { Failure } from '../../../core/errors';
import type { HelmOptions } from '../../load/helm/toolbox';
import { Checkout } from '../../load/manifests/checkout';
import { isArgocd } from '../../load/manifests/documents';
import type { WrittenResource } from '../../load/manifests/documents';
import { readManifests } from '../../load/manifests/read';
import { releasesOf, sourcesOf } from '../../load/manifests/releases';
import type { Cluster, Release } from '../../../core/cluster';
import type { Report } from '../../report/report';
import { count } from '../../report/style';
import { finding, isFinding, isSkipped, skipped } from '../../../core/finding';
import type { Outcome } from '../../../core/finding';
import { objectFindings } from '../../rules/objects';
import { unknownFields } from '../../rules/objects/unknown-fields';
import { Checker } from './checker';
import { probableClusters } from '../../load/manifests/grouping';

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
  const { object } = resource;
  if (isArgocd(resource, 'ApplicationSet'))
    return 'An ApplicationSet is not expanded. Check the output of `argocd appset generate`.';
  if (/\{\{|\$\{/.test(object.metadata.name)) return 'It is a template. Render it and pipe the result in.';
  const isPatch = isArgocd(resource, 'Application')
    ? !valueAt(object, 'spec.destination') || !sourcesOf(resource).some(({ source }) => source.repoURL)
    : object.kind === 'StorageClass' && !object.provisioner;
  return isPatch ? 'It is incomplete, as a Kustomize patch is. Build it and pipe the result in.' : undefined;
}

function misspeltKind(resource: WrittenResource): Outcome[] {
  const { kind } = resource.object;
  const meant = [...PLAIN_KINDS, ...ARGOCD_KINDS].find(
    (one) => one !== kind && one.toLowerCase() === kind.toLowerCase(),
  );
  return meant
    ? [
        finding('invalid-value', resource, {
          at: ['kind'],
          message: `There is no kind ${kind}.`,
          hint: `Did you mean ${meant}?`,
        }),
      ]
    : [];
}

function sourceOutcomes(application: WrittenResource, releases: readonly Release[]): Outcome[] {
  return sourcesOf(application).flatMap(({ source, at }): Outcome[] => {
    if (typeof source.targetRevision === 'number') {
      const message = 'targetRevision is a number, which the API server refuses.';
      return [
        finding('invalid-value', application, { at: [...at, 'targetRevision'], message, hint: 'Quote it.' }),
      ];
    }
    const path = textAt(source, 'path');
    const isHelm = releases.some((release) => release.source === source);
    return isHelm || path === undefined
      ? []
      : [skipped(application, 'A source that is not known to be a Helm chart is not rendered.')];
  });
}

/** Runs the rules on Applications, AppProjects and classes that anybody wrote. */
export async function checkPaths(
  paths: readonly string[],
  cwd: string,
  options: PathOptions,
): Promise<Report> {
  const read = await readManifests(paths, cwd);
  const ours = read.resources.filter(
    (one) => PLAIN_KINDS.includes(one.object.kind) || ARGOCD_KINDS.some((kind) => isArgocd(one, kind)),
  );
  const misspelt = read.resources.flatMap(misspeltKind);
  if (ours.length + misspelt.length + read.findings.length === 0) {
    const why = read.skipped[0] ? ` ${read.skipped[0].file}: ${read.skipped[0].reason}` : '';
    throw new Failure(
      `There is no Application, AppProject or StorageClass in ${paths.join(', ')}.${why}`,
      'Name the files or folders that hold them.',
    );
  }
  const judged = ours.filter((one) => obstacleOf(one) === undefined);
  const checkout = new Checkout(cwd);
  const releases = new Map(
    judged
      .filter(({ object }) => object.kind === 'Application')
      .map((one) => [one, releasesOf(one, checkout)]),
  );

  const { kubeVersion: kubernetes, apiVersions, distribution, kubeletDir } = options;
  const known = clusterFacts('', { kubernetes, apiVersions, distribution, kubeletDir });
  const facts = { ...known, kubeletDir: (distribution ?? kubeletDir) ? known.kubeletDir : '' };
  const models = probableClusters(judged).map((resources): Cluster => ({
    facts,
    resources,
    releases: resources.flatMap((one) => releases.get(one) ?? []),
    isComplete: false,
  }));
  const checked = await new Checker(options).check(models);
  const apart = `The input seems to be for several clusters, so it was judged in ${models.length} parts, and clashes between them were not looked for.`;
  const outcomes = unique<Outcome>([
    ...read.findings,
    ...read.skipped,
    ...ours.flatMap((one) => [obstacleOf(one) ?? []].flat().map((reason) => skipped(one, reason))),
    ...[...releases].flatMap(([application, own]) => sourceOutcomes(application, own)),
    ...ours.flatMap(unknownFields),
    ...misspelt,
    ...models.flatMap(objectFindings),
    ...checked.findings,
    ...checked.skipped,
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
