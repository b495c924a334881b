import { Site } from '../kustomize/support';
import { REPO_URL, Workspace } from '../support/workspace';

const repo = (revision, url = REPO_URL) => ({ 'stowage.yaml': { repo: { url, revision } } });
const cluster = (...names) => ({
  'clusters/test.yaml': {
    components: {
      disks: { type: 'static', storageClasses: Object.fromEntries(names.map((name) => [name, {}])) },
    },
  },
});
const generate = (workspace, files) => workspace.write(files).mustSynth();
const committed = async (files) => (await generate(new Workspace(), files)).commit();

async function errorsAfter(workspace, files, ...flags) {
  await generate(workspace, files);
  const { json } = await workspace.run(['diff', '--base', 'main', '--format', 'json', ...flags]);
  return json.findings.filter(({ severity }) => severity === 'error');
}
const LOST = [{ rule: 'object-removed', target: 'StorageClass/slow' }];
const notJudged = (text) => [{ rule: 'not-judged', message: expect.stringContaining(text) }];

describe('a new repo.revision', () => {
  test.each([
    [['fast'], LOST],
    [['fast', 'slow', 'spare'], []],
  ])('is judged by the dist/ of that branch, which has %j', async (classes, errors) => {
    const workspace = await committed({ ...repo('main'), ...cluster('fast', 'slow') });
    workspace.git('switch', '-qc', 'production');
    (await generate(workspace, { ...repo('production'), ...cluster(...classes) }))
      .commit()
      .git('switch', '-q', 'main');
    expect(await errorsAfter(workspace, repo('production'))).toMatchObject(errors);
  });

  test('starts at the dist/ of the old branch', async () => {
    const workspace = await committed({ ...repo('production'), ...cluster('fast', 'slow') });
    workspace.git('branch', 'production');
    (await generate(workspace, cluster('fast'))).commit();
    expect(await errorsAfter(workspace, repo('main'))).toMatchObject(LOST);
  });

  test('is not judged if the clone lacks the branch, unless that is the branch under review', async () => {
    const workspace = await committed({ ...repo('main'), ...cluster('fast') });
    expect(await errorsAfter(workspace, repo('production'))).toMatchObject(
      notJudged('git fetch origin production'),
    );
    workspace.git('switch', '-qc', 'production');
    expect(await errorsAfter(workspace, {})).toEqual([]);
  });

  test('is not judged if the branch has no such cluster', async () => {
    const workspace = new Workspace({ 'a.txt': 'a' }).commit();
    workspace.git('branch', 'production');
    (await generate(workspace, { ...repo('main'), ...cluster('fast') })).commit();
    expect(await errorsAfter(workspace, repo('production'))).toMatchObject(notJudged('has no dist/test'));
  });
});

describe('a new repo.url', () => {
  const site = new Site();
  beforeAll(() => site.start());
  afterAll(() => site.stop());

  test('passes in another spelling', async () => {
    const workspace = await committed({ ...repo('main'), ...cluster('fast') });
    expect(await errorsAfter(workspace, repo('main', 'git@git.example.com:platform/storage'))).toEqual([]);
  });

  test('is not judged until --repo-url names it, or it has a commit of this repository', async () => {
    const workspace = await committed({ ...repo('main'), ...cluster('fast') });
    const url = `${site.url}/moved.git`;
    expect(await errorsAfter(workspace, repo('main', url))).toMatchObject(notJudged('--repo-url'));
    expect(await errorsAfter(workspace, {}, '--repo-url', url)).toEqual([]);
    workspace.git('clone', '-q', '--bare', '.', site.files.path('moved.git'));
    expect(await errorsAfter(workspace, {})).toEqual([]);
  });
});
