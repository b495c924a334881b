import { claim, folderApp, settings } from '../sources/support';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const APPS = { 'apps/root.yaml': folderApp('root', 'data'), 'data/claim.yaml': claim() };
const SUBFOLDER = 'Only this subfolder was searched';

test('the hint for an unknown base says what the repository lacks', async () => {
  const workspace = new Workspace(APPS);
  const failure = async () => (await workspace.run(['diff', '--base', 'origin/main'])).stderr;
  workspace.git('init', '-q', '-b', 'main');
  expect(await failure()).toContain('has no commit yet');
  workspace.commit();
  expect(await failure()).toContain('has no remote');
  workspace.git('remote', 'add', 'origin', REPO_URL);
  expect(await failure()).toContain('git fetch');
});

test.each([[['diff', '--base', 'HEAD']], [['check']], [['inventory']]])(
  '%j says when it has searched only a subfolder',
  async (args) => {
    const workspace = new Workspace(APPS).commit();
    const outputIn = async (folder) => {
      const { stdout, stderr } = await workspace.run(args, { cwd: workspace.path(folder) });
      return stdout + stderr;
    };
    expect(await outputIn('apps')).toContain(SUBFOLDER);
    expect(await outputIn('data')).toContain(SUBFOLDER);
    expect(await outputIn('.')).not.toContain(SUBFOLDER);
    workspace.write({ 'stowage.yaml': 'allow: []\n' });
    expect(await outputIn('apps')).not.toContain(SUBFOLDER);
  },
);

const named = (name, metadata = {}) => ({
  'data/claim.yaml': { ...claim(), metadata: { name, ...metadata } },
});

async function hintOfDiff(workspace, folder = '.') {
  const args = ['diff', '--base', 'HEAD', '--format', 'json'];
  const { json } = await workspace.run(args, { cwd: workspace.path(folder) });
  return json.findings.find(({ rule }) => rule === 'object-removed').hint;
}

test('a hint names no namespace that Git does not show', async () => {
  const renamed = (metadata) =>
    new Workspace({ ...APPS, ...named('old', metadata) }).commit().write(named('new', metadata));
  expect(await hintOfDiff(renamed({}), 'data')).toContain('`stowage move NAMESPACE/old --to new`');
  expect(await hintOfDiff(renamed({ namespace: 'photos' }), 'data')).toContain('move photos/old');
});

test('the hint to guard a claim says that a waiver follows only where one does', async () => {
  const annotations = { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' };
  const hintFor = (metadata, change) =>
    hintOfDiff(
      new Workspace({ ...APPS, 'data/a.yaml': settings('a'), ...named('old', metadata) })
        .commit()
        .write(change),
    );
  expect(await hintFor({}, named('new'))).toMatch(/first merge.*After that.*waive/);
  expect(await hintFor({ annotations }, named('new'))).toContain('waive this');
  expect(await hintFor({}, { 'data/claim.yaml': '' })).not.toContain('waive');
  expect(await hintFor({ annotations }, { 'data/claim.yaml': '' })).not.toContain('waive');
});

test('inventory in an empty folder does not say what Git declares', async () => {
  const { code, stdout, stderr } = await new Workspace({}).run(['inventory']);
  expect([code, stdout]).toEqual([2, 'No inventory could be made.\n']);
  expect(stderr).toContain('no Application in this folder');
});

test.each([
  ['the component', 'shar: /srv, storageClasses: { nas: {} }'],
  ['a class', 'storageClasses: { nas: { shar: /srv } }'],
])('a misspelt parameter of %s is one error', async (_, keys) => {
  const cluster = `components:\n  nfs: { type: csi-driver-nfs, version: 4.13.4, server: nas.example.com, ${keys} }\n`;
  const workspace = new Workspace({ 'stowage.yaml': SETTINGS, 'clusters/a.yaml': cluster });
  const { json } = await workspace.run(['synth', '--format', 'json']);
  const errors = json.findings.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ rule: 'unknown-key', hint: 'Did you mean share?' }]);
});
