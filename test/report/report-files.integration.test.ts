import { existsSync, symlinkSync } from 'node:fs';
import { application, CLAIM_SPEC } from '../support/manifests';
import { REPO_URL, Workspace } from '../support/workspace';

const FILES = ['out/r.md', 'out/r.html', 'out/r.json'];
const REPORTS = FILES.flatMap((file) => ['--report', file]);
const claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: CLAIM_SPEC,
};

function repository(path = 'app') {
  const syncPolicy = { automated: { prune: true, allowEmpty: true } };
  const workspace = new Workspace({
    'root.yaml': application(
      'app',
      { repoURL: REPO_URL, path, directory: { recurse: true } },
      { syncPolicy },
    ),
    'app/claim.yaml': claim,
    'app/README.md': 'The app.',
  }).commit();
  workspace.git('remote', 'add', 'origin', REPO_URL);
  return workspace;
}

test.each([
  [['diff', '--base', 'HEAD'], 1],
  [['check'], 0],
  [['inventory'], 0],
])('%j writes each file as --format prints it', async (args, code) => {
  const workspace = repository().write({ 'app/claim.yaml': undefined, '.git/info/exclude': 'out' });
  const run = await workspace.run([...args, ...REPORTS, '--format', 'html']);
  expect([run.code, run.stdout]).toEqual([code, workspace.read('out/r.html')]);
  expect(run.stdout).toContain('<section id="applications"');
  expect(workspace.read('out/r.md')).toMatch(/^## Stowage: /);
  expect(workspace.read('out/r.md')).not.toContain('--report');
  expect((await workspace.run([...args, '--format', 'json'])).stdout).toBe(workspace.read('out/r.json'));
});

test.each([
  [['diff', '--base', 'absent'], 'Git knows no commit absent'],
  [['diff', '--timeout', 'soon'], 'is invalid'],
  [['check', 'absent.yaml'], 'absent.yaml does not exist'],
  [['inventory', '--unknown'], 'unknown option'],
])('%j replaces older reports with its failure', async (args, message) => {
  const workspace = repository().write(Object.fromEntries(FILES.map((file) => [file, 'older'])));
  expect((await workspace.run([...args, ...REPORTS])).code).toBe(2);
  for (const file of FILES) expect(workspace.read(file)).toContain(message);
  expect(workspace.read('out/r.html')).toContain('<title>Stowage: could not');
});

test('an older report is no part of the change, and a file that Git tracks is', async () => {
  const workspace = repository('.').write({ 'r.json': 'older', 'app/kept.json': '{}' });
  workspace.git('add', 'app');
  await workspace.run(['diff', '--base', 'HEAD', '--report', 'r.json', '--report', 'app/kept.json']);
  expect(JSON.parse(workspace.read('r.json')).files.map(({ path }) => path)).toEqual(['app/kept.json']);
});

test('a link in the place of a report is not followed', async () => {
  const workspace = repository();
  symlinkSync('app/README.md', workspace.path('r.md'));
  await workspace.commit().run(['check', '--report', 'r.md']);
  expect([workspace.read('app/README.md'), workspace.read('r.md')]).toEqual([
    'The app.',
    expect.stringMatching(/^## Stowage/),
  ]);
});

test.each([
  ['r.txt', 'Name a file that ends in .md, .html or .json.'],
  ['root.yaml/r.md', 'The report root.yaml/r.md cannot be written'],
])('--report %s fails the run, and the other reports are written', async (file, message) => {
  const workspace = repository();
  const { code, stderr } = await workspace.run(['check', '--report', file, '--report', 'r.json']);
  expect([code, stderr, existsSync(workspace.path('r.json'))]).toEqual([
    2,
    expect.stringContaining(message),
    true,
  ]);
});
