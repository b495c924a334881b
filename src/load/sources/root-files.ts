import { basename } from 'node:path';
import { isArgocd, isArgocdObject, type Application } from '../../../core/argocd/application';
import { valueAt } from '../../../core/data';
import { fileSubject, isFinding, type Finding, type Location, type Unchecked } from '../../../core/finding';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import {
  isApplication,
  isStorageClass,
  toResource,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { hasKustomization } from '../kustomize/kustomizer';
import type { Checkout } from '../manifests/checkout';
import { pathIn } from '../manifests/source-files';
import { uncheckedInputOf, type SourceLoader } from './resolved-source';
import type { RootFiles, RootSet } from './root-set';
import { folderSource } from './source';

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

/** An Application that stands in for the `kubectl apply -k` or `helm install` by which people bootstrap a folder. */
function bootstrapOf(folder: string, file: string): ApplicationResource {
  const object = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: basename(folder).replace(/^\.$/, 'root') },
    spec: { destination: { namespace: 'argocd' }, source: { repoURL: '.', path: folder } },
  };
  return toResource(object, fileSubject(file)) as Resource & Application;
}

/** Replaces the files that a folder is built from by the objects that it builds. */
async function withBuilt(files: RootFiles, folder: string, loader: SourceLoader): Promise<RootFiles> {
  const { repositories, tree } = loader.rootSet;
  const application = bootstrapOf(folder, repositories.checkout.shown(folder) || '.');
  const [source] = application.sources;
  const resolved = source && folderSource({ application, source, snapshotOf: tree, loader }, tree());
  if (!resolved?.mayHoldApplications) return files;
  const isKept = ({ file }: Location): boolean =>
    file === undefined || !resolved.reads(repositories.checkout.pathOf(file));
  try {
    const { resources = [] } = await resolved.load();
    if (resources.length === 0) return files;
    const built = resources.map((resource) => ({ ...resource, owner: undefined, renderedBy: undefined }));
    return {
      ...files,
      resources: [...files.resources.filter((resource) => isKept(resource.locate([]))), ...built],
      findings: files.findings.filter(isKept),
      unchecked: files.unchecked.filter(isKept),
    };
  } catch (error) {
    const failed = uncheckedInputOf(application, error, resolved.reads);
    return { ...files, uncheckedInputs: [...(files.uncheckedInputs ?? []), failed] };
  }
}

/** Builds each root folder that is a kustomization or a chart of Applications. If that fails, its raw files count. */
export async function withBuiltFolders(loader: SourceLoader): Promise<RootFiles> {
  const { paths, tree } = loader.rootSet;
  let { files } = loader.rootSet;
  for (const folder of paths.filter((path) => !path.startsWith('..')))
    if (hasKustomization(tree(), folder) || tree().has(pathIn(folder, 'Chart.yaml')))
      files = await withBuilt(files, folder, loader);
  return files;
}

export function unusableFile(result: Finding | Unchecked, checkout: Checkout): UncheckedInput {
  const { file = '', line } = result;
  const reason = isFinding(result) ? result.message : result.reason;
  return { subject: fileSubject(file, '', line), reason, reads: (path) => path === checkout.pathOf(file) };
}
