import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError, PastLimitError } from '../../core/errors';
import { pullArtifact } from '../../src/load/helm/artifact';
import { unpackArtifact } from '../../src/load/helm/artifact-files';
import { Missing } from '../../src/load/helm/fetch-failure';
import { newRun } from '../kustomize/support';
import { AUTOMATED, claim, NEEDS, repository, settings, toolsEnv } from '../sources/support';
import { chartFiles, under } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { certificate, CHART, DIFF, LAYER, registry, serve, verdictOf } from './support';

const LOST = ['error object-removed PersistentVolumeClaim/data'];
const app = (repoURL, targetRevision, source: object = { path: '.' }) => ({
  'apps/db.yaml': application('db', { repoURL, targetRevision, ...source }, AUTOMATED),
});
const unpacked = async (repo, revision, options = {}) =>
  unpackArtifact(await pullArtifact(newRun(options).tools, repo, revision));
const textOf = async (...args: Parameters<typeof unpacked>) =>
  readFileSync(join(await unpacked(...args), 'a.txt'), 'utf8');

describe('the revision of an artifact', () => {
  test('is a tag, a digest or a range', async () => {
    const { repo, push } = await registry();
    const [digest] = ['1.0.0', '1.10.0_b', '1.9.0', '2.0.0', '2.x'].map((tag) => push(tag, { 'a.txt': tag }));
    const revisions = ['2.0.0', digest, `2.0.0@${digest}`, '1.x', '>=1.0.0, <1.10.0', '2.x'];
    expect(await Promise.all(revisions.map((revision) => textOf(repo, revision)))).toEqual([
      '2.0.0',
      '1.0.0',
      '1.0.0',
      '1.10.0_b',
      '1.9.0',
      '2.x',
    ]);
    for (const absent of ['3.0.0', '3.*', '../other'])
      await expect(textOf(repo, absent)).rejects.toBeInstanceOf(Missing);
  });

  test('is asked for in each run, unless it is a digest, and a layer is fetched once', async () => {
    const { repo, push, requests } = await registry();
    const options = { cacheDir: temporaryFolder() };
    push('latest', { 'a.txt': 'old' });
    expect(await textOf(repo, 'latest', options)).toBe('old');
    const digest = push('latest', { 'a.txt': 'new' });
    expect(await textOf(repo, 'latest', options)).toBe('new');
    requests.length = 0;
    expect([await textOf(repo, 'latest', options), await textOf(repo, digest, options)]).toEqual([
      'new',
      'new',
    ]);
    expect(requests.map(({ url }) => url)).toEqual(['/v2/team/app/manifests/latest']);
  });

  test.each(['manifests/sha256', 'blobs/'])('is refused if %s does not match its digest', async (part) => {
    const { repo, push, content } = await registry();
    const digest = push('1.0.0', { 'a.txt': 'a' });
    for (const [path, body] of content) if (path.startsWith(part)) content.set(path, Buffer.from(`${body} `));
    await expect(textOf(repo, digest)).rejects.toThrow('does not match its digest');
  });
});

describe('unpacking', () => {
  test('takes a plain tar, keeps inner links, and leaves out other layers and .git', async () => {
    const { repo, push } = await registry();
    const files = { './b/c.txt': 'c', 'a.txt': { link: 'b/c.txt' }, '.git/config': '' };
    push('1', files, { types: ['application/vnd.oci.image.layer.v1.tar', 'application/vnd.in-toto+json'] });
    expect(readdirSync(await unpacked(repo, '1'))).toEqual(['a.txt', 'b']);
    expect(await textOf(repo, '1')).toBe('c');
  });

  test.each([
    ['a file outside', { '../a.txt': 'a' }, [LAYER], InputError],
    ['a link that leads out', { 'b/a.txt': { link: '../../a' } }, [LAYER], InputError],
    ['two archives', { 'a.txt': 'a' }, [LAYER, LAYER], InputError],
    ['no archive', { 'a.txt': 'a' }, ['application/yaml'], InputError],
    ['text in place of an archive', Buffer.from('a: b\n'.repeat(200)), [LAYER], InputError],
    ['a second layer of gzip', gzipSync(Buffer.alloc(2048)), [LAYER], InputError],
    ['too many bytes', Buffer.alloc(65 * 1024 * 1024), [LAYER], PastLimitError],
  ])('refuses %s', async (_, files, types, kind) => {
    const { repo, push } = await registry();
    push('1', files, { types });
    await expect(unpacked(repo, '1')).rejects.toBeInstanceOf(kind);
  });

  test('writes nothing through a link', async () => {
    const { repo, push } = await registry();
    push('1', { 'a/b': { link: '..' }, 'a/b/c': { link: '..' } });
    await expect(unpacked(repo, '1')).rejects.toThrow('cannot be unpacked');
  });
});

describeWith(NEEDS, 'an oci:// source', () => {
  const chart = (name) => chartFiles('app', '1.0.0', { claim: claim(name) });
  const overlay = (name) => ({
    'claim.yaml': claim(name),
    'kustomization.yaml': { resources: ['claim.yaml'] },
  });

  test.concurrent.each([
    ['plain manifests', (name) => ({ 'claim.yaml': claim(name) }), { path: '.' }, {}],
    ['a kustomization', (name) => under('prod', overlay(name)), { path: 'prod' }, {}],
    ['a chart in a folder', (name) => under('chart', chart(name)), { path: 'chart' }, {}],
    ['a published chart', (name) => under('app', chart(name)), { path: '.' }, CHART],
    ['a published chart, with `chart`', (name) => under('app', chart(name)), { chart: 'app' }, CHART],
  ])('of %s is judged', async (_, filesFor, source, kind) => {
    const { repo, push } = await registry();
    const digest = push('1.0.0', filesFor('data'), kind);
    push('latest', filesFor('other'), kind);
    const [workspace, env] = [repository(app(repo, digest, source)), toolsEnv()];
    expect((await verdictOf(workspace.write(app(repo, '1.*', source)), DIFF, env)).verdict).toEqual([]);
    expect((await verdictOf(workspace.write(app(repo, 'latest', source)), DIFF, env)).verdict).toEqual(LOST);
    expect(await verdictOf(workspace, [...DIFF, '--offline'], env)).toMatchObject({
      verdict: LOST,
      stdout: expect.stringContaining('read from the cache'),
    });
  });

  test.concurrent('fails with a path that the artifact lacks', async () => {
    const { repo, push } = await registry();
    push('1.0.0', under('app', chart('data')), CHART);
    const workspace = repository(app(repo, '1.0.0')).write(app(repo, '1.0.0', { path: 'app' }));
    expect((await verdictOf(workspace, DIFF)).verdict).toEqual(['error render-failed Application/db']);
  });

  test.concurrent('is supplied by a folder in --charts', async () => {
    const { repo, requests } = await registry();
    const charts = new Workspace({ 'app-v1/a.yaml': claim(), 'app-v2/a.yaml': claim('other') });
    const workspace = repository(app(repo, 'v1')).write(app(repo, 'v2'));
    expect((await verdictOf(workspace, [...DIFF, '--charts', charts.root])).verdict).toEqual(LOST);
    expect(requests).toEqual([]);
  });
});

describeWith(NEEDS, 'a private registry', () => {
  const BASIC = `Basic ${btoa('me:s3cret')}`;
  const written = (host) => JSON.stringify({ auths: { [host]: { auth: btoa('me:s3cret') } } });

  /** It speaks TLS, and sends each request for a blob to another server. */
  async function privateRegistry(scheme) {
    const tls = await certificate();
    const store = await serve(({ url }, response) => response.end(site.content.get(url!.slice(1))));
    const tokens = await serve(async (request, response) => {
      const form = Buffer.concat(await request.toArray()).toString();
      const isKnown = request.headers.authorization === BASIC || form.includes('refresh_token=s3cret');
      response.writeHead(isKnown ? 200 : 401).end('{"token":"s3cret-token"}');
    }, tls);
    const site = await registry(({ url = '', headers }, response) => {
      const challenge = `${scheme} realm="${tokens.url}/token",service="registry"`;
      if (headers.authorization !== (scheme === 'Basic' ? BASIC : 'Bearer s3cret-token'))
        return response.writeHead(401, { 'www-authenticate': challenge }).end();
      const location = `${store.url}/${url.slice(url.indexOf('blobs/'))}`;
      return url.includes('blobs/') && response.writeHead(307, { location }).end();
    }, tls);
    site.push('1', { 'a.yaml': settings('a') });
    const home = new Workspace({ 'ca.pem': tls.cert });
    const tools = toolsEnv();
    const env = {
      ...tools,
      PATH: `${home.root}${delimiter}${tools.PATH}`,
      SSL_CERT_FILE: home.path('ca.pem'),
      XDG_CONFIG_HOME: home.root,
      DOCKER_CONFIG: home.root,
    };
    return {
      site,
      store,
      tokens,
      home,
      env,
      check: () => verdictOf(repository(app(site.repo, '1')), ['check'], env),
    };
  }

  test.concurrent.each([
    ["Helm's file", 'Bearer', (host) => ({ 'helm/registry/config.json': written(host) })],
    ["Docker's file", 'Basic', (host) => ({ 'config.json': written(`https://${host}/v1/`) })],
    ['a credential helper', 'Bearer', (host) => ({ 'config.json': `{"credHelpers":{"${host}":"test"}}` })],
  ])('is read with the login in %s, which goes nowhere else', async (_, scheme, filesFor) => {
    const { site, store, home, env, check } = await privateRegistry(scheme);
    const helper = `#!/bin/sh\necho '{"Username":"<token>","Secret":"s3cret"}'\n`;
    home.write({ ...filesFor(site.host), 'docker-credential-test': helper });
    chmodSync(home.path('docker-credential-test'), 0o755);
    const { verdict, stdout, stderr } = await check();
    expect(verdict).toEqual([]);
    expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    const cache = new Workspace({}, env.XDG_CACHE_HOME).tree('.');
    expect(stdout + stderr + JSON.stringify(cache)).not.toContain('s3cret');
  });

  test.concurrent("does not get another host's login", async () => {
    const { tokens, home, check } = await privateRegistry('Bearer');
    home.write({ 'config.json': written('127.0.0.1') });
    expect(await check()).toMatchObject({ code: 2, stderr: expect.stringContaining('helm registry login') });
    expect(tokens.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});
