import { unescape } from 'node:querystring';
import { LIMITS } from '../../../core/limits';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isCommit } from '../../../core/versions';
import { assertOnline, Unreachable } from './fetch-failure';
import { noteLastCopy } from './git-remote';
import { basicAuthorization, HttpError, httpRequest } from './http';
import type { Toolbox } from './toolbox';

const NOT_FOUND = 'NOT_FOUND';

async function bodyOf(tools: Toolbox, address: string): Promise<Buffer> {
  if (!URL.canParse(address)) throw new HttpError('This is not a valid URL.');
  const url = new URL(address);
  const { username, password } = url;
  const authorization =
    username || password ? basicAuthorization(unescape(username), unescape(password)) : undefined;
  const { status, body } = await httpRequest(tools, { url, authorization, maxBytes: LIMITS.manifestBytes });
  if (status === 200) return body;
  throw new HttpError(`The server answers ${status}.`, status === 404 ? NOT_FOUND : undefined);
}

/** Downloads a file, or throws a FetchFailure. The cache answers for a URL with a commit, and if the server does not. */
export async function fetchFile(tools: Toolbox, url: string): Promise<Buffer> {
  const cache = tools.cache<string>('files');
  const bare = url.replace(/\?.*/s, '');
  const stored = cache.get(url);
  if (stored !== undefined && bare.split('/').some(isCommit)) return Buffer.from(stored, 'base64');
  try {
    assertOnline(tools, bare);
    const body = await bodyOf(tools, url);
    if (body.toString('base64') !== stored) cache.set(url, body.toString('base64'));
    return body;
  } catch (error) {
    const isGone = error instanceof HttpError && error.code === NOT_FOUND;
    if (stored !== undefined && !isGone) {
      noteLastCopy(tools, 'A file', bare);
      return Buffer.from(stored, 'base64');
    }
    if (!(error instanceof HttpError)) throw error;
    throw new Unreachable(
      withoutUrlCredentials(`${bare} cannot be fetched: ${error.message}`),
      'Check the URL and the network, with HTTPS_PROXY and SSL_CERT_FILE if it needs them.',
    );
  }
}
