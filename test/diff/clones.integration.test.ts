import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { claim, folderApp, NEEDS, repository, settings, toolsEnv } from '../sources/support';
import { chartFiles, under } from '../support/charts';
import { describeWith } from '../support/tools';
import { REPO_URL, temporaryFolder, Workspace } from '../support/workspace';

const PICTURE = 'docs/picture.png';
const FILES = {
  'apps/db.yaml': folderApp('db', 'db'),
  'db/kustomization.yaml': {
    resources: ['data.yaml', 'a.yaml'],
    configMapGenerator: [{ name: 'config', files: ['server.conf'] }],
  },
  'db/data.yaml': claim(),
  'db/a.yaml': settings('a'),
  'db/server.conf': 'port 1\nname db\n',
  [PICTURE]: 'An old picture.',
};
/** Takes the claim away. The findings are wrong unless the base is read. */
const LOSS = {
  'db/kustomization.yaml': { ...FILES['db/kustomization.yaml'], resources: ['a.yaml'] },
  'db/data.yaml': undefined,
};
const LOST = ['error object-removed PersistentVolumeClaim/data'];

describeWith(NEEDS, 'the files of a commit', () => {
  const env = toolsEnv();

  /** Also gives the Git commands that were run, including those that Git starts itself. */
  async function review(workspace: Workspace, base = 'HEAD') {
    const trace = new Workspace({ log: '' });
    const args = ['diff', '--base', base, '--format', 'json', '--repo-url', REPO_URL, 'root.yaml'];
    const result = await workspace.run(args, { env: { ...env, GIT_TRACE: trace.path('log') } });
    const commands = [...trace.read('log').matchAll(/built-in: git (\S+)/g)].map(([, verb]) => verb);
    const errors = result.json?.findings
      .filter(({ severity }) => severity === 'error')
      .map(({ severity, rule, target }) => `${severity} ${rule} ${target}`);
    return { ...result, errors, count: (verb) => commands.filter((command) => command === verb).length };
  }
  function lose(workspace: Workspace, name: string) {
    const id = workspace.git('rev-parse', name);
    rmSync(workspace.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  }
  function cloneOf(origin: Workspace, ...flags: string[]) {
    origin.git('config', 'uploadpack.allowFilter', 'true');
    origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
    const clone = new Workspace();
    clone.git('clone', '-q', ...flags, `file://${origin.root}`, '.');
    return clone;
  }
  const lacks = (clone: Workspace, origin: Workspace, name: string) =>
    clone
      .git('rev-list', '--objects', '--missing=print', '--all')
      .includes(`?${origin.git('rev-parse', name)}`);

  test('a file that the clone lacks and that nothing reads does not matter', async () => {
    const workspace = repository({ ...FILES, 'vendor/large.yaml': settings('large') });
    for (const file of [PICTURE, 'vendor/large.yaml']) lose(workspace, `HEAD:${file}`);
    const result = await review(workspace.write(LOSS));
    expect(result.errors).toEqual(LOST);
    expect(result.count('checkout-index')).toBe(0);
  });

  test.each([
    ['root.yaml', {}],
    ['apps/db.yaml', {}],
    ['db/kustomization.yaml', {}],
    ['db/data.yaml', {}],
    ['db/server.conf', {}],
    ['db/data.yaml', { 'db/kustomization.yaml': undefined }],
    ['db/templates/a.yaml', under('db', chartFiles('db', '1.0.0', { a: settings('b') }))],
  ])('a lacking %s that a source reads is named, and does not pass', async (file, more) => {
    const isKustomized = Object.keys(more).length === 0;
    const workspace = repository(FILES).write(more);
    if (existsSync(workspace.path('db/Chart.yaml'))) workspace.write({ 'db/kustomization.yaml': undefined });
    lose(workspace.commit(), `HEAD:${file}`);
    const change = isKustomized ? LOSS : { 'db/data.yaml': undefined };
    // The working tree must not have the same file, or it would be taken from there.
    const edit = { [file]: `${workspace.read(file)}\n` };
    const { code, stdout, stderr } = await review(workspace.write({ ...edit, ...change }));
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain(`${file} of commit ${workspace.git('rev-parse', 'HEAD').slice(0, 9)}`);
    expect(stdout + stderr).toContain('git fetch --refetch --no-filter');
  });

  test('a lacking file that the working tree has unchanged is taken from there', async () => {
    const workspace = repository(FILES);
    for (const file of ['root.yaml', 'db/server.conf']) lose(workspace, `HEAD:${file}`);
    expect((await review(workspace.write(LOSS))).errors).toEqual(LOST);
  });

  test('a lacking file does not pass even if no data is in sight', async () => {
    const workspace = repository({
      'apps/db.yaml': folderApp('db', 'db'),
      'db/a.yaml': settings('a'),
      'db/b.yaml': claim(),
    });
    lose(workspace, 'HEAD:db/b.yaml');
    const { code, stdout, stderr } = await review(workspace.write({ 'db/b.yaml': settings('b') }));
    expect([code === 0, stdout + stderr]).toEqual([false, expect.stringContaining('db/b.yaml of commit')]);
  });

  test('a lacking file of another Application does not stop a change that leaves it alone', async () => {
    const workspace = repository({
      ...FILES,
      'apps/web.yaml': folderApp('web', 'web'),
      'web/kustomization.yaml': { resources: ['large.yaml'] },
      'web/large.yaml': settings('large'),
    });
    workspace.git('update-index', '--skip-worktree', 'web/large.yaml');
    rmSync(workspace.path('web/large.yaml'));
    lose(workspace, 'HEAD:web/large.yaml');
    const result = await review(workspace.write({ 'db/a.yaml': settings('a', { key: 'value' }) }));
    expect(result).toMatchObject({ code: 0, json: { files: [{ path: 'db/a.yaml', status: 'judged' }] } });
  });

  test('a pinned commit needs only the files of its source', async () => {
    const workspace = repository(FILES);
    const pinnedTo = (name) => ({
      'apps/db.yaml': folderApp('db', 'db', { targetRevision: workspace.git('rev-parse', name) }),
    });
    workspace.write({ ...LOSS, [PICTURE]: 'A new picture.' }).commit();
    workspace.write(pinnedTo('HEAD~')).commit().write(pinnedTo('HEAD~'));
    lose(workspace, `HEAD~2:${PICTURE}`);
    expect((await review(workspace)).errors).toEqual(LOST);
    lose(workspace, 'HEAD~2:db/data.yaml');
    const { code, stdout, stderr } = await review(workspace);
    expect([code === 0, stdout + stderr]).toEqual([false, expect.stringContaining('db/data.yaml of commit')]);
  });

  describe('a partial clone', () => {
    const many = (value) =>
      Object.fromEntries(
        Array.from({ length: 30 }, (_, index) => [`web/${index}/a.yaml`, settings(`a${index}`, { value })]),
      );
    const web = { 'apps/web.yaml': folderApp('web', 'web', { directory: { recurse: true } }) };
    function originWithLoss() {
      const origin = repository({ ...FILES, ...web, ...many('old') });
      for (let index = 0; index < 8; index += 1) origin.write({ 'docs/notes.md': `${index}` }).commit();
      return origin.write({ ...LOSS, ...many('new'), [PICTURE]: 'A new picture.' }).commit();
    }

    test.each(['blob:none', 'blob:limit=10', 'tree:0'])(
      'with %s fetches in batches, and no picture',
      async (filter) => {
        const origin = originWithLoss();
        const clone = cloneOf(origin, `--filter=${filter}`);
        const result = await review(clone, 'HEAD~');
        expect(result.errors).toEqual(LOST);
        expect(result.count('fetch')).toBeGreaterThan(0);
        expect(result.count('fetch')).toBeLessThanOrEqual(6);
        expect(lacks(clone, origin, `HEAD~:${PICTURE}`)).toBe(true);
        expect(clone.git('status', '--porcelain')).toBe('');
      },
    );

    test.each(['blob:none', 'tree:0'])('with %s and no server names a command that helps', async (filter) => {
      const origin = originWithLoss();
      const clone = cloneOf(origin, `--filter=${filter}`);
      clone.git('remote', 'set-url', 'origin', `file://${temporaryFolder()}`);
      const { code, stdout, stderr } = await review(clone, 'HEAD~');
      expect(code).not.toBe(0);
      const [, command = ''] = /`git (fetch[^`]*)`/.exec(stdout + stderr) ?? [];
      clone.git('remote', 'set-url', 'origin', `file://${origin.root}`);
      clone.git(...command.split(' '));
      const result = await review(clone, 'HEAD~');
      expect([result.errors, result.count('fetch')]).toEqual([LOST, 0]);
    });
  });

  test('a sparse and shallow clone has the whole base', async () => {
    const clone = cloneOf(
      repository(FILES).write(LOSS).commit(),
      '--sparse',
      '--depth=2',
      '--filter=blob:none',
    );
    clone.git('sparse-checkout', 'set', 'apps', 'db');
    expect((await review(clone, 'HEAD~')).errors).toEqual(LOST);
  });

  test.each([
    ['core.autocrlf', {}, ['core.autocrlf=true']],
    ['eol=crlf', { 'db/.gitattributes': '*.conf text eol=crlf\n' }, []],
    [
      'a filter',
      { '.gitattributes': '*.conf filter=upper\n' },
      ['filter.upper.smudge=tr a-z A-Z', 'filter.upper.clean=tr A-Z a-z'],
    ],
    ['Git LFS', { '.gitattributes': '*.conf filter=lfs -text\n' }, []],
  ])('with %s, the base is converted as the working tree is', async (_, attributes, config) => {
    const clone = cloneOf(
      repository({ ...FILES, ...attributes }),
      ...config.map((entry) => `--config=${entry}`),
    );
    const result = await review(clone.write({ 'db/a.yaml': settings('a', { key: 'new' }) }));
    const changes = JSON.stringify(result.json.changes);
    expect(changes).toContain('ConfigMap/a');
    expect(changes).not.toContain('ConfigMap/config');
  });

  test('links to files and folders are followed, and a submodule is empty', async () => {
    const workspace = repository({
      'apps/db.yaml': folderApp('db', 'db'),
      ...under('db', chartFiles('db', '1.0.0', { a: settings('a') })),
      'shared/claims/data.yaml': claim(),
    });
    symlinkSync('shared', workspace.path('alias'));
    symlinkSync('../../alias/claims', workspace.path('db/templates/claims'));
    symlinkSync('nowhere', workspace.path('db/dangling'));
    workspace.commit().git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},db/files`);
    workspace.git('commit', '-qm', 'Add a submodule');
    const result = await review(workspace.write({ 'shared/claims/data.yaml': settings('b') }));
    expect(result.errors).toEqual(LOST);
  });

  test('a link out of the repository is not followed at the base', async () => {
    const outside = new Workspace({ 'secret.yaml': settings('outside') });
    const workspace = repository({ 'apps/db.yaml': folderApp('db', 'db'), 'db/data.yaml': claim() });
    symlinkSync(outside.path('secret.yaml'), workspace.path('db/link.yaml'));
    const { stdout } = await review(workspace.commit().write({ 'db/link.yaml': undefined }));
    expect(stdout).toContain('outside the repository');
    expect(stdout).not.toContain('ConfigMap/outside');
  });
});
