import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { brief, NFS, withClass } from '../support/components';
import { CLAIM_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { SETTINGS, Workspace } from '../support/workspace';

const claim = (name) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: ${name} }\nspec: ${JSON.stringify(CLAIM_SPEC)}\n`;
const CHARTS = under(
  'charts/app-1.0.0',
  chartFiles('app', '1.0.0', {
    always: configMap('always', 'a: b'),
    old: `{{ if semverCompare "<1.31-0" .Capabilities.KubeVersion.Version }}\n${claim('old')}{{ end }}`,
    gated: `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n${claim('gated')}{{ end }}`,
  }),
);
const components = { one: component('app') };
const removed = (name) => [`error object-removed PersistentVolumeClaim/${name}`];

describeWith(HELM_NEEDS, 'each side of a diff is loaded with its own settings', () => {
  const env = helmEnv();
  async function diff(before, after, ...flags) {
    const workspace = new Workspace({
      'stowage.yaml': SETTINGS,
      '.gitignore': 'node_modules',
      ...CHARTS,
      ...before,
    }).linkPackage();
    expect((await workspace.run(['synth'])).code).toBe(0);
    expect((await workspace.commit().write(after).run(['synth'])).code).toBe(0);
    return workspace.run(['diff', '--base', 'HEAD', '--charts', 'charts', ...flags], { env });
  }
  const findingsOf = async (before, after) =>
    brief((await diff(before, after, '--format', 'json')).json.findings);
  const cluster = (facts) => ({ 'clusters/test.yaml': { ...facts, components } });
  const defaults = (kubernetes) => ({
    ...cluster({}),
    'stowage.yaml': `${SETTINGS}defaults: { kubernetes: "${kubernetes}" }\n`,
  });
  const app = (kubernetes) => ({
    'stowage.yaml': `${SETTINGS}entry: main.ts\n`,
    'facts.ts': `export const kubernetes = '${kubernetes}';`,
    'main.ts': `import { App } from 'cdk8s';
import { Cluster, HelmComponent } from 'cdk8s-stowage';
import { kubernetes } from './facts';
export const app = new App();
new HelmComponent(new Cluster(app, 'test', { kubernetes }), 'one', ${JSON.stringify({ ...components.one, type: undefined })});`,
  });

  test.each([
    [
      'kubernetes in a cluster file',
      cluster({ kubernetes: '1.30' }),
      cluster({ kubernetes: '1.31' }),
      removed('old'),
    ],
    ['kubernetes in the defaults', defaults('1.30'), defaults('1.31'), removed('old')],
    ['kubernetes in a TypeScript app', app('1.30'), app('1.31'), removed('old')],
    ['apiVersions', cluster({ apiVersions: ['example.com/v1'] }), cluster({}), removed('gated')],
    ['a version that renders the same', cluster({ kubernetes: '1.31' }), cluster({ kubernetes: '1.32' }), []],
  ])('%s', async (_, before, after, expected) => {
    expect(await findingsOf(before, after)).toEqual(expected);
  });

  test('a base whose input cannot be read is not judged', async () => {
    const workspace = await new Workspace({
      'stowage.yaml': SETTINGS,
      ...CHARTS,
      ...cluster({}),
    }).mustSynth();
    workspace.write({ 'clusters/test.yaml': '{' }).commit().write(cluster({}));
    const { json } = await workspace.run(['diff', '--base', 'HEAD', '--format', 'json'], { env });
    expect(json.findings).toMatchObject([
      { rule: 'not-judged', target: 'Cluster/test', message: expect.stringContaining('no usable input') },
    ]);
  });

  test.each([
    ['text', '- PersistentVolumeClaim/old (deleted)'],
    ['markdown', 'PersistentVolumeClaim/old (deleted)'],
    ['github', '- PersistentVolumeClaim/old (deleted)'],
    ['json', '"namespace": "one",\n          "fate": "deleted"'],
  ])('the format %s shows the fate', async (format, text) => {
    const { stdout } = await diff(
      cluster({ kubernetes: '1.30' }),
      cluster({ kubernetes: '1.31' }),
      '--format',
      format,
    );
    expect(stdout).toContain(text);
  });

  test('an Application without automated sync is judged as synced with pruning, and the report says so', async () => {
    const manual = (kubernetes) => ({
      'clusters/test.yaml': {
        kubernetes,
        components: { one: component('app', { sync: { automated: false } }) },
      },
    });
    const { stdout } = await diff(manual('1.30'), manual('1.31'));
    expect(stdout).toMatch(
      /as if someone synced it with pruning\.\n.*PersistentVolumeClaim\/old \(deleted\)/,
    );
  });

  describe('an Application with several sources', () => {
    const source = (chart, valuesObject = {}) => ({
      repoURL: 'https://charts.example.com',
      chart,
      targetRevision: '4.0.18',
      helm: { valuesObject },
    });
    const nfs = (server) => source('nfs-subdir-external-provisioner', { nfs: { server, path: '/export' } });
    const files = (...sources) => ({
      'clusters/test.yaml': withClass(NFS),
      'dist/test/apps/mine.yaml': {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: 'mine', namespace: 'argocd' },
        spec: { project: 'default', destination: { name: 'in-cluster', namespace: 'nfs' }, sources },
      },
    });
    const judged = async (before, after) =>
      (await diff(before, after, '--no-render', '--format', 'json')).json;

    test.each([
      [
        'the first source gets another server',
        [nfs('a'), source('other')],
        [nfs('b'), source('other')],
        ['error backend-changed Application/mine'],
      ],
      [
        'the last source gets another server',
        [source('other'), nfs('a')],
        [source('other'), nfs('b')],
        ['error backend-changed Application/mine'],
      ],
      [
        'a source leaves',
        [nfs('a'), source('other')],
        [source('other')],
        ['error driver-removed Application/mine'],
      ],
      ['the sources change places', [nfs('a'), source('other')], [source('other'), nfs('a')], []],
    ])('%s', async (_, before, after, expected) => {
      expect(brief((await judged(files(...before), files(...after))).findings)).toEqual(expected);
    });
  });
});
