import { until } from '../support/api-server';
import { folderApp, settings } from '../sources/support';
import { application, describeWithArgocd, useArgocd } from './support/argocd';
import { claim, CLAIM, Story } from './support/story';

// The settings hold for the whole cluster, so these stories run one after the other.
describeWithArgocd("Argo CD's own settings", () => {
  const cluster = useArgocd();
  const story = (title, tell) => test(title, () => tell(new Story(cluster)), 300_000);

  const app = (s, name, spec = {}) => {
    const made = folderApp(`${s.name}-${name}`, name, {}, { repoURL: s.url });
    return {
      ...made,
      spec: { ...made.spec, destination: { name: 'in-cluster', namespace: 'default' }, ...spec },
    };
  };
  /** Applies the Applications, with a copy of the settings in Git. */
  async function begin(s, apps, files, data = {}) {
    const spec = { sourceRepos: ['*'], destinations: [{ name: '*', namespace: '*' }] };
    await cluster.configure(data);
    await cluster.server.mustApply({ ...application('default'), kind: 'AppProject', spec });
    const roots = Object.fromEntries(apps.map((one) => [`apps/${one.metadata.name}.yaml`, one]));
    s.workspace.write({ ...roots, ...files, 'setup/cm.yaml': settings('argocd-cm', data) });
    await s.push();
    for (const one of apps) await cluster.server.mustApply(one);
  }
  async function review(s, files) {
    s.workspace.write(files);
    const { json } = await s.stowage(['diff', 'apps', '--base', 'HEAD']);
    return json.findings.map(({ severity, rule }) => `${severity} ${rule}`);
  }
  const configured = (data) => ({ 'setup/cm.yaml': settings('argocd-cm', data) });
  const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
  const exists = (s, name) =>
    until(`${name} exists`, async () => (await s.push(), s.get(CONFIG_MAP, name, 'default')));

  story('a file above a kustomization syncs only without the load restrictor', async (s) => {
    const files = { 'web/kustomization.yaml': { resources: ['a.yaml'] }, 'web/a.yaml': settings('own') };
    await begin(s, [app(s, 'web')], { ...files, 'common/b.yaml': settings('common') });
    await exists(s, 'own');
    const change = { 'web/kustomization.yaml': { resources: ['a.yaml', '../common/b.yaml'] } };
    expect(await review(s, change)).toEqual(['error argocd-setting']);
    await s.push();
    await until('it is refused', async () =>
      /is not in or below/.test(JSON.stringify((await s.app('web')).status.conditions)),
    );
    const lifted = { 'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone' };
    expect(await review(s, configured(lifted))).toEqual([]);
    await cluster.configure(lifted);
    await exists(s, 'common');
  });

  story('tracking by label lets an Application prune the claim of another', async (s) => {
    const labels = { 'app.kubernetes.io/instance': `${s.name}-web` };
    const files = {
      'web/a.yaml': settings('web'),
      'db/claim.yaml': { ...claim('taken'), metadata: { name: 'taken', labels } },
    };
    await begin(s, [app(s, 'web'), app(s, 'db', { syncPolicy: {} })], files);
    await exists(s, 'web');
    await cluster.server.patch(await s.app('db'), { operation: { sync: {} } });
    await until('the claim exists', () => s.get(CLAIM, 'taken', 'default'));
    const byLabel = { 'application.resourceTrackingMethod': 'label' };
    expect(await review(s, configured(byLabel))).toEqual(['error tracking-changed']);
    await cluster.configure(byLabel);
    await until(
      'the claim is pruned',
      async () => (await s.push(), !(await s.get(CLAIM, 'taken', 'default'))),
      120,
    );
  });
});
