import { LIMITS } from '../../core/limits';
import { resourcesIn } from '../../src/load/manifests/documents';
import { releasesIn } from '../support/releases';
import { application, CHARTS, documents } from '../support/manifests';
import { REPO_URL, Workspace } from '../support/workspace';

function releases(sources, workspace = new Workspace()) {
  const [manifest] = resourcesIn(documents(application('one', undefined, { sources })), 'app.yaml');
  return releasesIn(workspace.root, manifest);
}

const withHelm = (helm, workspace?) =>
  releases(
    [
      { ...CHARTS.other, helm },
      { repoURL: REPO_URL, ref: 'v' },
    ],
    workspace,
  )[0];

test.each([
  ['a.b', 'true', { a: { b: true } }],
  ['a', '007', { a: '007' }],
  ['a', 'null', { a: null }],
  ['a', 'x,y', { a: 'x,y' }],
  ['a', '{x,1}', { a: ['x', 1] }],
  ['a[1].b\\.c', 'x', { a: [null, { 'b.c': 'x' }] }],
  ['a', '$$HOME', { a: '$HOME' }],
])('the parameter %s=%s', (name, value, values) => {
  expect(withHelm({ parameters: [{ name, value }] })).toMatchObject({ values, uncheckedReason: undefined });
});

test('valuesObject replaces values wholly', () => {
  expect(withHelm({ values: 'a: 1', valuesObject: { b: 2 } }).values).toEqual({ b: 2 });
});

test('a value is located in the file or the string that gave it', () => {
  const workspace = new Workspace({ 'v.yaml': '# top\na: 1\nb: 1\n' });
  const release = withHelm({ valueFiles: ['$v/v.yaml'], values: 'c: 1\nb: 2\n' }, workspace);
  expect(release.locate(['values', 'a'])).toEqual({ file: 'v.yaml', line: 2 });
  const { file, line } = release.locate(['values', 'b']);
  expect([file, release.application['text'].split('\n')[line! - 1].trim()]).toEqual(['app.yaml', 'b: 2']);
});

test.each([
  ['git@git.example.com:fork/storage.git', { a: 1 }],
  ['https://git.example.com/platform/other.git', {}],
])('in a checkout of %s a values file gives %j', (remote, values) => {
  const workspace = new Workspace({ 'v.yaml': 'a: 1\n' }).commit();
  workspace.git('remote', 'add', 'origin', remote);
  expect(withHelm({ valueFiles: ['$v/v.yaml'] }, workspace).values).toEqual(values);
});

test('a values file outside the checkout is not read', () => {
  const outer = new Workspace({ 'v.yaml': 'a: 1\n', 'repo/README.md': '' });
  const release = withHelm({ valueFiles: ['$v/../v.yaml'] }, new Workspace({}, outer.path('repo')).commit());
  expect(release).toMatchObject({ values: {}, uncheckedReason: expect.stringContaining('outside') });
});

test('a chart of the checkout needs no helm key, and may lack an optional values file', () => {
  const workspace = new Workspace({ 'chart/Chart.yaml': 'name: a\n', 'chart/prod.yaml': 'a: 1\n' });
  const source = { repoURL: REPO_URL, path: 'chart' };
  const helm = { valueFiles: ['prod.yaml', 'absent.yaml'], ignoreMissingValueFiles: true };
  expect(releases([source, { ...source, helm }, { ...source, path: 'folder' }], workspace)).toMatchObject([
    { localChart: workspace.path('chart'), revision: 'HEAD' },
    { values: { a: 1 }, uncheckedReason: undefined, chartValueFiles: [] },
  ]);
});

test.each(['v.yaml', 'helm-values.yaml'])(
  '%s, which is past a limit, is unchecked and not broken',
  (file) => {
    const workspace = new Workspace({
      [file]: '#'.repeat(LIMITS.inputBytes + 1),
      'Chart.yaml': 'name: one\n',
    });
    const [release] = releases([{ repoURL: REPO_URL, path: '.', helm: { valueFiles: [file] } }], workspace);
    expect(release).toMatchObject({ uncheckedReason: expect.stringContaining('larger'), isBroken: false });
  },
);
