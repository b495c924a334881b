import { toData } from '../../src/load/yaml/nodes';
import { parseMap } from '../../src/load/yaml/parse';

const read = (text) => toData(parseMap(text));

test.each([
  ['a comment and a tab in brackets', 'a: [ # "b\n\tc,\n]\n', { a: ['c'] }],
  ['a text of several lines in brackets', 'a: {b: c\nd, "e":"]"\n}\n', { a: { b: 'c d', e: ']' } }],
  ['an empty line and an escaped break in quotes', 'a: "b\n\nc\\\nd"\n', { a: 'b\ncd' }],
  ['Windows line ends', "\uFEFFa: 'b''\r\nc'\r\n", { a: "b' c" }],
  ['a block that only looks unclosed', 'a: |\n  "b\n  c: [\nd: [\n]\n', { a: '"b\nc: [\n', d: [] }],
  ['an unquoted text that does', 'a:\n- b: c\n    "d\n  e: [\n]\n', { a: [{ b: 'c "d', e: [] }] }],
])('lines at low indentation are read as Go reads them, with %s', (_, text, data) => {
  expect(read(text)).toEqual(data);
});

test.each([
  ['a key of two lines', 'a: 1\n"b\nc": 2\n'],
  ['two texts without a comma', 'a: [b # c\nd]\n'],
])('%s stays an error', (_, text) => {
  expect(() => read(text)).toThrow('not valid YAML');
});

test('any number of such lines is read', () => {
  expect(read(`a: [\n${'b,\n'.repeat(50_000)}]\n`)).toEqual({ a: Array(50_000).fill('b') });
});

test('nesting past the limit is refused at its line', () => {
  expect(() => read(`a: 1\nb: ${'['.repeat(101)}${']'.repeat(101)}`)).toThrow(
    expect.objectContaining({ message: expect.stringContaining('deeper than the limit'), line: 2 }),
  );
});
