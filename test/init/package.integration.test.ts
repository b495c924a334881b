import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { LocalRegistry } from '../support/npm-registry';
import { CLAIM_SPEC } from '../support/manifests';
import { PROJECT, start, temporaryFolder, Workspace } from '../support/workspace';

const MINUTES = 60_000;
const project = new Workspace({}, PROJECT);

const registry = new LocalRegistry();
const cache = temporaryFolder();
beforeAll(() => registry.start());
afterAll(() => registry.stop());

async function npm(workspace, ...args) {
  // What `npm test` has set is about this checkout.
  const inherited = Object.keys(process.env)
    .filter((name) => /^npm_/i.test(name))
    .map((name) => [name, undefined]);
  const settings = {
    registry: registry.url,
    cache,
    audit: 'false',
    update_notifier: 'false',
    prefer_offline: 'true',
  };
  const env = Object.fromEntries([
    ...inherited,
    ...Object.entries(settings).map(([name, value]) => [`npm_config_${name}`, value]),
  ]);
  const result = await start('npm', args, { cwd: workspace.root, env }).done;
  expect(result.code === 0 || result.stdout + result.stderr).toBe(true);
  return result;
}

/** The checkout as Git would have it with all changes committed. */
function cleanCopy() {
  const copy = new Workspace();
  const files = project.git('ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of files.filter((one) => existsSync(project.path(one))))
    cpSync(project.path(file), copy.path(file));
  // Its checksums are those of the published archives, which the local registry packs anew.
  return copy.write({ 'package-lock.json': undefined }).commit();
}

const ROUTES = {
  async 'npm pack'() {
    const source = cleanCopy();
    symlinkSync(project.path('node_modules'), source.path('node_modules'));
    await npm(source, 'pack');
    return source.path(`cdk8s-stowage-${JSON.parse(project.read('package.json')).version}.tgz`);
  },
  'a Git URL': async () => `git+file://${cleanCopy().root}`,
};

describe.each(Object.keys(ROUTES))('installed through %s', (route) => {
  const host = new Workspace({ 'package.json': '{}' });
  beforeAll(async () => npm(host, 'install', await ROUTES[route]()), 10 * MINUTES);

  test('it holds code, schemas, templates and infra/, and no examples or tests', () => {
    const files = Object.keys(host.tree('node_modules/cdk8s-stowage')).filter(
      (file) => !file.startsWith('node_modules/'),
    );
    expect(files).toEqual(
      expect.arrayContaining([
        'lib/cli.js',
        'lib/src/index.d.ts',
        'lib/src/generate/validate-app.js',
        'schema/cluster.json',
        'templates/github.yaml',
        'infra/aws-efs/policy.tf',
      ]),
    );
    expect(files.filter((file) => /^(dist|test|clusters|src)\/|\/tests\//.test(file))).toEqual([]);
  });

  test.each([
    ['commonjs', "const { App } = require('cdk8s'); const { Cluster } = require('cdk8s-stowage');"],
    ['module', "import { App } from 'cdk8s'; import { Cluster } from 'cdk8s-stowage';"],
  ])('the library loads as %s', async (type, imports) => {
    const input = `${imports} console.log(new Cluster(new App(), 'a', { repo: { url: 'b' } }).toJson()[0].metadata.name);`;
    expect(
      await start(process.execPath, [`--input-type=${type}`], { cwd: host.root, input }).done,
    ).toMatchObject({ stdout: 'storage-root\n', stderr: '' });
  });

  test('it reviews a repository that exists', async () => {
    const source = { repoURL: 'https://git.example.com/home.git', path: 'data' };
    const spec = { project: 'default', source, destination: { name: 'in-cluster', namespace: 'a' } };
    const workspace = new Workspace({
      'root.yaml': { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'a' }, spec },
      'data/claim.yaml': {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'old' },
        spec: CLAIM_SPEC,
      },
    })
      .commit()
      .edit('data/claim.yaml', 'old', 'new');
    const args = ['diff', '--base', 'main', 'root.yaml'];
    expect(
      await start(host.path('node_modules/.bin/stowage'), args, { cwd: workspace.root }).done,
    ).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('object-removed  PersistentVolumeClaim/old'),
    });
  });

  test(
    'init makes a repository where npm install and cdk8s synth work',
    async () => {
      // One route starts a folder of its own, and the other the folder that Stowage was installed in.
      const workspace = route === 'npm pack' ? new Workspace() : host;
      await npm(
        host,
        'exec',
        '--',
        'stowage',
        'init',
        workspace.root,
        '--typescript',
        '--driver',
        'csi-driver-nfs',
      );
      await npm(workspace, 'install');
      await npm(workspace, 'exec', '--', 'cdk8s', 'synth', '--no-check-upgrade');
      expect(workspace.object('main/classes/storageclass-nfs').provisioner).toBe('nfs.csi.k8s.io');
      await npm(workspace, 'exec', '--', 'stowage', 'synth', '--check');
    },
    10 * MINUTES,
  );
});
