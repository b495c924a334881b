import { existsSync, symlinkSync } from 'node:fs';
import { load } from 'js-yaml';
import { claim, folderApp, repository, settings } from '../sources/support';
import { NFS, withClass } from '../support/components';
import { BIN, SETTINGS, start, Workspace } from '../support/workspace';

const REVIEW = ['--base', 'HEAD', '--no-render'];
const run = (workspace, command, ...args) => workspace.run([command, ...REVIEW, '--format', 'json', ...args]);
const acceptAll = (workspace, ...args) => run(workspace, 'accept', '--all', '--reason', 'Planned.', ...args);
const errors = async (workspace, ...args) =>
  (await run(workspace, 'diff', ...args)).json.findings.filter(({ severity }) => severity === 'error');
const waiversIn = (workspace, file) => (load(workspace.read(file)) as { allow }).allow;
const written = ({ json }) =>
  json.accepted.map(({ action, file, cluster }) => `${action} ${file} ${cluster}`);

const changed = async (before, after) =>
  (await new Workspace({ 'stowage.yaml': SETTINGS, ...before }).mustSynth())
    .commit()
    .write(after)
    .mustSynth();
const IMMUTABLE = ['immutable-field', 'StorageClass/fast'];
const OLD = { rule: IMMUTABLE[0], target: IMMUTABLE[1], change: '0123456789ab', reason: 'Old.' };
const archiving = (cluster = {}) => withClass(NFS, { onDelete: 'archive' }, cluster);
const oneCluster = (after: object = archiving()) =>
  changed({ 'clusters/a.yaml': withClass(NFS) }, { 'clusters/a.yaml': after });

async function expectSettled(workspace, ...args) {
  expect(await errors(workspace, ...args)).toEqual([]);
  expect(await acceptAll(workspace, ...args)).toMatchObject({ code: 0, json: { accepted: [] } });
}

test("a waiver goes into the cluster's own file, and its reason stays text", async () => {
  const workspace = await oneCluster();
  const [before, reason] = [workspace.read('clusters/a.yaml'), 'It\'s "new": see #1\nand $HOME'];
  const { code, stdout } = await workspace.run(['accept', ...REVIEW, ...IMMUTABLE, '--reason', reason]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/clusters\/a.yaml +added +immutable-field/)]);
  expect(workspace.read('clusters/a.yaml').startsWith(before)).toBe(true);
  expect(waiversIn(workspace, 'clusters/a.yaml')).toEqual([{ ...OLD, change: expect.any(String), reason }]);
  await expectSettled(workspace);
  expect(await run(workspace, 'accept', ...IMMUTABLE)).toMatchObject({ code: 0, json: { accepted: [] } });
  expect((await workspace.run(['synth', '--check'])).code).toBe(0);
});

test('a path into dist/ stands for its cluster', async () => {
  const workspace = await oneCluster();
  expect(written(await acceptAll(workspace, 'dist/a/root'))).toEqual(['added clusters/a.yaml a']);
  await expectSettled(workspace);
});

test('a file that other clusters read gets no waiver, and a removed cluster has none', async () => {
  const extending = { extends: ['clusters/layer.yaml'] };
  const workspace = new Workspace({
    'stowage.yaml': SETTINGS,
    'clusters/layer.yaml': withClass(NFS),
    'clusters/own.yaml': extending,
    'clusters/linked.yaml': extending,
    'clusters/gone.yaml': withClass(NFS),
  });
  symlinkSync('linked.yaml', workspace.path('clusters/link.yaml'));
  await workspace.mustSynth();
  await workspace
    .commit()
    .write({ 'clusters/layer.yaml': archiving(), 'clusters/gone.yaml': undefined })
    .mustSynth();
  expect(written(await acceptAll(workspace)).sort()).toEqual([
    'added clusters/own.yaml own',
    ...['gone', 'layer', 'link', 'linked'].map((cluster) => `added stowage.yaml ${cluster}`),
  ]);
  expect(waiversIn(workspace, 'stowage.yaml').every(({ cluster }) => cluster)).toBe(true);
  await expectSettled(workspace);
});

test('a TypeScript cluster is waived in stowage.yaml, with the reason of its outdated waiver', async () => {
  const main = (props, storageClass) => `import { App } from 'cdk8s';
    import { Cluster, CsiDriverNfs } from 'cdk8s-stowage';
    const app = new App();
    new CsiDriverNfs(new Cluster(app, 'east', ${JSON.stringify(props)}), 'nfs',
      { version: '4.13.1', server: 'nas', share: '/a', storageClasses: { fast: ${storageClass} } });
    export default app;`;
  const files = {
    'stowage.yaml': `${SETTINGS}entry: main.ts\n`,
    '.gitignore': 'node_modules',
    'main.ts': main({}, '{}'),
  };
  const workspace = new Workspace(files).linkPackage();
  await workspace.run(['synth']);
  await workspace
    .commit()
    .write({ 'main.ts': main({ allow: [OLD] }, "{ onDelete: 'archive' }") })
    .run(['synth']);
  expect(written(await run(workspace, 'accept', '--all'))).toEqual(['added stowage.yaml east']);
  expect(waiversIn(workspace, 'stowage.yaml')).toMatchObject([{ cluster: 'east', reason: 'Old.' }]);
  await expectSettled(workspace);
});

test('what cannot be accepted is refused, and nothing is written', async () => {
  const workspace = await oneCluster();
  const before = workspace.read('clusters/a.yaml');
  for (const [args, message] of [
    [['--reason', 'a'], 'either --all'],
    [['--all', ...IMMUTABLE, '--reason', 'a'], 'either --all'],
    [['--all', '--reason', ' '], '--reason is empty'],
    [['--all'], 'needs a reason: immutable-field StorageClass/fast'],
    [['immutable', 'StorageClass/fats', '--reason', 'a'], 'Did you mean immutable-field StorageClass/fast?'],
  ] as const)
    expect(await run(workspace, 'accept', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  expect(workspace.read('clusters/a.yaml')).toBe(before);

  for (const [text, rule] of [
    [before.replace('archive', 'retain'), 'stale-dist'],
    [`${before}componnts: {}\n`, 'unknown-key'],
  ]) {
    const result = await workspace
      .write({ 'clusters/a.yaml': text })
      .run(['accept', ...REVIEW, '--all', '--reason', 'a']);
    expect(result).toMatchObject({ code: 1, stdout: expect.stringContaining(`${rule} cannot be waived`) });
    expect(workspace.read('clusters/a.yaml')).toBe(text);
  }
  const offline = [
    'accept',
    '--base',
    'HEAD',
    '--offline',
    '--cache-dir',
    workspace.path('.git/cache'),
    '--all',
    '--reason',
    'a',
  ];
  workspace.write({ 'clusters/a.yaml': before.replace('4.13.1', '4.13.2') });
  expect((await (await workspace.mustSynth()).run(offline)).code).toBe(2);
  expect(waiversIn(workspace, 'clusters/a.yaml')).toBeUndefined();
});

describe('a waiver whose digest does not fit', () => {
  const twoClusters = (settingsText, b) =>
    changed(
      { 'clusters/a.yaml': withClass(NFS), 'clusters/b.yaml': withClass(NFS) },
      { 'stowage.yaml': settingsText, 'clusters/a.yaml': archiving(), 'clusters/b.yaml': b },
    );
  const SHARED = `${SETTINGS}allow: [${JSON.stringify({ ...OLD, target: 'StorageClass/*' })}]\n`;

  test('is named, and renewed in place with its reason', async () => {
    const workspace = await oneCluster(archiving({ allow: [OLD] }));
    const before = workspace.read('clusters/a.yaml');
    const [{ hint, change }] = await errors(workspace);
    expect(hint).toContain('Its waiver has another digest');
    expect(written(await acceptAll(workspace))).toEqual(['renewed clusters/a.yaml a']);
    expect(workspace.read('clusters/a.yaml').replaceAll('"', '')).toBe(before.replace(OLD.change, change));
    await expectSettled(workspace);
  });

  test.each([
    ['one change', archiving(), 'renewed stowage.yaml b'],
    ['two changes', withClass(NFS, { onDelete: 'retain' }), 'added clusters/b.yaml b'],
  ])('serves two clusters with %s', async (_, b, expected) => {
    const workspace = await twoClusters(SHARED, b);
    expect(written(await run(workspace, 'accept', '--all'))).toEqual(['renewed stowage.yaml a', expected]);
    expect((await run(workspace, 'diff')).json.waived).toMatchObject([
      { reason: 'Old.' },
      { reason: 'Old.' },
    ]);
    await expectSettled(workspace);
  });

  test('is found in the defaults', async () => {
    const workspace = await twoClusters(
      `${SETTINGS}defaults: ${JSON.stringify({ allow: [OLD] })}\n`,
      archiving(),
    );
    expect(written(await run(workspace, 'accept', '--all'))).toEqual([
      'renewed stowage.yaml a',
      'renewed stowage.yaml b',
    ]);
    await expectSettled(workspace);
  });

  test('stays as it is while another cluster needs it, in sight or not', async () => {
    const workspace = await twoClusters(SHARED, archiving());
    await acceptAll(workspace);
    await workspace.write({ 'clusters/b.yaml': withClass(NFS, { onDelete: 'retain' }) }).mustSynth();
    expect((await errors(workspace))[0].outdatedWaiver).toBeUndefined();
    expect(written(await acceptAll(workspace, '--cluster', 'b'))).toEqual(['added clusters/b.yaml b']);
    await expectSettled(workspace);
  });

  test('is passed over once it is spent', async () => {
    const workspace = (await oneCluster(archiving({ allow: [OLD] }))).commit();
    await workspace.edit('clusters/a.yaml', 'archive', 'retain').mustSynth();
    expect((await errors(workspace))[0].hint).not.toContain('digest');
    await acceptAll(workspace);
    expect(waiversIn(workspace, 'clusters/a.yaml')).toMatchObject([OLD, { reason: 'Planned.' }]);
  });
});

describe('with paths', () => {
  const FILES = {
    'apps/db.yaml': folderApp('db', 'db'),
    'db/claim.yaml': claim(),
    'db/a.yaml': settings('a'),
  };
  const removed = (files = {}) => repository({ ...FILES, ...files }).write({ 'db/claim.yaml': undefined });

  test('stowage.yaml is made at the top of the checkout', async () => {
    const workspace = removed();
    const inApps = new Workspace({}, workspace.path('apps'));
    expect((await acceptAll(inApps, 'db.yaml')).json.accepted).toMatchObject([{ file: '../stowage.yaml' }]);
    expect(existsSync(workspace.path('stowage.yaml'))).toBe(true);
    await expectSettled(inApps, 'db.yaml');
    await expectSettled(workspace, 'apps/db.yaml');
  });

  test('a waiver holds for a plugin that may read stowage.yaml', async () => {
    const workspace = removed({ 'apps/db.yaml': folderApp('db', '.', { plugin: { name: 'own' } }) });
    expect((await acceptAll(workspace, 'root.yaml')).json.accepted).toMatchObject([{ rule: 'not-judged' }]);
    await expectSettled(workspace, 'root.yaml');
  });

  test('an error without a digest is waived too, and one error leaves the others', async () => {
    const stray = folderApp('stray', 'stray', {}, { spec: { project: 'closed' } });
    const project = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'AppProject',
      metadata: { name: 'closed', namespace: 'argocd' },
      spec: {},
    };
    const workspace = removed({ 'stowage.yaml': { roots: ['root.yaml'] }, 'apps/project.yaml': project });
    workspace.write({ 'apps/stray.yaml': stray, 'stray/a.yaml': settings('a') });
    expect((await errors(workspace)).map(({ change }) => change)).toContain(undefined);
    expect((await run(workspace, 'accept', 'object-removed', '*/data', '--reason', 'Empty.')).code).toBe(0);
    expect(new Set((await errors(workspace)).map(({ rule }) => rule))).toEqual(new Set(['project-denied']));
    await acceptAll(workspace);
    await expectSettled(workspace);
  });

  test.each(['text', 'markdown', 'github'])('the command in %s runs as it is printed', async (format) => {
    const workspace = removed({ "it's here.yaml": folderApp('root', 'apps') });
    const { stdout } = await workspace.run([
      'diff',
      ...REVIEW,
      "it's here.yaml",
      '--api-versions',
      'a/v1,b/v1',
      '--format',
      format,
    ]);
    const [command, ...others] = stdout.match(/stowage accept --.*/g)!;
    expect([command, ...others]).toEqual([
      `stowage accept --base HEAD --no-render --api-versions a/v1,b/v1 'it'\\''s here.yaml' object-removed PersistentVolumeClaim/data --reason ''`,
    ]);
    expect((await inShell(workspace, command)).code).toBe(2);
    expect((await inShell(workspace, `${command}Empty.`)).code).toBe(0);
    expect(await errors(workspace, "it's here.yaml")).toEqual([]);
  });

  test("the command in a pull request's job names its base branch", async () => {
    const env = { GITHUB_BASE_REF: 'main' };
    const { stdout } = await removed().commit().run(['diff', '--base', 'HEAD^1', 'root.yaml'], { env });
    expect(stdout).toContain('stowage accept --base origin/main root.yaml ');
  });
});

test('a waiver without a digest gets one from the printed command', async () => {
  const workspace = await oneCluster(archiving({ allow: [{ ...OLD, change: undefined }] }));
  const { stdout } = await workspace.run(['diff', ...REVIEW]);
  expect((await inShell(workspace, /stowage accept --.*/.exec(stdout)![0])).code).toBe(0);
  expect((await run(workspace, 'diff')).json).toMatchObject({ findings: [], waived: [{ reason: 'Old.' }] });
});

function inShell(workspace, command) {
  const script = `stowage() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`;
  return start('bash', ['-c', script], { cwd: workspace.root }).done;
}
