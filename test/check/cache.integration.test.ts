import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Cache, sha256, trim } from '../../src/load/helm/cache';
import { chartFiles, ChartServer, component, configMap, HELM_NEEDS, helmEnv } from '../support/charts';
import { describeWith } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';

test('what was used longest ago goes first', () => {
  const top = temporaryFolder();
  const cache = new Cache(join(top, 'renders'));
  const keys = ['old but read', 'old', 'new'];
  keys.forEach((key, age) => {
    cache.set(key, 'x'.repeat(1000));
    utimesSync(join(top, 'renders', sha256(key)), age + 1, age + 1);
  });
  cache.get('old but read');
  trim(top, 2500);
  expect(keys.filter((key) => cache.get(key))).toEqual(['old but read', 'new']);
});

test('the filled-in templates of ApplicationSets are trimmed too', () => {
  const top = temporaryFolder();
  const cache = new Cache(join(top, 'appsets'));
  cache.set('key', 'value');
  expect(cache.get('key')).toBe('value');
  trim(top, 0);
  expect(cache.get('key')).toBeUndefined();
});

describeWith(HELM_NEEDS, 'the cache', () => {
  const server = new ChartServer();
  beforeAll(async () => {
    await server.start();
    server.publish(chartFiles('app', '1.0.0', { a: configMap('a', 'a: b') }));
  });
  afterAll(() => server.stop());

  async function filled(files = {}) {
    const app = component('app', { source: { repo: server.url, chart: 'app' }, values: { typo: 1 } });
    const workspace = await Workspace.withCluster({ components: { app } }, files).mustSynth();
    const env = helmEnv();
    const run = async (...args) =>
      (await workspace.run([...args, '--cache-dir', 'cache', '--format', 'json'], { env })).json;
    const { findings } = await run('check');
    expect(findings).toContainEqual(expect.objectContaining({ rule: 'dead-value' }));
    return { workspace, run, findings };
  }

  test('is for its owner alone', async () => {
    const { workspace } = await filled();
    const parts = readdirSync(workspace.path('cache'));
    expect(parts).toEqual(expect.arrayContaining(['charts', 'renders']));
    for (const part of parts) expect(statSync(workspace.path(`cache/${part}`)).mode & 0o077).toBe(0);
  });

  test('is cleared of nothing but its own entries', async () => {
    const mine = { 'cache/notes.txt': 'a', 'cache/charts/mine/Chart.yaml': 'b' };
    const { workspace, run } = await filled(mine);
    const { entries } = await run('cache');
    expect(entries).toBeGreaterThan(1);
    expect(await run('cache', 'clear')).toMatchObject({ entries, cleared: true });
    expect(workspace.tree('cache')).toEqual({ 'notes.txt': 'a', 'charts/mine/Chart.yaml': 'b' });
  });

  test('may be cleared while others use it', async () => {
    const { run, findings } = await filled();
    const state = { isBusy: true };
    const checks = Promise.all([1, 2, 3].map(() => run('check'))).finally(() => (state.isBusy = false));
    while (state.isBusy) await run('cache', 'clear');
    for (const report of await checks) expect(report.findings).toEqual(findings);
  });
});
