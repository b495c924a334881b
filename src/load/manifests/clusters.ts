import { driversOf } from '../../../charts/drivers/lookup';
import { isArgocd, isArgocdObject } from '../../../core/argocd/application';
import { valueAt } from '../../../core/data';
import { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import { isApplication, isStorageClass, type Resource } from '../../../core/model/resource';
import type { Checkout } from './checkout';
import { releasesOf } from './releases';
import { DATA_KINDS } from '../../../core/kubernetes/object';

const PLAIN_KINDS = [...DATA_KINDS, 'CSIDriver'];

export function isJudgedKind({ kind, object }: Resource): boolean {
  return PLAIN_KINDS.includes(kind) || isArgocdObject(object);
}

/** Why an object has no place in a model. */
export function obstacleOf(resource: Resource): string | undefined {
  const { object, target, name } = resource;
  if (/\{\{|\$\{/.test(name)) return `${target} is a template. Render it and pipe the result in.`;
  const lacks = (path: string): boolean => !valueAt(object, path);
  const isPatch = isApplication(resource)
    ? lacks('spec.destination') || !resource.sources.some(({ repoURL }) => repoURL)
    : (isStorageClass(resource) && lacks('provisioner')) ||
      (isArgocd(object, 'ApplicationSet') && (lacks('spec.generators') || lacks('spec.template')));
  return isPatch
    ? `${target} is incomplete, as a Kustomize patch is. Build it and pipe the result in.`
    : undefined;
}

/** Somebody's manifests as a cluster. What is missing from them may well exist elsewhere. */
export function clusterOfManifests(
  facts: ClusterFacts,
  written: readonly Resource[],
  checkout: Checkout,
): Cluster {
  const applications = written.filter(isApplication);
  const releases = applications.flatMap((application) =>
    releasesOf(application, checkout.filesOf(application), driversOf(facts)),
  );
  const rendered = new Set(releases.map(({ source }) => source));
  const uncheckedInputs = applications
    .filter(({ sources }) => sources.some((source) => source.path !== undefined && !rendered.has(source)))
    .map((application) => ({
      subject: application,
      reason: 'A source that is not known to be a Helm chart is not rendered.',
    }));
  return new Cluster({ facts, written, releases, uncheckedInputs, isComplete: false });
}
