import { needingPush } from '../../src/commands/apply/order';
import { comparePushed } from '../../src/commands/apply/pushed';
import { loadDesired } from '../../src/commands/synth/desired';
import type { Desired } from '../../src/commands/synth/desired';
import { HELM, NFS, withClass } from '../support/components';
import { REPO_URL, SETTINGS, temporaryFolder, Workspace } from '../support/workspace';
import { push } from './setup';

const desired = async ({ root }) => (await loadDesired(root, 'test')) as Desired;
const messages = async (workspace) =>
  (await comparePushed(await desired(workspace))).findings.map(({ message }) =>
    message.replace(/ as last fetched.*/, ''),
  );
const following = (revision) =>
  Workspace.withCluster(withClass(NFS), { 'stowage.yaml': SETTINGS.replace('main', revision) });

test('names each file that is new, changed or gone', async () => {
  const workspace = await push(following('main'));
  expect(await messages(workspace)).toEqual([]);
  await workspace
    .edit('clusters/test.yaml', '4.13.1', '4.13.2')
    .edit('clusters/test.yaml', 'fast', 'slow')
    .mustSynth();
  expect(await messages(workspace.commit())).toEqual([
    'dist/test/apps/application-one.yaml differs from origin/main',
    'dist/test/classes/storageclass-slow.yaml is not in origin/main',
    'dist/test/classes/storageclass-fast.yaml is gone here, but still in origin/main',
  ]);
});

test('takes the remote with the URL that Argo CD reads, and not a fork', async () => {
  const workspace = await push(following('main'));
  workspace.git('remote', 'set-url', 'origin', 'https://git.example.com/fork/storage.git');
  workspace.git('remote', 'add', 'upstream', 'git@git.example.com:platform/storage.git');
  expect(await messages(workspace)).toEqual([
    expect.stringContaining('does not know main of the remote upstream'),
  ]);
});

test.each([
  ['HEAD', ['symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main']],
  ['v1', ['tag', '-am', 'Release', 'v1']],
  ['refs/heads/live', ['update-ref', 'refs/remotes/origin/live', 'HEAD']],
])('follows the revision %s', async (revision, command) => {
  const workspace = await push(following(revision));
  expect(await messages(workspace)).toEqual([expect.stringContaining('does not know')]);
  workspace.git(...command);
  expect(await messages(workspace)).toEqual([]);
});

test('looks below repo.path, and accepts any commit with the same files', async () => {
  const top = new Workspace();
  const workspace = new Workspace(
    { 'stowage.yaml': `${SETTINGS}  path: ./storage/\n`, 'clusters/test.yaml': withClass(NFS) },
    top.path('storage'),
  );
  const before = top.commit().git('rev-parse', 'HEAD');
  await workspace.mustSynth();
  const same = top.commit().git('rev-parse', 'HEAD');
  top.write({ 'other.txt': '' }).commit().git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const { findings, holdsOurFiles } = await comparePushed(await desired(workspace));
  expect(findings).toEqual([]);
  expect(await Promise.all([same, before, 'f'.repeat(40), 'main'].map(holdsOurFiles))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('a folder without Git is unpushed', async () => {
  const workspace = await following('main')
    .write({ '.git': `gitdir: ${temporaryFolder()}` })
    .mustSynth();
  expect(await messages(workspace)).toEqual([expect.stringContaining('no repository')]);
});

test('--unpushed also holds back a chart in this repository, and what depends on it', async () => {
  const own = { ...HELM, namespace: 'default', source: { repo: REPO_URL, path: 'charts/own' } };
  const workspace = await Workspace.withCluster({
    components: { own, after: { ...NFS, dependsOn: ['own'] }, free: HELM },
  }).mustSynth();
  const held = needingPush(await desired(workspace)).map(({ target }) => target);
  const names = ['after', 'own', 'storage-namespaces', 'storage-root'];
  expect(held.sort()).toEqual(
    ['AppProject', 'Application'].flatMap((kind) => names.map((name) => `${kind}/${name}`)),
  );
});
