import { load } from 'js-yaml';
import { Site } from '../kustomize/support';
import { AUTOMATED, NEEDS, repository, settings, toolsEnv } from '../sources/support';
import { chartFiles, ChartServer } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';
import { PROJECT, start, Workspace } from '../support/workspace';
import { certificate, flaky, registry, serve, verdictOf } from './support';

const workflow = JSON.parse(JSON.stringify(load(new Workspace({}, PROJECT).read('templates/workflow.yaml'))));
const step = workflow.jobs.review.steps.find(({ env }) => env?.LOGINS);
const PASSWORD = 's3cret $HOME "a"';

/** Answers a request that lacks the login. */
const guard = ({ headers }, response) =>
  headers.authorization !== `Basic ${btoa(`me:${PASSWORD}`)}` &&
  response.writeHead(401, { 'www-authenticate': 'Basic realm="private"' }).end();

describeWith(NEEDS, "the workflow's logins", () => {
  const [charts, site] = [new ChartServer(), new Site()];
  beforeAll(() => Promise.all([charts.start(), site.start()]));
  afterAll(() => Promise.all([charts.stop(), site.stop()]));
  const logIn = (LOGINS, home: Workspace, env = {}) =>
    start('bash', ['-e', '-c', step.run], { cwd: home.root, env: { ...env, LOGINS } }).done;

  test('open a Helm repository, a registry and a Git repository, and are not shown or cached', async () => {
    charts.publish(chartFiles('app', '1.0.0', { a: settings('a') }));
    charts.credentials = `me:${PASSWORD}`;
    site.publish(new Workspace({ 'b/b.yaml': settings('b') }), 'b.git');
    const open = await flaky(site.url, /./, []);
    const git = await serve(
      (request, response) => guard(request, response) || open.server.emit('request', request, response),
    );
    const tls = await certificate();
    const artifacts = await registry(
      (request, response) => guard(request, response) || (request.url === '/v2/' && response.end()),
      tls,
    );
    artifacts.push('1', { 'c.yaml': settings('c') });
    const workspace = repository({
      'apps/a.yaml': application(
        'a',
        { repoURL: charts.url, chart: 'app', targetRevision: '1.0.0' },
        AUTOMATED,
      ),
      'apps/b.yaml': application(
        'b',
        { repoURL: `${git.url}/b.git`, path: 'b', targetRevision: 'main' },
        AUTOMATED,
      ),
      'apps/c.yaml': application('c', { repoURL: artifacts.repo, path: '.', targetRevision: '1' }, AUTOMATED),
    });
    const home = new Workspace({ 'ca.pem': tls.cert });
    const env = {
      ...toolsEnv(),
      HOME: home.root,
      GIT_CONFIG_GLOBAL: home.path('gitconfig'),
      SSL_CERT_FILE: home.path('ca.pem'),
    };
    const rendered = ({ json }) =>
      json.applications.filter(({ rendered }) => rendered).map(({ name }) => name);
    expect(rendered(await verdictOf(workspace, ['check'], env))).toEqual(['root']);

    const hosts = [`helm ${charts.url}`, `registry ${artifacts.host}`, `git ${git.url}`];
    const login = await logIn(hosts.map((host) => `${host} me ${PASSWORD}\r\n`).join(''), home, env);
    expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining(`::add-mask::${PASSWORD}\n`) });
    const result = await verdictOf(workspace, ['check'], env);
    expect(rendered(result).sort()).toEqual(['a', 'b', 'c', 'root']);
    const cache = new Workspace({}, env.XDG_CACHE_HOME).tree('.');
    expect(result.stdout + result.stderr + JSON.stringify(cache)).not.toContain('s3cret');
  });

  test('may be absent, and a wrong line is named by its number', async () => {
    expect(await logIn('', new Workspace())).toMatchObject({ code: 0, stdout: '' });
    expect(await logIn('\ns3cret', new Workspace())).toMatchObject({
      code: 1,
      stdout: 'Line 2 of STOWAGE_LOGINS must start with helm, registry or git.\n',
    });
  });
});
