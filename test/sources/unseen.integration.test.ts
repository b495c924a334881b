import { chartFiles, under, workload } from '../support/charts';
import { storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';
import { CASCADING, claim, folderApp, NEEDS, repository, settings, toolsEnv } from './support';

const cascading = (name, path = name, source = {}, more = {}) =>
  folderApp(name, path, source, { metadata: CASCADING, ...more });
const DB = { 'apps/db.yaml': cascading('db'), 'db/claim.yaml': claim(), 'db/a.yaml': settings('a') };
const WEB = { 'apps/web.yaml': cascading('web'), 'web/a.yaml': settings('a') };
const NO_CLAIM = { 'db/claim.yaml': undefined };
const EDIT_WEB = { 'web/a.yaml': settings('a', { b: 'c' }) };
const CLAIM = 'error object-removed PersistentVolumeClaim/data';
const NO_ROOT_FILE = { 'root.yaml': 'a: b\n' };
const listing = (...resources) => ({ 'apps/kustomization.yaml': { resources } });
const pod = (image) => workload('Deployment', 'web', { containers: [{ name: 'web', image }] });
const MIRROR = 'http://gitea.example.com/ops/copy.git';
/** A source of Applications that Stowage cannot read. */
const JSONNET_PARENT = {
  'apps/more.yaml': folderApp('more', 'more'),
  'more/apps.jsonnet': "{ kind: 'Application' }",
};
const OPAQUE = (files) => ({
  'apps/odd.yaml': cascading('odd', 'odd', { plugin: { name: 'tanka' } }),
  ...under('odd', files),
});
const encrypted = (values) => ({ ...values, sops: { mac: 'ENC[AES256_GCM,data:bWFj,type:str]' } });
const CIPHER = (data) => `ENC[AES256_GCM,data:${data},type:str]`;
const SOPS = {
  'apps/db.yaml': cascading('db', 'db', { helm: { valueFiles: ['secrets://secrets.yaml'] } }),
  ...under(
    'db',
    chartFiles('db', '1.0.0', {
      claim: claim('{{ .Values.claim }}'),
      a: settings('a', { p: '{{ .Values.password }}' }),
    }),
  ),
  'db/values.yaml': { claim: 'data' },
  'db/secrets.yaml': encrypted({ password: CIPHER('b25l') }),
};
const withBucket = (s3) => ({
  'db/secrets.yaml': encrypted({
    password: CIPHER('b25l'),
    persistence: { s3: { bucket: CIPHER('b25l'), accessKey: CIPHER('b25l'), ...s3 } },
  }),
});

describeWith(NEEDS, 'what a review cannot see', () => {
  const env = toolsEnv();
  const run = (workspace, ...args) => workspace.run([...args, '--offline', '--format', 'json'], { env });
  const diff = (workspace, ...paths) => run(workspace, 'diff', '--base', 'HEAD', ...paths);
  const said = ({ findings }) =>
    findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`);
  const statuses = ({ files }) => Object.fromEntries(files.map(({ path, status }) => [path, status]));

  async function expectVerdict(workspace, paths, expected) {
    const { code, json } = await diff(workspace, ...paths);
    expect(said(json)).toEqual(expected);
    expect(code).toBe(expected.some((line) => line.startsWith('error')) ? 1 : 0);
    return json;
  }

  test.concurrent.each([
    [
      'a claim leaves a folder that is read through a mirror',
      { ...DB, 'apps/db.yaml': cascading('db', 'db', {}, { repoURL: MIRROR }) },
      NO_CLAIM,
      [CLAIM],
    ],
    [
      'a ConfigMap changes in such a folder',
      { ...DB, 'apps/db.yaml': cascading('db', 'db', {}, { repoURL: MIRROR }) },
      { 'db/a.yaml': settings('a', { b: 'c' }) },
      [],
    ],
    [
      'a claim that no known Application reads is removed, and some Applications are hidden',
      { ...JSONNET_PARENT, 'db/claim.yaml': claim() },
      NO_CLAIM,
      ['error not-judged File/db/claim.yaml'],
    ],
    ['the same, with no Application hidden', { ...WEB, 'db/claim.yaml': claim() }, NO_CLAIM, []],
    [
      'a stateless file that no known Application reads changes',
      { ...JSONNET_PARENT, 'web/pod.yaml': pod('web:1') },
      { 'web/pod.yaml': pod('web:2') },
      ['warning not-judged File/web/pod.yaml'],
    ],
    [
      'such a file is the base of an overlay with a claim',
      {
        ...JSONNET_PARENT,
        'base/kustomization.yaml': { resources: ['pod.yaml'] },
        'base/pod.yaml': pod('web:1'),
        'prod/kustomization.yaml': { resources: ['../base', 'claim.yaml'] },
        'prod/claim.yaml': claim(),
      },
      { 'base/pod.yaml': pod('web:2') },
      ['error not-judged File/base/pod.yaml'],
    ],
    [
      'the input of a plugin changes beside a claim',
      OPAQUE({ 'main.jsonnet': '{}', 'claim.libsonnet': "{ kind: 'PersistentVolumeClaim' }" }),
      { 'odd/main.jsonnet': '{ a: 1 }' },
      ['error not-judged Application/odd'],
    ],
    [
      'the input of a plugin changes, and shows no data',
      OPAQUE({ 'main.jsonnet': '{}' }),
      { 'odd/main.jsonnet': '{ a: 1 }' },
      ['warning not-judged Application/odd'],
    ],
    [
      'an Application without a cascade is removed',
      { ...DB, ...WEB, 'apps/db.yaml': folderApp('db', 'db') },
      { 'apps/db.yaml': undefined },
      ['warning object-removed PersistentVolumeClaim/data'],
    ],
    [
      'one that prunes leaves a parent that does not, and so runs on unseen',
      {
        ...DB,
        ...WEB,
        'root.yaml': folderApp('root', 'apps', {}, { spec: { syncPolicy: { automated: {} } } }),
      },
      { 'apps/db.yaml': undefined },
      [CLAIM],
    ],
    [
      'a plugin with data is added',
      WEB,
      OPAQUE({ 'main.jsonnet': "{ kind: 'PersistentVolumeClaim' }" }),
      ['warning not-judged Application/odd'],
    ],
    [
      'the parent of a plugin with data is renamed, so the cascade reaches it',
      {
        'apps/parent.yaml': cascading(
          'parent',
          'parent',
          {},
          { spec: { destination: { namespace: 'argocd' } } },
        ),
        'parent/odd.yaml': cascading('odd', 'odd', { plugin: { name: 'tanka' } }),
        'odd/main.jsonnet': "{ kind: 'PersistentVolumeClaim' }",
      },
      {
        'apps/parent.yaml': cascading(
          'father',
          'parent',
          {},
          { spec: { destination: { namespace: 'argocd' } } },
        ),
      },
      ['error not-judged Application/odd'],
    ],
    [
      'a claim leaves a child of a kustomization that does not build',
      {
        'apps/parent.yaml': folderApp('parent', 'parent'),
        'parent/kustomization.yaml': { resources: ['db.yaml', 'missing.yaml'] },
        'parent/db.yaml': cascading('db'),
        'db/claim.yaml': claim(),
        'db/a.yaml': settings('a'),
      },
      NO_CLAIM,
      [CLAIM],
    ],
    [
      'a file changes in an Application that was broken before',
      { ...WEB, 'web/kustomization.yaml': { resources: ['a.yaml', 'missing.yaml'] } },
      EDIT_WEB,
      ['warning render-failed Application/web'],
    ],
    [
      'the change breaks it',
      WEB,
      { 'web/kustomization.yaml': { resources: ['a.yaml', 'missing.yaml'] } },
      ['error render-failed Application/web'],
    ],
    [
      'a claim is renamed in a chart that has a SOPS file',
      SOPS,
      { 'db/values.yaml': { claim: 'new' } },
      [CLAIM],
    ],
    [
      'a password changes in that file',
      SOPS,
      { 'db/secrets.yaml': encrypted({ password: CIPHER('dHdv') }) },
      ['warning not-judged Application/db'],
    ],
    [
      'the login of a bucket changes in such a file',
      { ...SOPS, ...withBucket({}) },
      withBucket({ accessKey: CIPHER('dHdv') }),
      ['warning not-judged Application/db'],
    ],
    [
      'the bucket changes',
      { ...SOPS, ...withBucket({}) },
      withBucket({ bucket: CIPHER('dHdv') }),
      ['error not-judged Application/db'],
    ],
    [
      'only the recipients of that file change',
      { ...SOPS, ...withBucket({}) },
      { 'db/secrets.yaml': { ...withBucket({})['db/secrets.yaml'], sops: { mac: CIPHER('bmV3'), age: [] } } },
      [],
    ],
    [
      "that file gains the claim's name",
      SOPS,
      { 'db/secrets.yaml': encrypted({ password: CIPHER('b25l'), claim: CIPHER('bmV3') }) },
      ['error not-judged Application/db'],
    ],
  ])('%s', (_, base, change, expected) =>
    expectVerdict(repository(base).write(change), ['root.yaml'], expected),
  );

  test.concurrent.each([
    ['a path that does not exist', { 'root.yaml': folderApp('root', 'app') }, 'Application/root'],
    [
      'a file that does not parse',
      { 'root.yaml': 'apiVersion: v1\nkind: Application\n  a: [\n' },
      'File/root.yaml',
    ],
    ['a kustomization that does not build', listing('web.yaml', 'missing.yaml'), 'Application/root'],
    [
      'a repository that cannot be fetched',
      { 'root.yaml': folderApp('root', 'elsewhere', {}, { repoURL: MIRROR }) },
      'Application/root',
    ],
  ])('a root with %s is never green', async (_, base, target) => {
    const workspace = repository({ ...WEB, ...base }).write({ 'README.md': 'Hello' });
    await expectVerdict(workspace, ['root.yaml'], [`error not-judged ${target}`]);
  });

  test.concurrent('a review that finds no Application is never green', async () => {
    const workspace = new Workspace({ 'class.yaml': storageClass('fast', 'disk.example.com') }).commit();
    for (const result of [await diff(workspace), await diff(workspace, '.'), await run(workspace, 'check')]) {
      expect(result.code).toBe(2);
      expect(result.json.error.message).toMatch(/no Application/);
    }
  });

  test.concurrent('every changed file has a status', async () => {
    const workspace = repository({ ...DB, ...WEB, ...OPAQUE({ 'main.jsonnet': '{}' }) });
    workspace.write({
      ...EDIT_WEB,
      'README.md': 'Hello',
      'odd/main.jsonnet': '[]',
      'apps/web.yaml': cascading('web', 'web/'),
    });
    const { json } = await diff(workspace, 'root.yaml');
    expect(statuses(json)).toEqual({
      'README.md': 'unused',
      'apps/web.yaml': 'judged',
      'odd/main.jsonnet': 'unseen',
      'web/a.yaml': 'judged',
    });
  });

  test.concurrent('so has every changed file of a generated repository', async () => {
    const cluster = (name) => ({
      extends: ['layers/base.yaml'],
      components: { manual: { type: 'static', storageClasses: { [name]: {} } } },
    });
    const workspace = await Workspace.withCluster(cluster('a'), {
      'layers/base.yaml': { kubernetes: '1.32' },
    }).mustSynth();
    await workspace
      .commit()
      .write({
        'clusters/test.yaml': cluster('b'),
        'layers/base.yaml': { kubernetes: '1.33' },
        'notes.yaml': { a: 1 },
      })
      .mustSynth();
    const { 'notes.yaml': notes, ...others } = statuses((await diff(workspace)).json);
    expect(notes).toBe('unused');
    expect(others).toMatchObject({ 'clusters/test.yaml': 'judged', 'layers/base.yaml': 'judged' });
    expect(new Set(Object.values(others))).toEqual(new Set(['judged']));
  });

  test.concurrent('the summary counts the sources that may hide Applications', async () => {
    const workspace = repository({ ...WEB, ...JSONNET_PARENT }).write(EDIT_WEB);
    const { stdout } = await workspace.run(['diff', '--base', 'HEAD', '--offline', 'root.yaml'], { env });
    expect(stdout).toContain('1 source that may hold more Applications could not be read.');
  });

  describe('the roots as they are deployed', () => {
    const LISTED = { ...NO_ROOT_FILE, ...DB, ...WEB, ...listing('db.yaml', 'web.yaml') };
    const RETIRED = { ...LISTED, ...listing('web.yaml') };
    const OVERLAYS = {
      ...NO_ROOT_FILE,
      ...DB,
      ...listing('db.yaml'),
      'dev/kustomization.yaml': { resources: ['../apps', 'web.yaml'] },
      'dev/web.yaml': WEB['apps/web.yaml'],
      'web/a.yaml': settings('a'),
    };
    const CHART_OF_APPS = {
      ...NO_ROOT_FILE,
      ...under('boot/apps', chartFiles('apps', '1.0.0', { db: cascading('db-{{ .Values.env }}', 'db') })),
      'boot/apps/values.yaml': { env: 'prod' },
      'db/claim.yaml': claim(),
      'db/a.yaml': settings('a'),
    };
    // The root lies beside the kustomization that installs Argo CD, which lists one Application of its own.
    const BESIDE = {
      ...NO_ROOT_FILE,
      ...DB,
      'argocd/kustomization.yaml': { resources: ['web.yaml'] },
      'argocd/web.yaml': WEB['apps/web.yaml'],
      'web/a.yaml': settings('a'),
      'argocd/root.yaml': folderApp('root', 'apps'),
    };

    test.concurrent.each([
      ['an entry is commented out', LISTED, listing('web.yaml'), ['apps'], [CLAIM]],
      ['the same, with no path', LISTED, listing('web.yaml'), [], [CLAIM]],
      [
        'the last entry is commented out',
        { ...LISTED, ...listing('db.yaml'), 'apps/web.yaml': 'a: b' },
        listing(),
        [],
        [CLAIM],
      ],
      ['a stateless entry is commented out', LISTED, listing('db.yaml'), ['apps'], []],
      [
        'a file that is not listed is deleted',
        RETIRED,
        { 'apps/db.yaml': undefined, ...NO_CLAIM },
        ['apps'],
        [],
      ],
      [
        'a claim leaves below a kustomization whose parent has lost its file',
        {
          ...RETIRED,
          ...listing('web.yaml', 'parent.yaml'),
          'apps/data/kustomization.yaml': { resources: ['db.yaml'] },
          'apps/data/db.yaml': cascading('db'),
          'apps/db.yaml': 'a: b',
          'top.yaml': folderApp('root', 'apps'),
        },
        NO_CLAIM,
        [],
        [CLAIM],
      ],
      ['that file is named as a root', RETIRED, NO_CLAIM, ['apps', 'apps/db.yaml'], [CLAIM]],
      [
        'an overlay drops its base',
        OVERLAYS,
        { 'dev/kustomization.yaml': { resources: ['web.yaml'] } },
        [],
        [CLAIM],
      ],
      ['a chart of Applications lies in a subfolder', CHART_OF_APPS, NO_CLAIM, [], [CLAIM]],
      [
        'that chart renames its Application',
        CHART_OF_APPS,
        { 'boot/apps/values.yaml': { env: 'live' } },
        ['.'],
        [CLAIM],
      ],
      ['an app of apps lies beside a kustomization', BESIDE, NO_CLAIM, [], [CLAIM]],
    ])('%s', async (_, base, change, paths, expected) => {
      const { json } = await diff(repository(base).write(change), ...paths);
      expect(said(json).filter((line) => line.startsWith('error'))).toEqual(expected);
    });

    test.concurrent.each([['check'], ['render'], ['diff', '--base', 'HEAD']])(
      '%s says which roots it took',
      async (...args) => {
        const workspace = repository({ ...DB, ...WEB });
        const { stdout } = await workspace.run([...args, '--offline'], { env });
        expect(stdout).toContain('Found the roots in root.yaml.');
        expect((await run(workspace, ...args)).json.roots).toEqual(['root.yaml']);
      },
    );
  });

  describe('a change to the settings', () => {
    const CLUSTER = { components: { manual: { type: 'static', storageClasses: { host: {} } } } };
    const both = async () => {
      const files = {
        'stowage.yaml': `${SETTINGS}roots: [root.yaml]\n`,
        'root.yaml': folderApp('root', 'apps'),
        ...DB,
      };
      return (await Workspace.withCluster(CLUSTER, files).mustSynth()).commit();
    };

    test.concurrent('roots that are dropped are judged once more', async () => {
      const workspace = (await both()).write({ 'stowage.yaml': SETTINGS });
      await expectVerdict(workspace, [], []);
      await expectVerdict(workspace.write(NO_CLAIM), [], [CLAIM]);
    });

    test.concurrent('roots that replace the default are judged together with it', async () => {
      const workspace = repository({ ...DB, 'other.yaml': cascading('web'), 'web/a.yaml': settings('a') });
      await expectVerdict(
        workspace.write({ 'stowage.yaml': { roots: ['other.yaml'] }, ...NO_CLAIM }),
        [],
        [CLAIM],
      );
    });

    test.concurrent('the last generated cluster cannot leave unseen', async () => {
      const workspace = (await both()).write({ clusters: undefined, dist: undefined });
      workspace.git('remote', 'add', 'origin', REPO_URL);
      expect(said((await diff(workspace)).json)).toContain('error object-removed StorageClass/host');
    });
  });
});
