import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import { generate } from 'selfsigned';
import { Header } from 'tar';
import { toYaml } from '../../core/yaml-text';
import { toolsEnv } from '../sources/support';

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

const servers: ReturnType<typeof createServer>[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** A server on loopback, which ends with the test file. */
export async function serve(handler: Handler, tls?: { key: string; cert: string }) {
  const requests: IncomingMessage[] = [];
  const listener: Handler = (request, response) => requests.push(request) && handler(request, response);
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };
  const host = `127.0.0.1:${port}`;
  return { server, requests, port, host, url: `${tls ? 'https' : 'http'}://${host}` };
}

/** Passes requests on to another server of the test. The first ones for a path that matches get the `faults`. */
export function flaky(target: string, path: RegExp, faults: (number | 'drop')[]) {
  return serve((request, response) => {
    const fault = path.test(request.url ?? '') ? faults.shift() : undefined;
    if (fault === 'drop') return request.socket.destroy();
    if (fault) return response.writeHead(fault).end();
    const { method, headers } = request;
    return request.pipe(
      forward(target + request.url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
}

export async function certificate(name = 'localhost') {
  const altNames = [
    { type: 2 as const, value: name },
    { type: 7 as const, ip: '127.0.0.1' },
  ];
  const extensions = [
    { name: 'basicConstraints' as const, cA: true },
    { name: 'subjectAltName' as const, altNames },
  ];
  const subject = [{ name: 'commonName', value: name }];
  const pair = await generate(subject, { keyType: 'ec', algorithm: 'sha256', extensions });
  return { key: pair.private, cert: pair.cert };
}

/** A file's content is text, data to be written as YAML, or `{ link }`. */
export function tarOf(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const { link } = content as { link?: string };
    const isLink = typeof link === 'string';
    const body = Buffer.from(isLink ? '' : typeof content === 'string' ? content : toYaml(content));
    const type = isLink ? 'SymbolicLink' : 'File';
    const header = new Header({ path, type, size: body.length, mode: 0o644, linkpath: isLink ? link : '' });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export const LAYER = 'application/vnd.oci.image.layer.v1.tar+gzip';
export const CHART = {
  config: 'application/vnd.cncf.helm.config.v1+json',
  types: ['application/vnd.cncf.helm.chart.content.v1.tar+gzip'],
};

const digestOf = (body) => `sha256:${createHash('sha256').update(body).digest('hex')}`;

/** A registry with one repository. `guard` may answer a request in its place, and then returns something. */
export async function registry(guard: Handler = () => undefined, tls?) {
  const content = new Map<string, Buffer>();
  const tags: string[] = [];
  const site = await serve((request, response) => {
    if (guard(request, response)) return;
    const { pathname, searchParams } = new URL(request.url!, site.url);
    const path = pathname.replace('/v2/team/app/', '');
    // Each page has one tag.
    const page = Number(searchParams.get('page'));
    if (path === 'tags/list' && page + 1 < tags.length)
      response.setHeader('link', `<${pathname}?page=${page + 1}>; rel="next"`);
    const body = path === 'tags/list' ? JSON.stringify({ tags: [tags[page]] }) : content.get(path);
    response.writeHead(body ? 200 : 404).end(body);
  }, tls);
  const push = (tag, files, { types = [LAYER], config = 'application/vnd.oci.empty.v1+json' } = {}) => {
    const layers = types.map((mediaType) => {
      const tar = Buffer.isBuffer(files) ? files : tarOf(files);
      const body = mediaType.endsWith('gzip') ? gzipSync(tar) : tar;
      content.set(`blobs/${digestOf(body)}`, body);
      return { mediaType, digest: digestOf(body), size: body.length };
    });
    const manifest = Buffer.from(JSON.stringify({ schemaVersion: 2, config: { mediaType: config }, layers }));
    for (const name of [tag, digestOf(manifest)]) content.set(`manifests/${name}`, manifest);
    tags.push(tag);
    return digestOf(manifest);
  };
  return { ...site, content, push, repo: `oci://${site.host}/team/app` };
}

/** The errors of a run and its `not-judged` warnings, in brief. */
export async function verdictOf(workspace, args, env: object = toolsEnv()) {
  const result = await workspace.run([...args, '--format', 'json', 'root.yaml'], { env });
  const verdict = (result.json.findings ?? [])
    .filter(({ severity, rule }) => severity === 'error' || rule === 'not-judged')
    .map(({ severity, rule, target }) => `${severity} ${rule} ${target}`);
  return { ...result, verdict: [...verdict.sort(), ...(result.code === 2 ? ['exit 2'] : [])] };
}

export const DIFF = ['diff', '--base', 'HEAD'];
