import { Site } from '../kustomize/support';
import { chartFiles, under } from '../support/charts';
import { application, documents } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, temporaryFolder, Workspace } from '../support/workspace';
import {
  applicationSet,
  AUTOMATED,
  claim,
  folderApp,
  folders,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from './support';

const SSH_URL = 'git@git.example.com:platform/storage.git';
const FILES = { 'db/claim.yaml': claim(), 'db/a.yaml': settings('a'), 'apps/a.yaml': settings('a') };
const RENAMED = { 'db/claim.yaml': claim('other') };
const EDITED = { 'db/a.yaml': settings('a', { key: 'value' }) };
const REMOVED = ['object-removed PersistentVolumeClaim/data'];
const NOT_JUDGED = ['not-judged Application/db'];

const app = (targetRevision, source = {}, options = {}) => ({
  'apps/db.yaml': folderApp('db', 'db', { targetRevision, ...source }, options),
});

/** Commits files on a new branch, and returns to main. */
function branch(workspace, name, files) {
  workspace.git('switch', '-qc', name);
  workspace.write(files).commit().git('switch', '-q', 'main');
  return workspace;
}

const cloneOf = (workspace, ...flags) => {
  const clone = new Workspace();
  clone.git('clone', '-q', ...flags, `file://${workspace.root}`, '.');
  return clone;
};

describeWith(NEEDS, 'a switch of revision', () => {
  const env = toolsEnv();
  const diff = async (workspace, flags = ['--offline', '--repo-url', REPO_URL], base = 'HEAD') =>
    (await workspace.run(['diff', '--base', base, 'root.yaml', '--format', 'json', ...flags], { env })).json;
  const errorsIn = ({ findings }) =>
    findings.filter(({ severity }) => severity === 'error').map(({ rule, target }) => `${rule} ${target}`);
  const errorsOf = async (...args: Parameters<typeof diff>) => errorsIn(await diff(...args));

  const chart = under(
    'chart',
    chartFiles('db', '1.0.0', { a: documents(claim('NAME')).replace('NAME', '{{ .Values.name }}') }),
  );
  const withValues = (targetRevision) => ({
    'apps/db.yaml': application('db', undefined, {
      ...AUTOMATED,
      sources: [
        {
          repoURL: REPO_URL,
          path: 'chart',
          targetRevision: 'main',
          helm: { valueFiles: ['$values/db/values.yaml'] },
        },
        // Under one URL, Argo CD would refuse two commits.
        { repoURL: SSH_URL, targetRevision, ref: 'values' },
      ],
    }),
  });
  const set = (revision, targetRevision) => ({
    'apps/set.yaml': applicationSet('all', [{ git: { ...folders('db').git, revision } }], 'db', 'db', {
      source: { targetRevision },
    }),
  });
  const root = (targetRevision) => ({ 'root.yaml': folderApp('root', 'apps', { targetRevision }) });

  describe.each([
    ['an Application', app, {}, RENAMED],
    ['a kustomization', app, { 'db/kustomization.yaml': { resources: ['a.yaml', 'claim.yaml'] } }, RENAMED],
    [
      'a ref for values',
      withValues,
      { ...chart, 'db/values.yaml': { name: 'data' } },
      { 'db/values.yaml': { name: 'other' } },
    ],
    ["a set's template", (revision) => set('main', revision), {}, RENAMED],
    ["a set's generator", (revision) => set(revision, 'main'), {}, { db: undefined }],
    ['a root, whose child then switches too', root, app('main'), { ...app('next'), ...RENAMED }],
  ])('of %s', (_, on, files, harmful) => {
    const switching = (there) =>
      branch(repository({ ...FILES, ...files, ...on('main') }), 'next', there).write(on('next'));
    test('is an error if the new branch lacks the claim', async () => {
      expect(await errorsOf(switching(harmful))).toEqual(REMOVED);
    });
    test('passes if the branch differs in something else', async () => {
      expect(await errorsOf(switching(EDITED))).toEqual([]);
    });
  });

  test.each([
    ['main', RENAMED, REMOVED],
    ['HEAD', EDITED, []],
    ['v2.0.0', RENAMED, REMOVED],
  ])('from a merged branch to %s starts at the tip of that branch', async (revision, since, errors) => {
    const workspace = repository({ ...FILES, ...app('production') });
    workspace.git('branch', 'production');
    workspace.write(since).commit().git('tag', 'v2.0.0');
    expect(await errorsOf(workspace.write(app(revision)))).toEqual(errors);
  });

  test.each(['HEAD', 'refs/heads/main', ''])('from main to "%s" is none', async (revision) => {
    expect(await errorsOf(repository({ ...FILES, ...app('main') }).write(app(revision)))).toEqual([]);
  });

  test('takes the working tree for the branch that --base names, and the tip for the default branch', async () => {
    const workspace = branch(repository({ ...FILES, ...app('production') }), 'production', {});
    workspace.write(RENAMED).commit().git('switch', '-qc', 'change', 'production');
    expect(await errorsOf(workspace.write(app('main')), undefined, 'production')).toEqual(REMOVED);
  });

  test('takes the working tree for the branch under review', async () => {
    const workspace = repository({ ...FILES, ...app('main') });
    workspace.git('switch', '-qc', 'trial');
    expect(await errorsOf(workspace.write({ ...app('trial'), ...RENAMED }), undefined, 'main')).toEqual(
      REMOVED,
    );
  });

  test.each([
    ['main', 'production'],
    ['production', 'main'],
  ])('from %s to %s names the branch that the clone lacks', async (from, to) => {
    const report = await diff(repository({ ...FILES, ...app(from) }).write(app(to)));
    expect(errorsIn(report)).toEqual(NOT_JUDGED);
    expect(report.findings[0].message).toContain(
      'git fetch origin production:refs/remotes/origin/production',
    );
  });

  test('to a branch that the clone lacks is only a warning for an Application without data', async () => {
    const workspace = repository({ 'db/a.yaml': settings('a'), ...app('main') }).write(app('production'));
    expect((await diff(workspace)).findings).toMatchObject([{ rule: 'not-judged', severity: 'warning' }]);
  });

  describe('back from a branch that was deleted', () => {
    const afterTrial = () =>
      repository({ ...FILES, ...app('main') })
        .write(app('trial'))
        .commit();

    test('passes in a full clone, and says what is assumed', async () => {
      const report = await diff(cloneOf(afterTrial()).write(app('HEAD')));
      expect(errorsIn(report)).toEqual([]);
      expect(JSON.stringify(report.skipped)).toContain('The branch trial does not exist');
    });

    test('is not judged in a clone of one branch', async () => {
      expect(await errorsOf(cloneOf(afterTrial(), '--single-branch').write(app('HEAD')))).toEqual(NOT_JUDGED);
    });

    test('starts at the commit that was merged', async () => {
      const workspace = branch(afterTrial(), 'trial', EDITED);
      workspace.git('merge', '-q', '--no-ff', 'trial');
      workspace.write(RENAMED).commit().git('branch', '-qd', 'trial');
      expect(await errorsOf(cloneOf(workspace).write(app('HEAD')))).toEqual(REMOVED);
    });
  });

  describe('with an Application on another branch', () => {
    test('reads a new one from that branch', async () => {
      const workspace = branch(repository({ 'apps/a.yaml': settings('a') }), 'next', FILES);
      const report = await diff(workspace.write(app('next')));
      expect(errorsIn(report)).toEqual([]);
      expect(JSON.stringify(report.changes)).toContain('PersistentVolumeClaim/data');
    });

    test('lets a new one wait for the folder that comes with it', async () => {
      const workspace = branch(repository({ 'apps/a.yaml': settings('a') }), 'next', {});
      expect(await errorsOf(workspace.write({ ...FILES, ...app('next') }))).toEqual([]);
    });

    test('removes what that branch has', async () => {
      const cascading = { metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] } };
      const workspace = repository({
        ...FILES,
        'db/claim.yaml': settings('b'),
        ...app('next', {}, cascading),
      });
      branch(workspace, 'next', { 'db/claim.yaml': claim() });
      expect(await errorsOf(workspace.write({ 'apps/db.yaml': undefined }))).toEqual(
        expect.arrayContaining(REMOVED),
      );
    });

    test.each([
      ['old.yaml', ['sync-race PersistentVolumeClaim/data']],
      ['a.yaml', []],
    ])('applies a spec that excludes %s to the files of that branch', async (exclude, errors) => {
      const workspace = repository({ ...FILES, ...app('next') });
      branch(workspace, 'next', { 'db/claim.yaml': undefined, 'db/old.yaml': claim() });
      expect(await errorsOf(workspace.write(app('next', { directory: { exclude } })))).toEqual(errors);
    });
  });

  describe('with a server', () => {
    const site = new Site();
    beforeAll(() => site.start());
    afterAll(() => site.stop());

    test.each(['next', 'v1.0.0'])(
      'reads %s from there if the clone lacks it or is behind',
      async (revision) => {
        const repoURL = `${site.url}/${revision}.git`;
        const on = (name) => app(name, {}, { repoURL });
        const server = new Workspace({
          ...FILES,
          ...on('main'),
          'root.yaml': folderApp('root', 'apps', {}, { repoURL }),
        });
        site.publish(server, `${revision}.git`);
        const clone = cloneOf(server);
        branch(server, 'next', RENAMED).git('tag', '-f', 'v1.0.0', 'next');
        server.git('push', '-qf', site.files.path(`${revision}.git`), 'next', 'v1.0.0');
        const flags = ['--repo-url', repoURL, '--cache-dir', temporaryFolder()];
        expect(await errorsOf(clone.write(on(revision)), flags)).toEqual(REMOVED);
      },
    );
  });
});
