import { lookUp } from '../../src/load/kustomize/places';
import { Checkout } from '../../src/load/manifests/checkout';
import { Workspace } from '../support/workspace';

const FILES = { '.gitignore': '*.env\nbuilt/\n', 'built/tracked.yaml': '', 'built/left.yaml': '' };
const LATER = { 'new/a.yaml': '', 'new/a.env': '', 'only/b.env': '' };
const PATHS = ['built/tracked.yaml', 'built/left.yaml', ...Object.keys(LATER)];

function found(root) {
  const { snapshot } = new Checkout(root, root);
  const byKustomize = PATHS.filter((path) => lookUp({ snapshot, path: '.' }, path, () => undefined));
  expect(PATHS.filter((path) => snapshot.has(path))).toEqual(byKustomize);
  expect(PATHS.filter((path) => snapshot.paths.includes(path))).toEqual(byKustomize);
  return byKustomize;
}

test('a checkout has what Git tracks or would add', () => {
  const workspace = new Workspace(FILES).commit();
  workspace.git('add', '--force', 'built/tracked.yaml');
  workspace.write(LATER);
  expect(found(workspace.root)).toEqual(['built/tracked.yaml', 'new/a.yaml']);
});

test('a copy without Git has every file', () => {
  expect(found(new Workspace({ ...FILES, ...LATER }).root)).toEqual(PATHS);
});

test('a checkout lacks what is deleted, has become a folder, is left out by a sparse checkout, or is a submodule', () => {
  const workspace = new Workspace({ kept: '', gone: '', replaced: '', sparse: '', assumed: '' }).commit();
  workspace.git('update-index', '--skip-worktree', 'sparse');
  workspace.git('update-index', '--assume-unchanged', 'assumed');
  workspace.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
  workspace.write({ gone: undefined, replaced: undefined, sparse: undefined, 'module/file': '' });
  const { snapshot } = new Checkout(workspace.write({ 'replaced/a\tb': '' }).root, workspace.root);
  expect(snapshot.paths).toEqual(['assumed', 'kept', 'replaced/a\tb']);
});
