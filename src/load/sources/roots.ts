import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Application } from '../../../core/argocd/application';
import { fileSubject } from '../../../core/finding';
import { toResource, type ApplicationResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { hasKustomization } from '../kustomize/kustomizer';
import { readManifests, type ReadManifests, type ReadOptions } from '../manifests/read';
import { pathIn } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';
import type { Surroundings } from './application-loader';
import { uncheckedInputOf } from './resolved-source';
import { folderPart } from './source';

/** What the user's paths hold. */
export interface Roots extends Omit<ReadManifests, 'resources'> {
  readonly resources: readonly Resource[];
  readonly unread?: readonly UncheckedInput[];
}

/** A chart's template is no manifest, even when it holds no `{{`. */
export function isChartTemplate(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  return (
    (basename(folder) === 'templates' && existsSync(join(folder, '../Chart.yaml'))) || isChartTemplate(folder)
  );
}

export function readRoots(
  paths: readonly string[],
  cwd: string,
  options?: ReadOptions,
): Promise<ReadManifests> {
  return readManifests(paths, cwd, { ignores: isChartTemplate, ...options });
}

/** Stands for the `kubectl apply -k` or `helm install` by which people bootstrap such a folder. */
function bootstrapOf(folder: string, file: string): ApplicationResource {
  const object = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: basename(folder).replace(/^\.$/, 'root') },
    spec: { destination: { namespace: 'argocd' }, source: { repoURL: '.', path: folder } },
  };
  return toResource(object, fileSubject(file)) as Resource & Application;
}

async function withBuilt(
  roots: Roots,
  folder: string,
  tree: Snapshot,
  surroundings: Surroundings,
): Promise<Roots> {
  const { checkout } = surroundings.repositories;
  const application = bootstrapOf(folder, checkout.shown(folder) || '.');
  const [source] = application.sources;
  const part =
    source && folderPart({ ...surroundings, application, source, files: { snapshotOf: () => tree } }, tree);
  if (!part?.mayHoldApplications) return roots;
  const isInput = ({ file }: { readonly file?: string }): boolean =>
    file !== undefined && part.reads(checkout.pathOf(file));
  try {
    const { resources = [] } = await part.load();
    if (resources.length === 0) return roots;
    const built = resources.map((resource) => ({ ...resource, owner: undefined, renderedBy: undefined }));
    return {
      ...roots,
      resources: [...roots.resources.filter((resource) => !isInput(resource.locate([]))), ...built],
      findings: roots.findings.filter((finding) => !isInput(finding)),
      skipped: roots.skipped.filter((skipped) => !isInput(skipped)),
    };
  } catch (error) {
    return { ...roots, unread: [...(roots.unread ?? []), uncheckedInputOf(application, error, part.reads)] };
  }
}

/** Builds each named folder that is a kustomization or a chart of Applications. Where that fails, its files stand. */
export async function buildRoots(
  read: Roots,
  folders: readonly string[],
  tree: Snapshot,
  surroundings: Surroundings,
): Promise<Roots> {
  let roots = read;
  for (const folder of folders) {
    const isBuilt = hasKustomization(tree, folder) || tree.has(pathIn(folder, 'Chart.yaml'));
    if (isBuilt && !folder.startsWith('..')) roots = await withBuilt(roots, folder, tree, surroundings);
  }
  return roots;
}
