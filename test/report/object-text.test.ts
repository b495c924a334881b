import { load } from 'js-yaml';
import { markup } from '../../src/report/html/markup';
import { diffLines } from '../../src/review/line-diff';
import { objectLines } from '../../src/review/object-text';

const object = (kind, fields, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { name: 'a' },
  ...fields,
});

function changedLines(before, after, options = {}) {
  const [old, next] = objectLines([before, after], options);
  return diffLines(old!, next!)
    .runs.filter(({ action }) => action !== 'kept')
    .flatMap(({ action, lines }) => lines.map((line) => `${action} ${line.trim()}`));
}

test('a hidden value shows as changed only if it has changed', () => {
  const secret = (b) => object('Secret', { stringData: { a: 'stays', b, file: `one\n${b}\nthree\n` } });
  expect(changedLines(secret('old'), secret('new'))).toEqual([
    ...['removed b: (hidden)', 'added b: (hidden)'],
    ...['removed (hidden)', 'added (hidden)'],
  ]);
});

test('keys that are hidden stay apart', () => {
  const keys = (...letters) =>
    object('ConfigMap', {
      data: Object.fromEntries(letters.map((letter) => [`ghp_${letter.repeat(36)}`, '1'])),
    });
  expect(changedLines(keys('a'), keys('a', 'b'))).toEqual(['added (hidden): "1"']);
});

test('a file that YAML would quote is still compared line by line', () => {
  const file = (port) => object('ConfigMap', { data: { file: `size: 1 \nport: ${port}\n` } });
  expect(changedLines(file(80), file(81))).toEqual(['removed port: 80', 'added port: 81']);
});

test('what is harmless reads back as the object', () => {
  const pod = object('Pod', {
    spec: {
      hostname: '(block0)',
      containers: [{ args: ['port: 1\nsize: 2\n'], workingDir: '/a'.repeat(900) }],
    },
  });
  const [lines] = objectLines([pod], {});
  expect(load(lines!.map(({ text }) => text).join('\n'))).toEqual(pod);
});

test('the schema of a CRD keeps its words, and not a default or a text that is a secret', () => {
  const crd = (password) =>
    object(
      'CustomResourceDefinition',
      { spec: { versions: [{ schema: { properties: { password } } }] } },
      'apiextensions.k8s.io/v1',
    );
  const password = { default: 'tiger', description: 'The password.\nKeep it safe.', title: 'Use marmalade' };
  const containsSecret = (text) => text.includes('marmalade');
  expect(
    changedLines(crd({ type: 'string' }), crd({ ...password, type: 'string' }), { containsSecret }),
  ).toEqual(
    ['default: (hidden)', 'description: |-', 'The password.', 'Keep it safe.', 'title: (hidden)'].map(
      (line) => `added ${line}`,
    ),
  );
});

test('sides that differ in too many lines are given whole', () => {
  const side = (prefix) =>
    Array.from({ length: 2100 }, (_, index) => ({ key: prefix + index, text: prefix + index }));
  const { runs, isCompared } = diffLines(side('a'), side('b'));
  expect([isCompared, runs.map(({ action, lines }) => `${action} ${lines.length}`)]).toEqual([
    false,
    ['removed 2100', 'added 2100'],
  ]);
});

test.each([
  ['<a b="c">\'&', '&lt;a b=&quot;c&quot;&gt;&#39;&amp;'],
  ['a\u202eb\u200b\r\0\u{e0041}\ud800 é😀\n', 'a\\u202eb\\u200b\\u000d\\u0000\\u{e0041}\\ud800 é😀\n'],
  ['::error ##[group]', '&#58;:error &#35;#[group]'],
  ['https://me:tiger@git.example.com', 'https://(hidden)@git.example.com'],
])('the page has %j as text', (text, expected) => {
  expect(markup`<p>${[text, false, markup`<br>`]}</p>`.text).toBe(`<p>${expected}<br></p>`);
});
