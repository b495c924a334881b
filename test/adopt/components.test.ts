import { application, CHARTS, LOCAL, withValues } from '../support/manifests';
import { REPO_URL, SETTINGS } from '../support/workspace';
import { adopt } from './adopting';

const NAS = { server: 'nas.example.com', path: '/export' };
const GIT_CHART = { repoURL: 'https://git.example.com/charts.git', targetRevision: 'v1.0.0' };
const ROLE = 'arn:aws:iam::111122223333:role/efs';
const ROLE_VALUES = {
  controller: { serviceAccount: { annotations: { 'eks.amazonaws.com/role-arn': ROLE } } },
};

describe('the typed form', () => {
  test.each([
    ['only restates a default of the chart', CHARTS.nfs, { type: 'csi-driver-nfs' }],
    [
      "keeps the subdir chart's own class",
      withValues(CHARTS.subdir, { nfs: NAS }),
      { type: 'nfs-subdir', namespace: 'kube-system', ...NAS, values: { storageClass: { create: true } } },
    ],
    [
      "keeps the Hetzner chart's class and token key",
      CHARTS.hetzner,
      {
        type: 'hetzner-csi',
        tokenSecret: { key: 'token' },
        values: {
          storageClasses: [{ name: 'hcloud-volumes', defaultStorageClass: true, reclaimPolicy: 'Delete' }],
        },
      },
    ],
    [
      'keeps the EFS hook',
      withValues(CHARTS.efs, ROLE_VALUES),
      { type: 'aws-efs', roleArn: ROLE, values: { useHelmHooksForCSIDriver: true } },
    ],
    [
      'takes no prop that would add an affinity',
      withValues(CHARTS.nfs, { controller: { replicas: 2 } }),
      { type: 'csi-driver-nfs', values: { controller: { replicas: 2 } } },
    ],
    [
      'names a repository that is spelled otherwise',
      { ...CHARTS.nfs, repoURL: `${CHARTS.nfs.repoURL}/` },
      { type: 'csi-driver-nfs', source: { repo: `${CHARTS.nfs.repoURL}/` } },
    ],
  ])('%s', async (_, source, expected) => {
    const { config } = await adopt([application('one', source)]);
    const { version, project, sync, ...rest } = config.components.one;
    expect(rest).toEqual(expected);
    expect(version).toBe(source.targetRevision);
  });

  test.each([
    [
      "a wrapper's defaults are unknown",
      withValues({ ...GIT_CHART, path: 'hetzner' }, { 'hcloud-csi': { controller: { replicaCount: 2 } } }),
      {},
      'storageClasses',
    ],
    ["the distribution's kubelet directory would be new", CHARTS.nfs, { distribution: 'k0s' }, 'kubeletDir'],
  ])('gives way to helm where %s', async (_, source, options, cause) => {
    const { config, said, generated } = await adopt([application('one', source)], options);
    expect(config.components.one.type).toBe('helm');
    expect(said('adopted-as-helm', 'Application/one')).toContain(cause);
    expect((await generated('apps/application-one')).spec.source.helm.valuesObject).toEqual(
      source['helm']?.valuesObject,
    );
  });

  test('a wrapper with the name of the chart in it keeps its key', async () => {
    const values = { [CHARTS.subdir.chart]: { nfs: NAS, storageClass: { create: false } } };
    const source = withValues({ ...GIT_CHART, path: `charts/${CHARTS.subdir.chart}` }, values);
    const { config, generated } = await adopt([application('one', source)]);
    expect(config.components.one).toMatchObject({ type: 'nfs-subdir', ...NAS });
    expect((await generated('apps/application-one')).spec.source.helm.valuesObject).toEqual(values);
  });
});

test.each([
  [undefined, undefined],
  [{ automated: {} }, { automated: { enabled: true } }],
  [{ automated: { enabled: false, prune: true } }, undefined],
  [
    { syncOptions: ['CreateNamespace=true', 'Replace=true'] },
    { syncOptions: ['CreateNamespace=true', 'Replace=true'] },
  ],
  [
    { retry: { limit: '3' } },
    { retry: { limit: 3, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } } },
  ],
  [{ retry: {} }, { retry: { backoff: { duration: '5s', factor: 2, maxDuration: '3m' } } }],
])('the sync policy %j acts as before', async (syncPolicy, expected) => {
  const { generated } = await adopt([application('one', CHARTS.other, { syncPolicy })]);
  expect((await generated('apps/application-one')).spec.syncPolicy).toEqual(expected);
});

test('empty blocks are adopted for an Argo CD that lacks automated.enabled', async () => {
  const syncPolicy = {
    automated: {},
    managedNamespaceMetadata: { labels: {} },
    syncOptions: ['CreateNamespace=true'],
  };
  const files = { 'stowage.yaml': `${SETTINGS}defaults: { argocd: { version: '2.14' } }\n` };
  const { generated } = await adopt([application('one', CHARTS.other, { syncPolicy })], { files });
  expect((await generated('apps/application-one')).spec.syncPolicy.automated).toEqual({ allowEmpty: true });
});

test('the usual retry block is written with only what differs from the defaults', async () => {
  const retry = { limit: 5, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } };
  const syncPolicy = {
    automated: { prune: true, selfHeal: true },
    retry,
    syncOptions: ['CreateNamespace=true'],
  };
  const { config, said, generated } = await adopt([application('one', CHARTS.nfs, { syncPolicy })]);
  expect(config.components.one.type).toBe('csi-driver-nfs');
  expect(config.components.one.sync).toEqual({
    retry: { backoff: { duration: '5s', maxDuration: '3m' }, refresh: false },
  });
  expect((await generated('apps/application-one')).spec.syncPolicy).toEqual(syncPolicy);
  expect(said('adoption-difference', 'Application/one')).not.toContain('retry');
});

test('names, a remote destination, the finalizer and ignored fields come out as they went in', async () => {
  const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }];
  const input = application(
    'disks',
    { ...CHARTS.other, helm: { releaseName: 'lh', skipCrds: true } },
    { destination: { server: 'https://edge.example.com', namespace: 'lh' }, ignoreDifferences },
    { namespace: 'gitops', finalizers: ['resources-finalizer.argocd.argoproj.io'], labels: { team: 'ops' } },
  );
  const { generated, config } = await adopt([input]);
  expect(await generated('apps/application-disks')).toMatchObject(input);
  expect(config.argocd.namePrefix).toBe('');
});

test("names that already have the cluster's prefix keep it as a prefix", async () => {
  const { generated, config } = await adopt([
    application('test-nfs', CHARTS.nfs, { destination: { server: '', name: 'edge' } }),
  ]);
  expect(config.argocd).toEqual({ destination: { name: 'edge' } });
  expect((await generated('apps/application-test-nfs')).spec.source.helm.releaseName).toBe('test-nfs');
});

test('files, a values string and parameters merge in the order of Argo CD', async () => {
  const helm = {
    valueFiles: ['values.yaml', '$values/values/a.yaml'],
    values: 'b: string\nc: string\nbig: 9007199254740993\nlist: [\n  yes,\n]\n',
    parameters: [
      { name: 'c', value: '3' },
      { name: 'tags.a\\.b', value: 'true', forceString: true },
      { name: 'pattern', value: '$${.PVC.name}' },
    ],
  };
  const sources = [
    { ...CHARTS.other, helm },
    { repoURL: REPO_URL, ref: 'values' },
  ];
  const files = { 'values/a.yaml': 'a: file\nb: file\n' };
  const { config, text, said } = await adopt([application('one', undefined, { sources })], { files });
  expect(config.components.one.values).toMatchObject({
    a: 'file',
    b: 'string',
    c: 3,
    list: [true],
    tags: { 'a.b': 'true' },
    pattern: '${.PVC.name}',
  });
  expect(text).toContain('big: 9007199254740993');
  expect(said('adoption-difference', 'Application/one')).toContain('spec.sources becomes one spec.source');
});

test('waves become dependsOn, but nothing waits for a component that is synced by hand', async () => {
  const at = (name, wave, syncPolicy?) =>
    application(
      name,
      CHARTS.other,
      { syncPolicy },
      { annotations: { 'argocd.argoproj.io/sync-wave': wave } },
    );
  const { config } = await adopt([at('a', '-5', { automated: {} }), at('b', '2'), at('c', '10')]);
  expect(['a', 'b', 'c'].map((name) => config.components[name].dependsOn)).toEqual([undefined, ['a'], ['a']]);
});

test('what is lost is a warning, and its content is not shown', async () => {
  const spec = {
    revisionHistoryLimit: 3,
    info: [{ name: 'a', value: 'private' }],
    syncPolicy: { automated: { selfheal: true } },
  };
  const finalizers = ['resources-finalizer.argocd.argoproj.io/background'];
  const { said } = await adopt([
    application('one', withValues(CHARTS.other, { a: null }), spec, { finalizers }),
  ]);
  const message = said('adoption-difference', 'Application/one');
  expect(message).toMatch(/^warning/);
  for (const part of ['spec.revisionHistoryLimit', 'spec.info', 'automated.selfheal', '/background', 'nulls'])
    expect(message).toContain(part);
  expect(message).not.toContain('private');
});

test('a floating version is kept and reported, with no waiver', async () => {
  const { config, said } = await adopt([application('one', { ...CHARTS.nfs, targetRevision: '4.*' })]);
  expect(config.components.one.version).toBe('4.*');
  expect(config.allow).toBeUndefined();
  expect(said('floating-version', 'Application/one')).toMatch(/^error/);
});

test("the repository's defaults add nothing to what runs", async () => {
  const defaults = `defaults:
  argocd: { destination: { name: in-cluster }, namePrefix: eu- }
  namespaces: { shared: { labels: { a: b } } }
  components:
    extra: { type: static, storageClasses: { manual: {} } }
    one: { labels: { from: defaults }, values: { a: 1 } }
`;
  const { workspace, generated, said } = await adopt([application('one', CHARTS.other)], {
    files: { 'stowage.yaml': SETTINGS + defaults },
  });
  const { metadata, spec } = await generated('apps/application-one');
  expect([metadata.labels, spec.source.helm.valuesObject, spec.destination.server]).toEqual([
    undefined,
    undefined,
    LOCAL,
  ]);
  expect(Object.keys(workspace.tree()).filter((path) => !path.includes('/root/'))).toEqual([
    'test/apps/application-one.yaml',
  ]);
  expect(said('adoption-difference', 'File/clusters/test.yaml')).toContain('components.extra');
});
