import { isArgocd, isArgocdObject } from '../../../core/argocd/application';
import { valueAt } from '../../../core/data';
import { isApplication, isStorageClass, type Resource } from '../../../core/model/resource';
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
