import { claim, folderApp } from '../sources/support';
import { REPO_URL, Workspace } from '../support/workspace';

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
