import { chmodSync, cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { freePort } from '../support/api-server';
import {
  chartFiles,
  ChartServer,
  component,
  configMap,
  failingHelmEnv,
  HELM_NEEDS,
  helmEnv,
  under,
} from '../support/charts';
import { brief } from '../support/components';
import { describeWith, tool } from '../support/tools';
import { start, Workspace } from '../support/workspace';

const chart = (text = 'one') =>
  chartFiles(
    'app',
    '1.0.0',
    { main: configMap('main', `${text}: "{{ .Values.port }}"`) },
    { 'values.yaml': { port: 1 } },
  );
const TYPO = 'error dead-value Application/one';
const errors = ({ json }) => brief(json.findings.filter(({ severity }) => severity !== 'info'));

/** A repository whose one component has a typo, which only a real render of the chart can find. */
function using(source, version = '1.0.0', helm = 'helm') {
  const workspace = Workspace.withCluster({
    components: { one: component('app', { source, version, values: { prot: 2 } }) },
  });
  const env = helmEnv(helm);
  return { workspace, env, run: (...args) => workspace.run([...args, '--format', 'json'], { env }) };
}

describeWith({ ...HELM_NEEDS, helm3: tool('helm3') }, 'where charts come from', () => {
  let server, archive;
  beforeEach(async () => (archive = (server = await new ChartServer().start()).publish(chart())));
  afterEach(() => server.stop());
  const published = (helm?) => using({ repo: server.url, chart: 'app' }, '1.0.0', helm);

  test.each(['helm', 'helm3'])('a Helm repository and an OCI registry, with %s', async (helm) => {
    expect(errors(await published(helm).run('check'))).toEqual([TYPO]);
    expect(
      errors(
        await using({ repo: `${server.url.replace('http', 'oci')}/charts`, chart: 'app' }, '1.0.0', helm).run(
          'check',
        ),
      ),
    ).toEqual([TYPO]);
  });

  test("the user's Helm credentials are used, and never printed", async () => {
    server.credentials = 'me:s3cret';
    const { run, env, workspace } = published();
    expect(await run('check')).toMatchObject({ code: 2, stderr: expect.stringContaining('helm repo add') });
    await start(tool('helm'), ['repo', 'add', 'mine', server.url, '--username=me', '--password=s3cret'], {
      cwd: workspace.root,
      env,
    }).done;
    const result = await run('check');
    expect(errors(result)).toEqual([TYPO]);
    expect(result.stdout + result.stderr).not.toContain('s3cret');
  });

  test('Git, by tag and by commit, with a dependency to fetch', async () => {
    const wrapper = {
      'Chart.yaml': {
        apiVersion: 'v2',
        name: 'wrapper',
        version: '0.0.0',
        dependencies: [{ name: 'app', version: '1.0.0', repository: server.url }],
      },
    };
    const repo = new Workspace(under('deploy/wrapper', wrapper)).commit();
    repo.git('tag', 'v2.0.0');
    const commit = repo.git('rev-parse', 'HEAD');
    repo.write({ deploy: undefined }).commit();
    for (const version of ['v2.0.0', commit]) {
      const { json } = await using(
        { repo: `file://${repo.root}`, path: 'deploy/wrapper', valuesKey: 'app' },
        version,
      ).run('check');
      expect(json.findings).toContainEqual(
        expect.objectContaining({ rule: 'dead-value', hint: 'Did you mean app.port?' }),
      );
    }
    expect(
      await using({ repo: `file://${repo.root}`, path: 'deploy/wrapper' }, 'v9.9.9').run('check'),
    ).toMatchObject({ code: 2, stderr: expect.stringContaining('does not exist') });
  });

  test('a chart in Git cannot link to a file of this machine', async () => {
    const repo = new Workspace(chart());
    symlinkSync(archive, repo.path('stolen'));
    repo.commit().git('tag', 'v1.0.0');
    expect(await using({ repo: `file://${repo.root}`, path: '.' }, 'v1.0.0').run('check')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('links out'),
    });
  });

  test('--charts needs no network, and says what it lacks', async () => {
    const { run, workspace } = published();
    expect(await run('check', '--charts', '.')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('app-1.0.0.tgz or app-1.0.0/'),
    });
    cpSync(archive, workspace.path(basename(archive)));
    expect(errors(await run('check', '--charts', '.'))).toEqual([TYPO]);
    expect(server.requests).toEqual([]);
  });

  test.each([
    ['too large', () => gzipSync(Buffer.alloc(65 * 1024 * 1024)), 'past the limit'],
    ['no archive', () => Buffer.from('<html>'), 'not a chart archive'],
  ])('an archive that is %s is refused', async (_, content, message) => {
    const { run, workspace } = published();
    workspace.write({ 'app-1.0.0.tgz': content() });
    expect(await run('check', '--charts', '.')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test('a second check fetches and renders nothing, and a damaged cache is rebuilt', async () => {
    const { run, env } = published();
    const [cold] = await Promise.all([run('check'), run('check')]);
    server.requests.length = 0;
    const warm = await run('check');
    expect(warm.json).toMatchObject({ findings: cold.json.findings, renders: { rendered: 0 } });
    expect(server.requests).toEqual([]);

    const cache = new Workspace({}, join(env.XDG_CACHE_HOME, 'stowage'));
    for (const [path, text] of Object.entries(cache.tree('.')))
      cache.write({ [path]: text.replace(/\w(?=.{12}$)/, '?') });
    expect((await run('check')).json).toMatchObject({ findings: cold.json.findings, renders: { cached: 0 } });
    expect(readdirSync(cache.path('renders'))).toHaveLength(warm.json.renders.cached);
  });

  test('100 clusters that share their values render once', async () => {
    const one = (await published().run('check')).json.renders;
    const { run, workspace } = published();
    for (let index = 1; index < 100; index += 1)
      workspace.write({ [`clusters/c${index}.yaml`]: workspace.read('clusters/test.yaml') });
    const fleet = await run('check');
    expect(fleet.json.renders).toEqual(one);
    expect(errors(fleet)).toHaveLength(100);
  });

  test('a version that does not exist, and a repository that does not answer, are exit 2', async () => {
    const missing = await using({ repo: server.url, chart: 'app' }, '9.9.9').run('check');
    expect(missing).toMatchObject({
      code: 2,
      json: {
        skipped: [{ target: 'Application/one' }],
        error: { message: expect.stringContaining('app 9.9.9 does not exist') },
      },
    });
    const closed = await using({ repo: `http://127.0.0.1:${await freePort()}`, chart: 'app' }).run('check');
    expect(closed).toMatchObject({ code: 2, stderr: expect.stringMatching(/cannot be fetched[^]*--charts/) });
  });

  test('a missing Helm and a hung one are exit 2', async () => {
    const { workspace, env } = published();
    const run = (...args) => workspace.run(['check', ...args], { env: { ...env, PATH: workspace.root } });
    expect(await run()).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('Install helm'),
    });
    writeFileSync(workspace.path('helm'), `#!${process.execPath}\nsetTimeout(() => {}, 60_000);\n`);
    chmodSync(workspace.path('helm'), 0o755);
    expect(await run('--timeout', '1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('timed out after 1s'),
    });
  });

  test('a probe that fails for want of space is exit 2, and is not remembered', async () => {
    const { workspace, env, run } = published();
    const { PATH } = failingHelmEnv(1, 'write /tmp/a: no space left on device');
    expect(await workspace.run(['check'], { env: { ...env, PATH } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no space left'),
    });
    expect(errors(await run('check'))).toEqual([TYPO]);
  });

  test('a chart that fails with such words has only failed', async () => {
    server.publish(chartFiles('app', '1.0.0', { main: '{{ fail "permission denied" }}' }));
    for (const helm of ['helm', 'helm3'])
      expect(errors(await published(helm).run('check'))).toEqual(['error render-failed Application/one']);
  });

  test('a render past the limit is refused', async () => {
    server.publish(chartFiles('app', '1.0.0', { main: '# {{ repeat 70000000 "a" }}\nkind: A' }));
    expect(await published().run('check')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('limit of 64 MiB'),
    });
  });

  test('values reach Helm as data', async () => {
    const { workspace, run } = published();
    const values = { port: `$(touch ${workspace.path('ran')}); --set x=1` };
    workspace.write({
      'clusters/test.yaml': {
        components: { one: component('app', { source: { repo: server.url, chart: 'app' }, values }) },
      },
    });
    expect(errors(await run('check'))).toEqual([]);
    expect(existsSync(workspace.path('ran'))).toBe(false);
  });

  test('a lock catches a chart that is published again, through a warm cache', async () => {
    const { run, workspace } = published();
    expect((await run('check')).json.findings).toContainEqual(
      expect.objectContaining({ rule: 'not-locked', severity: 'info' }),
    );
    expect((await run('lock')).code).toBe(0);
    expect(workspace.read('stowage.lock')).toMatch(
      /format: 1\n[^]*chart: app\n {4}version: 1\.0\.0\n {4}digest: sha256:\w{64}\n$/,
    );
    server.publish(chart());
    expect(brief((await run('check')).json.findings)).toEqual([TYPO]);

    server.publish(chart('two'));
    expect(errors(await run('check'))).toEqual(['error chart-changed Application/one', TYPO]);
    expect(errors(await run('lock'))).toEqual(['warning chart-changed Application/one']);
    expect(errors(await run('check'))).toEqual([TYPO]);

    await server.stop();
    expect(errors(await run('check'))).toEqual(['warning not-locked Application/one', TYPO]);
    expect((await run('lock')).code).toBe(2);
  });

  test('synth never reads the lock, and check refuses a broken one', async () => {
    const { run, workspace } = published();
    workspace.write({ 'stowage.lock': '<<<<<<< HEAD\n[' });
    expect((await run('synth')).code).toBe(0);
    expect(errors(await run('check'))).toContain('error unreadable-file File/stowage.lock');
  });
});
