import { cpSync, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { asSource } from '../../../core/argocd/application';
import { withoutUrlCredentials } from '../../../core/secrets';
import { cachedArtifact, CHART_LAYER, pullArtifact, type Artifact } from '../helm/artifact';
import { unpackArtifact } from '../helm/artifact-files';
import { suppliedPath } from '../helm/chart-store';
import { FetchFailure, Unreachable } from '../helm/fetch-failure';
import { noteLastCopy } from '../helm/git-remote';
import type { Toolbox } from '../helm/toolbox';
import { revisionOf } from '../manifests/releases';
import { pathIn } from '../manifests/source-files';
import { scratchFolder } from '../tree/cleanup';
import { Snapshot } from '../tree/snapshot';
import { readsValues } from './helm';
import type { ResolvedSource, SourceRequest } from './resolved-source';

const DEFAULT_MEDIA_TYPES = [
  'application/vnd.oci.image.layer.v1.tar',
  'application/vnd.oci.image.layer.v1.tar+gzip',
  CHART_LAYER,
];

/** A folder of `--charts` that is no chart holds the files of an artifact. */
function suppliedFiles(
  { options: { charts } }: Toolbox,
  repo: string,
  version: string,
): Snapshot | undefined {
  const path = charts === undefined ? undefined : suppliedPath({ repo, version }, resolve(charts));
  if (path === undefined || !statSync(path).isDirectory() || existsSync(join(path, 'Chart.yaml')))
    return undefined;
  // The folder may lie in a checkout that ignores it.
  const copy = scratchFolder();
  cpSync(`${path}/.`, copy, { recursive: true, verbatimSymlinks: true });
  return new Snapshot(copy);
}

function noteMediaType(tools: Toolbox, { name, mediaType }: Artifact): void {
  if (DEFAULT_MEDIA_TYPES.includes(mediaType)) return;
  const reason = `Argo CD reads the artifact ${name} only if its reposerver.oci.layer.media.types has ${mediaType.slice(0, 200)}, which is assumed.`;
  tools.notes.push({ cluster: '', target: '', reason: withoutUrlCredentials(reason) });
}

/** The files of the artifact. Undefined where the source is read as a published chart, or fails as one. */
async function filesOf(request: SourceRequest, mayBeChart: boolean): Promise<Snapshot | undefined> {
  const { application, source, loader } = request;
  const { tools } = loader.renderers.helm;
  const [repo, revision] = [source.repoURL, revisionOf(application, source) || 'HEAD'];
  const key = `${repo}\n${revision}`;
  const supplied = tools.once(`supplied-artifact ${key}`, () => suppliedFiles(tools, repo, revision));
  if (supplied) return supplied;
  const isAtTop = source.path === undefined || pathIn(source.path) === '.';
  const isChart = ({ mediaType }: Artifact): boolean => mayBeChart && isAtTop && mediaType === CHART_LAYER;
  const artifact = await pullArtifact(tools, repo, revision).catch((error: unknown) => {
    if (!(error instanceof FetchFailure)) throw error;
    const copy = error instanceof Unreachable ? cachedArtifact(tools, repo, revision) : undefined;
    if (!copy && !mayBeChart) throw error;
    if (copy && !isChart(copy)) noteLastCopy(tools, `The artifact ${copy.name}`, repo);
    return copy;
  });
  if (!artifact || isChart(artifact)) return undefined;
  return tools.once(`artifact-files ${key}`, async () => {
    noteMediaType(tools, artifact);
    return new Snapshot(await unpackArtifact(artifact));
  });
}

/**
 * An `oci://` source. Argo CD unpacks what the URL names, ignores `chart`, and reads `path` as it would in Git. Only the
 * registry knows whether that is a chart, so until the source is loaded it counts as `asChart`, if it can be one.
 */
export function artifactSource(
  request: SourceRequest,
  asChart: ResolvedSource | undefined,
  readFolder: (request: SourceRequest, snapshot: Snapshot) => ResolvedSource,
): ResolvedSource {
  const { source, application } = request;
  if (asChart && application.component) return asChart;
  const unloaded = asChart ?? { reads: readsValues(request), mayHoldApplications: false };
  return {
    ...unloaded,
    async load() {
      const snapshot = await filesOf(request, asChart !== undefined);
      if (!snapshot) return (await asChart?.load()) ?? {};
      const inFolder = asSource({ ...source.written, chart: undefined, path: source.path || '.' }, source.at);
      return readFolder({ ...request, source: inFolder }, snapshot).load();
    },
  };
}
