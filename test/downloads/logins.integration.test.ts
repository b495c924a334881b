import { Site } from '../kustomize/support';
import { AUTOMATED, NEEDS, repository, settings, toolsEnv } from '../sources/support';
import { chartFiles, ChartServer } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';
import { certificate, flaky, registry, serve, verdictOf } from './support';

const PASSWORD = 's3cret $HOME "a"';

/** Answers a request that lacks the login. */
const guard = ({ headers }, response) =>
  headers.authorization !== `Basic ${btoa(`me:${PASSWORD}`)}` &&
  response.writeHead(401, { 'www-authenticate': 'Basic realm="private"' }).end();

describeWith(NEEDS, 'STOWAGE_LOGINS', () => {
  const [charts, site] = [new ChartServer(), new Site()];
  beforeAll(() => Promise.all([charts.start(), site.start()]));
  afterAll(() => Promise.all([charts.stop(), site.stop()]));
  const review = (workspace, STOWAGE_LOGINS, env) =>
    workspace.run(
      ['ci', '--base', 'main', '--annotate', '--output', '.out', '--', '--report', '.out/review.json'],
      { env: { ...env, STOWAGE_LOGINS } },
    );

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
    const workspace = repository({ 'apps/z.yaml': settings('z') });
    workspace.git('checkout', '-q', '-b', 'change');
    workspace
      .write({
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
        'apps/c.yaml': application(
          'c',
          { repoURL: artifacts.repo, path: '.', targetRevision: '1' },
          AUTOMATED,
        ),
      })
      .commit();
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
    const result = await review(workspace, hosts.map((host) => `${host} me ${PASSWORD}\r\n`).join(''), env);
    const masks = `::add-mask::${PASSWORD}\n`.repeat(3);
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining(masks) });
    const json = JSON.parse(workspace.read('.out/review.json'));
    expect(json.skipped ?? []).toEqual([]);
    for (const name of ['a', 'b', 'c']) expect(JSON.stringify(json.changes)).toContain(`ConfigMap/${name}`);
    const kept = [new Workspace({}, env.XDG_CACHE_HOME).tree('.'), home.tree('.'), workspace.tree('.out')];
    expect(result.stdout.replace(masks, '') + result.stderr + JSON.stringify(kept)).not.toContain('s3cret');

    expect((await review(workspace, `\nhelm ${charts.url} me wrong-s3cret`, env)).code).toBe(2);
    expect(workspace.read('.out/review.md')).toMatch(/could not review[^]*login on line 2/);
  });

  test('a wrong line is named only by its number', async () => {
    const result = await review(repository({}), '\ns3cret', toolsEnv());
    expect(result).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('Line 2 of STOWAGE_LOGINS'),
    });
    expect(result.stderr).not.toContain('s3cret');
  });
});
