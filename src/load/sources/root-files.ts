import { isArgocd, isArgocdObject } from '../../../core/argocd/application';
import { valueAt } from '../../../core/data';
import { fileSubject, isFinding, type Finding, type Unchecked } from '../../../core/finding';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { isApplication, isStorageClass, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { hasKustomization } from '../kustomize/kustomizer';
import { pathIn } from '../manifests/source-files';
import { mayDeclareApplications } from './resolved-source';
import type { RootSet } from './root-set';

export function isJudgedKind({ kind, object }: Resource): boolean {
  return DATA_KINDS.includes(kind) || kind === 'CSIDriver' || isArgocdObject(object);
}

/** Why an object of a root file is not applied as it is written. Undefined if it is applied unchanged. */
export function whyIncomplete(resource: Resource, { tree, repositories }: RootSet): string | undefined {
  const { object, target, name } = resource;
  if (/\{\{|\$\{/.test(name)) return `${target} is a template. Render it and pipe the result in.`;
  const lacks = (path: string): boolean => !valueAt(object, path);
  const isPatch = isApplication(resource)
    ? lacks('spec.destination') || !resource.sources.some(({ repoURL }) => repoURL)
    : (isStorageClass(resource) && lacks('provisioner')) ||
      (isArgocd(object, 'ApplicationSet') && (lacks('spec.generators') || lacks('spec.template')));
  if (isPatch) return `${target} is incomplete, as a Kustomize patch is. Build it and pipe the result in.`;
  // A name that Kubernetes would refuse is a placeholder, if a kustomization lies beside or above the file.
  const file = NAME_FORMS.object.test(name) ? undefined : resource.locate([]).file;
  if (!file) return undefined;
  const path = repositories.checkout.pathOf(file);
  return ['..', '../..'].some((up) => hasKustomization(tree(), pathIn(path, up)))
    ? `The name of ${target} seems to be replaced by Kustomize. Name what builds it.`
    : undefined;
}

export function unusableFile(result: Finding | Unchecked, { repositories, tree }: RootSet): UncheckedInput {
  const { file = '', line } = result;
  const ownPath = repositories.checkout.pathOf(file);
  return {
    subject: fileSubject(file, '', line),
    reason: isFinding(result) ? result.message : result.reason,
    reads: (path) => path === ownPath,
    // The Applications of a file that no longer parses still run.
    mayReadAnyFile: isFinding(result) && mayDeclareApplications(tree(), [ownPath]),
  };
}
