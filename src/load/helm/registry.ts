import { createHash } from 'node:crypto';
import { listAt, textAt } from '../../../core/data';
import { PastLimitError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { FetchFailure, missing, unreachable } from './fetch-failure';
import {
  basicAuthorization,
  HttpError,
  httpRequest,
  TooLarge,
  type HttpRequest,
  type HttpResponse,
} from './http';
import { isLoopback } from './network-settings';
import { credentialsFor, parseJson, type Credentials } from './registry-credentials';
import type { Toolbox } from './toolbox';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
].join(', ');
const MAX_TAG_PAGES = 1000;
const NOT_TLS = /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;

export const isDigest = (text: string): boolean => /^(sha256:[\da-f]{64}|sha512:[\da-f]{128})$/.test(text);

export const digestOf = (content: Buffer, algorithm = 'sha256'): string =>
  `${algorithm}:${createHash(algorithm).update(content).digest('hex')}`;

/** One repository of an OCI registry. `what` names the thing that a request is for. Each method throws a FetchFailure. */
export class Registry {
  private readonly host: string;
  private readonly name: string;
  private readonly base: URL;
  private authorization?: string;

  public constructor(
    private readonly tools: Toolbox,
    private readonly url: string,
  ) {
    // Argo CD ignores a tag or a digest in the URL.
    const [, host = '', name = ''] =
      /^oci:\/\/([\w.:[\]-]+)\/([a-z\d][a-z\d._/-]*)(?:[:@][^/]+)?$/.exec(withoutTrailingSlash(url)) ?? [];
    const base = `https://${host === 'docker.io' ? 'registry-1.docker.io' : host}/v2/${name}/`;
    if (name === '' || name.includes('..') || !URL.canParse(base))
      throw new FetchFailure(
        `${withoutUrlCredentials(url)} is not the URL of a repository in a registry.`,
        'Write it as oci://HOST/NAME, in lower case and without credentials.',
      );
    [this.host, this.name, this.base] = [host, name, new URL(base)];
  }

  public async manifest(reference: string, what: string): Promise<Buffer> {
    const response = await this.get(`manifests/${reference}`, what, { accept: MANIFEST_TYPES });
    const expected = isDigest(reference) ? reference : response.header('docker-content-digest');
    return expected === undefined ? response.body : this.verified(response.body, expected, what);
  }

  public async blob(digest: string, what: string): Promise<Buffer> {
    const { body } = await this.get(`blobs/${digest}`, what, { maxBytes: LIMITS.chartBytes });
    return this.verified(body, digest, what);
  }

  public async tags(what: string): Promise<string[]> {
    const pages: string[][] = [];
    for (let query: string | undefined = ''; query !== undefined;) {
      if (pages.length >= MAX_TAG_PAGES)
        throw new PastLimitError(`The tags of ${this.url} are past the limit of ${MAX_TAG_PAGES} pages.`);
      const response = await this.get(`tags/list${query}`, what);
      pages.push(listAt(parseJson(response.body), 'tags').map(String));
      query = /^<[^>?]*(\?[^>]*)>/.exec(response.header('link') ?? '')?.[1];
    }
    return pages.flat();
  }

  private verified(content: Buffer, digest: string, what: string): Buffer {
    if (isDigest(digest) && digestOf(content, digest.slice(0, 6)) === digest) return content;
    throw new FetchFailure(
      `What ${this.url} has sent for ${what} does not match its digest.`,
      'Check the registry, and any proxy on the way to it.',
    );
  }

  private async get(path: string, what: string, more: Partial<HttpRequest> = {}): Promise<HttpResponse> {
    const failure = (cause: string, status?: number): FetchFailure =>
      unreachable({ what, repo: this.url, cause, status, login: '`helm registry login`' });
    const response = await this.authorized(path, more).catch((error: unknown) => {
      if (error instanceof TooLarge) throw new PastLimitError(`${what} of ${this.url}: ${error.message}`);
      throw error instanceof HttpError ? failure(error.message) : error;
    });
    const { status } = response;
    if (status === 200) return response;
    const cause = `The registry answers ${status}.`;
    throw status === 404 ? missing(what, this.url, cause) : failure(cause, status);
  }

  /** Logs in if the registry asks for it. A blob store that it redirects to gets no credentials, even if it asks. */
  private async authorized(path: string, more: Partial<HttpRequest>): Promise<HttpResponse> {
    const response = await this.send(path, more);
    if (response.status !== 401 || response.url.origin !== this.base.origin) return response;
    const challenge = response.header('www-authenticate') ?? '';
    const { tools, host } = this;
    const credentials = await tools.once(`credentials ${host}`, () =>
      credentialsFor(host, tools.options.timeout),
    );
    if (/^Bearer /i.test(challenge)) {
      const answer = await this.askForToken(challenge, credentials);
      if (answer.status !== 200) return answer.status === 404 ? response : answer;
      const data = parseJson(answer.body);
      this.authorization = `Bearer ${textAt(data, 'token') || textAt(data, 'access_token')}`;
    } else if (credentials && credentials.refreshToken === undefined) {
      this.authorization = basicAuthorization(credentials.user, credentials.password);
    } else {
      return response;
    }
    return this.send(path, more);
  }

  private async send(path: string, more: Partial<HttpRequest>): Promise<HttpResponse> {
    const { base, authorization } = this;
    const url = new URL(path, base);
    try {
      return await httpRequest(this.tools, {
        url,
        authorization,
        maxBytes: LIMITS.registryAnswerBytes,
        ...more,
      });
    } catch (error) {
      // As with container tools, only a registry on this machine may do without TLS.
      const isPlain = error instanceof HttpError && NOT_TLS.test(error.code) && url.protocol === 'https:';
      if (!isPlain || !isLoopback(base)) throw error;
      base.protocol = 'http:';
      return this.send(path, more);
    }
  }

  /** The registry names the service that trades its credentials for a token. The token can only pull this repository. */
  private askForToken(challenge: string, credentials?: Credentials): Promise<HttpResponse> {
    const parameter = (key: string): string =>
      new RegExp(`[ ,]${key}=(?:"([^"]*)"|([^ ,]*))`, 'i').exec(challenge)?.slice(1).join('') ?? '';
    const url = URL.canParse(parameter('realm')) ? new URL(parameter('realm')) : undefined;
    if (!url || (url.protocol !== 'https:' && !(isLoopback(url) && isLoopback(this.base))))
      throw new HttpError('The registry names no token service with TLS.');
    const wanted = { service: parameter('service'), scope: `repository:${this.name}:pull` };
    const maxBytes = LIMITS.registryAnswerBytes;
    if (credentials?.refreshToken !== undefined) {
      const grant = { grant_type: 'refresh_token', refresh_token: credentials.refreshToken };
      const form = new URLSearchParams({ ...wanted, ...grant, client_id: 'stowage' });
      return httpRequest(this.tools, { url, form, maxBytes });
    }
    for (const [key, value] of Object.entries(wanted)) if (value) url.searchParams.set(key, value);
    const authorization = credentials && basicAuthorization(credentials.user, credentials.password);
    return httpRequest(this.tools, { url, authorization, maxBytes });
  }
}
