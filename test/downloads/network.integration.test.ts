import { connect } from 'node:net';
import { pullArtifact } from '../../src/load/helm/artifact';
import { Missing } from '../../src/load/helm/fetch-failure';
import { fetchFile } from '../../src/load/helm/file-download';
import { fetchRepository } from '../../src/load/helm/git-download';
import { proxyFor } from '../../src/load/helm/network-settings';
import { newRun, Site } from '../kustomize/support';
import { claim, folderApp, NEEDS, repository, settings, toolsEnv } from '../sources/support';
import { freePort } from '../support/api-server';
import { chartFiles, ChartServer, under } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { Workspace } from '../support/workspace';
import { certificate, DIFF, flaky, registry, serve, verdictOf } from './support';

describeWith({ ...NEEDS, helm3: tool('helm3') }, 'a download', () => {
  const [site, charts] = [new Site(), new ChartServer()];
  let artifacts;
  beforeAll(async () => {
    (await site.start()).files.write({ 'a.txt': 'a' });
    site.publish(new Workspace({ 'a.txt': 'a' }), 'a.git');
    await charts.start();
    for (const name of ['app', 'web']) charts.publish(chartFiles(name, '1.0.0', {}));
    (artifacts = await registry()).push('1', { 'a.txt': 'a' });
  });
  afterAll(() => Promise.all([site.stop(), charts.stop()]));

  const chart = (repo, helm = 'helm') =>
    newRun({}, { helm: tool(helm) }).store.get({ repo, chart: 'app', version: '1.0.0' });
  const KINDS = {
    'an index': [() => charts.url, /index/, chart],
    'an index, with Helm 3': [() => charts.url, /index/, (url) => chart(url, 'helm3')],
    'a chart': [() => charts.url, /tgz/, chart],
    'a file': [() => site.url, /txt/, (url) => fetchFile(newRun().tools, `${url}/a.txt`)],
    'a commit': [
      () => site.url,
      /\/git-upload-pack$/,
      (url) => fetchRepository(newRun().tools, `${url}/a.git`, 'main'),
    ],
    'a layer': [
      () => artifacts.url,
      /blobs/,
      (url) => pullArtifact(newRun().tools, `${url.replace('http', 'oci')}/team/app`, '1'),
    ],
  } as const;

  describe.each(Object.entries(KINDS))('of %s', (_, [target, path, download]) => {
    test.concurrent.each([[[503, 429]], [['drop', 'drop']]])('outlasts %j', async (given) => {
      const faults = [...given] as Parameters<typeof flaky>[2];
      await download((await flaky(target(), path, faults)).url);
      expect(faults).toEqual([]);
    });

    test.concurrent.each([401, 403, 404])('is not repeated after %d', async (status) => {
      const { url, requests } = await flaky(target(), path, [status]);
      await expect(download(url)).rejects.toThrow(/cannot be fetched|does not exist/);
      expect(requests.filter((request) => path.test(request.url!))).toHaveLength(1);
    });
  });

  test.concurrent('of a chart from a registry outlasts a 503 and a dropped connection', async () => {
    const faults: Parameters<typeof flaky>[2] = [503, 'drop'];
    await chart(`${(await flaky(charts.url, /blobs/, faults)).host}/charts`);
    expect(faults).toEqual([]);
  });

  test.concurrent('gives up after four tries', async () => {
    const { url, requests } = await serve((_, response) => response.writeHead(502).end());
    await expect(fetchFile(newRun().tools, `${url}/a.txt`)).rejects.toThrow('502');
    expect(requests).toHaveLength(4);
  });

  test.concurrent('is not repeated where nothing listens', async () => {
    const { store, tools } = newRun();
    const repo = `http://127.0.0.1:${await freePort()}`;
    await expect(store.get({ repo, chart: 'app', version: '1.0.0' })).rejects.toThrow('refused');
    expect(tools.calls).toEqual(['helm repo', 'helm repo']);
  });

  test.concurrent.each(['helm', 'helm3'])(
    'of several charts fetches the index once, with %s',
    async (helm) => {
      const { url: repo, requests } = await flaky(charts.url, /./, []);
      const { store } = newRun({}, { helm: tool(helm) });
      await Promise.all(['app', 'web'].map((chart) => store.get({ repo, chart, version: '1.0.0' })));
      await expect(store.get({ repo, chart: 'app', version: '2.0.0' })).rejects.toBeInstanceOf(Missing);
      await expect(store.get({ repo, chart: 'db', version: '1.0.0' })).rejects.toBeInstanceOf(Missing);
      expect(requests.map(({ url }) => url).sort()).toEqual([
        '/app-1.0.0.tgz',
        '/index.yaml',
        '/web-1.0.0.tgz',
      ]);
    },
  );

  test.concurrent('gives the credentials in a URL only to its own host', async () => {
    const other = await serve((_, response) => response.end('a'));
    const own = await serve((_, response) => response.writeHead(302, { location: other.url }).end());
    expect(String(await fetchFile(newRun().tools, `http://me:s3cret@${own.host}/a.txt`))).toBe('a');
    expect([...own.requests, ...other.requests].map(({ headers }) => headers.authorization)).toEqual([
      `Basic ${btoa('me:s3cret')}`,
      undefined,
    ]);
  });
});

describeWith(NEEDS, 'a file URL', () => {
  const file = (_, response) => response.end(JSON.stringify(settings('a')));
  const check = async (url, env) => {
    const files = { 'apps/a.yaml': folderApp('a', 'a'), 'a/kustomization.yaml': { resources: [url] } };
    return (
      await verdictOf(repository(files), ['check'], { ...toolsEnv(), NO_PROXY: '', no_proxy: '', ...env })
    ).verdict;
  };

  test.concurrent('is trusted by SSL_CERT_FILE or SSL_CERT_DIR, and not without them', async () => {
    const tls = await certificate();
    const url = `${(await serve(file, tls)).url}/a.yaml`;
    const folder = new Workspace({ 'ca.pem': tls.cert });
    const settings = [{}, { SSL_CERT_FILE: folder.path('ca.pem') }, { SSL_CERT_DIR: folder.root }];
    expect(await Promise.all(settings.map((env) => check(url, env)))).toEqual([['exit 2'], [], []]);
  });

  test.concurrent('gives values to a chart, unless it is gone or may be a file of the checkout', async () => {
    const { url } = await serve(({ url: path = '' }, response) =>
      response.writeHead(path.includes('gone') ? 404 : 200).end(`name: ${/(\w+)\.yaml/.exec(path)![1]}`),
    );
    const using = (path) => ({
      'apps/db.yaml': folderApp('db', 'db', { helm: { valueFiles: [`${url}/${path}.yaml`] } }),
    });
    const chart = under('db', chartFiles('db', '1.0.0', { claim: claim('{{ .Values.name }}') }));
    const base = { ...chart, ...using('v1/data'), 'values/data.yaml': {} };
    const changes = ['v2/data', 'v2/other', 'gone', 'main/values/data'].map(
      async (path) => (await verdictOf(repository(base).write(using(path)), DIFF)).verdict,
    );
    expect(await Promise.all(changes)).toEqual([
      [],
      ['error object-removed PersistentVolumeClaim/data'],
      ['error not-judged Application/db'],
      ['error not-judged Application/db'],
    ]);
  });

  // Only the proxy gets the made-up name, and it never looks it up.
  test.concurrent('goes through HTTP_PROXY or HTTPS_PROXY', async () => {
    const tls = await certificate('files.test');
    const [proxy, origin] = [await serve(file), await serve(file, tls)];
    proxy.server.on('connect', (request, socket) => {
      proxy.requests.push(request);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const upstream = connect(origin.port, '127.0.0.1').on('error', () => socket.destroy());
      socket
        .on('error', () => upstream.destroy())
        .pipe(upstream)
        .pipe(socket);
    });
    const SSL_CERT_FILE = new Workspace({ 'ca.pem': tls.cert }).path('ca.pem');
    expect(await check('http://files.test/a.yaml', { HTTP_PROXY: proxy.host })).toEqual([]);
    expect(await check('https://files.test/a.yaml', { HTTPS_PROXY: proxy.url, SSL_CERT_FILE })).toEqual([]);
    expect(proxy.requests.map(({ url }) => url)).toEqual(['http://files.test/a.yaml', 'files.test:443']);
  });
});

test.each([
  ['https://a.example.com', '', true],
  ['http://a.example.com', '', false],
  ['https://localhost', '', false],
  ['https://a.example.com', '*', false],
  ['https://a.example.com', 'other.com, EXAMPLE.com', false],
  ['https://example.com', 'example.com:443', false],
  ['https://example.com', 'example.com:8443', true],
  ['https://example.com', '.example.com', true],
  ['https://a.example.com', '*.example.com', false],
  ['https://myexample.com', 'example.com', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.3.0/24,2.7', true],
  ['https://[2001:db8::1]', '2001:db8::1', false],
])('with only an HTTPS proxy, %s and NO_PROXY=%s use it: %s', (url, no_proxy, isUsed) => {
  const proxy = proxyFor(new URL(url), { https_proxy: 'proxy.example.com:3128', no_proxy });
  expect(proxy).toBe(isUsed ? 'http://proxy.example.com:3128' : undefined);
});
