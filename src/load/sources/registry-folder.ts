import { InputError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { afterLast } from '../../../core/text';
import type { ChartRef } from '../helm/download';
import { revisionOf } from '../manifests/releases';
import type { ResolvedSource, SourceRequest } from './resolved-source';

/** The names that a registry's folder of charts usually has. They decide where the registry cannot be asked. */
const FOLDER_NAME = /charts$|^helm$/;

/**
 * Argo CD pulls an `oci://` URL as it is, and ignores `chart`. So the source fails if the URL names the folder that
 * the chart is in, as it must without the scheme.
 */
export function unlessRegistryFolder(resolved: ResolvedSource, request: SourceRequest): ResolvedSource {
  const { application, source, loader } = request;
  const { repoURL, chart } = source;
  const folder = repoURL.slice('oci://'.length).replace(/\/$/, '');
  if (!repoURL.startsWith('oci://') || chart === '' || afterLast(folder, '/') === chart) return resolved;
  const version = revisionOf(application, source);
  const exists = (ref: ChartRef): Promise<boolean> =>
    loader.renderers.helm.store.get(ref).then(Boolean, () => false);
  const isFolder = async (): Promise<boolean> =>
    !(await exists({ repo: repoURL, path: '.', version })) &&
    (!folder.includes('/') ||
      FOLDER_NAME.test(afterLast(folder, '/')) ||
      exists({ repo: folder, chart, version }));
  return {
    ...resolved,
    async load() {
      if (!(await isFolder())) return resolved.load();
      throw new InputError(
        `With oci:// in repoURL, Argo CD ignores chart and pulls ${withoutUrlCredentials(repoURL)} itself, which is a folder of the registry.`,
        `Take oci:// off repoURL, or add /${chart} to its end.`,
      );
    },
  };
}
