import { chartFiles, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';

const CHART = chartFiles(
  'app',
  '1.0.0',
  {
    main: configMap(
      'main',
      'port: "{{ .Values.port }}"\n{{ if .Values.fail }}{{ fail (print "bad " .Values.password) }}{{ end }}',
    ),
  },
  { 'values.yaml': { port: 1 } },
);
const SOURCE = 'repoURL: https://charts.example.com, chart: app, targetRevision: 1.0.0';
const HEAD = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: app }
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: app }
`;
const withHelm = (helm) =>
  `${HEAD}  source:\n    repoURL: https://charts.example.com\n    chart: app\n    targetRevision: 1.0.0\n    helm:\n${helm.replace(/^/gm, '      ')}\n`;
const storageClass = (name, more = '') =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: ${name}\n${more}provisioner: kubernetes.io/no-provisioner\n`;
const DEFAULT = '  annotations: { storageclass.kubernetes.io/is-default-class: "true" }\n';

describeWith(HELM_NEEDS, "anybody's manifests", () => {
  const env = helmEnv();
  const run = (files, args = ['apps', '--format', 'json'], options = {}) =>
    new Workspace({ ...under('charts/app-1.0.0', CHART), ...files }).run(
      ['check', '--charts', 'charts', '--kube-version', '1.30', ...args],
      { env, ...options },
    );
  const places = async (files) =>
    (await run(files)).json.findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`);

  test.each([
    ['valuesObject', 'valuesObject:\n  port: 2\n  prot: 2', ['dead-value apps/a.yaml:14']],
    ['values', 'values: |\n  port: 2\n  prot: 2', ['dead-value apps/a.yaml:14']],
    [
      'parameters',
      'parameters:\n  - { name: port, value: "2000000" }\n  - { name: prot, value: "2" }',
      ['dead-value apps/a.yaml:14'],
    ],
    [
      'values beside valuesObject',
      'values: "port: 3"\nvaluesObject: { port: 2 }',
      ['dead-value apps/a.yaml:11'],
    ],
    ['values that are no YAML', 'values: "port: ["', ['render-failed apps/a.yaml:11']],
    [
      'parameters as a map',
      'parameters: { port: 2 }',
      ['render-failed apps/a.yaml:11', 'sync-refused apps/a.yaml:12'],
    ],
    ['a misspelt field', 'valueObject: { port: 2 }', ['unknown-key apps/a.yaml:12']],
    ['clean values', 'valuesObject: { port: 2 }', []],
  ])('%s', async (_, helm, expected) => {
    expect(await places({ 'apps/a.yaml': withHelm(helm) })).toEqual(expected);
  });

  test('several sources, with a values file of this checkout', async () => {
    const application = `${HEAD}  sources:\n    - { ${SOURCE}, helm: { valueFiles: [$values/values/app.yaml] } }\n    - { repoURL: https://git.example.com/a.git, ref: values }\n`;
    expect(await places({ 'apps/a.yaml': application, 'values/app.yaml': 'port: 2\nprot: 2\n' })).toEqual([
      'dead-value values/app.yaml:2',
    ]);
    expect((await run({ 'apps/a.yaml': application })).json.skipped).toContainEqual(
      expect.objectContaining({ reason: expect.stringContaining('not in this checkout') }),
    );
  });

  test('a project that denies the repository, with the lines to add', async () => {
    const project =
      'apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: { name: default }\nspec: { sourceRepos: [https://charts.example.com/], destinations: [{ name: in-cluster, namespace: "a*" }] }\n';
    const { json } = await run({ 'apps/a.yaml': `${withHelm('releaseName: app')}---\n${project}` });
    expect(json.findings).toMatchObject([
      {
        rule: 'project-denied',
        line: 5,
        hint: expect.stringContaining('sourceRepos:\n      - "https://charts.example.com"'),
      },
    ]);
  });

  test('a class with a misspelt field or value', async () => {
    const text = `${storageClass('a')}reclaimpolicy: Retain\nvolumeBindingMode: immediate\n`;
    expect(await places({ 'apps/a.yaml': text })).toEqual([
      'unknown-key apps/a.yaml:6',
      'invalid-value apps/a.yaml:7',
    ]);
  });

  test('a misspelt kind is an error, and one Application in two files is not', async () => {
    const text = withHelm('releaseName: app');
    expect(
      await places({
        'apps/a.yaml': text,
        'apps/b.yaml': text,
        'apps/c.yaml': text.replace('Application', 'application'),
      }),
    ).toEqual(['invalid-value apps/c.yaml:2']);
  });

  test('what cannot be judged is listed', async () => {
    const { code, json } = await run({
      'apps/folder.yaml': `${HEAD}  source: { repoURL: https://git.example.com/a.git, path: manifests }\n`,
      'apps/set.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: { name: set }\n',
      'apps/template.yaml': 'kind: Application\nmetadata:\n  name: {{ .Values.name }}\n',
      'apps/unrelated.yaml': '[',
      'apps/class.yaml': storageClass('a'),
    });
    expect({ code, findings: json.findings }).toEqual({ code: 0, findings: [] });
    expect(json.skipped.map(({ file }) => file).sort()).toEqual([
      'apps/folder.yaml',
      'apps/folder.yaml',
      'apps/set.yaml',
      'apps/template.yaml',
    ]);
  });

  test("two clusters' folders do not clash with each other, and one folder's files do", async () => {
    const classes = (folder) => ({ [`apps/${folder}/a.yaml`]: storageClass('a', DEFAULT) });
    expect(await places({ ...classes('east'), ...classes('west') })).toEqual([]);
    expect(await places({ ...classes('east'), 'apps/east/b.yaml': storageClass('b', DEFAULT) })).toEqual([
      'multiple-default-classes apps/east/b.yaml:5',
    ]);
  });

  test("a secret that Helm's reason quotes stays hidden", async () => {
    const { stdout } = await run({
      'apps/a.yaml': withHelm('valuesObject: { fail: true, password: hunter2 }'),
    });
    expect(stdout).toContain('bad (hidden)');
    expect(stdout).not.toContain('hunter2');
  });

  test('a pipe, and GitHub annotations that no text can break out of', async () => {
    const input = withHelm('valuesObject: { "a\\n::error::b%": 1 }');
    expect((await run({}, ['-', '--format', 'json'], { input })).json.findings).toMatchObject([
      { rule: 'dead-value' },
    ]);
    const { stdout } = await run({ 'a,b.yaml': input }, ['a,b.yaml', '--format', 'github']);
    expect(stdout.match(/^::\w+ [^:]*/gm)).toEqual([
      expect.stringMatching(/^::error file=a%2Cb\.yaml,line=\d+,title=dead-value Application\/app$/),
      expect.stringMatching(/^::notice /),
    ]);
  });

  test('nothing to check is not a pass', async () => {
    expect((await run({ 'apps/a.yaml': 'a: 1' })).code).toBe(2);
    expect((await run({}, ['nowhere'])).code).toBe(2);
  });
});
