import { readFileSync } from 'node:fs';
import {
  chartFiles,
  component,
  configMap,
  failingHelmEnv,
  HELM_NEEDS,
  helmEnv,
  under,
  workload,
} from '../support/charts';
import { brief, NFS, withClass } from '../support/components';
import { minimalCrd } from '../support/crds';
import { CLAIM_SPEC, VOLUME_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { SETTINGS, Workspace } from '../support/workspace';

const DIFF = ['diff', '--base', 'HEAD', '--format', 'json'];
const committed = async (cluster, files = {}) =>
  (await Workspace.withCluster(cluster, files).mustSynth()).commit();

describe('Git', () => {
  test('a stale dist/ is refused', async () => {
    const workspace = (await committed(withClass(NFS))).write({
      'clusters/test.yaml': withClass(NFS, { default: true }),
    });
    expect(await workspace.run(DIFF)).toMatchObject({
      code: 1,
      json: { findings: [{ rule: 'stale-dist' }], changes: [] },
    });
  });

  test('with no dist/ in the base all is new, and neither checkout nor index is touched', async () => {
    const top = new Workspace({ 'README.md': 'a' }).commit();
    const files = {
      'stowage.yaml': `${SETTINGS}  path: my storage\n`,
      'clusters/é.txt': '',
      'clusters/test.yaml': withClass(NFS),
    };
    const workspace = await new Workspace(files, top.path('my storage')).mustSynth();
    const [index, tree] = [readFileSync(top.path('.git/index')), top.tree('.')];
    const { code, json } = await workspace.run([...DIFF, '--no-render'], { cwd: workspace.path('clusters') });
    expect({ code, actions: new Set(json.changes.map(({ action }) => action)) }).toEqual({
      code: 0,
      actions: new Set(['added']),
    });
    expect(json.skipped).toMatchObject([{ reason: expect.stringContaining('--no-render') }]);
    expect([readFileSync(top.path('.git/index')), top.tree('.')]).toEqual([index, tree]);
    top.commit();
    expect((await workspace.run(DIFF)).json).toMatchObject({ findings: [], changes: [] });
  });

  test('a missing ref, a shallow clone and no repository are exit 2 with the remedy', async () => {
    const origin = (await committed({})).commit();
    const shallow = new Workspace();
    shallow.git('clone', '-q', '--depth=1', `file://${origin.root}`, '.');
    for (const [workspace, base, remedy] of [
      [origin, 'nowhere', 'Name a local branch'],
      [origin, '--output=x', 'Name a local branch'],
      [shallow, 'HEAD~1', '--unshallow'],
      [Workspace.withCluster({}), 'HEAD', 'git init'],
    ] as const) {
      expect(await workspace.run(['diff', `--base=${base}`])).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining(remedy),
      });
    }
  });
});

describeWith(HELM_NEEDS, 'rendered changes', () => {
  const env = helmEnv();
  const rbac = (kind, more) => ({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind,
    metadata: { name: 'a' },
    ...more,
  });
  const versioned = (version, image) => {
    const object = workload('DaemonSet', 'node', { containers: [{ name: 'main', image }] });
    const labels = { 'helm.sh/chart': `app-${version}` };
    return {
      ...object,
      metadata: { name: 'node', labels },
      spec: {
        ...object.spec,
        template: { ...object.spec.template, metadata: { labels, annotations: { 'checksum/a': version } } },
      },
    };
  };
  const secret =
    'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\ndata:\n  random: {{ randAlphaNum 9 | b64enc }}\n  given: {{ .Values.phrase | default "none" | b64enc }}\n';
  const claim = (more = {}) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', ...more },
    spec: CLAIM_SPEC,
  });

  /** Argo CD refuses to prune an Application's last object. */
  const filler = configMap('filler', 'a: b');

  /** The diff from a chart with one list of templates to its next version with another. */
  async function upgrade(
    before,
    after,
    { from = {}, to = {}, clusters = ['test'], format = 'json', helm = env } = {},
  ) {
    const charts = {
      ...under('charts/app-1.0.0', chartFiles('app', '1.0.0', { ...before, filler })),
      ...under('charts/app-1.1.0', chartFiles('app', '1.1.0', { ...after, filler })),
    };
    const files = (props) =>
      Object.fromEntries(
        clusters.map((name) => [
          `clusters/${name}.yaml`,
          { components: { one: component('app', props), still: component('absent') } },
        ]),
      );
    const workspace = await committed({}, { ...charts, ...files(from) });
    await workspace.write(files({ version: '1.1.0', ...to })).mustSynth();
    return workspace.run(['diff', '--base', 'HEAD', '--charts', 'charts', '--format', format], { env: helm });
  }

  test('a chart with random text that fails on its second render never reads as unchanged', async () => {
    expect(await upgrade([secret, claim()], [secret], { helm: failingHelmEnv(2, 'bad luck') })).toMatchObject(
      {
        code: 2,
        stderr: expect.stringContaining('fails on the next'),
      },
    );
  });

  test('an upgrade reads as its image and its restarts, once for all clusters, and renders nothing else', async () => {
    const same = [
      secret,
      configMap('c\n  labels: { chart: {{ .Chart.Version }} }', 'a: |\n  fixed\n  {{ uuidv4 }}'),
    ];
    const { code, stdout } = await upgrade(
      [versioned('1', 'app:1'), ...same],
      [versioned('2', 'app:2'), ...same],
      { clusters: ['a', 'test'], format: 'text' },
    );
    expect(code).toBe(0);
    expect(stdout).toBe(`Stowage: no blocking risk. 0 errors, 0 warnings.

Data: Nothing happens to data.

Versions in a, test:
  APPLICATION  CHART OR IMAGE  VERSION        RESTARTS
  one          chart app       1.0.0 → 1.1.0  1 workload
               app             1 → 2          DaemonSet/node

2 clusters change against HEAD. 0 errors, 0 warnings.
`);
  });

  test('Secret data is never shown, nor the value that it is made of', async () => {
    const { stdout, json } = await upgrade([secret], [secret], {
      from: { values: { phrase: 'open sesame' } },
      to: { values: { phrase: 'abracadabra' } },
    });
    expect(json.changes[0].rendered).toMatchObject([
      { target: 'Secret/s', fields: [{ path: 'data.given', after: '(hidden)' }] },
    ]);
    for (const text of ['open sesame', 'abracadabra'])
      for (const form of [text, btoa(text)]) expect(stdout).not.toContain(form);
  });

  const role = (...verbs) =>
    rbac('ClusterRole', { rules: [{ apiGroups: [''], resources: ['secrets'], verbs }] });
  const admin = rbac('ClusterRoleBinding', {
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', name: 'a', namespace: 'one' }],
  });
  const crd = (version) => minimalCrd('example.com', version, 'Pool', 'pools');
  const selecting = (app, annotations = {}) => ({
    ...workload('Deployment', app, {}),
    metadata: { name: 'a', annotations },
  });
  const volume = (persistentVolumeReclaimPolicy) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'a' },
    spec: { ...VOLUME_SPEC, persistentVolumeReclaimPolicy },
  });
  const stateful = (name, replicas = 1) =>
    workload(
      'StatefulSet',
      name,
      {
        containers: [
          { name: 'main', image: 'example/main:1', volumeMounts: [{ name: 'data', mountPath: '/data' }] },
        ],
      },
      {
        replicas,
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { ...CLAIM_SPEC, storageClassName: '' } }],
        persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
      },
    );
  const mounting = (source) => workload('Deployment', 'a', { volumes: [{ name: 'data', ...source }] });
  const provisioner = (name) =>
    workload('Deployment', name, { containers: [{ name: 'a', image: 'example/csi-provisioner:1' }] });
  const hook = { 'helm.sh/hook': 'pre-upgrade' };

  test.each([
    [
      'a selector',
      [selecting('a')],
      [selecting('b')],
      'error immutable-field Deployment/a',
      'sync will fail',
    ],
    ["a hook's selector", [selecting('a', hook)], [selecting('b', hook)], undefined, ''],
    ['a removed claim', [claim()], [], 'error object-removed PersistentVolumeClaim/data', 'will be deleted'],
    [
      'a removed claim that is kept',
      [claim({ annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } })],
      [],
      'error object-removed PersistentVolumeClaim/data',
      'will be orphaned',
    ],
    [
      'a claim that is no longer kept',
      [claim({ annotations: { 'helm.sh/resource-policy': 'keep' } })],
      [claim()],
      'error protection-lifted PersistentVolumeClaim/data',
      'keep',
    ],
    [
      'a removed CRD',
      [crd('v1')],
      [],
      'warning object-removed CustomResourceDefinition/pools.example.com',
      'will be orphaned',
    ],
    [
      "a CRD's stored version",
      [crd('v1')],
      [crd('v2')],
      'error object-removed CustomResourceDefinition/pools.example.com',
      'sync will fail',
    ],
    [
      'a wider role',
      [role('get')],
      [role('get', 'list')],
      'warning wider-rights ClusterRole/a',
      'list secrets',
    ],
    ['a narrower role', [role('*')], [role('get', 'list')], undefined, ''],
    ['a new binding', [], [admin], 'warning wider-rights ClusterRoleBinding/a', 'cluster-admin'],
    [
      'a claim that is replaced by force',
      [claim()],
      [claim({ annotations: { 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' } })],
      [
        'error object-destroyed PersistentVolumeClaim/data',
        'error protection-lifted PersistentVolumeClaim/data',
      ],
      'replaces by force',
    ],
    [
      'a volume that is recycled',
      [volume('Retain')],
      [volume('Recycle')],
      'error protection-lifted PersistentVolume/a',
      'Retain',
    ],
    [
      'a renamed StatefulSet',
      [stateful('a')],
      [stateful('b')],
      'error object-removed StatefulSet/a',
      'starts empty',
    ],
    [
      'a StatefulSet that scales its claims away',
      [stateful('a', 3)],
      [stateful('a', 2)],
      'error object-removed StatefulSet/a',
      'will be deleted',
    ],
    [
      'a claim that becomes scratch space',
      [mounting({ persistentVolumeClaim: { claimName: 'data' } })],
      [mounting({ emptyDir: {} })],
      'error backend-changed Deployment/a',
      'the claim data',
    ],
    [
      'a removed pool',
      [
        {
          apiVersion: 'example.com/v1',
          kind: 'BlockPool',
          metadata: { name: 'a' },
          spec: { disks: ['sdb'] },
        },
      ],
      [],
      'error object-removed BlockPool/a',
      'operator',
    ],
    [
      'a removed provisioner',
      [provisioner('a')],
      [],
      'error driver-removed Deployment/a',
      'no volume can be made',
    ],
    ['a renamed provisioner', [provisioner('a')], [provisioner('b')], undefined, ''],
    ['a chart that breaks', [claim()], ['{{ fail "no" }}'], 'error render-failed Application/one', 'no'],
  ])('%s', async (_, before, after, expected, message) => {
    const { json } = await upgrade(before, after);
    expect(brief(json.findings)).toEqual([expected ?? []].flat());
    expect(json.findings.at(-1)?.message ?? '').toContain(message);
  });

  test("a chart that asks for a CRD sees an unchanged component's", async () => {
    const gated = `{{ if and .Values.keep (.Capabilities.APIVersions.Has "example.com/v1") }}\n${JSON.stringify(claim())}\n{{ end }}`;
    const charts = {
      ...under('charts/app-1.0.0', chartFiles('app', '1.0.0', { gated, filler })),
      ...under('charts/crds-1.0.0', chartFiles('crds', '1.0.0', { crd: crd('v1') })),
    };
    const cluster = (keep) => ({
      components: { one: component('app', { values: { keep } }), two: component('crds') },
    });
    const workspace = await (
      await committed(cluster(true), charts)
    )
      .write({ 'clusters/test.yaml': cluster(false) })
      .mustSynth();
    expect(brief((await workspace.run([...DIFF, '--charts', 'charts'], { env })).json.findings)).toEqual([
      'error object-removed PersistentVolumeClaim/data',
    ]);
  });

  test('a value stays hidden that reaches a Secret escaped', async () => {
    const whole =
      'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData:\n  config: {{ toYaml .Values | quote }}\n';
    const values = (word) => ({ values: { auth: `It's: ${word}`, blob: `one\n${word}\n` } });
    expect(
      (await upgrade([whole], [whole], { from: values('s3creta'), to: values('s3cretb') })).stdout,
    ).not.toContain('s3cret');
  });

  test('a removed driver that cascades names what goes with it', async () => {
    const workspace = await committed(
      { components: { one: component('app', { namespace: 'default', sync: { cascade: true } }) } },
      under('charts/app-1.0.0', chartFiles('app', '1.0.0', { claim: claim() })),
    );
    await workspace.write({ 'clusters/test.yaml': {} }).mustSynth();
    expect((await workspace.run([...DIFF, '--charts', 'charts'], { env })).json.findings).toMatchObject([
      { rule: 'driver-removed', message: expect.stringContaining('deleted with PersistentVolumeClaim/data') },
    ]);
  });

  test('a chart that cannot be had is exit 2, and no verdict of safety', async () => {
    const { code, stdout } = await upgrade([], [], { to: { version: '9.9.9' }, format: 'markdown' });
    expect(code).toBe(2);
    expect(stdout).toMatch(/^## Stowage: could not review/);
  });
});

describe('a change to one cluster among others', () => {
  const cluster = (props = {}) => withClass(NFS, props);
  const EDITED = { 'clusters/test.yaml': cluster({ labels: { tier: 'a' } }) };

  /** The other cluster's `dist/` is stale from the start, which shows whether it is generated. */
  async function rulesOf(edit, other = cluster()) {
    const workspace = await Workspace.withCluster(cluster(), { 'clusters/other.yaml': other }).mustSynth();
    workspace.edit('dist/other/root/application-storage-root.yaml', 'kind:', '# Edited\nkind:').commit();
    await workspace.write(edit).run(['synth', '--cluster', 'test']);
    return (await workspace.run([...DIFF, '--no-render'])).json.findings.map(({ rule }) => rule);
  }

  test('generates that cluster alone', async () => expect(await rulesOf(EDITED)).toEqual([]));

  test('generates all when another file changes too', async () =>
    expect(await rulesOf({ ...EDITED, 'values/a.yaml': 'a: 1' })).toEqual(['stale-dist']));

  test('generates all when another cluster builds on it', async () =>
    expect(await rulesOf(EDITED, { extends: ['clusters/test.yaml'] })).toContain('stale-dist'));
});
