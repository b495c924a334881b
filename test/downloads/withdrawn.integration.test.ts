import { join } from 'node:path';
import { canonical } from '../../core/data';
import { toYaml } from '../../core/yaml-text';
import { Cache } from '../../src/load/helm/cache';
import { Site } from '../kustomize/support';
import {
  AUTOMATED,
  CASCADING,
  claim,
  folderApp,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from '../sources/support';
import { freePort } from '../support/api-server';
import { chartFiles, ChartServer, component, under } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { DIFF, flaky, registry, verdictOf } from './support';

const APP = 'apps/db.yaml';
const [UNSEEN, NOTED] = ['error not-judged Application/db', 'warning not-judged Application/db'];
const LOST = 'error object-removed PersistentVolumeClaim/data';
const app = (source, metadata = {}) => ({ [APP]: application('db', source, AUTOMATED, metadata) });

/** It has a claim if its values name one. */
const CHART = chartFiles(
  'db',
  '2.0.0',
  {
    settings: settings('db'),
    claim: `{{ with .Values.claim }}\n${toYaml(claim('{{ . }}'))}\n{{ end }}`,
  },
  { 'values.yaml': { claim: '' } },
);

describeWith(NEEDS, 'a base whose source is gone', () => {
  const server = new ChartServer();
  beforeAll(async () => (await server.start()).publish(CHART));
  afterAll(() => server.stop());

  const direct = (version, values, repoURL = server.url, metadata = {}) =>
    app({ repoURL, chart: 'db', targetRevision: version, helm: { valuesObject: values } }, metadata);
  const FORMS = {
    'a source': direct,
    'a dependency': (version, values) => ({
      [APP]: folderApp('db', 'db'),
      'db/values.yaml': { main: values },
      'db/Chart.yaml': {
        apiVersion: 'v2',
        name: 'wrapper',
        version: '1.0.0',
        dependencies: [{ name: 'db', alias: 'main', version, repository: server.url }],
      },
    }),
    'an entry of helmCharts': (version, valuesInline) => ({
      [APP]: folderApp('db', 'db'),
      'db/kustomization.yaml': { helmCharts: [{ name: 'db', repo: server.url, version, valuesInline }] },
    }),
  };
  const verdict = async (base, change, ...flags) =>
    (await verdictOf(repository(base).write(change), [...DIFF, ...flags])).verdict;

  describe.each(Object.entries(FORMS))('as %s', (_, at) => {
    test.concurrent.each([
      ['passes without data', {}, {}, [NOTED]],
      ['is not judged with data', { claim: 'data' }, { claim: 'data' }, [UNSEEN]],
      ['shows a claim that its values rename', { claim: 'data' }, { claim: 'other' }, [UNSEEN, LOST]],
    ])('%s', async (_, before, after, expected) => {
      expect(await verdict(at('1.0.0', before), at('2.0.0', after))).toEqual(expected);
    });
  });

  test.concurrent(
    'is not judged if its values ask for storage that the new chart does not show',
    async () => {
      const upgrade = (enabled) =>
        verdict(direct('1.0.0', { persistence: { enabled } }), direct('2.0.0', {}));
      expect([await upgrade(true), await upgrade(false)]).toEqual([[UNSEEN], [NOTED]]);
    },
  );

  test.concurrent('may be absent from --charts, and its repair can be waived', async () => {
    const flags = ['--base', 'HEAD', '--charts', new Workspace(under('db-2.0.0', CHART)).root];
    const values = { claim: 'data' };
    const workspace = repository(direct('3.0.0', values)).write(direct('2.0.0', values));
    expect((await verdictOf(workspace, ['diff', ...flags])).verdict).toEqual([UNSEEN]);
    await workspace.run(['accept', ...flags, '--all', '--reason', 'Compared.', 'root.yaml'], {
      env: toolsEnv(),
    });
    expect((await verdictOf(workspace, ['diff', ...flags])).code).toBe(0);
  });

  test.concurrent('is judged alike in a generated cluster', async () => {
    const source = { repo: server.url, chart: 'db' };
    const cluster = (version, claim) => ({
      components: { db: component('db', { source, version, values: { claim } }) },
    });
    const workspace = (await Workspace.withCluster(cluster('1.0.0', 'data')).mustSynth()).commit();
    await workspace.write({ 'clusters/test.yaml': cluster('2.0.0', 'other') }).mustSynth();
    const { code, json } = await workspace.run([...DIFF, '--format', 'json'], { env: toolsEnv() });
    expect([code, json.findings.map(({ rule }) => rule)]).toEqual([
      1,
      expect.arrayContaining(['not-judged', 'object-removed']),
    ]);
  });

  test.concurrent('is told from an outage of a repository that is still in use', async () => {
    const { url } = await flaky(server.url, /db-0.1.0.tgz/, [503, 503, 503, 503]);
    server.publish(chartFiles('db', '0.1.0', {}));
    expect(await verdict(direct('0.1.0', {}, url), direct('2.0.0', {}, url))).toEqual(['exit 2']);
  });

  test.concurrent.each([
    ['move to another repository', CASCADING, () => direct('2.0.0', {}, server.url, CASCADING), [NOTED]],
    ['lose its finalizer', CASCADING, (url) => direct('2.0.0', {}, url), [NOTED]],
    ['be removed without a cascade', {}, () => ({ [APP]: undefined }), [NOTED]],
    ['be removed with a cascade, by a waiver', CASCADING, () => ({ [APP]: undefined }), [UNSEEN]],
    ['not get other values', {}, (url) => direct('2.0.0', { claim: 'data' }, url), ['exit 2']],
  ])('with its whole repository, it may %s', async (_, metadata, change, expected) => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const base = { ...direct('2.0.0', {}, url, metadata), 'apps/other.yaml': settings('other') };
    expect(await verdict(base, change(url))).toEqual(expected);
  });

  test.concurrent('is not read from a cache entry of an earlier release', async () => {
    const [cacheDir, workspace] = [temporaryFolder(), repository(direct('2.0.0', {}))];
    const key = canonical(['chart', { repo: server.url, chart: 'db', version: '2.0.0' }]);
    new Cache(join(cacheDir, 'charts')).set(key, {
      files: [['Chart.yaml', btoa(toYaml(CHART['Chart.yaml']))]],
    });
    const render = (...flags) =>
      workspace.run(['render', 'root.yaml', '--cache-dir', cacheDir, ...flags], { env: toolsEnv() });
    const { stdout, stderr } = await render('--offline');
    expect(stdout + stderr).toContain('db 2.0.0 is not in the cache');
    expect((await render()).stdout).toContain('db  1 object');
  });

  /** The verdicts with a cache that has the old tag, and with an empty one. */
  async function afterWithdrawal(at, withdraw) {
    const [workspace, env] = [repository(at('v1.0.0')), toolsEnv()];
    await verdictOf(workspace, ['render'], env);
    withdraw();
    const [warm, cold] = [env, toolsEnv()].map((env) => verdictOf(workspace.write(at('v2.0.0')), DIFF, env));
    return [(await warm).verdict, (await cold).verdict];
  }

  test.concurrent('is read from the cache, if that has the tag of its artifact', async () => {
    const { repo, push, content } = await registry();
    push('v1.0.0', { 'a.yaml': claim() });
    push('v2.0.0', { 'a.yaml': claim('other') });
    const at = (targetRevision) => app({ repoURL: repo, path: '.', targetRevision });
    expect(await afterWithdrawal(at, () => content.delete('manifests/v1.0.0'))).toEqual([[LOST], [UNSEEN]]);
  });

  test.concurrent.each([
    ['a source', (repoURL, targetRevision) => app({ repoURL, path: 'base', targetRevision })],
    [
      'a remote base',
      (url, tag) => ({
        [APP]: folderApp('db', 'db'),
        'db/kustomization.yaml': { resources: [`${url}//base?ref=${tag}`] },
      }),
    ],
  ])('is read from the cache, if that has the Git tag of %s', async (_, filesFor) => {
    const site = await new Site().start();
    const repo = new Workspace({
      'base/a.yaml': claim(),
      'base/kustomization.yaml': { resources: ['a.yaml'] },
    });
    const url = site.publish(repo, 'a.git');
    const withdraw = () => {
      repo
        .write({ 'base/a.yaml': claim('other') })
        .commit()
        .git('tag', 'v2.0.0');
      repo.git('push', '-q', site.files.path('a.git'), 'v2.0.0', ':v1.0.0');
    };
    const verdicts = await afterWithdrawal((tag) => filesFor(url, tag), withdraw).finally(() => site.stop());
    expect(verdicts).toEqual([[LOST], [UNSEEN]]);
  });
});
