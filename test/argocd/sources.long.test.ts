import { readFileSync } from 'node:fs';
import { resourcesIn } from '../../src/load/manifests/documents';
import { releasesIn } from '../support/releases';
import { ApiServer, until } from '../support/api-server';
import { chartFiles, configMap, under } from '../support/charts';
import { clusterSecret } from '../support/manifests';
import { application, describeWithArgocd, named, useArgocd } from './support/argocd';
import { claim, Story } from './support/story';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

describeWithArgocd('other sources and destinations under Argo CD', () => {
  const cluster = useArgocd();
  const story = (title, tell) => test.concurrent(title, () => tell(new Story(cluster)), 400_000);

  story('globs in valueFiles give the values that Argo CD gives', async (s) => {
    const app = {
      ...application(`${s.name}-app`),
      spec: {
        project: s.name,
        source: {
          repoURL: s.url,
          path: 'chart',
          helm: { valueFiles: ['../values/**/*.yaml', '../values/a.yaml'] },
        },
        destination: { name: 'in-cluster', namespace: 'default' },
        syncPolicy: { automated: {} },
      },
    };
    s.workspace.write({
      'app.yaml': app,
      ...under(
        'chart',
        chartFiles('app', '1.0.0', { config: configMap(s.name, 'values: {{ toJson .Values | quote }}') }),
      ),
      ...under('values', {
        'a.yaml': { one: 'a' },
        'z.yaml': { one: 'z', two: 'z', three: 'z' },
        'b/c.yaml': { two: 'c' },
        'b.yaml': { three: 'b' },
      }),
    });
    const project = { ...app, kind: 'AppProject', metadata: { name: s.name, namespace: 'argocd' } };
    await cluster.server.mustApply({
      ...project,
      spec: { sourceRepos: ['*'], destinations: [{ name: '*', namespace: '*' }] },
    });
    await s.push();
    await cluster.server.mustApply(app);
    await until('it has synced', async () => (await s.push(), s.get(CONFIG_MAP, 'SELF', 'default')));
    const [written] = resourcesIn(s.workspace.read('app.yaml'), 'app.yaml');
    const [release] = releasesIn(s.workspace.root, written);
    expect(release.values).toEqual(JSON.parse((await s.get(CONFIG_MAP, 'SELF', 'default')).data.values));
    expect((await s.stowage(['check', 'app.yaml'])).json.findings).toEqual([]);
  });

  story("a remote cluster gets a namespace that has the name of Argo CD's", async (s) => {
    const remote = await new ApiServer().start({ argocd: false });
    try {
      const config = {
        bearerToken: remote.tokens.admin,
        tlsClientConfig: { caData: readFileSync(remote.caFile, 'base64') },
      };
      await cluster.server.mustApply(
        clusterSecret(
          'edge',
          { name: 'edge', server: remote.url, config: JSON.stringify(config) },
          {},
          { namespace: 'argocd' },
        ),
      );
      const app = s.chart('1.0.0', [configMap('config', 'a: b')], { namespace: 'argocd' });
      await s.edit({ argocd: { destination: { name: 'edge' } }, components: { app } });
      await s.push();
      for (const file of ['appproject', 'application'])
        await cluster.server.mustApply(
          s.workspace.read(`dist/test/root/${file}-${s.name}-storage-root.yaml`),
          { manager: 'argocd-controller' },
        );
      await until('the chart is there', () => remote.get(named(CONFIG_MAP, 'config', 'argocd')));
      await s.converges();
    } finally {
      await remote.stop();
    }
  });

  story('extras come, change and go', async (s) => {
    const write = (objects) =>
      s.workspace.write({
        'main.ts': `import { ApiObject, App } from 'cdk8s';
import { Cluster } from 'cdk8s-stowage';
export const app = new App();
const cluster = new Cluster(app, 'test', { namespaces: { ${s.name}: {} } });
${JSON.stringify(objects)}.forEach((one, index) => new ApiObject(cluster, String(index), one));
export default app;
`,
      });
    const config = (data) => ({ ...named(CONFIG_MAP, 'config', s.name), data });
    const data = { ...claim('data'), metadata: { name: 'data', namespace: s.name } };
    s.writeSettings({ entry: 'main.ts' });
    write([]);
    await s.begin();
    write([config({ a: 'b', c: 'd' }), data]);
    await s.merge();
    await s.store('data');
    write([config({ a: 'b' })]);
    await s.merge();
    expect((await s.get(CONFIG_MAP, 'config', 'SELF')).data).toEqual({ a: 'b' });
    write([]);
    await s.merge();
  });
});
