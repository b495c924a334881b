import { mapsAt, textAt } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { chartNameOf } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isVersionRange, newestInRange } from '../../../core/version-ranges';
import { assertOnline, Missing, missing } from './fetch-failure';
import { digestOf, isDigest, Registry } from './registry';
import { parseJson } from './registry-credentials';
import type { Toolbox } from './toolbox';

const CHART_CONFIG = 'application/vnd.cncf.helm.config.v1+json';
export const CHART_LAYER = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';
const MAX_LAYERS = 10;

/** The one layer of an OCI artifact that Argo CD unpacks. */
export interface Artifact {
  /** What messages call it. */
  readonly name: string;
  readonly mediaType: string;
  readonly content: Buffer;
}

interface StoredArtifact {
  readonly mediaType: string;
  readonly base64: string;
}

const describe = (repo: string, revision: string): string =>
  withoutUrlCredentials(`${chartNameOf({ repo })} ${revision}`);

/** In `TAG@DIGEST`, only the digest counts. */
function digestIn(revision: string): string | undefined {
  const digest = revision.slice(revision.indexOf('@') + 1);
  return isDigest(digest) ? digest : undefined;
}

/** Argo CD first takes the revision for a tag, even if it reads like a range. */
async function manifestOf(registry: Registry, repo: string, revision: string): Promise<Buffer> {
  const what = describe(repo, revision);
  const reference = digestIn(revision) ?? /^\w[\w.-]{0,127}$/.exec(revision)?.[0];
  try {
    if (reference !== undefined) return await registry.manifest(reference, what);
  } catch (error) {
    if (!(error instanceof Missing) || !isVersionRange(revision)) throw error;
  }
  if (!isVersionRange(revision))
    throw missing(what, repo, 'That is no tag, digest or range. A tag has _ where a version has +.');
  const versions = (await registry.tags(what)).map((tag) => tag.replaceAll('_', '+'));
  const newest = newestInRange(revision, versions);
  if (newest === undefined) throw missing(what, repo, 'No tag is in that range.');
  return registry.manifest(newest.replaceAll('+', '_'), what);
}

/** Other layers, such as a signature, are ignored. Throws an InputError where Argo CD refuses the artifact. */
function contentLayerOf(manifest: unknown, name: string): { mediaType: string; digest: string } {
  const layers = mapsAt(manifest, 'layers').map((layer) => ({
    mediaType: textAt(layer, 'mediaType') ?? '',
    digest: textAt(layer, 'digest') ?? '',
  }));
  const isChart = textAt(manifest, 'config.mediaType') === CHART_CONFIG;
  const archives = layers.filter(({ mediaType }) =>
    isChart ? mediaType === CHART_LAYER : /tar([+.]gzip)?$/.test(mediaType),
  );
  const [archive] = archives;
  if (archive && isDigest(archive.digest) && archives.length === 1 && layers.length <= MAX_LAYERS)
    return archive;
  throw new InputError(
    `Argo CD takes an artifact with one tar archive among at most ${MAX_LAYERS} layers, and ${name} has ${archives.length} among ${layers.length}.`,
    'Push its files as one layer.',
  );
}

/** The artifact that a revision last referred to, if the cache has it. */
export function cachedArtifact(tools: Toolbox, repo: string, revision: string): Artifact | undefined {
  const digest = digestIn(revision) ?? tools.cache<string>('revisions').get(`${repo}\n${revision}`);
  const stored = tools.cache<StoredArtifact>('artifacts').get(`${repo}\n${digest}`);
  const name = describe(repo, revision);
  return stored && { name, mediaType: stored.mediaType, content: Buffer.from(stored.base64, 'base64') };
}

/**
 * The artifact that a tag, a range or a digest refers to now. The registry is asked once in each run, unless a digest
 * names what the cache has. Throws a FetchFailure, or an InputError where Argo CD refuses the artifact.
 */
export function pullArtifact(tools: Toolbox, repo: string, revision: string): Promise<Artifact> {
  return tools.once(`artifact ${repo}\n${revision}`, async () => {
    const name = describe(repo, revision);
    const pinned = digestIn(revision);
    const known = pinned && cachedArtifact(tools, repo, revision);
    if (known) return known;
    assertOnline(tools, name);
    const registry = tools.once(`registry ${repo}`, () => new Registry(tools, repo));
    const manifest = await manifestOf(registry, repo, revision);
    const digest = pinned ?? digestOf(manifest);
    const { mediaType, digest: layer } = contentLayerOf(parseJson(manifest), name);
    let content = cachedArtifact(tools, repo, digest)?.content;
    if (!content) {
      content = await registry.blob(layer, name);
      const stored = { mediaType, base64: content.toString('base64') };
      tools.cache<StoredArtifact>('artifacts').set(`${repo}\n${digest}`, stored);
    }
    tools.cache<string>('revisions').set(`${repo}\n${revision}`, digest);
    return { name, mediaType, content };
  });
}
