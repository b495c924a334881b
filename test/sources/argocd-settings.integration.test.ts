import { ApplicationLoader } from '../../src/load/sources/application-loader';
import { discoverApplications } from '../../src/load/sources/discovery';
import { createRenderers } from '../../src/load/sources/rendering';
import { workingTreeRoots } from '../../src/load/sources/root-set';
import { resourcesIn } from '../../src/load/manifests/documents';
import { factsOfRoots } from '../../src/load/config/facts';
import { chartFiles, under, workload } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, temporaryFolder } from '../support/workspace';
import { applicationSet, claim, folderApp, folders, NEEDS, repository, settings, toolsEnv } from './support';

const OPTIONS = 'kustomize.buildOptions';
const HELM = { [OPTIONS]: '--enable-helm' };
const config = (data = {}) => settings('argocd-cm', data);
const IN_ARGOCD = { destination: { namespace: 'argocd' } };
const synced = (files, spec = {}) => ({
  'apps/argocd.yaml': folderApp('argocd', 'cd', {}, { spec }),
  ...under('cd', files),
});
const install = (tag) => `https://raw.githubusercontent.com/argoproj/argo-cd/${tag}/manifests/install.yaml`;
const overInstall = (more, tag = 'v3.1.2') => ({
  'kustomization.yaml': { resources: [install(tag)], ...more },
});
const CHART = { repoURL: 'https://charts.example.com', chart: 'argo-cd' };
const VALUES = { configs: { cm: HELM } };
const operator = (namespace, spec) => ({
  apiVersion: 'argoproj.io/v1beta1',
  kind: 'ArgoCD',
  metadata: { name: 'cd', namespace },
  spec,
});
const controller = (tag) =>
  workload('StatefulSet', 'argocd-application-controller', {
    containers: [{ name: 'main', image: `quay.io/argoproj/argocd:${tag}` }],
  });

describe("where Argo CD's settings are found", () => {
  async function settingsIn(files, flags = {}) {
    const workspace = repository({
      'apps/web.yaml': folderApp('web', 'web'),
      'web/a.yaml': settings('a'),
      ...files,
    });
    const renderers = createRenderers({ timeout: 60_000, offline: true, cacheDir: temporaryFolder() });
    const resources = resourcesIn(workspace.read('root.yaml'), 'root.yaml');
    const options = { paths: ['root.yaml'], cwd: workspace.root, facts: factsOfRoots({}, flags) };
    const roots = workingTreeRoots({ resources, findings: [], unchecked: [] }, options, renderers);
    const { instances } = await discoverApplications(new ApplicationLoader(roots, renderers));
    expect(instances[0].nodes.filter(({ isLoaded }) => isLoaded)).toHaveLength(1);
    return instances[0].clusterOf('').settings;
  }
  const ON = ['--enable-helm'];

  test.each([
    ['nowhere', {}, undefined, undefined],
    [
      'in plain manifests',
      synced({ 'cm.yaml': config(HELM), 'run.yaml': controller('v3.0.6') }),
      ON,
      '3.0.6',
    ],
    ['in the published manifests', synced(overInstall({})), [], '3.1.2'],
    ['in those of a moving branch', synced(overInstall({}, 'stable')), [], undefined],
    [
      'in a patch over them',
      synced({ ...overInstall({ patches: [{ path: 'cm.yaml' }] }), 'cm.yaml': config(HELM) }),
      ON,
      '3.1.2',
    ],
    [
      'not in a patch that is not listed',
      synced({ ...overInstall({}), 'cm.yaml': config(HELM) }),
      [],
      '3.1.2',
    ],
    [
      'in a JSON patch and an image',
      synced(
        overInstall({
          images: [{ name: 'quay.io/argoproj/argocd', newTag: 'v3.3.1' }],
          patches: [
            {
              target: { kind: 'ConfigMap', name: 'argocd-cm' },
              patch: JSON.stringify([{ op: 'add', path: '/data', value: HELM }]),
            },
          ],
        }),
      ),
      ON,
      '3.3.1',
    ],
    [
      'in a generator of a component',
      synced({
        ...overInstall({ components: ['helm'] }),
        'helm/kustomization.yaml': {
          kind: 'Component',
          configMapGenerator: [
            { name: 'argocd-cm', behavior: 'merge', literals: [`${OPTIONS}="--enable-helm"`] },
          ],
        },
      }),
      ON,
      '3.1.2',
    ],
    [
      'in the values of the chart',
      {
        'apps/argocd.yaml': application(
          'argocd',
          { ...CHART, targetRevision: '9.1.4', helm: { valuesObject: VALUES } },
          IN_ARGOCD,
        ),
      },
      ON,
      '3.2',
    ],
    [
      'in a wrapper chart',
      synced({
        'Chart.yaml': {
          apiVersion: 'v2',
          name: 'cd',
          version: '1.0.0',
          dependencies: [{ name: 'argo-cd', alias: 'cd', version: '7.8.2' }],
        },
        'values.yaml': { cd: VALUES },
      }),
      ON,
      '2.14',
    ],
    [
      "in a kustomization's chart",
      synced({
        'kustomization.yaml': {
          helmCharts: [{ name: 'argo-cd', repo: CHART.repoURL, version: '8.0.1', valuesFile: 'values.yaml' }],
        },
        'values.yaml': { ...VALUES, global: { image: { tag: 'v3.4.2' } } },
      }),
      ON,
      '3.4.2',
    ],
    [
      "in the operator's resource",
      synced({ 'cd.yaml': operator('argocd', { kustomizeBuildOptions: '--enable-helm' }) }),
      ON,
      undefined,
    ],
    [
      'not in an Argo CD of another namespace',
      synced({ 'cd.yaml': operator('team', {}) }),
      undefined,
      undefined,
    ],
    [
      'not in one of another cluster',
      synced(
        { 'cm.yaml': config() },
        { destination: { server: 'https://edge.example.com', namespace: 'argocd' } },
      ),
      undefined,
      undefined,
    ],
    [
      'in a kustomization that is applied by hand',
      under('setup', { ...overInstall({ patchesStrategicMerge: ['cm.yaml'] }), 'cm.yaml': config(HELM) }),
      ON,
      '3.1.2',
    ],
    ['in a values file that is installed by hand', { 'setup/argocd-values.yaml': VALUES }, ON, undefined],
    [
      'in what is synced before what is not',
      { ...synced({ 'cm.yaml': config(HELM) }), 'setup/cm.yaml': config() },
      ON,
      undefined,
    ],
    [
      'not in files that disagree',
      { 'east/cm.yaml': config(HELM), 'west/cm.yaml': config() },
      undefined,
      undefined,
    ],
    ['not in an example', { 'examples/cm.yaml': config() }, undefined, undefined],
    [
      'not where a plugin may take over',
      synced({
        'cm.yaml': config(),
        'plugin.yaml': settings('plugin', {
          'plugin.yaml': 'kind: ConfigManagementPlugin\nspec:\n  discover: {}\n',
        }),
      }),
      undefined,
      undefined,
    ],
  ])('%s', async (_, files, buildOptions, version) => {
    const found = await settingsIn(files);
    expect([found.kustomize?.buildOptions, found.version]).toEqual([buildOptions, version]);
  });

  test('a stated version wins, and decides the default of tracking', async () => {
    const files = synced(overInstall({}));
    expect(await settingsIn(files)).toMatchObject({ tracking: { method: 'annotation' } });
    expect(await settingsIn(files, { argocdVersion: '2.14' })).toMatchObject({
      version: '2.14',
      tracking: { method: 'label' },
    });
  });
});

describeWith(NEEDS, "a review under Argo CD's settings", () => {
  const env = toolsEnv();
  const DATA = 'PersistentVolumeClaim/data';
  const photos = (kustomization) => ({
    'apps/photos.yaml': folderApp('photos', 'photos'),
    'photos/kustomization.yaml': {
      resources: ['a.yaml'],
      helmCharts: [{ name: 'db', releaseName: 'db' }],
      ...kustomization,
    },
    'photos/a.yaml': settings('a'),
    'apps/media.yaml': { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'media' } },
    ...under('photos/charts/db', { ...chartFiles('db', '1.0.0', { claim: claim() }), 'values.yaml': {} }),
  });
  const byHand = (data, tag?) => ({
    'setup/cm.yaml': config(data),
    ...(tag && { 'setup/run.yaml': controller(tag) }),
  });
  const ELSEWHERE = photos({ namespace: 'media' });
  async function findingsOf(base, change) {
    const workspace = repository(base).write(change);
    const { json } = await workspace.run(
      ['diff', 'root.yaml', '--base', 'HEAD', '--offline', '--format', 'json'],
      { env },
    );
    expect(json.error).toBeUndefined();
    return json.findings;
  }
  const teams = (policy) => ({
    'apps/teams.yaml': applicationSet(
      'teams',
      [folders('teams/*', REPO_URL)],
      '{{path.basename}}',
      '{{path}}',
      {
        syncPolicy: { applicationsSync: 'create-update' },
      },
    ),
    'teams/a/claim.yaml': claim(),
    'teams/b/a.yaml': settings('a'),
    'setup/cm.yaml': settings('argocd-cmd-params-cm', { 'applicationsetcontroller.policy': policy }),
  });

  const template =
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata: {{ toJson .Values.cm }}\n';
  const inOwnChart = (cm) => synced({ ...chartFiles('cd', '1.0.0', { template }), 'values.yaml': { cm } });

  test.each([
    [
      "an option that goes from a chart of one's own",
      { ...photos({}), ...inOwnChart(HELM) },
      inOwnChart({}),
      /^error argocd-setting Application\/photos$/,
    ],
    [
      'an option that stays in it',
      { ...photos({}), ...inOwnChart(HELM) },
      inOwnChart({ ...HELM, url: 'a' }),
      /^$/,
    ],
    [
      'an option that goes',
      { ...photos({}), ...byHand(HELM) },
      byHand({}),
      /^error argocd-setting Application\/photos$/,
    ],
    [
      'an upgrade that moves a claim',
      { ...ELSEWHERE, ...byHand(HELM, 'v3.2.0') },
      byHand(HELM, 'v3.3.1'),
      /^error object-removed PersistentVolumeClaim\/data\nwarning kustomize-version Application\/photos$/,
    ],
    [
      'an upgrade that moves nothing',
      { ...photos({ namespace: 'photos' }), ...byHand(HELM, 'v3.2.0') },
      byHand(HELM, 'v3.3.1'),
      /^$/,
    ],
    [
      'a version that is pinned for the first time',
      { ...ELSEWHERE, ...byHand(HELM) },
      byHand(HELM, 'v3.2.0'),
      /^$/,
    ],
    [
      'a new namespace under an unknown version',
      photos({}),
      ELSEWHERE,
      /^warning kustomize-version Application\/photos$/,
    ],
    [
      'a new namespace under 3.2, beside a project',
      {
        ...photos({}),
        ...byHand(HELM, 'v3.2.0'),
        'photos/a.yaml': { ...settings('a'), data: { text: 'kind: AppProject' } },
      },
      { 'photos/kustomization.yaml': ELSEWHERE['photos/kustomization.yaml'] },
      /^error object-removed PersistentVolumeClaim\/data$/,
    ],
    [
      'tracking by label, for Applications whose files stay',
      {
        ...byHand({}),
        ...{ 'apps/db.yaml': folderApp('db', 'db'), 'apps/web.yaml': folderApp('web', 'web') },
        'db/claim.yaml': claim('data', { labels: { 'app.kubernetes.io/instance': 'web' } }),
        'web/a.yaml': settings('a'),
      },
      byHand({ 'application.resourceTrackingMethod': 'label' }),
      new RegExp(`^error tracking-changed ${DATA}$`),
    ],
  ])('%s', async (_, base, change, expected) => {
    const said = (await findingsOf(base, change)).map(
      ({ severity, rule, target }) => `${severity} ${rule} ${target}`,
    );
    expect(said.sort().join('\n')).toMatch(expected);
  });

  async function rendered(files) {
    const workspace = repository(files);
    await workspace.run(['render', 'root.yaml', '--offline', '--output', 'out'], { env });
    return Object.values(workspace.tree('out')).join('');
  }
  const echo = (helm, metadata = {}) => ({
    'apps/db.yaml': folderApp('db', 'db', { helm }, { metadata }),
    ...under(
      'db',
      chartFiles('db', '1.0.0', { a: settings('{{ .Release.Name }}', { said: 'is {{ .Values.word }}' }) }),
    ),
    'db/first.yaml': { word: 'first' },
    'db/second.yaml': { word: 'second' },
  });

  test.each([
    ['v3.3.1', 'first'],
    ['v3.4.0', 'second'],
  ])('%s in Git decides whether a repeated values file counts', async (tag, word) => {
    const helm = { valueFiles: ['first.yaml', 'second.yaml', 'first.yaml'] };
    expect(await rendered({ ...echo(helm), ...byHand({}, tag) })).toContain(`said: is ${word}`);
  });

  test.each([
    ['argocd', 'db'],
    ['team', 'team_db'],
  ])('an Application in the namespace %s is known as %s', async (namespace, name) => {
    const helm = { parameters: [{ name: 'word', value: '$ARGOCD_APP_NAME' }] };
    const output = await rendered({
      ...echo({}, { namespace }),
      [`db/.argocd-source-${name}.yaml`]: { helm },
      'setup/cm.yaml': { ...config(), metadata: { name: 'argocd-cm', namespace: 'argocd' } },
    });
    expect(output).toContain(`said: is ${name}`);
    expect(output).not.toContain('name: team_db');
  });

  test.each([
    ['a manifest', {}],
    ['a patch', under('setup', overInstall({ patches: [{ path: 'cm.yaml' }] }))],
  ])('%s with settings that is applied by hand is a judged file', async (_, more) => {
    const change = { ...byHand(HELM), 'setup/other.yaml': settings('other') };
    const workspace = repository({ ...echo({}), ...byHand({}), ...more }).write(change);
    const { json } = await workspace.run(
      ['diff', 'root.yaml', '--base', 'HEAD', '--offline', '--format', 'json'],
      { env },
    );
    expect(json.files).toEqual([
      { path: 'setup/cm.yaml', status: 'judged' },
      { path: 'setup/other.yaml', status: 'unused' },
    ]);
  });

  test.each([
    ['', /will be orphaned/],
    ['sync', /will be deleted/],
  ])(
    "under the controller's policy '%s', the claim of a set with its own policy %s",
    async (policy, fate) => {
      const findings = await findingsOf(teams(policy), { 'teams/a/claim.yaml': undefined });
      expect(findings.find(({ target }) => target === DATA).message).toMatch(fate);
    },
  );
});
