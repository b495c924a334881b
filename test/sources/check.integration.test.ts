import { chartFiles, configMap, under } from '../support/charts';
import { application, documents, namespace, storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { ECHO } from './every-kind';
import { folderApp, NEEDS, repository, settings, toolsEnv } from './support';

const umbrella = (values, templates = {}) => ({
  ...under('echo', ECHO),
  'apps/a.yaml': folderApp('a', 'umbrella'),
  ...under('umbrella', {
    ...chartFiles('umbrella', '1.0.0', templates, { 'values.yaml': values }),
    'Chart.yaml': {
      apiVersion: 'v2',
      name: 'umbrella',
      version: '1.0.0',
      dependencies: [{ name: 'echo', version: '1.0.0', repository: 'file://../echo' }],
    },
  }),
});
const BAD_CLASS = storageClass('a', 'kubernetes.io/no-provisioner', { volumeBindingMode: 'immediate' });
const PLAIN = { 'apps/a.yaml': folderApp('a', 'plain'), 'plain/a.yaml': settings('a') };
const volume = (name) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name },
  spec: {
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '1Gi' },
    csi: { driver: 'nfs.csi.k8s.io', volumeHandle: 'one', volumeAttributes: { share: name } },
  },
});
const INSISTING = {
  'apps/a.yaml': folderApp('a', 'chart'),
  ...under(
    'chart',
    chartFiles('chart', '1.0.0', {
      a: '{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no CRD" }}{{ end }}',
    }),
  ),
};
const inflated = (valuesInline) => ({
  ...under('built/charts/echo', ECHO),
  'apps/a.yaml': folderApp('a', 'built'),
  'built/kustomization.yaml': `helmCharts:\n  - name: echo\n    valuesInline:\n      ${valuesInline}\n`,
});

describeWith(NEEDS, "check on somebody's repository", () => {
  const env = toolsEnv();
  const check = (files, path = '.') =>
    repository(files).run(['check', path, '--offline', '--format', 'json'], { env });

  test.concurrent.each([
    [
      "a typo in an umbrella chart's values",
      umbrella('echo:\n  a: 1\n  colour: 2\n'),
      ['dead-value umbrella/values.yaml:3'],
    ],
    ["a typo in a dependency's name", umbrella('ehco:\n  a: 1\n'), ['dead-value umbrella/values.yaml:2']],
    [
      'values that the umbrella chart reads itself',
      umbrella('own: 1\necho:\n  a: 1\n', { own: configMap('own', 'a: "{{ .Values.own }}"') }),
      [],
    ],
    ['a typo in the values of helmCharts', inflated('colour: 1'), ['dead-value built/kustomization.yaml:4']],
    ['clean values of helmCharts', inflated('a: 1'), []],
    [
      'a typo in an .argocd-source file',
      { ...umbrella(''), 'umbrella/.argocd-source-a.yaml': 'helm:\n  valuesObject:\n    colour: 1\n' },
      ['dead-value umbrella/.argocd-source-a.yaml:3'],
    ],
    [
      'a typo that an .argocd-source file replaces',
      {
        ...under('echo', ECHO),
        'apps/a.yaml': folderApp('a', 'echo', { helm: { values: 'colour: 1' } }),
        'echo/.argocd-source-a.yaml': { helm: { values: 'a: 1' } },
      },
      [],
    ],
    [
      'a bad class that is synced',
      { ...PLAIN, 'plain/class.yaml': BAD_CLASS },
      [expect.stringMatching(/^invalid-value plain\/class/)],
    ],
    ['a bad class that no Application syncs', { ...PLAIN, 'old/class.yaml': BAD_CLASS }, []],
    [
      "a chart's template without {{",
      { ...PLAIN, ...under('unused', chartFiles('unused', '1.0.0', { app: folderApp('b', 'plain') })) },
      [],
    ],
    [
      'a name that Kustomize replaces',
      {
        ...PLAIN,
        'plain/kustomization.yaml': { namespace: 'a', resources: ['ns.yaml'] },
        'plain/ns.yaml': namespace('_'),
      },
      [],
    ],
    [
      'a path that does not exist',
      { ...PLAIN, 'apps/b.yaml': folderApp('b', 'gone') },
      [expect.stringMatching(/^render-failed apps\/b/)],
    ],
    ['a chart that needs a CRD that nothing brings', INSISTING, [expect.stringMatching(/^render-failed/)]],
    [
      'a chart that needs a CRD that an unrendered one may bring',
      {
        ...INSISTING,
        'apps/b.yaml': application('b', {
          repoURL: 'https://charts.example.com',
          chart: 'b',
          targetRevision: '1.0.0',
        }),
      },
      [],
    ],
    ['one name in two namespaces', { ...PLAIN, 'apps/b.yaml': folderApp('b', 'plain') }, []],
    [
      'one object in two forms',
      {
        ...PLAIN,
        'apps/b.yaml': folderApp('b', 'more', {}, { spec: { destination: { namespace: 'a' } } }),
        'more/a.yaml': settings('a', { b: '1' }),
      },
      [expect.stringMatching(/^multiple-owners more/)],
    ],
    [
      'one object on two clusters',
      {
        ...PLAIN,
        'apps/b.yaml': folderApp(
          'b',
          'more',
          {},
          { spec: { destination: { namespace: 'a', server: 'https://b.example.com' } } },
        ),
        'more/a.yaml': settings('a', { b: '1' }),
      },
      [],
    ],
  ])('%s', async (_, files, expected) => {
    const { code, json } = await check(files);
    const errors = json.findings.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ rule, file, line }) => `${rule} ${file}:${line}`)).toEqual(expected);
    expect(code).toBe(expected.length);
  });

  test('a file that holds only volumes is judged', async () => {
    const { json } = await check({ 'volumes.yaml': documents(volume('a'), volume('b')) }, 'volumes.yaml');
    expect(json.findings).toMatchObject([{ rule: 'shared-volume-handle' }]);
  });

  test('a run that renders no Application is no pass', async () => {
    expect(
      (await check({ 'root.yaml': folderApp('root', '.', { plugin: { name: 'helmfile' } }) })).code,
    ).toBe(2);
  });

  test('roots, defaults and waivers come from stowage.yaml', async () => {
    const allow = ['a', 'b'].map((name) => ({
      rule: 'dead-value',
      target: `Application/${name}`,
      reason: 'Known.',
    }));
    const workspace = repository({
      ...umbrella('echo:\n  colour: 2\n'),
      'stowage.yaml': { roots: ['root.yaml'], defaults: { kubernetes: '1.29' }, allow },
    });
    const { code, stdout } = await workspace.run(['check'], { env, cwd: workspace.path('apps') });
    expect(stdout).toMatch(
      /unused-waiver {2}Application\/b[^]*\n2 of 2 Applications judged: .* Kubernetes 1\.29.* 1 waived/,
    );
    expect(code).toBe(0);
    expect(await workspace.run(['synth'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('repo.url'),
    });
  });

  test('init --roots adds two files, after which the commands need no path', async () => {
    const workspace = repository(PLAIN);
    expect((await workspace.run(['init', '--roots', 'absent'])).code).toBe(2);
    expect((await workspace.run(['init', '--roots', 'root.yaml'])).code).toBe(0);
    expect(workspace.git('status', '--short', '-uall')).toBe(
      '?? .github/workflows/stowage.yaml\n?? stowage.yaml',
    );
    expect(workspace.read('.github/workflows/stowage.yaml')).not.toMatch(/npm ci|synth/);
    for (const args of [['check'], ['render'], ['diff', '--base', 'HEAD']])
      expect((await workspace.run(args, { env })).code).toBe(0);
  });
});
