import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadAll } from 'js-yaml';
import { Failure, InputError, UncheckedError } from '../../core/errors';
import { locateIn } from '../../src/load/config/layers';
import { surveyKustomization } from '../../src/load/kustomize/survey';
import { Plan } from '../../src/load/kustomize/plan';
import { chartFiles, ChartServer, configMap, under, workload } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { jobFor, KUSTOMIZE_NEEDS, newRun, settings, Site, TOOLS_PATH } from './support';
import { FetchFailure } from '../../src/load/helm/fetch-failure';

const app = (kustomization, files = {}) =>
  new Workspace({ 'app/kustomization.yaml': kustomization, ...files });
const objectsOf = (built) => built.map(({ object }) => object);
const namesOf = (built) => built.map(({ object }) => object.metadata.name);
const component = (more) => ({ apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', ...more });
const builtin = (kind, more) => ({ apiVersion: 'builtin', kind, metadata: { name: 'one' }, ...more });

/** Kustomize on a plain copy of the repository, after the given `kustomize edit` commands. */
function plainBuild(repo, ...edits: string[]) {
  const cwd = `${temporaryFolder()}/app`;
  cpSync(repo.root, dirname(cwd), { recursive: true, verbatimSymlinks: true });
  const kustomize = (line) =>
    execFileSync(tool('kustomize')!, line.split(' '), {
      cwd,
      env: { PATH: TOOLS_PATH },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  for (const edit of edits) kustomize(`edit ${edit}`);
  return loadAll(
    kustomize('build --enable-helm --load-restrictor=LoadRestrictionsNone --helm-kube-version=1.30'),
  );
}

const chart = (line = 'values: {{ toJson .Values | quote }}\nwhere: {{ .Release.Namespace }}') =>
  chartFiles(
    'db',
    '1.0.0',
    { main: configMap('{{ .Release.Name }}', line) },
    { 'values.yaml': { size: 1, disk: { class: 'slow' } } },
  );

describeWith(KUSTOMIZE_NEEDS, 'a Kustomize build', () => {
  const layered = () => {
    const repo = app(
      {
        namePrefix: 'old-',
        resources: ['../base', '../shared/linked.yaml'],
        components: ['../parts/labelled'],
        images: [{ name: 'example/main', newName: 'mirror/main', newTag: '2' }],
        patches: [{ path: '../shared/patch.yaml' }],
        patchesStrategicMerge: ['apiVersion: v1\nkind: ConfigMap\nmetadata: {name: linked}\ndata: {c: d}\n'],
        configMapGenerator: [
          { name: 'files', files: ['../shared/alias.txt', 'key=../shared/a.txt'], envs: ['env'] },
        ],
        transformers: ['../plugins'],
      },
      {
        'app/env': 'A=1\n',
        'base/kustomization.yml': { Resources: ['web.yaml'] },
        'base/web.yaml': workload('Deployment', 'web', {}),
        'base/unused.yaml': settings('unused'),
        'parts/labelled/Kustomization': component({ labels: [{ pairs: { tier: 'one' } }] }),
        'parts/extra/kustomization.yaml': component({ resources: ['extra.yaml'] }),
        'parts/extra/extra.yaml': settings('extra'),
        'plugins/kustomization.yaml': { resources: ['patch.yaml'] },
        'plugins/patch.yaml': builtin('PatchTransformer', {
          path: '../shared/json.yaml',
          target: { kind: 'Deployment' },
        }),
        'shared/json.yaml': [{ op: 'add', path: '/spec/paused', value: true }],
        'shared/a.txt': 'text',
        'shared/real.yaml': settings('linked'),
        'shared/patch.yaml': {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          metadata: { name: 'web' },
          spec: { replicas: 2 },
        },
      },
    );
    symlinkSync('real.yaml', repo.path('shared/linked.yaml'));
    symlinkSync('a.txt', repo.path('shared/alias.txt'));
    return repo;
  };

  test('equals that of Kustomize alone, names the file of each object, and writes nothing', async () => {
    const repo = layered();
    const before = repo.tree('.');
    const built = await newRun().build(repo);
    expect(objectsOf(built)).toEqual(plainBuild(repo));
    expect(built.map(({ file }) => file)).toEqual([
      'app/kustomization.yaml',
      'shared/real.yaml',
      'base/web.yaml',
    ]);
    expect(repo.tree('.')).toEqual(before);
  });

  test('has as inputs what it reads and what it misses, and no more', () => {
    const repo = layered();
    const { inputs } = surveyKustomization(
      jobFor(repo, { components: ['../parts/gone'], ignoreMissingComponents: true }),
    );
    expect(inputs).toEqual(
      expect.arrayContaining(['parts/gone', 'shared/linked.yaml', 'base/kustomization.yaml']),
    );
    expect(Object.keys(repo.tree('.')).filter((path) => !inputs.includes(path))).toEqual([
      'base/unused.yaml',
      'parts/extra/extra.yaml',
      'parts/extra/kustomization.yaml',
    ]);
  });

  test.each([
    [
      { namePrefix: 'a-', nameSuffix: '-z', namespace: 'n' },
      ['set nameprefix a-', 'set namesuffix -- -z', 'set namespace n'],
    ],
    [{ images: ['example/main=*:$ARGOCD_APP_NAME'] }, ['set image example/main=*:shop']],
    [{ images: ['example/main=host:5000/x@sha256:12'] }, ['set image example/main=host:5000/x@sha256:12']],
    [
      { images: ['example/main:3'], replicas: [{ name: 'web', count: '5' }] },
      ['set image example/main:3', 'set replicas web=5'],
    ],
    [
      { commonLabels: { a: '${ARGOCD_APP_NAMESPACE}' }, commonAnnotations: { b: '$C' } },
      ['add label a:sales', 'add annotation b:$C'],
    ],
    [
      { commonLabels: { a: 'b' }, labelWithoutSelector: true, labelIncludeTemplates: true },
      ['add label --without-selector --include-templates a:b'],
    ],
    [
      { components: ['../parts/extra', '../gone'], ignoreMissingComponents: true },
      ['add component ../parts/extra'],
    ],
  ])("takes the Application's %j as kustomize edit does", async (options, edits) => {
    const repo = layered().write({ 'base/kustomization.yml': { resources: ['web.yaml'] } });
    expect(objectsOf(await newRun().build(repo, options))).toEqual(plainBuild(repo, ...edits));
  });

  test('is cached by content', async () => {
    const [files, cacheDir] = [{ 'app/a.yaml': settings('a') }, temporaryFolder()];
    const builds = async (repo) => {
      const { build, tools } = newRun({ cacheDir });
      return [namesOf(await build(repo)), tools.calls.includes('kustomize build')];
    };
    expect(await builds(app({ resources: ['a.yaml'] }, files))).toEqual([['a'], true]);
    expect(await builds(app({ resources: ['a.yaml'] }, files))).toEqual([['a'], false]);
    expect(await builds(app({ resources: ['a.yaml'] }, { 'app/a.yaml': settings('b') }))).toEqual([
      ['b'],
      true,
    ]);
  });

  test('falls back on kubectl, and says what to install without either', async () => {
    const kubectl = `${temporaryFolder()}/kubectl`;
    const script = `#!/bin/sh\n[ $1 = version ] && exec echo Kustomize Version: v5.8.1\nshift; exec ${tool('kustomize')} build "$@"\n`;
    writeFileSync(kubectl, script, { mode: 0o755 });
    const repo = app({ resources: ['a.yaml'] }, { 'app/a.yaml': settings('a') });
    expect(namesOf(await newRun({}, { kubectl }).build(repo))).toEqual(['a']);
    const error = await newRun({}, {})
      .build(repo)
      .catch((one) => one);
    expect(error).toBeInstanceOf(Failure);
    expect(error.hint).toContain('Install Kustomize');
  });

  test.each([
    ['a missing file', { resources: ['gone.yaml'] }, 'app/gone.yaml'],
    ['no content', { kind: 'Kustomization', resources: null }, 'is empty'],
    ['a base that is no YAML', { resources: ['../broken'] }, 'in broken, '],
    [
      'a value of the wrong type',
      { resources: ['a.yaml'], patches: [{ patch: JSON.stringify(settings('a', { a: { b: 'hunter2' } })) }] },
      'wrong node kind',
    ],
    ['a cycle', { resources: ['../loop'] }, 'cycle detected'],
    ['an unknown field', { resorces: ['a.yaml'] }, 'unknown field "resorces"'],
    ['the same object twice', { resources: ['a.yaml', '../base'] }, 'already registered id'],
    ['a bad literal', { secretGenerator: [{ name: 's', literals: ['a=hunter2', 'b'] }] }, 'literal sources'],
    ['a bad patch', { patches: [{ patch: 'stringData: {a: hunter2}' }] }, 'unable to parse'],
    ['an object without a name', { resources: ['nameless.yaml'] }, 'missing metadata.name'],
    ['an object without a kind', { resources: ['kindless.yaml'] }, 'missing'],
    [
      'a number as a version',
      { helmCharts: [{ name: 'db', repo: 'https://charts.example.com', version: 1.5 }] },
      'wrong type',
    ],
    ['a chart that fails', { helmCharts: [{ name: 'db' }] }, 'size is needed'],
  ])('fails as under Argo CD on %s, and quotes no content', async (_, kustomization, message) => {
    const repo = app(kustomization, {
      'app/a.yaml': settings('a'),
      'app/nameless.yaml': { apiVersion: 'v1', kind: 'Secret', stringData: { a: 'hunter2' } },
      'app/kindless.yaml': { stringData: { a: 'hunter2' } },
      'base/kustomization.yaml': { resources: ['../app/a.yaml'] },
      'broken/kustomization.yaml': { resources: ['a.yaml'] },
      'broken/a.yaml': 'a: hunter2: b',
      'loop/kustomization.yaml': { resources: ['../app'] },
      ...under('app/charts/db', chart('a: {{ fail "size is needed" }}')),
    });
    const error = await newRun()
      .build(repo)
      .catch((one) => one);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
    expect(error.message).not.toMatch(/hunter2|stowage-|repository-\d|kustomize-helm/);
  });

  describe('of a repository that is not trusted', () => {
    const exec = { 'config.kubernetes.io/function': 'exec:\n  path: ./run.sh\n' };
    test.each([
      ['a resource', { resources: ['../../outside.yaml'] }],
      ['a key in another case', { RESOURCES: ['../../outside.yaml'] }],
      ['a link', { resources: ['link.yaml'] }],
      ['a linked folder', { resources: ['up/outside.yaml'] }],
      ['a generator', { configMapGenerator: [{ name: 'a', files: ['a=OUTSIDE'] }] }],
      ["Git's own files", { configMapGenerator: [{ name: 'a', files: ['../.git/config'] }] }],
      [
        'a built-in plugin',
        { transformers: [JSON.stringify(builtin('PatchTransformer', { Path: 'OUTSIDE' }))] },
      ],
      ['a values file', { helmCharts: [{ name: 'db', valuesFile: '../../outside.yaml' }] }],
      ['chartHome', { helmGlobals: { chartHome: '../..' }, helmCharts: [{ name: 'db' }] }],
      ['a link in a chart', { helmCharts: [{ name: 'leaky' }] }],
      ['a flag as a release name', { helmCharts: [{ name: 'db', releaseName: '--post-renderer=./run.sh' }] }],
      ['a template as a release name', { helmCharts: [{ name: 'db', nameTemplate: '{{ env "HOME" }}' }] }],
      ['an exec function', { generators: ['ksops.yaml'] }],
    ])('refuses %s', async (_, kustomization) => {
      const outer = new Workspace({ 'outside.yaml': settings('outside') });
      const repo = new Workspace(
        {
          'app/kustomization.yaml': JSON.stringify(kustomization).replace(
            'OUTSIDE',
            outer.path('outside.yaml'),
          ),
          'app/ksops.yaml': {
            apiVersion: 'viaduct.ai/v1',
            kind: 'ksops',
            metadata: { name: 'a', annotations: exec },
          },
          '.git/config': 'token',
          ...under('app/charts/db', chart()),
          ...under('app/charts/leaky', chart()),
        },
        outer.path('repo'),
      );
      writeFileSync(repo.path('app/run.sh'), `#!/bin/sh\ntouch ${outer.path('ran')}\n`, { mode: 0o755 });
      symlinkSync('../../outside.yaml', repo.path('app/link.yaml'));
      symlinkSync('../..', repo.path('app/up'));
      symlinkSync(outer.path('outside.yaml'), repo.path('app/charts/leaky/templates/leak.yaml'));
      expect(surveyKustomization(jobFor(repo)).inputs).toContain('app/kustomization.yaml');
      await expect(newRun().build(repo)).rejects.toBeInstanceOf(UncheckedError);
      expect(existsSync(outer.path('ran'))).toBe(false);
    });
  });

  describe('with helmCharts', () => {
    let server;
    beforeAll(async () => (server = await new ChartServer().start()).publish(chart()));
    afterAll(() => server.stop());

    test.each([undefined, 'merge', 'replace'])(
      'merges values as Kustomize does, with valuesMerge %s',
      async (valuesMerge) => {
        const entry = {
          name: 'db',
          releaseName: 'one',
          valuesFile: '../values.yaml',
          additionalValuesFiles: ['more.yaml'],
        };
        const valuesInline = { size: 3, list: [2], disk: { class: null, fast: true } };
        const repo = app(
          { namespace: 'data', helmCharts: [{ ...entry, valuesInline, valuesMerge }, { name: 'db' }] },
          {
            'values.yaml': { size: 2, list: [1], disk: { class: 'ssd' } },
            'app/more.yaml': { more: 1 },
            ...under('app/charts/db', chart()),
          },
        );
        const built = await newRun().build(repo);
        expect(objectsOf(built)).toEqual(plainBuild(repo));
        expect(built.map((one) => one.chart)).toEqual([0, 1]);
        const { charts } = surveyKustomization(jobFor(repo));
        expect(charts.map(({ releaseName }) => releaseName)).toEqual(namesOf(built));
        const { size, list, more } = JSON.parse(objectsOf(built)[0].data.values);
        expect(charts[0]!.values).toMatchObject({ size, list, more });
        expect(locateIn(charts[0]!.layers, ['values', 'more'])).toEqual({ file: 'app/more.yaml', line: 1 });
      },
    );

    test('takes charts from the store, and gives a shared base the namespace of each overlay', async () => {
      const repo = app(
        { resources: ['../a', '../b'] },
        {
          'a/kustomization.yaml': { namespace: 'a', namePrefix: 'a-', resources: ['../base'] },
          'b/kustomization.yaml': { namespace: 'b', namePrefix: 'b-', resources: ['../base'] },
          'base/kustomization.yaml': { helmCharts: [{ name: 'db', repo: server.url, version: '1.0.0' }] },
        },
      );
      const cacheDir = temporaryFolder();
      await expect(newRun({ cacheDir, offline: true }).build(repo)).rejects.toBeInstanceOf(FetchFailure);
      const built = await newRun({ cacheDir }).build(repo);
      expect(built).toMatchObject(
        ['a', 'b'].map((where, index) => ({
          object: { data: { where } },
          chart: index,
          file: 'base/kustomization.yaml',
        })),
      );
      server.requests.length = 0;
      expect(await newRun({ cacheDir, offline: true }).build(repo, { nameSuffix: '-new' })).toHaveLength(2);
      expect(server.requests).toEqual([]);
    });

    test('makes random text steady', async () => {
      const repo = app(
        { helmCharts: [{ name: 'db' }] },
        under('app/charts/db', chart('a: {{ randAlpha 1 | quote }}\nb: c')),
      );
      expect(await newRun().build(repo)).toMatchObject([
        { object: { data: { a: '(random)', b: 'c' } }, chart: 0 },
      ]);
    });
  });

  describe('with remotes', () => {
    let site: Site;
    beforeEach(async () => (site = await new Site().start()));
    afterEach(() => site.stop());

    test('fetches bases and files, and clones no commit twice', async () => {
      site.files.write({ 'v1.2.3/file.yaml': settings('file') });
      const resources = ['a.yaml', `${site.url}/v1.2.3/file.yaml`];
      const url = site.publish(
        new Workspace({ 'base/kustomization.yaml': { resources }, 'base/a.yaml': settings('a') }),
      );
      const [repo, cacheDir] = [app({ resources: [`${url}//base?ref=v1.0.0`] }), temporaryFolder()];
      expect(new Plan(jobFor(repo)).finder.pendingUrls.size > 0).toBe(true);
      await expect(newRun({ cacheDir, offline: true }).build(repo)).rejects.toBeInstanceOf(FetchFailure);
      expect(site.requests).toEqual([]);
      expect(await newRun({ cacheDir }).build(repo)).toEqual([
        { object: settings('a') },
        { object: settings('file') },
      ]);
      site.requests.length = 0;
      expect(namesOf(await newRun({ cacheDir }).build(repo, { namePrefix: 'x' }))).toEqual(['xa', 'xfile']);
      expect(site.requests).toEqual(['/team/bases.git/info/refs', '/v1.2.3/file.yaml']);
      expect(await newRun({ cacheDir }).build(app({ resources: [`${url}/base`] }))).toHaveLength(2);
    });

    test('holds a remote base to the same checks, and takes none from this machine', async () => {
      const remote = new Workspace({ 'kustomization.yaml': { resources: ['../other.yaml'] } });
      await expect(newRun().build(app({ resources: [site.publish(remote)] }))).rejects.toBeInstanceOf(
        UncheckedError,
      );
      await expect(newRun().build(app({ resources: [`file://${remote.root}`] }))).rejects.toThrow(
        'not the URL of a Git server',
      );
    });
  });
});
