import { cpSync, symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../core/errors';
import type { Release } from '../../core/model/release';
import { sha256 } from '../../src/load/helm/cache';
import { subchartsOf, yamlFile } from '../../src/load/helm/chart-files';
import { chartFiles, ChartServer, component, configMap, helmEnv, under } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { KUSTOMIZE_NEEDS, newRun, Site } from './support';
import { FetchFailure } from '../../src/load/helm/fetch-failure';
import { fetchRepository } from '../../src/load/helm/git-download';

const chart = (name, version = '1.0.0', more = {}) =>
  chartFiles(
    name,
    version,
    { main: configMap(name, 'port: "{{ .Values.port }}"') },
    { 'values.yaml': { port: 1 }, ...more },
  );

describeWith({ ...KUSTOMIZE_NEEDS, helm3: tool('helm3') }, 'without the network', () => {
  let site: Site, server: ChartServer;
  beforeEach(
    async () => ([site, server] = await Promise.all([new Site().start(), new ChartServer().start()])),
  );
  afterEach(() => Promise.all([site.stop(), server.stop()]));

  /** A chart and a subchart whose schemas would refuse every port, if Helm followed their references. */
  function withReferences() {
    site.files.write({ 'never.json': '{"type": "boolean"}' });
    const schema = (port, more = {}) => ({
      'values.schema.json': JSON.stringify({ ...more, properties: { port } }),
    });
    const [remote, local] = [
      { $ref: `${site.url}/never.json` },
      { $ref: `file://${site.files.path('never.json')}` },
    ];
    return {
      ...chart('app', '1.0.0', schema({ maximum: 9, oneOf: [remote, { type: 'number' }] })),
      ...under('charts/a', chart('a', '1.0.0', schema(local))),
      ...under('charts/b', chart('b', '1.0.0', schema(remote, { $schema: remote.$ref }))),
      ...under(
        'charts/c',
        chart('c', '1.0.0', schema({ $ref: 'never.json' }, { $id: `${site.url}/c.json` })),
      ),
    };
  }

  test.each(['helm', 'helm3'])(
    "%s follows no reference out of a chart's schema, and checks the rest",
    async (helm) => {
      const check = (port) =>
        Workspace.withCluster(
          { components: { one: component('app', { values: { port } }) } },
          under('supply/app-1.0.0', withReferences()),
        ).run(['check', '--charts', 'supply'], { env: helmEnv(helm) });
      expect(await check(2)).toMatchObject({ code: 0 });
      expect(await check(10)).toMatchObject({ code: 1, stdout: expect.stringContaining('schema') });
      expect(site.requests).toEqual([]);
    },
  );

  test('nor does it under Kustomize', async () => {
    const repo = new Workspace({
      'app/kustomization.yaml': { helmCharts: [{ name: 'app' }] },
      ...under('app/charts/app', withReferences()),
    });
    expect(await newRun({ offline: true }).build(repo)).toHaveLength(4);
    expect(site.requests).toEqual([]);
  });

  test('--offline takes a chart from the cache or not at all', async () => {
    server.publish(chart('app'));
    const source = { repo: server.url, chart: 'app' };
    const [workspace, env] = [
      Workspace.withCluster({ components: { one: component('app', { source }) } }),
      helmEnv(),
    ];
    expect(await workspace.run(['check', '--offline'], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('offline'),
    });
    expect(server.requests).toEqual([]);
    await workspace.run(['check'], { env });
    server.requests.length = 0;
    expect(await workspace.run(['check', '--offline'], { env })).toMatchObject({ code: 0 });
    expect(server.requests).toEqual([]);
  });

  test('a repository is fetched once in a run, and kept for a run that is offline', async () => {
    const repo = new Workspace({ 'a.txt': 'a' });
    const [url, cacheDir] = [site.publish(repo), temporaryFolder()];
    const { tools } = newRun({ cacheDir });
    for (const revision of ['v1.0.0', 'main', '', repo.git('rev-parse', '--short', 'HEAD')]) {
      const folder = await fetchRepository(tools, url, revision);
      expect(new Workspace({}, folder).tree('.')).toEqual({ 'a.txt': 'a' });
      expect(await fetchRepository(tools, url, revision)).toBe(folder);
    }
    site.requests.length = 0;
    const offline = newRun({ cacheDir, offline: true }).tools;
    expect(new Workspace({}, await fetchRepository(offline, url, 'v1.0.0')).read('a.txt')).toBe('a');
    await expect(fetchRepository(offline, url, 'other')).rejects.toBeInstanceOf(FetchFailure);
    expect(site.requests).toEqual([]);
    for (const local of [repo.root, `file://${repo.root}`])
      await expect(fetchRepository(tools, local, 'main')).rejects.toBeInstanceOf(FetchFailure);
  });

  describe('the dependencies of a chart in a repository', () => {
    const db = (version, more = {}) => ({
      name: 'db',
      version,
      repository: 'oci://registry.example.com/charts',
      ...more,
    });
    async function resolved(dependencies, files = {}, prepare = (_: Workspace): unknown => _) {
      const outer = new Workspace({
        ...Object.assign(
          {},
          ...['1.0.0', '1.2.0', '1.10.0', '2.0.0'].map((one) => under(`supply/db-${one}`, chart('db', one))),
        ),
        ...under('repo/library', chart('library')),
        ...under('repo/top', {
          'Chart.yaml': { apiVersion: 'v2', name: 'top', version: '0.0.0', dependencies },
          ...files,
        }),
      });
      prepare(outer);
      const release = {
        chartName: 'top',
        localChart: outer.path('repo/top'),
        localTop: outer.path('repo'),
      } as Release;
      const { files: all } = await newRun({ charts: outer.path('supply') }).store.chartOf(release);
      return subchartsOf(all).map((one) => yamlFile(one, 'Chart.yaml').version);
    }
    const lock = (version) => {
      const digest = `sha256:${sha256(JSON.stringify([[db('1.x')], [db(version)]]))}`;
      return { 'Chart.lock': { dependencies: [db(version)], digest } };
    };

    test.each([
      ['a range', [db('>=1.0.0, <2')], {}, ['1.10.0']],
      ['a lock file', [db('1.x')], lock('1.2.0'), ['1.2.0']],
      [
        'aliases',
        [db('1.0.0', { alias: 'a' }), db('1.0.0', { alias: 'b' }), db('^2', { alias: 'c' })],
        {},
        ['1.0.0', '2.0.0'],
      ],
      ["a repository's name", [db('2.0.0', { repository: '@ours' })], {}, ['2.0.0']],
      ['a folder', [{ name: 'library', version: '*', repository: 'file://../library' }], {}, ['1.0.0']],
    ])('follow %s', async (_, dependencies, files, versions) => {
      expect(await resolved(dependencies, files)).toEqual(versions);
    });

    test('may lie in it as an archive', async () => {
      const archive = server.publish(chart('db', '3.0.0'));
      const vendor = (outer) => cpSync(archive, outer.path(`repo/top/charts/${basename(archive)}`));
      expect(await resolved([db('3.0.0')], {}, vendor)).toEqual(['3.0.0']);
    });

    test('are refused where they are missing, locked to another version or outside', async () => {
      await expect(resolved([db('3.x')])).rejects.toBeInstanceOf(FetchFailure);
      await expect(resolved([db('2.0.0')], lock('1.2.0'))).rejects.toBeInstanceOf(InputError);
      await expect(resolved([db('1.0.0', { repository: 'file://../../supply/db-1.0.0' })])).rejects.toThrow(
        'lies outside',
      );
      const link = (outer) =>
        symlinkSync('../.git/config', outer.write({ 'repo/.git/config': 'token' }).path('repo/top/config'));
      await expect(resolved([], {}, link)).rejects.toThrow('links out');
    });
  });
});
