import { rmSync } from 'node:fs';
import { until } from '../support/api-server';
import { chartFiles, ChartServer, configMap, helmEnv } from '../support/charts';
import { tool } from '../support/tools';
import { start } from '../support/workspace';
import { application, describeWithArgocd, useArgocd } from './support/argocd';
import { Story } from './support/story';

describeWithArgocd('the dependencies of a chart under Argo CD', () => {
  const cluster = useArgocd();
  const server = new ChartServer();
  beforeAll(() => server.start());
  afterAll(() => server.stop());

  test('one that is locked to a repository without HTTPS is refused', async () => {
    const s = new Story(cluster);
    server.publish(chartFiles('db', '1.0.0', { config: configMap(s.name, 'a: b') }));
    const dependencies = [{ name: 'db', version: '1.0.0', repository: server.url }];
    const destination = { name: 'in-cluster', namespace: 'default' };
    const app = {
      ...application(`${s.name}-app`),
      spec: { project: s.name, source: { repoURL: s.url, path: 'chart' }, destination },
    };
    s.workspace.write({
      'app.yaml': app,
      'chart/Chart.yaml': { apiVersion: 'v2', name: 'app', version: '1.0.0', dependencies },
    });
    const options = { cwd: s.workspace.root, env: helmEnv() };
    expect((await start(tool('helm'), ['dependency', 'update', 'chart'], options).done).code).toBe(0);
    rmSync(s.workspace.path('chart/charts'), { recursive: true });
    await cluster.server.mustApply({
      ...app,
      kind: 'AppProject',
      metadata: { name: s.name, namespace: 'argocd' },
      spec: { sourceRepos: ['*'], destinations: [{ name: '*', namespace: '*' }] },
    });
    await s.push();
    await cluster.server.mustApply(app);
    const conditions = async () => (await cluster.server.get(app)).status?.conditions;
    await until('it has failed', conditions);
    expect((await conditions())[0].message).toContain('no repository definition');
    expect((await s.stowage(['check', 'app.yaml'])).json.findings).toEqual([
      expect.objectContaining({ severity: 'error', message: expect.stringContaining('does not add') }),
    ]);
  }, 200_000);
});
