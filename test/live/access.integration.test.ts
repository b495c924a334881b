import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { API_SERVER_NEEDS, freePort } from '../support/api-server';
import { NFS, withClass } from '../support/components';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';
import { grantDocumented, kubeconfig, push, useCluster } from './setup';

describeWith(API_SERVER_NEEDS, 'access to a cluster', () => {
  const cluster = useCluster();
  const { server } = cluster;
  let workspace;
  beforeAll(async () => (workspace = await push(Workspace.withCluster(withClass(NFS)))));
  const dryRun = (access?, env?) => cluster.run(workspace, ['apply', 'test', '--dry-run'], access, env);
  const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
  const plugin = (script) => ({
    user: {
      exec: {
        apiVersion: 'client.authentication.k8s.io/v1',
        command: process.execPath,
        args: ['-e', script],
      },
    },
  });

  test('the roles of the manual are enough for apply', async () => {
    const full = await push(Workspace.withCluster(withClass({ ...NFS, namespace: 'nfs', snapshots: true })));
    await server.installSnapshotCrd();
    await grantDocumented(server, 'stowage-apply', 'alice');
    cluster.argocd(full);
    const result = await cluster.run(full, ['apply', 'test', '--interval', '1h'], {
      user: { token: server.tokens.alice },
    });
    expect(result).toMatchObject({ code: 0, json: { findings: [], skipped: [], changed: true } });
  });

  test('a read-only user gets exit 2 before any write', async () => {
    await grantDocumented(server, 'stowage-status', 'bob');
    expect(
      await cluster.run(workspace, ['apply', 'test'], { user: { token: server.tokens.bob } }),
    ).toMatchObject(refusal('forbidden'));
    expect(await cluster.versions()).toEqual({});
  });

  test('only the kubeconfig turns TLS verification off', async () => {
    const unknownCa = { 'certificate-authority': undefined };
    expect(await dryRun({ cluster: unknownCa }, { NODE_TLS_REJECT_UNAUTHORIZED: '0' })).toMatchObject(
      refusal('failed the TLS check'),
    );
    expect((await dryRun({ cluster: { ...unknownCa, 'insecure-skip-tls-verify': true } })).code).toBe(0);
  });

  test('takes a client certificate inline, from files and from a plugin, and a token from a file', async () => {
    const { cert, key } = server.clientCertificate;
    const files = new Workspace({ cert, key, token: `${server.tokens.admin}\n` });
    const status = { clientCertificateData: cert, clientKeyData: key };
    for (const access of [
      { user: { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) } },
      { user: { 'client-certificate': files.path('cert'), 'client-key': files.path('key') } },
      plugin(`console.log(JSON.stringify(${JSON.stringify({ status })}))`),
      { user: { tokenFile: files.path('token') } },
    ])
      expect(await dryRun(access)).toMatchObject({ code: 0 });
    const damaged = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key.slice(0, 90)) };
    expect(await dryRun({ user: damaged })).toMatchObject(refusal('client certificate'));
  });

  test('goes through proxy-url, and still verifies the server', async () => {
    const tunnels: unknown[] = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(server.port, '127.0.0.1'), socket, () => undefined);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    cluster.afterTest(() => void proxy.close());
    const through = { 'proxy-url': `http://127.0.0.1:${(proxy.address() as { port: number }).port}` };
    expect(await dryRun({ cluster: through })).toMatchObject({ code: 0 });
    expect(tunnels).toContain(`127.0.0.1:${server.port}`);
    expect(await dryRun({ cluster: { ...through, 'certificate-authority': undefined } })).toMatchObject(
      refusal('failed the TLS check'),
    );
    const { cert, key } = server.clientCertificate;
    const user = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
    expect(await dryRun({ cluster: through, user })).toMatchObject({ code: 0 });
  });

  test('verifies the server under tls-server-name', async () => {
    expect(await dryRun({ cluster: { 'tls-server-name': 'kubernetes.default' } })).toMatchObject({ code: 0 });
    expect(await dryRun({ cluster: { 'tls-server-name': 'other.example.com' } })).toMatchObject(
      refusal('failed the TLS check'),
    );
  });

  test('runs an exec plugin once, and again when its token is refused', async () => {
    const scratch = new Workspace({ calls: '' });
    const script = `
      const fs = require('fs'), file = ${JSON.stringify(scratch.path('calls'))};
      const token = fs.readFileSync(file, 'utf8') ? '${server.tokens.admin}' : 'expired';
      fs.appendFileSync(file, JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind + ' ');
      console.log(JSON.stringify({ status: { token } }));`;
    expect((await dryRun(plugin(script))).code).toBe(0);
    expect(scratch.read('calls')).toBe('ExecCredential ExecCredential ');
  });

  test('shows no token that a plugin prints or a proxy repeats', async () => {
    const { access } = await cluster.proxy(({ headers }, response) =>
      response.writeHead(403).end(JSON.stringify({ message: `bad ${headers.authorization}` })),
    );
    const results = [await dryRun(plugin(`console.log('${server.tokens.admin}')`)), await dryRun(access)];
    expect(results).toMatchObject([refusal('gave no credentials'), refusal('bad Bearer (hidden)')]);
    expect(JSON.stringify(results)).not.toContain(server.tokens.admin.slice(0, 8));
  });

  test('exits 2 for a wrong token, a server that is away, and no Argo CD namespace', async () => {
    const elsewhere = await push(
      Workspace.withCluster(withClass(NFS, {}, { argocd: { namespace: 'gitops' } })),
    );
    const results = await Promise.all([
      dryRun({ user: { token: 'wrong' } }),
      dryRun({ cluster: { server: `https://127.0.0.1:${await freePort()}` } }),
      cluster.run(elsewhere, ['apply', 'test']),
    ]);
    expect(results).toMatchObject([
      refusal('does not accept its credentials'),
      refusal('does not answer'),
      refusal("lacks Argo CD's namespace gitops"),
    ]);
  });

  test('sends no request while the usage or the files are wrong', async () => {
    const { access, requests } = await cluster.proxy();
    const config = kubeconfig({ here: { server, ...access }, other: { server } });
    const changed = await push(Workspace.withCluster(withClass(NFS)));
    const run = (...args) => changed.run([...args, '--kubeconfig', config]);
    const finds = (rule) => ({ code: 1, stdout: expect.stringContaining(`error  ${rule}`) });
    expect(await run('apply', 'test')).toMatchObject(refusal('--context'));
    expect(await run('apply', 'test', '--context=here', '--timeout=soon')).toMatchObject(
      refusal('a duration'),
    );
    expect(await run('apply', 'test', '--context=here', '--report=stowage.yaml')).toMatchObject(
      refusal('report cannot be written'),
    );
    expect(await run('status', 'test', '--context=here', '--argocd-context=other')).toMatchObject(
      refusal('in-cluster'),
    );
    changed.edit('clusters/test.yaml', '4.13.1', '4.13.2');
    expect(await run('status', 'test', '--context=here')).toMatchObject(finds('stale-dist'));
    expect(await run('apply', 'test', '--context=here', '--unpushed')).toMatchObject(finds('stale-dist'));
    (await changed.mustSynth()).commit();
    expect(await run('apply', 'test', '--context=here')).toMatchObject(finds('unpushed'));
    expect(requests).toEqual([]);
  });
});
