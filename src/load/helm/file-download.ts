import { join } from 'node:path';
import { messageOf } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isPinned } from '../../../core/versions';
import { Cache } from './cache';
import type { Toolbox } from './toolbox';
import { assertOnline, Unreachable } from './unavailable';

async function bodyOf(url: string, timeout: number): Promise<Buffer> {
  const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(timeout) });
  if (!ok) throw new Error(`The server answers ${status}.`);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > LIMITS.manifestBytes)
      throw new Error(`The file is past the limit of ${inMebibytes(LIMITS.manifestBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The cache answers offline, and for a URL with a version or a commit in its path. Throws an Unavailable. */
export async function fetchFile(tools: Toolbox, url: string): Promise<Buffer> {
  const cache = new Cache<string>(join(tools.cacheDir, 'files'));
  const bare = url.replace(/\?.*/s, '');
  const isFixed = bare
    .split('/')
    .slice(3)
    .some((segment) => isPinned(segment, false));
  const stored = isFixed || tools.isOffline ? cache.get(url) : undefined;
  if (stored !== undefined) return Buffer.from(stored, 'base64');
  assertOnline(tools, bare);
  const body = await bodyOf(url, tools.options.timeout).catch((error: unknown) => {
    throw new Unreachable(
      withoutUrlCredentials(`${bare} cannot be fetched: ${messageOf(error).replaceAll(url, bare)}`),
      'Check the URL and the network.',
    );
  });
  cache.set(url, body.toString('base64'));
  return body;
}
