import { existsSync, symlinkSync } from 'node:fs';
import { load } from 'js-yaml';
import { applyEdits } from '../../src/edit/files';
import { editYaml } from '../../src/edit/yaml';
import { Workspace } from '../support/workspace';

const append = (value: unknown = { a: 'b', c: 'd' }, path = ['allow'], file = 'a.yaml') =>
  ({ file, path, action: 'append', value }) as const;
const set = (path, value, file = 'a.yaml') => ({ file, path, action: 'set', value }) as const;
const ITEM = '  - a: b\n    c: d\n';
const FLOW = '{ a: b, c: d }';
const LONG = `x: &x   'a ${'word '.repeat(40)}'  # why\ny: *x\nz: [1,2,   3]\n`;

test.each([
  ['an empty file', '', `allow:\n${ITEM}`],
  ['only comments', '# a\n---\n# b', `# a\n---\n# b\nallow:\n${ITEM}`],
  ['no list', `---\n${LONG}`, `---\n${LONG}allow:\n${ITEM}`],
  [
    'comments at the end',
    'x:\n  y: 1\n  # z: 2\n\n# end\n',
    `x:\n  y: 1\n  # z: 2\n\n# end\nallow:\n${ITEM}`,
  ],
  ['an end marker', 'x: 1\n...\n', `x: 1\nallow:\n${ITEM}...\n`],
  ['a block scalar at the end', 'x: |+\n  a\n\n', `x: |+\n  a\n\nallow:\n${ITEM}`],
  ['an empty value at the end', 'x:\n', `x:\nallow:\n${ITEM}`],
  ['a key without a value', 'allow:\nx: 1\n', `allow:\n${ITEM}x: 1\n`],
  ['the same with a comment', 'allow: # none\n\nx: 1\n', `allow: # none\n${ITEM}\nx: 1\n`],
  ['null', 'allow: null # none\n', `allow: # none\n${ITEM}`],
  ['~', 'allow: ~\n', `allow:\n${ITEM}`],
  ['[]', 'allow: [] # all\nx: 1\n', `allow: # all\n${ITEM}x: 1\n`],
  [
    'a list',
    'allow:\n  - e: f # g\n    # h\n\n# next\nx: 1\n',
    `allow:\n  - e: f # g\n    # h\n${ITEM}\n# next\nx: 1\n`,
  ],
  ['a list with an anchor', 'allow: &all\n  - &e\n    e: f\n', `allow: &all\n  - &e\n    e: f\n${ITEM}`],
  ['a list that is not indented', 'allow:\n- e: f\nx: 1\n', 'allow:\n- e: f\n- a: b\n  c: d\nx: 1\n'],
  ['other lists that are not indented', 'x:\n- 1\n', 'x:\n- 1\nallow:\n- a: b\n  c: d\n'],
  ['four spaces', 'x:\n    y: 1\n', 'x:\n    y: 1\nallow:\n    - a: b\n      c: d\n'],
  ['an indented file', '  x: 1\n', '  x: 1\n  allow:\n    - a: b\n      c: d\n'],
  ['flow items', 'allow:\n  - {e: f}\n', `allow:\n  - {e: f}\n  - ${FLOW}\n`],
  ['a flow list', 'allow: [{e: f}]\n', `allow: [{e: f}, ${FLOW}]\n`],
  ['a long flow list', 'allow: [\n  {e: f} # g\n]\n', `allow: [\n  {e: f}, # g\n  ${FLOW}\n]\n`],
  ['a trailing comma', 'allow: [\n  {e: f},\n]\n', `allow: [\n  {e: f},\n  ${FLOW},\n]\n`],
  ['a flow file', '{ x: 1 }\n', `{ x: 1, allow: [ ${FLOW} ] }\n`],
  ['an empty flow file', '{}\n', `{allow: [ ${FLOW} ]}\n`],
  ['JSON', '{\n  "allow": null\n}\n', `{\n  "allow": [ ${FLOW} ]\n}\n`],
  ['CRLF and a BOM', '\ufeffx: 1\r\n', `\ufeffx: 1\nallow:\n${ITEM}`.replaceAll('\n', '\r\n')],
  ['no final newline', 'x: 1', `x: 1\nallow:\n${ITEM.trimEnd()}`],
])('appends with %s', (_, before, after) => {
  expect(editYaml(before, [append()])).toBe(after);
});

test.each([
  ['a: old # why\n', ['a'], 'a: new # why\n'],
  ['a: "old"\n', ['a'], 'a: "new"\n'],
  ["a: [{ b: 'old' }]\n", ['a', 0, 'b'], "a: [{ b: 'new' }]\n"],
  ['a: >-\n  old\nb: 1\n', ['a'], 'a: new\nb: 1\n'],
  ['a:\nb: 1\n', ['a'], 'a: new\nb: 1\n'],
  ['x: &x old\na: *x\n', ['a'], 'x: &x old\na: new\n'],
  ['a:\n  - b: 1\n  - b: 2\n', ['a', 0, 'c'], 'a:\n  - b: 1\n    c: new\n  - b: 2\n'],
  ['a: {}\n', ['a', 'b', 'c'], 'a:\n  b:\n    c: new\n'],
])('sets a value in %j', (before, path, after) => {
  expect(editYaml(before, [set(path, 'new')])).toBe(after);
});

test('makes several edits at once', () => {
  const edits = [
    append('p'),
    set(['a', 'b'], 1),
    set(['x'], '12e3'),
    set(['a', 'c'], 2),
    append('q'),
    set(['z'], 3),
  ];
  expect(editYaml('x: a\nz: b\n', edits)).toBe('x: "12e3"\nz: 3\nallow:\n  - p\n  - q\na:\n  b: 1\n  c: 2\n');
});

test.each([
  'a: b # c',
  '"a" \'b\'',
  'a\n\n  b\n',
  ' a',
  'no',
  '012345678901',
  '1_0',
  '- a',
  '*a, ]',
  '$& é\u2028\u0085\x1b',
])('the text %j stays text, on one line', (text) => {
  for (const before of ['allow:\n  - a\n', 'allow: [a]\n']) {
    const after = editYaml(before, [append(text)]);
    expect(load(after)).toEqual({ allow: ['a', text] });
    expect(after.split('\n').length).toBeLessThanOrEqual(4);
  }
});

test.each([
  ['x: &x [a]\nallow: *x\n', /alias/],
  ['allow: &x [a]\nx: *x\n', /other values/],
  ['x: &x { allow: [a] }\n<<: *x\n', /other values/],
  ['x:\n  y: [a,\nb]\n', /strict YAML/],
])('refuses %j', (before, message) => {
  expect(() => editYaml(before, [append()])).toThrow(message);
});

describe('all files are written or none', () => {
  const edits = [append('a', ['allow'], 'new.yaml'), set(['x'], 2), append('b', ['allow'], 'b.yaml')];
  const expectRefusal = (workspace, message) => {
    const hint = expect.stringContaining('In a.yaml, set x to 2.\nAdd to b.yaml:\nallow:\n  - b');
    expect(() => applyEdits(workspace.root, edits)).toThrow(expect.objectContaining({ message, hint }));
    expect([workspace.read('a.yaml'), existsSync(workspace.path('new.yaml'))]).toEqual(['x: 1\n', false]);
  };

  test('when one cannot be edited', () => {
    const workspace = new Workspace({ 'a.yaml': 'x: 1\n', 'b.yaml': 'x: &x []\nallow: *x\n' });
    expectRefusal(workspace, 'b.yaml cannot be edited at line 2. The place is an alias.');
  });

  test('when one cannot be written', () => {
    const workspace = new Workspace({ 'a.yaml': 'x: 1\n' });
    symlinkSync('no/such/folder', workspace.path('b.yaml'));
    expectRefusal(workspace, 'b.yaml cannot be edited. The system answers ENOENT.');
  });
});
