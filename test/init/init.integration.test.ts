import { load } from 'js-yaml';
import { DRIVERS } from '../../charts/drivers';
import { dependencySpec } from '../../src/commands/init/package-file';
import { PROJECT, REPO_URL, start, Workspace } from '../support/workspace';

const ALL = [
  '--driver',
  DRIVERS.map(({ type }) => type).join(','),
  '--distribution',
  'kubeadm',
  '--cluster',
  'main',
  '--repo',
  REPO_URL,
];
const synth = (workspace) => workspace.run(['synth', '--format', 'json']);

test('with every driver, YAML and TypeScript give the same clean cluster, and the app compiles', async () => {
  const [yaml, typescript] = [new Workspace(), new Workspace()];
  await yaml.run(['init', ...ALL]);
  await typescript.run(['init', '--typescript', ...ALL]);
  for (const workspace of [yaml, typescript.linkPackage()])
    expect((await synth(workspace)).json.findings).toEqual([]);
  expect(Object.values(typescript.tree()).map((text) => load(text))).toEqual(
    Object.values(yaml.tree()).map((text) => load(text)),
  );
  expect(yaml.read('clusters/main.yaml')).toMatch(/# The NFS server\..*\n {4}server: /);

  typescript.write({
    'wrong.ts':
      "import { type NfsSubdirProps as P } from 'cdk8s-stowage';\nexport const props: P = { version: '1.0.0', server: 'a' };\n",
  });
  const { stdout } = await start(process.execPath, [`${PROJECT}/node_modules/typescript/bin/tsc`], {
    cwd: typescript.root,
  }).done;
  expect(stdout.match(/^\S+\.ts/gm)).toEqual(['wrong.ts']);
});

test('the repository comes from Git, without credentials', async () => {
  const top = new Workspace().commit();
  top.git('remote', 'add', 'origin', 'https://me:s3cret@git.example.com/mono.git');
  const { stdout } = await top.run(['init', 'platform/my storage']);
  const workspace = new Workspace({}, top.path('platform/my storage'));
  expect(load(workspace.read('stowage.yaml'))).toMatchObject({
    repo: { url: 'https://git.example.com/mono.git', revision: 'main', path: 'platform/my storage' },
  });
  expect(top.read('.github/workflows/stowage-platform-my-storage.yaml')).toContain(
    'working-directory: platform/my storage\n',
  );
  expect(stdout).toContain("cd 'platform/my storage' && npm install");
  expect((await synth(workspace)).code).toBe(0);
});

test('without a remote, synth works and says what is left to do', async () => {
  const workspace = new Workspace();
  await workspace.run(['init']);
  expect(await synth(workspace)).toMatchObject({
    code: 0,
    json: { findings: [{ severity: 'warning', message: 'repo.url is still a placeholder.' }] },
  });
});

test('nothing is overwritten', async () => {
  const mine = {
    '.gitignore': 'dist\n',
    'clusters/mine.yaml': '# mine\n',
    'package.json': '{"name":"mine"}',
    'stowage.yaml': '# mine\n',
  };
  const workspace = new Workspace(mine).commit();
  const { json } = await workspace.run(['init', '--format', 'json']);
  expect(workspace.tree('.')).toMatchObject(mine);
  expect(json.created).toEqual(['cdk8s.yaml', 'renovate.json', '.github/workflows/stowage.yaml']);
  expect(json.next.join('\n')).toMatch(/Stop ignoring dist[^]*npm install --save-dev .*cdk8s-cli@/);
});

test.each([
  ['git+https://git.example.com/stowage.git#v1', 'git+https://git.example.com/stowage.git#v1'],
  ['file:vendor/stowage.tgz', 'file:../vendor/stowage.tgz'],
  [undefined, 'file:../node_modules/cdk8s-stowage'],
])('installed as %s, the new repository depends on %s', (spec, expected) => {
  const host = new Workspace({ 'package.json': JSON.stringify({ dependencies: { 'cdk8s-stowage': spec } }) });
  expect(dependencySpec(host.path('new'), host.path('node_modules/cdk8s-stowage'))).toBe(expected);
});
