import { basename } from 'node:path';
import type { Application } from '../../../core/argocd/application';
import { fileSubject, type Location } from '../../../core/finding';
import { toResource, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { hasKustomization } from '../kustomize/kustomizer';
import { pathIn } from '../manifests/source-files';
import { uncheckedInputOf, type GitAccess } from './resolved-source';
import type { RootFiles } from './root-set';
import { folderSource } from './source';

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

/** Puts what a folder builds in the place of the files that it is built from. */
async function withBuilt(
  files: RootFiles,
  folder: string,
  { rootSet, renderers }: GitAccess,
): Promise<RootFiles> {
  const { checkout } = rootSet.repositories;
  const application = bootstrapOf(folder, checkout.shown(folder) || '.');
  const [source] = application.sources;
  const request = { application, files: { snapshotOf: rootSet.tree }, rootSet, renderers };
  const resolved = source && folderSource({ ...request, source }, rootSet.tree());
  if (!resolved?.mayHoldApplications) return files;
  const isKept = ({ file }: Location): boolean =>
    file === undefined || !resolved.reads(checkout.pathOf(file));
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

/** Builds each named folder that is a kustomization or a chart of Applications. If that fails, its files count as they are. */
export async function withBuiltFolders(loader: GitAccess): Promise<RootFiles> {
  const { paths, tree } = loader.rootSet;
  let { files } = loader.rootSet;
  for (const folder of paths.filter((path) => !path.startsWith('..')))
    if (hasKustomization(tree(), folder) || tree().has(pathIn(folder, 'Chart.yaml')))
      files = await withBuilt(files, folder, loader);
  return files;
}
