import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under, workload } from '../support/charts';
import { brief } from '../support/components';
import { minimalCrd } from '../support/crds';
import { CLAIM_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const env = helmEnv();
const run = (workspace, ...args) => workspace.run([...args, '--offline', '--format', 'json'], { env });
const diff = async (workspace, ...args) => (await run(workspace, 'diff', '--base', 'HEAD', ...args)).json;
const claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: CLAIM_SPEC,
};
const SHOP = chartFiles(
  'shop',
  '0.1.0',
  { claim, config: configMap('config', 'a: {{ .Values.a }}') },
  { 'values.yaml': { a: 'b' } },
);
const shop = (props) => ({ distribution: 'k3s', components: { shop: { type: 'helm', ...props } } });
const OWN = { source: { path: './charts/shop/' } };

describeWith(HELM_NEEDS, 'a chart in this repository', () => {
  test.each([
    ['by its path', 'main', OWN],
    ['while Argo CD follows a tag', 'v1.0.0', OWN],
    ['with its URL', 'main', { source: { repo: REPO_URL, path: 'deploy/charts/shop' } }],
    [
      'with its URL and its branch',
      'main',
      { source: { repo: REPO_URL, path: 'deploy/charts/shop' }, version: 'main' },
    ],
  ])('%s, in a monorepo', async (_, revision, props) => {
    const top = new Workspace();
    const files = {
      'stowage.yaml': { repo: { url: REPO_URL, revision, path: 'deploy' } },
      'clusters/one.yaml': shop(props),
      'clusters/two.yaml': { components: {} },
      ...under('charts/shop', SHOP),
    };
    const workspace = new Workspace(files, top.path('deploy'));
    top.commit();
    await workspace.mustSynth();
    top.commit().git('tag', 'v1.0.0');
    expect(workspace.object('one/apps/application-shop').spec.source).toMatchObject({
      repoURL: REPO_URL,
      targetRevision: revision,
      path: 'deploy/charts/shop',
    });
    workspace.write({ 'charts/shop/templates/claim.yaml': undefined });
    const { findings, changes } = await diff(workspace);
    expect(brief(findings)).toEqual(['error object-removed PersistentVolumeClaim/data']);
    expect(changes).toMatchObject([{ clusters: ['one'] }]);
  });

  test('is checked and imported from the working tree, and is not locked', async () => {
    const workspace = Workspace.withCluster(
      shop({ ...OWN, values: { aa: 'c' } }),
      under('charts/shop', SHOP),
    );
    expect(brief((await run(workspace, 'check')).json.findings)).toEqual([
      'error dead-value Application/shop',
    ]);
    expect(await run(workspace, 'lock')).toMatchObject({ code: 0, json: { charts: [] } });
    expect(await run(workspace, 'import')).toMatchObject({ code: 0 });
    expect(workspace.read('imports/shop.ts')).toContain('a?: string');
  });

  test.each([
    [{ source: { path: 'charts/shopp' } }, /no chart in charts\/shopp.*Did you mean charts\/shop\?/],
    [{ source: { repo: REPO_URL, path: 'charts' } }, /no chart in charts:/],
    [{ source: { path: '/charts/shop' } }, /not a path inside the repository/],
    [{ ...OWN, version: '1.0.0' }, /takes no version/],
    [{ source: { repo: 'https://git.example.com/other.git', path: 'chart' } }, /lacks version/],
  ])('%j is an error', async (props, pattern) => {
    const { findings } = await Workspace.withCluster(shop(props), under('charts/shop', SHOP)).synth();
    expect(findings.map(({ message, hint }) => `${message} ${hint}`)).toEqual([
      expect.stringMatching(pattern),
    ]);
  });
});

test('manifests take a project, labels and ignoreDifferences', async () => {
  const objects = (name) => [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }];
  const ignoreDifferences = [{ kind: 'ConfigMap', jsonPointers: ['/data'] }];
  const project = {
    description: 'Ours',
    labels: { team: 'a' },
    destinations: [{ namespace: 'more' }],
    clusterResources: [{ kind: 'Node' }],
  };
  const workspace = await Workspace.withCluster({
    components: {
      ours: { type: 'manifests', objects: objects('a'), project, labels: { tier: 'b' }, ignoreDifferences },
      theirs: { type: 'manifests', objects: objects('b'), project: { existing: 'team' } },
    },
  }).mustSynth();
  expect(workspace.object('test/apps/application-ours')).toMatchObject({
    metadata: { labels: { tier: 'b' } },
    spec: { ignoreDifferences },
  });
  expect(workspace.object('test/apps/appproject-ours')).toMatchObject({
    metadata: { labels: { team: 'a' } },
    spec: {
      description: 'Ours',
      destinations: [{ namespace: 'default' }, { name: 'in-cluster', namespace: 'more' }],
      clusterResourceWhitelist: [{ group: '', kind: 'Node' }],
    },
  });
  expect(workspace.object('test/apps/application-theirs').spec.project).toBe('team');
  expect(Object.keys(workspace.tree())).not.toContain('test/apps/appproject-theirs.yaml');
});

describeWith(HELM_NEEDS, 'an operator', () => {
  const issuer = (spec) => ({
    apiVersion: 'cert-manager.io/v1',
    kind: 'Issuer',
    metadata: { name: 'own' },
    spec,
  });
  const database = {
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'db' },
    spec: { instances: 1, storage: { size: '1Gi' } },
  };
  const issuers = minimalCrd('cert-manager.io', 'v1', 'Issuer', 'issuers');
  issuers.spec.versions[0].schema.openAPIV3Schema = {
    type: 'object',
    properties: { spec: { type: 'object', properties: { ca: { type: 'string' } } } },
  } as never;
  const CHART = under(
    'vendor/cert-manager-1.0.0',
    chartFiles('cert-manager', '1.0.0', {
      issuers,
      clusters: minimalCrd('postgresql.cnpg.io', 'v1', 'Cluster', 'clusters'),
      pods: workload('Deployment', 'operator', {}),
    }),
  );
  const app = (objects) => (objects.length > 0 ? { app: { type: 'manifests', objects } } : {});
  const changed = async (before, after) => {
    const workspace = new Workspace({ 'stowage.yaml': SETTINGS, ...CHART });
    const write = (components) =>
      workspace.write({ 'clusters/test.yaml': { distribution: 'k3s', components } }).mustSynth();
    (await write(before)).commit();
    return (await diff(await write(after), '--charts', 'vendor')).findings;
  };

  test.each([
    ['warning', false, [], /CRDs stay in the cluster/],
    ['warning', true, [], /will be deleted.*CRDs stay in the cluster/],
    ['warning', false, [issuer({ ca: 'a' })], /keeps running.*Git still has Issuer\/own/],
    ['error', true, [issuer({ ca: 'a' })], /Nothing acts on.*Git still has Issuer\/own/],
    ['error', false, [database], /Git still has Cluster\/db/],
  ])('that is removed is a %s, with cascade %s (%#)', async (severity, cascade, objects, message) => {
    const findings = await changed(
      { operator: component('cert-manager', { sync: { cascade } }), ...app(objects) },
      app(objects),
    );
    expect(brief(findings).sort()).toEqual([
      `${severity} driver-removed Application/operator`,
      'warning object-removed Namespace/operator',
    ]);
    expect(findings.find(({ rule }) => rule === 'driver-removed').message).toMatch(message);
    expect(findings.map((finding) => finding.message + finding.hint).join()).not.toMatch(/volume|driver/i);
  });

  test('that is unchanged still lends its CRDs to the review of an edited resource', async () => {
    const withIssuer = (spec) => ({ operator: component('cert-manager'), ...app([issuer(spec)]) });
    expect(brief(await changed(withIssuer({ ca: 'a' }), withIssuer({ caa: 'a' })))).toEqual([
      'error schema-mismatch Issuer/own',
    ]);
  });
});
