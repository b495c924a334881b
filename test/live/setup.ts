import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:https';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { toYaml } from '../../core/yaml-text';
import { ApiServer } from '../support/api-server';
import { brief } from '../support/components';
import { PROJECT, REPO_URL, temporaryFolder, Workspace } from '../support/workspace';
import { APPLICATION, FakeArgocd } from './fake-argocd';

export const APP_PROJECT = { ...APPLICATION, kind: 'AppProject' };
export const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
export const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace' };

export const named = (kind, name, namespace?) => ({ ...kind, metadata: { name, namespace } });
export const application = (name) => named(APPLICATION, name, 'argocd');
export const errorsOf = ({ json }) => brief(json.findings.filter(({ severity }) => severity === 'error'));
export const actionsOf = ({ json }) =>
  Object.fromEntries(json.objects.map(({ target, action }) => [target, action]));

/** Synthesizes, commits, and moves the remote-tracking ref as a push would. The remote is never contacted. */
export async function push(workspace: Workspace) {
  (await workspace.mustSynth()).commit();
  if (workspace.git('remote') === '') workspace.git('remote', 'add', 'origin', REPO_URL);
  workspace.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  return workspace;
}

/** Writes a kubeconfig with one context for each entry, which gives a server and what to change about it. */
export function kubeconfig(contexts: Record<string, { server: ApiServer; user?; cluster? }>) {
  const entries = Object.entries(contexts);
  const file = join(temporaryFolder(), 'kubeconfig');
  const content = {
    contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: name } })),
    clusters: entries.map(([name, { server, cluster }]) => ({
      name,
      cluster: JSON.parse(
        JSON.stringify({ server: server.url, 'certificate-authority': server.caFile, ...cluster }),
      ),
    })),
    users: entries.map(([name, { server, user }]) => ({
      name,
      user: user ?? { token: server.tokens.admin },
    })),
  };
  writeFileSync(file, toYaml(content));
  return file;
}

/** Binds the roles that the manual gives for a command, so that the manual is what is tested. */
export async function grantDocumented(server: ApiServer, role, user) {
  const manual = readFileSync(join(PROJECT, 'docs/apply-and-status.md'), 'utf8');
  const blocks = [...manual.matchAll(/```yaml\n(apiVersion: rbac[^]*?)```/g)].flatMap(([, text]) =>
    loadAll(text),
  );
  const roles = JSON.parse(JSON.stringify(blocks)).filter(({ metadata }) => metadata.name === role);
  expect(roles).not.toEqual([]);
  for (const one of roles) await grant(server, one, user);
}

export async function grant(server: ApiServer, role, user) {
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  await server.mustApply({ apiVersion, ...role });
  await server.mustApply({
    apiVersion,
    kind: `${role.kind}Binding`,
    metadata: { ...role.metadata, name: `${role.metadata.name}-${user}` },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: role.kind, name: role.metadata.name },
    subjects: [{ kind: 'User', name: user }],
  });
}

/** One API server for a suite, emptied after each test. */
export function useCluster() {
  const server = new ApiServer();
  const cleanups: (() => unknown)[] = [];
  const kinds = [APPLICATION, APP_PROJECT, STORAGE_CLASS, NAMESPACE];
  const ours = async () =>
    (await Promise.all(kinds.map((kind) => server.list(kind))))
      .flat()
      .filter(
        ({ kind, metadata }) => kind !== 'Namespace' || !/^(kube-.*|default|argocd)$/.test(metadata.name),
      );

  beforeAll(() => server.start());
  afterAll(() => server.stop());
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
    for (const object of await ours()) await server.remove(object);
  });

  const start = (workspace, args, access = {}, env = {}) => {
    const config = kubeconfig({ here: { server, ...access } });
    const started = workspace.start(
      [...args, '--context', 'here', '--kubeconfig', config, '--format', 'json'],
      { env },
    );
    cleanups.push(() => started.child.kill('SIGKILL'));
    return started;
  };

  return {
    server,
    start,
    run: (workspace, args, access?, env?) => start(workspace, args, access, env).done,
    afterTest: (cleanup) => void cleanups.push(cleanup),

    argocd(workspace, scripts: FakeArgocd['scripts'] = {}, destination?) {
      const argocd = Object.assign(new FakeArgocd(server, workspace, destination), { scripts }).start();
      cleanups.push(() => argocd.stop());
      return argocd;
    },

    /** The resourceVersion of everything that `apply` could have written. */
    async versions() {
      const entries = (await ours()).map(({ kind, metadata }) => [
        `${kind}/${metadata.name}`,
        metadata.resourceVersion,
      ]);
      return Object.fromEntries(entries);
    },

    /** Stands between the command and the server, and records requests. `intercept` is true when it has answered. */
    async proxy(intercept: (seen, response) => unknown = () => false) {
      const requests: { method; url; body; headers }[] = [];
      const cert = readFileSync(server.caFile);
      const key = readFileSync(server.caFile.replace(/crt$/, 'key'));
      const proxy = createServer({ cert, key }, async (incoming, response) => {
        const { method, url, headers } = incoming;
        const body = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
        requests.push({ method, url, body, headers });
        if (await intercept({ method, url, body, headers }, response)) return;
        const onward = request(server.url + url, { method, headers, ca: cert }, (answer) => {
          response.writeHead(answer.statusCode!, answer.headers);
          answer.on('error', () => response.destroy()).pipe(response);
        });
        onward.on('error', () => response.destroy()).end(body);
        response.on('close', () => onward.destroy());
      }).listen(0, '127.0.0.1');
      await once(proxy, 'listening');
      cleanups.push(() => proxy.close().closeAllConnections());
      const { port } = proxy.address() as { port: number };
      const writes = () =>
        requests.filter(({ method, url }) => method !== 'GET' && !url.includes('dryRun=All'));
      return { requests, writes, access: { cluster: { server: `https://127.0.0.1:${port}` } } };
    },
  };
}
