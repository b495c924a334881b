import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, delimiter, dirname } from 'node:path';
import { tool } from './tools';
import { temporaryFolder, Workspace } from './workspace';

export const HELM_NEEDS = { helm: tool('helm') };

/** An environment with that Helm first on PATH, and with nothing of the user's Helm or Stowage. */
export function helmEnv(name = 'helm') {
  const home = temporaryFolder();
  return {
    PATH: `${dirname(tool(name) ?? '')}${delimiter}${process.env.PATH}`,
    XDG_CACHE_HOME: `${home}/cache`,
    XDG_CONFIG_HOME: `${home}/config`,
    XDG_DATA_HOME: `${home}/data`,
  };
}

/** The same, with a Helm that fails with `message` once it has rendered `renders` times. */
export function failingHelmEnv(renders, message) {
  const bin = temporaryFolder();
  const tickets = Array.from({ length: renders }, (_, index) => `mkdir "${bin}/${index}" 2>/dev/null`);
  const script = `#!/bin/sh
if [ "$1" != template ] || ${tickets.join(' || ')}; then exec "${tool('helm')}" "$@"; fi
echo 'Error: ${message}' >&2; exit 1
`;
  writeFileSync(`${bin}/helm`, script, { mode: 0o755 });
  return { ...helmEnv(), PATH: `${bin}${delimiter}${process.env.PATH}` };
}

/** The files of a chart. A template may be data; `values.yaml` and the like go in `more`. */
export function chartFiles(name, version, templates, more = {}) {
  const entries = Object.entries(templates).map(([file, content]) => [
    `templates/${file.includes('.') ? file : `${file}.yaml`}`,
    content,
  ]);
  return { 'Chart.yaml': { apiVersion: 'v2', name, version }, ...Object.fromEntries(entries), ...more };
}

export function under(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

export function configMap(name, lines) {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${lines.replace(/^/gm, '  ')}\n`;
}

export function workload(kind, name, pod, spec = {}) {
  const labels = { app: name };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'main', image: 'example/main:1' }], ...pod },
  };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

/** A `helm` component for a chart that `--charts` supplies. */
export function component(chart, props = {}) {
  const project = { clusterResources: [{ group: '*', kind: '*' }] };
  return {
    type: 'helm',
    version: '1.0.0',
    source: { repo: 'https://charts.example.com', chart },
    project,
    ...props,
  };
}

/** A Helm repository and an OCI registry on loopback, filled by the real `helm package`. */
export class ChartServer {
  readonly requests: string[] = [];
  /** When set, `user:password` that every request must bring. */
  credentials?: string;
  url = '';
  private readonly site = new Workspace();
  private readonly oci = new Map<string, [type: string, body: Buffer]>();
  private readonly server = createServer(({ url = '', headers }, response) => {
    this.requests.push(url);
    if (this.credentials && headers.authorization !== `Basic ${btoa(this.credentials)}`)
      return void response.writeHead(401).end();
    const file = this.site.path(url);
    const [type, body] = this.oci.get(url) ?? [
      'text/plain',
      /\.(tgz|yaml)$/.test(url) && existsSync(file) ? readFileSync(file) : undefined,
    ];
    if (!body) return void response.writeHead(404).end();
    response
      .writeHead(200, {
        'content-type': type,
        'content-length': body.length,
        'docker-content-digest': digestOf(body),
      })
      .end(body);
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as { port: number }).port}`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  /** Adds a chart's folder or archive to the Helm repository. */
  publishFrom(path) {
    const helm = (...args) => execFileSync(tool('helm')!, args, { stdio: 'pipe' });
    if (path.endsWith('.tgz')) copyFileSync(path, this.site.path(basename(path)));
    else helm('package', path, '-d', this.site.root);
    helm('repo', 'index', this.site.root);
  }

  /** Gives the path of the archive. */
  publish(files) {
    const { name, version } = files['Chart.yaml'];
    this.publishFrom(new Workspace(files).root);
    const archive = this.site.path(`${name}-${version}.tgz`);
    const blob = (mediaType, body) => {
      this.oci.set(`/v2/charts/${name}/blobs/${digestOf(body)}`, [mediaType, body]);
      return { mediaType, digest: digestOf(body), size: body.length };
    };
    const config = blob(
      'application/vnd.cncf.helm.config.v1+json',
      Buffer.from(JSON.stringify(files['Chart.yaml'])),
    );
    const layers = [blob('application/vnd.cncf.helm.chart.content.v1.tar+gzip', readFileSync(archive))];
    const mediaType = 'application/vnd.oci.image.manifest.v1+json';
    const manifest = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, config, layers }));
    for (const tag of [version, digestOf(manifest)])
      this.oci.set(`/v2/charts/${name}/manifests/${tag}`, [mediaType, manifest]);
    return archive;
  }
}

function digestOf(body) {
  return `sha256:${createHash('sha256').update(body).digest('hex')}`;
}
