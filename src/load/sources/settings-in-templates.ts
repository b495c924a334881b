import { installationOfObject, type Installation } from '../../../core/argocd/installation';
import { isApplication } from '../../../core/model/resource';
import { isBelow, pathIn } from '../manifests/source-files';
import type { ApplicationLoader } from './application-loader';
import type { ApplicationNode } from './application-node';
import { evidenceIn, installedBy } from './installations';
import { mentions } from './resolved-source';

/** A workload that mounts one of these ConfigMaps has its name at a greater depth. */
const DECLARES_SETTINGS =
  /^ {1,4}name: *["']?argocd-(cm|cmd-params-cm)\b|^metadata:.{0,200}\bargocd-(cm|cmd-params-cm)\b/m;

/** The settings that an Application's own chart in the repository writes. Only Helm knows what a template gives. */
export async function installedByTemplates(
  node: ApplicationNode,
  { rootSet, renderers }: ApplicationLoader,
): Promise<Installation[]> {
  const { resource, sources } = node;
  if (!isApplication(resource)) return [];
  const snapshot = rootSet.tree();
  const hasTemplate = (folder: string): boolean =>
    [...evidenceIn(snapshot).files].some(
      (path) => isBelow(pathIn(folder, 'templates'), path) && mentions(snapshot, path, DECLARES_SETTINGS),
    );
  const releases = sources.flatMap(({ type, folder, releases: own = [] }) =>
    type === 'helm' && folder !== undefined && hasTemplate(folder) ? own : [],
  );
  // A copy of the argo-cd chart is read from its values.
  if (releases.length === 0 || installedBy(node, snapshot).some(({ config }) => config)) return [];
  const renders = await Promise.all(
    releases.map((release) => renderers.helm.releases.render(release, rootSet.facts, [])),
  );
  return renders
    .flatMap((render) => (render.state === 'rendered' ? render.resources : []))
    .flatMap(({ object }) => (object.kind === 'ConfigMap' && installationOfObject(object)) || [])
    .map((found) => ({ ...found, namespace: found.namespace || resource.destinationNamespace || undefined }));
}
