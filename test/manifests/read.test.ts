import { readManifests } from '../../src/load/manifests/read';
import { documents, namespace } from '../support/manifests';
import { Workspace } from '../support/workspace';

const read = (files, paths = ['.']) => readManifests(paths, new Workspace(files).root);
const [a, b] = [namespace('a'), namespace('b')];

test.each([
  ['several documents', `---\n${documents(a, b)}---\n# nothing\n`],
  ['a List', documents({ apiVersion: 'v1', kind: 'List', items: [a, b] })],
  [
    "the API's own list",
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'NamespaceList',
      items: [a, b].map(({ metadata }) => ({ metadata })),
    }),
  ],
  ['a JSON array with tabs', JSON.stringify([a, b], null, '\t')],
  ['a byte order mark and CRLF', `\ufeff${documents(a, b).replaceAll('\n', '\r\n')}`],
])('reads %s', async (_, text) => {
  expect((await read({ 'all.yaml': text })).resources.map(({ object }) => object)).toEqual([a, b]);
});

test('a closing bracket under its key is read as Go reads it, and later lines keep their numbers', async () => {
  const text =
    'apiVersion: v1\nkind: Namespace\nmetadata:\n  finalizers: [\n  x,\n  ]\n  name: "a\n  b"\n  labels:\n    c: d\n';
  const [{ object, locate }] = (await read({ 'a.yaml': text })).resources;
  expect(object.metadata).toEqual({ finalizers: ['x'], name: 'a b', labels: { c: 'd' } });
  expect(locate(['labels']).line).toBe(9);
});

test('an unclosed bracket is reported where it first shows', async () => {
  const { findings } = await read({
    'a.yaml': 'kind: Namespace\nmetadata:\n  a: [x\n  b: 1\n  c: 2\n  d: 3\n',
  });
  expect(findings).toMatchObject([{ rule: 'unreadable-file', file: 'a.yaml', line: 4 }]);
});

test('unrelated files are listed, not parsed, and a file that is named twice is read once', async () => {
  const files = {
    'a.yaml': documents(a),
    'broken.yaml': 'a: [',
    'README.md': '* a: b: c',
    '.git/b.yaml': documents(b),
  };
  const { resources, findings, unrelated } = await read(files, ['.', 'a.yaml', 'README.md']);
  expect([resources.length, findings, unrelated]).toEqual([1, [], ['broken.yaml', 'README.md']]);
});

test('a file that is named is not passed over, though its folder is named first', async () => {
  expect((await read({ 'broken.yaml': 'a: [' }, ['.', 'broken.yaml'])).findings).toMatchObject([
    { rule: 'unreadable-file' },
  ]);
});

test('an object without a name is not lost among complete ones', async () => {
  const { unchecked } = await read({ 'a.yaml': documents(a, { apiVersion: 'v1', kind: 'Namespace' }) });
  expect(unchecked).toMatchObject([{ line: 6, reason: 'The Namespace lacks an apiVersion or a name.' }]);
});
