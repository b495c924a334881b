import { createSecureContext, type SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../../../core/errors';
import { inMebibytes } from '../../../core/limits';
import { proxyFor, trustedCertificates } from './network-settings';
import { isTemporaryStatus, withRetries } from './retry';
import type { Toolbox } from './toolbox';

export interface HttpRequest {
  readonly url: URL;
  readonly maxBytes: number;
  readonly accept?: string;
  /** It goes only to the origin of `url`, and follows no redirect to another. */
  readonly authorization?: string;
  /** With a form, the request is a POST that follows no redirect. */
  readonly form?: URLSearchParams;
}

export interface HttpResponse {
  /** The URL that has answered, after all redirects. */
  readonly url: URL;
  readonly status: number;
  /** Empty unless the status is 200. */
  readonly body: Buffer;
  header(name: string): string | undefined;
}

/** No complete answer came. The message has nothing of the URL but its host. */
export class HttpError extends Error {
  public constructor(
    message: string,
    public readonly code = '',
  ) {
    super(message);
  }
}

export class TooLarge extends HttpError {}

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|PRX_CONN|RES_CONTENT_LENGTH_MISMATCH))$/;

export const basicAuthorization = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

async function dispatcherFor(tools: Toolbox, url: URL): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  const proxy = proxyFor(url);
  const trusted = (): SecureContext => createSecureContext({ ca: trustedCertificates() });
  const tlsFor = (address: string): { secureContext?: SecureContext } =>
    address.startsWith('https:') ? { secureContext: tools.once('certificates', trusted) } : {};
  return tools.once(`dispatcher ${url.protocol} ${proxy}`, () =>
    proxy === undefined
      ? new Agent({ connect: tlsFor(url.href) })
      : new ProxyAgent({
          uri: proxy,
          proxyTunnel: false,
          requestTls: tlsFor(url.href),
          proxyTls: tlsFor(proxy),
        }),
  );
}

async function send(
  tools: Toolbox,
  url: URL,
  request: HttpRequest,
  signal?: AbortSignal,
): Promise<HttpResponse> {
  const { accept = '*/*', authorization, form, maxBytes } = request;
  const dispatcher = await dispatcherFor(tools, url);
  const { statusCode, headers, body } = await dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: form ? 'POST' : 'GET',
    body: form?.toString(),
    signal,
    headers: {
      accept,
      'user-agent': 'stowage',
      ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
      ...(authorization !== undefined && url.origin === request.url.origin && { authorization }),
    },
  });
  const header = (name: string): string | undefined => [headers[name]].flat()[0];
  const chunks: Buffer[] = [];
  let bytes = 0;
  if (statusCode !== 200) await body.dump();
  else
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > maxBytes)
        throw new TooLarge(`The download is past the limit of ${inMebibytes(maxBytes)}.`);
      chunks.push(chunk);
    }
  return { url, status: statusCode, body: Buffer.concat(chunks), header };
}

async function followRedirects(tools: Toolbox, request: HttpRequest): Promise<HttpResponse> {
  const { timeout } = tools.options;
  const signal = timeout > 0 ? AbortSignal.timeout(timeout) : undefined;
  let { url } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    const response = await send(tools, url, request, signal);
    const location = response.header('location');
    if (!REDIRECTS.includes(response.status) || location === undefined || request.form) return response;
    url = new URL(location, url);
  }
  throw new HttpError(`The server redirects more than ${MAX_REDIRECTS} times.`);
}

function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  // A name with several addresses fails with a code and no message.
  return new HttpError(messageOf(error) || `The connection failed (${codeOf(error)}).`, codeOf(error));
}

function pauseAfter(outcome: HttpResponse | HttpError): number | undefined {
  if (outcome instanceof HttpError)
    return DROPPED.test(outcome.code) || /^Proxy response \((429|5\d\d)\)/.test(outcome.message)
      ? 0
      : undefined;
  return isTemporaryStatus(outcome.status) ? 1000 * (Number(outcome.header('retry-after')) || 0) : undefined;
}

/** Makes a request, and repeats it if the server is busy or the connection breaks. Throws an HttpError. */
export async function httpRequest(tools: Toolbox, request: HttpRequest): Promise<HttpResponse> {
  const outcome = await withRetries(() => followRedirects(tools, request).catch(toHttpError), pauseAfter);
  if (outcome instanceof HttpError) throw outcome;
  return outcome;
}
