import { marked } from 'marked';
import { toMarkdown } from '../../src/report/markdown';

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
  restarts: false,
  rendered: [],
  clusters: [cluster],
  fields: [{ path: 'a', before: 'b', after }],
});
const markdown = (report) =>
  toMarkdown({ findings: [], waived: [], changes: [], summary: 'Summary.', ...report });

test('the verdict comes first, then risks, then folded changes', () => {
  const text = markdown({
    findings: [risk('StorageClass/a', 'Gone.')],
    changes: [change('a', 'c')],
    suggestions: [{ text: 'Run:', command: 'stowage accept' }],
  });
  expect(text.match(/^(#+ .*|<details>.*|stowage .*)/gm)).toEqual([
    '## Stowage: this change is blocked',
    '### Risks',
    'stowage accept',
    '### Changes',
    '<details><summary>a: 1 change</summary>',
  ]);
});

test('no text breaks out', () => {
  const evil =
    '`a` | <img src=x> </details> @octocat #1 [a](https://example.com) www.example.com **b** &#64;c\n```\n# title\n````';
  const html = marked.parse(
    markdown({
      findings: [risk(evil, evil)],
      waived: [{ ...risk('a', 'a'), reason: evil }],
      changes: [change(evil, evil)],
      suggestions: [{ text: evil, command: evil }],
      summary: evil,
    }),
    { async: false },
  );
  const prose = html.replace(/<pre>[^]*?<\/pre>/g, '');
  expect(prose).not.toMatch(/<img|<a |<table|<h1|@octocat|#1|<code>a|<strong>b|&#64;/);
  expect(html.match(/<\/details>/g)).toHaveLength(1);
});

test('a large review fits a comment, and drops changes before risks', () => {
  const changes = Array.from({ length: 900 }, (_, index) => change(`cluster-${index}`, 'é'.repeat(150)));
  for (const risks of [20, 600, 5000]) {
    const findings = Array.from({ length: risks }, (_, index) =>
      risk(`StorageClass/class-${index}`, 'word '.repeat(40)),
    );
    const text = markdown({ findings, changes });
    expect(text.length).toBeLessThanOrEqual(65_536);
    expect(text).toContain('more did not fit');
    expect(text.includes(`class-${risks - 1} `)).toBe(risks < 5000);
    expect(text.endsWith('<!-- stowage-diff -->\n')).toBe(true);
  }
});
