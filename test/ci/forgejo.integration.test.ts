import { once } from 'node:events';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseDocument } from 'yaml';
import { claim, NEEDS } from '../sources/support';
import { describeWith, tool } from '../support/tools';
import { start, Workspace } from '../support/workspace';
import { Act, packageRepository, push, reviewedRepository, TARGET } from './support';

const PASSWORD = 'only-for-this-test';

async function until<T>(attempt: () => Promise<T | undefined>): Promise<T> {
  for (let tries = 0; tries < 300; tries += 1) {
    const result = await attempt();
    if (result) return result;
    await sleep(200);
  }
  throw new Error('Gitea does not answer.');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await once(server.close(), 'close');
  return port;
}

describeWith(
  { ...NEEDS, act: tool('act'), gitea: tool('gitea') },
  'on Gitea, which stands for Forgejo',
  () => {
    const home = new Workspace();
    const gitea = (...args) =>
      start(tool('gitea')!, [...args, '--work-path', home.root, '--config', home.path('app.ini')], {
        cwd: home.root,
        env: { HOME: home.root, GIT_CONFIG_GLOBAL: undefined },
      });
    let server: ReturnType<typeof start>;
    let url = '';

    async function call(path: string, body?: object, headers = {}) {
      const response = await fetch(`${url}/api/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: {
          authorization: `Basic ${btoa(`me:${PASSWORD}`)}`,
          'content-type': 'application/json',
          ...headers,
        },
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
      return JSON.parse(text);
    }

    beforeAll(async () => {
      const port = await freePort();
      url = `http://127.0.0.1:${port}`;
      home.write({
        'app.ini': `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`,
      });
      expect(await gitea('migrate').done).toMatchObject({ code: 0 });
      const account = ['--username', 'me', '--password', PASSWORD, '--email', 'me@example.com'];
      await gitea('admin', 'user', 'create', ...account, '--must-change-password=false').done;
      server = gitea('web');
      await until(() => call('v1/version').catch(() => undefined));
    });
    afterAll(async () => {
      server?.child.kill('SIGKILL');
      await server?.done;
    });

    test('the job judges the merge of a head that is behind, and keeps one comment as the user of Actions', async () => {
      const source = `git+file://${packageRepository().root}#v1`;
      const repository = await reviewedRepository(['--ci', 'forgejo', '--package', source], '.', {
        '.gitea/workflows/README.md': '',
      });
      push(repository, 'change', () => repository.edit('photos/templates/settings.yaml', 'small', 'large'));
      push(repository, TARGET, () => repository.write({ 'photos/templates/more.yaml': claim('more') }));
      await call('v1/user/repos', { name: 'infra', default_branch: TARGET });
      const pushAll = () =>
        start('git', ['push', '--all', `${url.replace('//', `//me:${PASSWORD}@`)}/me/infra.git`], {
          cwd: repository.root,
        }).done;
      expect(await pushAll()).toMatchObject({ code: 0 });
      const api = (path, body?) => call(`v1/repos/me/infra/${path}`, body);
      await until(() =>
        api('pulls', { base: TARGET, head: 'change', title: '$(touch pwned)' }).catch(() => undefined),
      );
      await api('issues/1/comments', { body: '> quoted\n\n<!-- stowage-diff -->' });

      // The test signs up as a runner, to get the event and the token of a real job. act then runs the steps.
      const service = 'actions/runner.v1.RunnerService';
      const { token } = await api('actions/runners/registration-token', {});
      const { runner } = await call(`${service}/Register`, { name: 'test', token, labels: ['docker'] });
      const asRunner = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
      const act = new Act();
      async function runJobs() {
        const { context } = await until(async () => (await call(`${service}/FetchTask`, {}, asRunner)).task);
        const workflow = parseDocument(repository.read('.gitea/workflows/stowage.yaml'));
        for (const job of ['review', 'comment']) workflow.deleteIn(['jobs', job, 'container']);
        const env = {
          ORIGIN: `${url}/me/infra.git`,
          CHECKOUT: context.ref,
          GITHUB_REPOSITORY: context.repository,
          GITHUB_API_URL: context.api_url,
          GITHUB_RUN_NUMBER: context.run_number,
          GITHUB_TOKEN: context.token,
          GITEA_TOKEN: context.token,
        };
        const result = await act.run(String(workflow), context.event_name, context.event, env, context.token);
        expect(act.home.read('seen.json')).not.toContain(context.token);
        return { ...result, comments: (await api('issues/1/comments')).map(({ body }) => body) };
      }

      const quote = expect.stringMatching(/^> quoted/);
      const first = await runJobs();
      expect(first).toMatchObject({
        code: 0,
        log: expect.stringContaining('ConfigMap/photos'),
        comments: [quote, expect.stringMatching(/^## Stowage: no blocking risk/)],
      });
      const [, link] = /\[The full report\]\((.*)\)/.exec(first.comments[1])!;
      expect(link).toBe(`${url}/me/infra/actions/runs/1`);

      push(repository, 'change', () => repository.write({ 'photos/templates/claim.yaml': undefined }));
      await pushAll();
      expect(await runJobs()).toMatchObject({
        code: 1,
        comments: [quote, expect.stringMatching(/^## Stowage: this change is blocked/)],
      });
      expect(act.home.read('artifacts/stowage-review/review.html')).toContain('object-removed');
    });
  },
);
