import { rmSync, symlinkSync } from 'node:fs';
import { Site } from '../kustomize/support';
import { chartFiles, under } from '../support/charts';
import { application, documents } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, temporaryFolder, Workspace } from '../support/workspace';
import { READINGS, writeReadings } from './readings';
import {
  AUTOMATED,
  claim,
  folderApp,
  NEEDS,
  repository,
  settings,
  toolsEnv,
  writtenObjects,
} from './support';

const errorsIn = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

describeWith(NEEDS, 'reading a source as Argo CD does', () => {
  const env = toolsEnv();
  const site = new Site();
  beforeAll(() => site.start());
  afterAll(() => site.stop());
  const run = async (workspace, ...args) =>
    (await workspace.run([...args, '--format', 'json', '--cache-dir', temporaryFolder()], { env })).json;

  describe('each source', () => {
    let errors, objects;
    beforeAll(async () => {
      const workspace = new Workspace();
      const url = `${site.url}/readings.git`;
      writeReadings(workspace, url);
      workspace.commit().git('clone', '-q', '--bare', '.', site.files.path('readings.git'));
      workspace.git('remote', 'add', 'origin', url);
      errors = errorsIn(await run(workspace, 'check', 'applications.yaml'));
      await run(workspace, 'render', 'applications.yaml', '--output', 'out');
      objects = writtenObjects(workspace, 'out');
    }, 120_000);

    test.each(READINGS.map(([name, , , expected]) => [name, expected]))('%s', (name, expected) => {
      const messages = errors
        .filter(({ target, file }) => target === `Application/${name}` || file?.startsWith(`${name}/`))
        .map(({ message }) => message);
      if (expected instanceof RegExp) return expect(messages).toEqual([expect.stringMatching(expected)]);
      expect(messages).toEqual([]);
      const synced = (objects[name] ?? []).filter((object) => object && !object.metadata.annotations);
      expect(synced.map(({ metadata }) => metadata.name)).toEqual(expected);
    });
  });

  const verdictOf = async (workspace, ...flags) =>
    errorsIn(await run(workspace, 'diff', '--base', 'HEAD', 'root.yaml', ...flags))
      .map(({ rule, target }) => `${rule} ${target}`)
      .sort();
  const offline = (workspace, ...flags) => verdictOf(workspace, '--offline', ...flags);

  const db = (source = {}, options = {}) => ({ 'apps/db.yaml': folderApp('db', 'db', source, options) });
  const DB = { ...db(), 'db/claim.yaml': claim(), 'db/a.yaml': settings('a') };
  const EDITED = { 'db/a.yaml': settings('a', { key: 'value' }) };
  const NAMELESS = { apiVersion: 'v1', kind: 'ConfigMap' };
  const REMOVED = ['object-removed PersistentVolumeClaim/data'];
  const BROKEN = ['render-failed Application/db'];
  const NOT_JUDGED = ['not-judged Application/db'];
  const hook = (phase) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { generateName: 'task-', annotations: { 'argocd.argoproj.io/hook': phase } },
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'task', image: 'task:1' }] } } },
  });
  const HOOKED = {
    ...DB,
    'apps/web.yaml': folderApp('web', 'web', {}, { spec: { destination: { namespace: 'db' } } }),
    'web/a.yaml': hook('PostDelete'),
    'web/b.yaml': hook('PreSync'),
    'web/c.yaml': settings('c'),
  };
  const overlay = (base) => ({
    ...db(),
    'db/kustomization.yaml': { resources: [base] },
    'base/kustomization.yaml': { resources: ['claim.yaml'] },
    'base/claim.yaml': claim(),
  });
  const RENAMED_IN_BASE = { 'base/claim.yaml': claim('other') };

  test.each([
    ['a refused document of the base blocks no other change', { ...DB, 'db/b.yaml': NAMELESS }, EDITED, []],
    ['nor does one among the Applications', { ...DB, 'apps/b.yaml': NAMELESS }, EDITED, []],
    [
      'a refused document hides none beside it',
      { ...DB, 'db/claim.yaml': documents(claim(), NAMELESS) },
      { 'db/claim.yaml': NAMELESS },
      REMOVED,
    ],
    ['the repair of a document passes', { ...DB, 'db/b.yaml': NAMELESS }, { 'db/b.yaml': settings('b') }, []],
    ['the repair of a path passes', { ...DB, ...db({ path: '/db' }) }, db(), []],
    [
      'an invalid source of the base blocks no change to its files',
      { ...DB, ...db({ path: '/db' }) },
      EDITED,
      [],
    ],
    [
      'a delete hook with generateName runs',
      HOOKED,
      { 'apps/web.yaml': undefined },
      ['delete-hook Job/task-xxxxx'],
    ],
    ['two Applications may have hooks with one prefix', HOOKED, { 'db/hook.yaml': hook('PreSync') }, []],
    ['a switch to a master that is not there', DB, db({ targetRevision: 'master' }), NOT_JUDGED],
    [
      'an Application on a master that was renamed',
      { ...DB, ...db({ targetRevision: 'master' }) },
      { 'db/claim.yaml': undefined },
      REMOVED,
    ],
    [
      'a switch between tags that the clone lacks',
      { ...DB, ...db({ targetRevision: '1.x', tagPrefix: 'a/' }) },
      db({ targetRevision: '1.x', tagPrefix: 'b/' }),
      NOT_JUDGED,
    ],
    [
      'a remote base by SSH, without a ref',
      overlay('git@git.example.com:platform/storage//base'),
      RENAMED_IN_BASE,
      REMOVED,
    ],
  ])('%s', async (_, base, change, expected) => {
    expect(await offline(repository(base).write(change))).toEqual(expected);
  });

  test('a remote base on the branch that the change is merged into', async () => {
    const workspace = repository(overlay(`${REPO_URL}//base?ref=production`));
    workspace.git('switch', '-qc', 'production');
    expect(await offline(workspace.write(RENAMED_IN_BASE))).toEqual(REMOVED);
  });

  test('a remote base on the default branch, below an Application at a tag', async () => {
    const workspace = repository({ ...overlay(`${REPO_URL}//base`), ...db({ targetRevision: 'v1.0.0' }) });
    workspace.git('tag', 'v1.0.0');
    expect(await offline(workspace.write(RENAMED_IN_BASE))).toEqual(REMOVED);
  });

  test('another tagPrefix is judged by the tags of the clone', async () => {
    const workspace = repository({ ...DB, ...db({ targetRevision: '1.x', tagPrefix: 'a/' }) });
    workspace.git('tag', 'a/1.0.0');
    workspace.write({ 'db/claim.yaml': undefined }).commit().git('tag', 'b/1.0.0');
    expect(await offline(workspace.write(db({ targetRevision: '1.x', tagPrefix: 'b/' })))).toEqual(REMOVED);
  });

  test('a branch that the server lacks is an error, also without data', async () => {
    const repoURL = `${site.url}/branches.git`;
    const root = { 'root.yaml': folderApp('root', 'apps', {}, { repoURL }) };
    const workspace = new Workspace({ ...root, ...db({}, { repoURL }), ...EDITED });
    site.publish(workspace, 'branches.git');
    workspace.write(db({ targetRevision: 'staging' }, { repoURL }));
    expect(await verdictOf(workspace, '--repo-url', repoURL)).toEqual(BROKEN);
  });

  test.each([
    ['v1.10.0', 'v1.0.0', []],
    ['1.0.0', 'v1.0.0', []],
    ['satble', 'stable', REMOVED],
    ['trial', 'stable', NOT_JUDGED],
  ])('the way from the missing revision %s to %s', async (typo, targetRevision, expected) => {
    const other = new Workspace({ 'db/a.yaml': settings('a'), 'db/claim.yaml': claim() });
    const repoURL = site.publish(other, `${typo}.git`);
    other.write({ 'db/claim.yaml': undefined }).commit();
    other.git('push', '-q', site.files.path(`${typo}.git`), 'HEAD:refs/heads/stable');
    const workspace = repository(db({ targetRevision: 'v1.0.0' }, { repoURL }));
    for (const attempt of ['first', 'second'])
      workspace.write(db({ targetRevision: typo }, { repoURL, metadata: { labels: { attempt } } })).commit();
    expect(await verdictOf(workspace.write(db({ targetRevision }, { repoURL })))).toEqual(expected);
  });

  test('a tag that the server has lost may have been synced, so the way off it is not judged', async () => {
    const repoURL = site.publish(new Workspace({ 'db/a.yaml': settings('a') }), 'other.git');
    const workspace = repository(db({ targetRevision: 'v0.9.0' }, { repoURL }));
    const labelled = db({ targetRevision: 'v0.9.0' }, { repoURL, metadata: { labels: { a: 'b' } } });
    expect(await verdictOf(workspace.write(labelled))).toEqual([]);
    expect(await verdictOf(workspace.write(db({ targetRevision: 'v1.0.0' }, { repoURL })))).toEqual(
      NOT_JUDGED,
    );
  });

  test.each([
    [{ prune: true, allowEmpty: true }, REMOVED],
    [{ prune: true }, ['sync-refused Application/db']],
  ])('a folder that becomes a link, with %j', async (automated, expected) => {
    const workspace = repository({ ...DB, ...db({}, { spec: { syncPolicy: { automated } } }) });
    workspace.git('mv', 'db', 'moved');
    symlinkSync('moved', workspace.path('db'));
    expect(await offline(workspace)).toEqual(expect.arrayContaining(expected));
  });

  test('a link out of the repository is an error when it is new', async () => {
    const workspace = repository(DB);
    symlinkSync('db/a.yaml', workspace.path('inside'));
    symlinkSync('../notes', workspace.path('outside'));
    expect(await offline(workspace)).toEqual(['render-failed File/outside']);
    expect(await offline(workspace.commit().write(EDITED))).toEqual([]);
    expect(errorsIn(await run(workspace, 'check', 'root.yaml'))).toMatchObject([{ target: 'File/outside' }]);
    rmSync(workspace.path('outside'));
    expect(await offline(workspace)).toEqual([]);
  });

  test.each([
    ['oci://registry.example.com/team', BROKEN],
    ['oci://registry.example.com/team/db', []],
  ])('a chart that comes to have the URL %s', async (url, expected) => {
    const from = (repoURL) => ({
      'apps/db.yaml': application('db', { repoURL, chart: 'db', targetRevision: '1.0.0' }, AUTOMATED),
    });
    const charts = new Workspace(under('db-1.0.0', chartFiles('db', '1.0.0', { a: settings('a') })));
    const workspace = repository(from('registry.example.com/team')).write(from(url));
    expect(await offline(workspace, '--charts', charts.root)).toEqual(expected);
  });
});
