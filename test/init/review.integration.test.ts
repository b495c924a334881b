import { load } from 'js-yaml';
import { forgeOf } from '../../src/commands/init/forge';
import { defaultSpec } from '../../src/commands/init/package-file';
import { packageSource } from '../../src/commands/init/package-source';
import { applicationSet, claim, folderApp } from '../sources/support';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const SOURCE = 'git+https://git.example.com/stowage.git#v1';
const APPS = { 'root.yaml': folderApp('root', 'data'), 'data/claim.yaml': claim() };

async function init(files, ...flags) {
  const workspace = new Workspace(files).commit();
  const { json } = await workspace.run(['init', '--package', SOURCE, '--format', 'json', ...flags]);
  return { workspace, ...json, next: json.next?.join('\n') };
}

test.each([
  ['git@github.com:a/gitlab.git', {}, 'github'],
  ['https://gitlab.example.com/a/github.git', { '.github/CODEOWNERS': '' }, 'gitlab'],
  ['ssh://git@codeberg.org/a/b.git', {}, 'forgejo'],
  [REPO_URL, { '.github/CODEOWNERS': '', '.gitlab-ci.yml': '' }, 'gitlab'],
  [REPO_URL, {}, undefined],
])('the forge of %s with %j is %s', (url, files, forge) => {
  expect(forgeOf(url, new Workspace(files).root)).toBe(forge);
});

test.each([
  ['https://git.example.com/s.git#v1', 'git+https://git.example.com/s.git#v1', /^$/],
  ['https://example.com/s.tgz', 'https://example.com/s.tgz', /^$/],
  ['tools/stowage@v1', 'github:tools/stowage#v1', /^$/],
  ['git@example.com:a/s.git', 'git+ssh://git@example.com:a/s.git', /SSH key/],
  ['vendor/s.tgz', 'file:vendor/s.tgz', /^Commit vendor/],
  ['./ignored.tgz', 'file:ignored.tgz', /cannot get .* Git ignores it/],
  ['absent.tgz', 'file:absent.tgz', /no such file/],
  ['file:../s.tgz', 'file:../s.tgz', /on this machine/],
  ['git+file:///s', 'git+file:///s', /on this machine.*--package/],
])('--package %s is %s', async (written, spec, step) => {
  const { root } = new Workspace({ '.gitignore': '/*.tgz', 'ignored.tgz': '', 'vendor/s.tgz': '' }).commit();
  const source = await packageSource(written, root, root);
  expect([source.spec, source.steps.join()]).toEqual([spec, expect.stringMatching(step)]);
});

test.each([
  ['github', '.github/workflows/stowage.yaml'],
  ['gitlab', '.gitlab-ci.yml'],
  ['forgejo', '.forgejo/workflows/stowage.yaml'],
])('for %s it adds two files, which an Application with path . passes over', async (forge, file) => {
  const files = { ...APPS, 'root.yaml': folderApp('root', '.', { directory: { recurse: true } }) };
  const { workspace, created, roots, next } = await init(files, '--ci', forge);
  expect([created, roots]).toEqual([['stowage.yaml', file], ['root.yaml']]);
  expect(next).not.toMatch(/Before you commit|cannot/);
  // Argo CD refuses a YAML file that is no manifest only if it has these words, and `apiVersion:` among them.
  for (const path of created) expect(workspace.read(path)).not.toMatch(/apiVersion:|kind:|metadata:/);
  expect((await workspace.run(['diff', '--base', 'main', '--format', 'json'])).json.findings).toEqual([]);
});

test('without flags it names several roots by their folder, and says which forge it assumed', async () => {
  const apps = { 'apps/a/app.yaml': folderApp('a', 'data'), 'apps/b/app.yaml': folderApp('b', 'more') };
  const { workspace, next } = await init({ ...APPS, 'root.yaml': '', 'more/claim.yaml': claim(), ...apps });
  expect(load(workspace.read('stowage.yaml'))).toEqual({ roots: ['apps'] });
  expect(next).toContain('the job is for GitHub');
});

test('it says which Applications would read a file that it adds', async () => {
  const generators = [{ git: { repoURL: REPO_URL, revision: 'main', files: [{ path: '*.yaml' }] } }];
  const set = await init({
    ...APPS,
    'sets/set.yml': applicationSet('all', generators, '{{path.filename}}', 'data'),
  });
  expect(set.next).toMatch(/keep ApplicationSet\/all from reading stowage\.yaml/);
  const generated = await init({ 'root.yaml': folderApp('root', '.') }, '--no-cluster');
  expect(generated.next).toMatch(/keep Application\/root from reading renovate\.json, package\.json/);
});

test("GitLab's pipeline stays as it is, and the jobs take one of its stages", async () => {
  const pipeline = 'stages: [lint, deploy]\nlint:\n  script: !reference [.setup, script]\n';
  const { workspace, created, next } = await init({ ...APPS, '.gitlab-ci.yml': pipeline });
  expect([created, workspace.read('.gitlab-ci.yml')]).toEqual([
    ['stowage.yaml', '.gitlab/stowage.yml'],
    pipeline,
  ]);
  expect(next).toContain('Add `- local: .gitlab/stowage.yml` to `include`');
  expect(load(workspace.read('.gitlab/stowage.yml'))).toMatchObject({ 'stowage-review': { stage: 'lint' } });
});

test('a generated repository gets the job of its forge, with its own packages', async () => {
  const { workspace } = await init({}, '--ci', 'gitlab');
  expect(workspace.read('.gitlab-ci.yml')).toMatch(/npm ci\n[^]*npx --no stowage ci /);
  expect(JSON.parse(workspace.read('package.json')).devDependencies['cdk8s-stowage']).toBe(SOURCE);
});

test.each([
  [['--ci', 'gitlab', '--package', 'tools/stowage@v1'], 'names a GitHub Action'],
  [['--package', 'https://me:s3cret@example.com/s.tgz'], 'holds credentials'],
  [['--package', 'https://example.com/${{ github.head_ref }}.tgz'], 'for a variable'],
])('%j is refused, and nothing is written', async (flags, message) => {
  const { workspace, error } = await init(APPS, ...flags);
  expect([error.message, workspace.git('status', '--short')]).toEqual([expect.stringContaining(message), '']);
});

test('a job with another package is kept, and it says how to replace that job', async () => {
  const { workspace } = await init(APPS, '--ci', 'github');
  const again = async (spec) => (await workspace.run(['init', '--ci', 'github', '--package', spec])).stdout;
  expect(await again(SOURCE)).not.toContain('differs');
  expect(await again('https://example.com/s.tgz')).toContain(
    'differs from the job that this command would write',
  );
});

test('a repository that generates already gains nothing but the job', async () => {
  const { created } = await init({ 'stowage.yaml': `${SETTINGS}entry: main.ts\n` }, '--ci', 'forgejo');
  expect(created).toEqual(['.forgejo/workflows/stowage.yaml']);
});

test('a clone of Stowage gives its remote, but only for a commit that is there', async () => {
  const clone = new Workspace({ 'a.txt': 'a' }).commit();
  clone.git('remote', 'add', 'origin', 'https://me:s3cret@git.example.com/stowage.git');
  expect(await defaultSpec(clone.path('new'), clone.root)).toBe('file:..');
  clone.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await defaultSpec(clone.path('new'), clone.root)).toBe(
    `git+https://git.example.com/stowage.git#${clone.git('rev-parse', 'HEAD')}`,
  );
});

test.each([
  ['Applications elsewhere', { ...APPS, 'notes/a.txt': '' }],
  ['a kustomization', { 'notes/kustomization.yaml': 'resources: []\n' }],
])('a subfolder with %s gets a generator only with a flag for a cluster', async (_, files) => {
  const workspace = new Workspace(files).commit();
  const run = (...flags) =>
    workspace.run(['init', '--ci', 'github', ...flags], { cwd: workspace.path('notes') });
  const { code, stderr } = await run();
  expect([code, workspace.git('status', '--short')]).toEqual([2, '']);
  expect(stderr).toContain('at the top of the repository');
  expect((await run('--cluster', 'nas')).stdout).toContain('created  clusters/nas.yaml');
});

test('it says that a stowage.yaml without roots will do, and how to name them', async () => {
  const { kept, next } = await init({ ...APPS, 'stowage.yaml': 'allow: []\n' }, '--ci', 'github');
  expect([kept, next]).toEqual([['stowage.yaml'], expect.stringContaining('`roots: ["root.yaml"]`')]);
});

test("it says why Forgejo's job takes the place of GitHub's, and how to replace that", async () => {
  const { next } = await init({ ...APPS, '.github/workflows/stowage.yaml': 'on: push\n' }, '--ci', 'forgejo');
  expect(next).toMatch(/Forgejo would stop reading that folder.*\n.*delete it and run this again/);
});
