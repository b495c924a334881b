import { cpSync, existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { brief, NFS, withClass } from '../support/components';
import { PROJECT, start, Workspace } from '../support/workspace';

const CLASS = 'dist/test/classes/storageclass-fast.yaml';
const synthesized = (files = {}) => Workspace.withCluster(withClass(NFS), files).mustSynth();

test('unchanged files are not rewritten, also in a Windows checkout', async () => {
  const workspace = await synthesized();
  workspace.write({ [CLASS]: workspace.read(CLASS).replaceAll('\n', '\r\n') });
  const stamps = () =>
    Object.keys(workspace.tree()).map((path) => statSync(workspace.path(`dist/${path}`)).mtimeMs);
  const before = stamps();
  expect((await workspace.synth()).data).toMatchObject({ written: [], removed: [] });
  expect(stamps()).toEqual(before);
});

test('stale generated files go with their empty folders, and foreign files stay', async () => {
  const foreign = { 'README.md': 'mine', 'gone/apps/mine.yaml': 'kind: Mine', 'test/apps/empty.yaml': '' };
  const workspace = await synthesized({ 'clusters/gone.yaml': {} });
  new Workspace(foreign, workspace.path('dist'));
  await workspace.write({ 'clusters/gone.yaml': undefined, 'clusters/test.yaml': {} }).mustSynth();
  expect(Object.keys(workspace.tree())).toEqual([
    ...Object.keys(foreign),
    'test/root/application-storage-root.yaml',
    'test/root/appproject-storage-root.yaml',
  ]);
  expect(readdirSync(workspace.path('dist/test'))).toEqual(['apps', 'root']);
});

test('a foreign file in the way is refused, and an edited or conflicted one is restored', async () => {
  const workspace = await synthesized();
  const good = workspace.read(CLASS);
  expect(brief((await workspace.write({ [CLASS]: 'mine' }).synth()).findings)).toEqual([
    `error foreign-file File/${CLASS}`,
  ]);
  expect(workspace.read(CLASS)).toBe('mine');
  for (const text of [`${good}more: 1\n`, `<<<<<<< HEAD\n${good}`, '']) {
    expect((await workspace.write({ [CLASS]: text }).mustSynth()).read(CLASS)).toBe(good);
  }
});

test.each(['dist', 'dist/test', 'dist/test/classes', CLASS])(
  'a link at %s is never written through',
  async (path) => {
    const workspace = await synthesized();
    const outside = new Workspace();
    cpSync(workspace.path(path), outside.path('target'), { recursive: true });
    symlinkSync(outside.path('target'), workspace.write({ [path]: undefined }).path(path));
    const before = outside.tree('.');
    const { findings } = await workspace
      .write({ 'clusters/test.yaml': withClass(NFS, { default: true }) })
      .synth();
    expect(findings).toMatchObject([{ rule: 'foreign-file', file: path }]);
    expect(outside.tree('.')).toEqual(before);
  },
);

test('--check names each file that is out of date, and writes nothing', async () => {
  const workspace = await synthesized();
  expect((await workspace.run(['synth', '--check'])).code).toBe(0);
  const before = workspace.tree();
  workspace.write({
    'clusters/test.yaml': {
      components: { one: { ...NFS, version: '4.13.2', storageClasses: { slow: {} } } },
    },
  });
  const { code, json } = await workspace.run(['synth', '--check', '--format', 'json']);
  expect(code).toBe(1);
  expect(json.findings.map(({ message }) => message)).toEqual([
    'dist/test/apps/application-one.yaml is out of date.',
    `${CLASS} is no longer generated.`,
    'dist/test/classes/storageclass-slow.yaml is missing.',
  ]);
  expect(workspace.tree()).toEqual(before);
});

test('--cluster neither reads nor touches the others', async () => {
  const workspace = await synthesized({ 'clusters/other.yaml': {} });
  const before = workspace.tree('dist/other');
  workspace.write({ 'clusters/other.yaml': '[', 'clusters/test.yaml': {} });
  expect((await workspace.synth({ cluster: ['test'] })).findings).toEqual([]);
  expect(workspace.tree('dist/other')).toEqual(before);
  expect(existsSync(workspace.path(CLASS))).toBe(false);
  await expect(workspace.synth({ cluster: ['tset'] })).rejects.toMatchObject({ hint: 'Did you mean test?' });
});

test('the bytes depend on no key order', async () => {
  const workspace = await Workspace.withExamples().mustSynth();
  const inputs = Object.entries(workspace.tree('clusters')).map(([name, text]) => [
    `clusters/${name}`,
    load(text),
  ]);
  const shuffle = (value, random) => {
    if (Array.isArray(value)) return value.map((item) => shuffle(item, random));
    if (typeof value !== 'object') return value;
    const ranked = Object.entries(value).map(([key, item]) => ({
      key,
      item: shuffle(item, random),
      rank: random.next().value,
    }));
    return Object.fromEntries(ranked.sort((a, b) => a.rank - b.rank).map(({ key, item }) => [key, item]));
  };
  const property = fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat())), async (random) => {
    workspace.write(Object.fromEntries(inputs.map(([file, data]) => [file, shuffle(data, random)])));
    expect((await workspace.synth({ check: true })).findings).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('the bytes depend on no locale or time zone', async () => {
  const workspace = Workspace.withExamples();
  await workspace.run(['synth'], {
    env: { LC_ALL: 'tr_TR.UTF-8', LANG: 'tr_TR.UTF-8', TZ: 'Asia/Tokyo', CDK8S_DISABLE_SORT: '1' },
  });
  expect(workspace.tree()).toEqual(new Workspace({}, PROJECT).tree());
});

describe('cdk8s synth', () => {
  const cdk8s = (workspace, ...args) => {
    workspace.write({
      'cdk8s.yaml': new Workspace({}, PROJECT).read('cdk8s.yaml').replace('bin/', `${PROJECT}/bin/`),
    });
    return start(join(PROJECT, 'node_modules/.bin/cdk8s'), ['synth', '--no-check-upgrade', ...args], {
      cwd: workspace.root,
    }).done;
  };

  test('publishes the examples, and keeps dist/ when the input breaks', async () => {
    const workspace = Workspace.withExamples();
    expect(await cdk8s(workspace)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('0 errors, 0 warnings'),
    });
    const published = workspace.tree();
    expect(published).toEqual(new Workspace({}, PROJECT).tree());

    workspace.edit('clusters/homelab.yaml', ' server:', ' sevrer:');
    for (const args of [[], ['--stdout']]) {
      const { code, stderr } = await cdk8s(workspace, ...args);
      expect(code).toBe(1);
      expect(stderr).toContain('Did you mean server?');
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(workspace.tree()).toEqual(published);
    }
  });

  test('--stdout separates the documents', async () => {
    const { stdout } = await cdk8s(Workspace.withCluster({}), '--stdout');
    expect(stdout.match(/^---$|^kind: /gm)).toEqual(['---', 'kind: ', '---', 'kind: ']);
  });
});
