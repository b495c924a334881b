import { API_SERVER_NEEDS, until } from '../support/api-server';
import { HELM, NFS, withClass } from '../support/components';
import { describeWith } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { healthyStatus, operationState } from './fake-argocd';
import { actionsOf, application, errorsOf, push, useCluster } from './setup';

const nfs = (component = {}) => push(Workspace.withCluster(withClass({ ...NFS, ...component })));
const silent = () => undefined;

describeWith(API_SERVER_NEEDS, 'waiting in stowage apply', () => {
  const cluster = useCluster();
  const { server } = cluster;

  /** Starts a run and lets it get as far as waiting for `one`. */
  async function startWaiting(workspace, flags: string[] = [], access?) {
    const argocd = cluster.argocd(workspace, { one: silent });
    const running = cluster.start(workspace, ['apply', 'test', ...flags], access);
    const says = (text) => until(`it says ${text}`, () => running.output.stderr.includes(text));
    await says('Application/one waiting');
    return { ...running, argocd, says };
  }

  test('takes no Synced and Healthy that is about the spec before, and wakes by watch', async () => {
    const workspace = await nfs({ values: { generation: 2 } });
    const old = workspace.object('test/apps/application-one');
    old.spec.source.helm.valuesObject.generation = 1;
    await server.mustApply(old, { manager: 'argocd-controller' });
    await server.patch(old, { status: healthyStatus(old.spec) });
    // No poll falls within the test's own time limit.
    const { argocd, done, says } = await startWaiting(workspace, ['--interval', '1h', '--timeout', '1h']);
    await says('(Synced, Healthy) is that of an earlier spec');
    argocd.scripts = {};
    expect((await done).code).toBe(0);
  });

  test('takes no status of another commit, and keeps to --timeout', async () => {
    const workspace = await nfs({ sync: { automated: false } });
    cluster.argocd(workspace, { 'storage-classes': ({ spec }) => healthyStatus(spec, 'a'.repeat(40)) });
    const spec = workspace.object('test/apps/application-storage-classes');
    await server.mustApply(spec, { manager: 'argocd-controller' });
    await until('it has a status', async () => (await server.get(spec)).status);
    const result = await cluster.run(workspace, ['apply', 'test', '--timeout', '1s']);
    expect([result.code, errorsOf(result)]).toEqual([1, ['error timed-out Application/storage-classes']]);
    expect(result.json.findings[0].message).toMatch(
      /^Application\/storage-classes is not ready after 1s: .*revision aaaaaaa, not [\da-f]{7}/,
    );
  });

  test("times out by the component's sync.timeout, and saves the report", async () => {
    const report = new Workspace();
    const result = await cluster.run(await nfs({ sync: { timeout: '1s' } }), [
      'apply',
      'test',
      '--report',
      report.root,
    ]);
    expect([result.code, errorsOf(result)]).toEqual([1, ['error timed-out Application/one']]);
    expect(result.json.findings[0].message).toBe(
      'Application/one is not ready after 1s: Argo CD has written no status yet.',
    );
    expect(actionsOf(result)['Application/storage-classes']).toBe('not applied');
    expect(JSON.parse(report.read('report.json'))).toEqual(result.json);
    expect(report.read('applied.yaml')).toContain('application-one.yaml');
    expect(report.read('applied.yaml')).not.toContain('application-storage-classes.yaml');
    expect(report.read('seen.yaml')).toContain('resourceVersion');
  });

  test('stops at Degraded, and ends the other waits of its wave', async () => {
    const workspace = await push(Workspace.withCluster({ components: { one: NFS, two: HELM } }));
    const health = { status: 'Degraded', message: 'exceeded its progress deadline' };
    cluster.argocd(workspace, { one: (_, healthy) => ({ ...healthy, health }), two: silent });
    const result = await cluster.run(workspace, ['apply', 'test']);
    expect([result.code, errorsOf(result)]).toEqual([1, ['error sync-failed Application/one']]);
    expect(result.json.findings[0].message).toContain('Degraded: exceeded its progress deadline');
    expect(result.json.skipped).toMatchObject([{ target: 'Application/two' }]);
  });

  test("gives Argo CD's message without secrets, and asks it to look again on the next run", async () => {
    const password = 'correct-horse-battery';
    const allow = [{ rule: 'literal-secret', target: '*', reason: 'A test.' }];
    const workspace = await push(
      Workspace.withCluster(withClass({ ...NFS, values: { password } }, {}, { allow })),
    );
    const argocd = cluster.argocd(workspace, {
      one: ({ spec }, { sync }) => ({
        sync: { ...sync, status: 'OutOfSync' },
        operationState: operationState(spec, 'Failed', `invalid value ${password} (retried 5 times)`),
      }),
    });
    const report = new Workspace();
    const result = await cluster.run(workspace, ['apply', 'test', '--report', report.root]);
    expect(errorsOf(result)).toEqual(['error sync-failed Application/one']);
    expect(result.stdout).toContain('invalid value (hidden) (retried 5 times)');
    const everything = [result.stdout, result.stderr, ...Object.values(report.tree('.'))].join('');
    expect(everything).not.toContain(password);
    expect(everything).not.toContain(server.tokens.admin);

    argocd.scripts = {};
    expect((await cluster.run(workspace, ['apply', 'test'])).code).toBe(0);
    expect(argocd.refreshed).toEqual(['one']);
  });

  test('gives Argo CD a second look at a project that it did not know yet', async () => {
    const workspace = await nfs();
    const message = 'Application referencing project one which does not exist';
    const statuses = [{ conditions: [{ type: 'InvalidSpecError', message }] }];
    const argocd = cluster.argocd(workspace, { one: (_, healthy) => statuses.shift() ?? healthy });
    expect((await cluster.run(workspace, ['apply', 'test'])).code).toBe(0);
    expect(argocd.refreshed).toEqual(['one']);
  });

  test('outlasts 429, 5xx and dropped connections, with no watch to help', async () => {
    const faults = [429, 503, 'drop', 500, 502, 'drop', 429];
    let isBroken = false;
    const { access } = await cluster.proxy(({ url }, response) => {
      const fault = url.includes('watch=true') ? 403 : isBroken && faults.shift();
      if (fault === 'drop') return response.destroy();
      return fault && response.writeHead(fault, { 'retry-after': '0' }).end('busy');
    });
    const { argocd, done } = await startWaiting(await nfs(), ['--interval', '100ms'], access);
    isBroken = true;
    argocd.scripts = {};
    expect([(await done).code, faults]).toEqual([0, []]);
  });

  test('exits 2 with what it has done when the server is still away at the limit', async () => {
    let isAway = false;
    const { access } = await cluster.proxy(({ method, url }, response) => {
      if (isAway) return response.writeHead(503).end();
      isAway = method === 'PATCH' && url.includes('/applications/one?') && !url.includes('dryRun');
      return false;
    });
    const result = await cluster.run(await nfs({ sync: { timeout: '1s' } }), ['apply', 'test'], access);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot serve requests') });
    expect(actionsOf(result)).toMatchObject({
      'Application/one': 'created',
      'Application/storage-classes': 'not applied',
    });
  });

  test('outlasts a restart of the server', async () => {
    const { argocd, done, says } = await startWaiting(await nfs(), ['--interval', '200ms']);
    await server.stopServer();
    await says('does not answer').finally(() => server.startServer());
    argocd.scripts = {};
    expect((await done).code).toBe(0);
  });

  test('saves the report on Ctrl-C', async () => {
    const report = new Workspace({}, `${temporaryFolder()}/new/folder`);
    const { child, done } = await startWaiting(await nfs(), ['--report', report.root]);
    child.kill('SIGINT');
    expect(await done).toMatchObject({
      code: 2,
      json: { changed: true, error: { message: 'Interrupted.' } },
    });
    const json = JSON.parse(report.read('report.json'));
    expect(json.error.message).toBe('Interrupted.');
    expect(actionsOf({ json })).toMatchObject({
      'Application/one': 'created',
      'Application/storage-root': 'not applied',
    });
  });

  test('finishes a run that was killed halfway', async () => {
    const workspace = await nfs();
    const { argocd, child, done } = await startWaiting(workspace);
    child.kill('SIGKILL');
    await done;
    const { uid } = (await server.get(application('one'))).metadata;
    argocd.scripts = {};
    const result = await cluster.run(workspace, ['apply', 'test']);
    expect(result.code).toBe(0);
    expect(actionsOf(result)).toMatchObject({
      'Application/one': 'unchanged',
      'Application/storage-root': 'created',
    });
    expect((await server.get(application('one'))).metadata.uid).toBe(uid);
  });
});
