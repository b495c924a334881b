import { messageOf } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit } from '../../../core/versions';
import { assertOnline, Unreachable } from './fetch-failure';
import { noteLastCopy } from './git-remote';
import type { Toolbox } from './toolbox';

async function bodyOf(url: string, timeout: number): Promise<Buffer> {
  const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(timeout) });
  if (!ok) throw new Error(`The server answers ${status}.`, { cause: status });
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > LIMITS.manifestBytes)
      throw new Error(`The file is past the limit of ${inMebibytes(LIMITS.manifestBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Downloads a file, or throws a FetchFailure. The cache answers for a URL with a commit, and if the server does not. */
export async function fetchFile(tools: Toolbox, url: string): Promise<Buffer> {
  const cache = tools.cache<string>('files');
  const bare = url.replace(/\?.*/s, '');
  const stored = cache.get(url);
  if (stored !== undefined && bare.split('/').some(isCommit)) return Buffer.from(stored, 'base64');
  try {
    assertOnline(tools, bare);
    const body = await bodyOf(url, tools.options.timeout);
    if (body.toString('base64') !== stored) cache.set(url, body.toString('base64'));
    return body;
  } catch (error) {
    const isGone = error instanceof Error && error.cause === 404;
    if (stored !== undefined && !isGone) {
      noteLastCopy(tools, 'A file', bare);
      return Buffer.from(stored, 'base64');
    }
    if (error instanceof Unreachable) throw error;
    throw new Unreachable(
      withoutUrlCredentials(`${bare} cannot be fetched: ${messageOf(error).replaceAll(url, bare)}`),
      'Check the URL and the network.',
    );
  }
}
