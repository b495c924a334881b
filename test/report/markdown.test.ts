import { marked } from 'marked';
import { Failure } from '../../core/errors';
import { toMarkdown } from '../../src/report/markdown';
import { plain } from '../../src/report/markdown-text';

const risk = (target, text) => ({
  rule: 'object-removed',
  severity: 'error',
  cluster: 'a',
  target,
  message: text,
  hint: text,
});
const change = (cluster, after) => ({
  action: 'changed',
  target: 'Application/a',
  fate: 'updated',
  restarts: false,
  rendered: [],
  clusters: [cluster],
  fields: [{ path: 'a', before: 'b', after }],
});
const markdown = (report) =>
  toMarkdown({ findings: [], waived: [], changes: [], dataChanges: [], summary: 'Summary.', ...report });

test('the verdict comes first, then data, errors, versions and the rest', () => {
  const image = { path: 'containers.a.image', before: 'a:1', after: 'a:2' };
  const workload = { ...change('a', 'c'), target: 'Deployment/a', fields: [image] };
  const text = markdown({
    findings: [{ ...risk('Role/a', 'More.'), severity: 'warning' }, risk('StorageClass/a', 'Gone.')],
    changes: [{ ...change('a', 'c'), rendered: [workload] }],
    suggestions: [{ text: 'Run:', command: 'stowage accept' }],
  });
  expect(text.match(/^(#+ .*|<details>.*|stowage .*)/gm)).toEqual([
    '## Stowage: this change is blocked',
    '### Data in a',
    '### Errors',
    'stowage accept',
    '### Versions in a',
    '### Warnings',
    '### Other changes',
    '<details><summary>a: 1 object</summary>',
  ]);
});

test('the header counts what each section lists', () => {
  const inBoth = (entry) => ['a', 'b'].map((cluster) => ({ ...entry, cluster }));
  const text = markdown({
    findings: ['error', 'warning', 'info'].flatMap((severity) => inBoth({ ...risk('A/a', 'So.'), severity })),
    waived: inBoth({ ...risk('A/b', 'So.'), reason: 'Known.' }),
    skipped: ['a', 'b', 'c'].flatMap((name) => inBoth({ target: `A/${name}-1`, reason: 'No chart.' })),
    failures: [new Failure('No network.', 'Try again.')],
  });
  expect(text).toContain('1 error, 1 warning, 1 info, 1 waived, 3 not checked, 1 failure.');
  expect(text.match(/^(\*\*\w+\*\*|- \S+|No network)/gm)).toEqual([
    ...['No network', '**error**', '**warning**', '**info**', '- **3×**', '- `object-removed`'],
  ]);
});

test.each([
  ['Run `stowage move a/b_c`, or set `managed: false`.', 'A/a', ['stowage move a/b_c', 'managed: false']],
  ['Did you mean `<b>`?', 'A/a', []],
  ['Keep A/`git a`.', 'A/`git a`', []],
  ['Run `stowage a`b`.', 'A/a', []],
])('the code in the hint %s', (hint, target, expected) => {
  const html = marked.parse(markdown({ findings: [{ ...risk(target, 'So.'), hint }] }), { async: false });
  expect(html.match(/(?<=<code>).*?(?=<\/code>)/g)).toEqual(['object-removed', ...expected]);
});

test.each(['/merge', ' /close now', '# a', '- a', '1. a', '===', '[a]'])('%s starts no block', (text) => {
  expect(plain(text)).toMatch(/^\u2060/);
});

test.each(['@a', '#1', '!1', '$1', '%1', '&1', '~a', '^a', 'GH-1', ':tada:', '{+a+}', '[-a-]', 'ssh://a'])(
  '%s is no reference once the Markdown is read',
  (token) => {
    const shown = marked.parse(plain(`See ${token} here`), { async: false }).replace('&amp;', '&');
    expect(shown).not.toContain(token);
    expect(shown.replaceAll('\u2060', '')).toContain(token);
  },
);

test('no text breaks out', () => {
  const evil =
    '`a` | <img src=x> </details> @octocat #1 [a](https://example.com) www.example.com **b** &#64;c\n```\n# title\n````';
  const html = marked.parse(
    markdown({
      findings: [risk(evil, evil)],
      waived: [{ ...risk('a', 'a'), reason: evil }],
      changes: [change(evil, evil)],
      skipped: [{ cluster: evil, target: evil, reason: evil }],
      dataChanges: [{ outcome: 'new', target: evil, namespace: evil, detail: evil, clusters: [evil] }],
      chartChanges: [
        { application: 'Application/a', chart: evil, before: evil, after: evil, clusters: [evil] },
      ],
      suggestions: [{ text: evil, command: evil }],
      summary: evil,
    }),
    { async: false },
  );
  const prose = html.replace(/<pre>[^]*?<\/pre>/g, '');
  expect(prose).not.toMatch(/<img|<a |<h1|@octocat|#1|<code>a|<strong>b|&#64;/);
  expect(html.match(/<table>/g)).toHaveLength(2);
  expect(html.match(/<\/details>/g)).toHaveLength(1);
});

test('a large review fits a comment, and drops changes before risks', () => {
  const changes = Array.from({ length: 900 }, (_, index) =>
    change(`cluster-${index}`, 'é'.repeat(150) + index),
  );
  for (const risks of [20, 600, 5000]) {
    const findings = Array.from({ length: risks }, (_, index) =>
      risk(`StorageClass/class-${index}`, 'word '.repeat(40)),
    );
    const text = markdown({ findings, changes });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(64_536);
    expect(text).toMatch(/\d+ more lines did not fit/);
    expect(text).toContain('| at risk | StorageClass/class-0 |');
    const omitted = Number(/(\d+) more errors/.exec(text)?.[1] ?? 0);
    expect(text.match(/^\*\*error/gm)).toHaveLength(risks - omitted);
    expect(text.includes(`class-${risks - 1} in a`)).toBe(risks < 5000);
    expect(text.endsWith('<!-- stowage-diff -->\n')).toBe(true);
  }
});

test('one cluster that is too large keeps its first lines', () => {
  const changes = Array.from({ length: 5000 }, (_, index) => change('a', `value-${index}`));
  const text = markdown({ changes });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(64_536);
  expect(text).toMatch(/→ value-0\n[^]*\n```\n\n<\/details>\n\n\d+ more lines did not fit/);
});
