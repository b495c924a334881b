import { toGithub } from '../../src/report/github';
import { toMarkdown } from '../../src/report/markdown';
import { tally, toJson } from '../../src/report/report';
import { PLAIN } from '../../src/report/style';
import { toText } from '../../src/report/text';
import { NFS } from '../support/components';
import { SETTINGS, Workspace } from '../support/workspace';

const IN_LAYER = { target: 'StorageClass/fast', file: 'layers/base.yaml', line: 7 };
const found = (cluster, more = {}) => ({
  ...IN_LAYER,
  rule: 'class-parameter',
  severity: 'error',
  cluster,
  message: 'It is wrong.',
  hint: 'Correct it.',
  ...more,
});
const report = (findings, more = {}) => ({ findings, waived: [], changes: [], summary: 'Done.', ...more });
const heads = (findings, more = {}) =>
  toText(report(findings, more), PLAIN).match(/^\S.*(?= {2}(error|warning) )/gm);

test('every format but JSON shows and counts once what clusters share', () => {
  const clusters = ['prod', 'dev'];
  const shared = report(
    clusters.map((cluster) => found(cluster)),
    {
      skipped: clusters.map((cluster) => ({ ...IN_LAYER, cluster, reason: 'No chart.' })),
      waived: clusters.map((cluster) => found(cluster, { rule: 'unsafe-path', reason: 'Known.' })),
    },
  );
  const summary = 'Done. 1 error, 0 warnings, 1 waived, 1 not checked.';
  expect(toText(shared, PLAIN).split('\n\n')).toEqual([
    'layers/base.yaml:7 (dev, prod)  error  class-parameter  StorageClass/fast\n  It is wrong.\n  Correct it.',
    'not checked\n  No chart.\n    layers/base.yaml:7 (dev, prod)  StorageClass/fast',
    `${summary}\n`,
  ]);
  expect(toGithub(shared, '').trim().split('\n')).toEqual([
    expect.stringMatching(
      /^::error file=layers\/base.yaml,line=7,.*%0AIn layers\/base.yaml:7 \(dev, prod\)\.$/,
    ),
    expect.stringMatching(/^::notice .*No chart.*\(dev, prod\)/),
    summary,
  ]);
  expect(toMarkdown(shared)).toContain(summary);
  expect(toMarkdown(shared).match(/StorageClass\/fast in dev, prod/g)).toHaveLength(3);
  expect(JSON.parse(toJson(shared))).toMatchObject({
    findings: clusters.map((cluster) => ({ cluster })),
    skipped: clusters.map((cluster) => ({ cluster })),
  });
});

const saying = (messages) =>
  Object.entries(messages).map(([cluster, message]) => found(cluster, { message }));

test.each([
  ['the name', saying({ dev: 'See dist/dev/apps.', prod: 'See dist/prod/apps.' }), 1],
  ['the prefix, which one lacks', saying({ hub: 'Project nfs.', 'prod.eu': 'Project prod.eu-nfs.' }), 1],
  ['a prefix of its own', saying({ dev: 'Project dev-nfs.', staging: 'Project stg-nfs.' }), 1],
  ['nothing, though the text holds a name', saying({ dev: 'Claim prod-db.', prod: 'Claim prod-db.' }), 1],
  [
    'the name in the target',
    ['dev', 'prod'].map((name) => found(name, { target: `Application/db-${name}` })),
    1,
  ],
  ['a word that holds the name', saying({ dev: 'No device.', prod: 'No prodice.' }), 2],
  ['a value', saying({ dev: 'Version 17.', prod: 'Version 16.' }), 2],
  ['the hint', [found('dev'), found('prod', { hint: 'Remove it.' })], 2],
  ['the target', [found('dev'), found('prod', { target: 'StorageClass/prod-fast' })], 2],
  ['the line, in one cluster', [found('dev'), found('dev', { line: 9 })], 2],
  [
    'the prefix, in one cluster',
    ['Claim db.', 'Claim dev-db.'].map((message) => found('dev', { message })),
    2,
  ],
])('findings that differ by %s', (_, findings, errors) => {
  const namePrefixes = new Map([['staging', 'stg-']]);
  expect(tally(report(findings, { namePrefixes }))).toMatch(new RegExp(`^${errors} error`));
});

test('a text that holds a name says whose it is', () => {
  expect(toText(report(saying({ dev: 'In dev.', prod: 'In prod.' })), PLAIN)).toContain(
    'In dev. (This is for dev.',
  );
});

test('an error is never folded into a warning', () => {
  expect(tally(report([found('dev', { severity: 'warning' }), found('prod')]))).toBe('1 error, 1 warning');
});

test('each line is named, and the findings of one line stay together', () => {
  const own = ['dev', 'prod'].map((name) => found(name, { file: `clusters/${name}.yaml` }));
  expect(heads([...own, found('dev'), found('prod')])).toEqual([
    'clusters/dev.yaml:7, clusters/prod.yaml:7',
    'layers/base.yaml:7 (dev, prod)',
  ]);
});

test('a long list of clusters is shortened', () => {
  expect(heads([...'abcdefghijk'].map((name) => found(name)))).toEqual([
    'layers/base.yaml:7 (a, b, c, d, e, f, g, h and 3 more)',
  ]);
});

test('a waiver for one cluster leaves the finding in the others', async () => {
  const storageClasses = { a: { default: true }, b: { default: true } };
  const cluster = { extends: ['layers/base.yaml'] };
  const allow = [{ rule: 'multiple-default-classes', target: 'StorageClass/b', reason: 'A trial.' }];
  const workspace = new Workspace({
    'stowage.yaml': SETTINGS,
    'layers/base.yaml': { components: { nfs: { ...NFS, storageClasses } } },
    'clusters/dev.yaml': { ...cluster, allow },
    'clusters/prod.yaml': cluster,
    'clusters/staging.yaml': cluster,
  });
  expect(toText(await workspace.synth(), PLAIN)).toMatch(
    /^layers\/base.yaml:\d+ \(prod, staging\) {2}error [^]* 1 error, 0 warnings, 1 waived\.\n$/,
  );
});

describe('findings of one line on several objects', () => {
  const onRoles = (severity) =>
    Object.entries({ a: 'pods', b: 'pods', c: 'pods', d: 'secrets' }).map(([name, gain]) =>
      found('dev', { severity, target: `Role/${name}`, message: `Role/${name} now allows ${gain}.` }),
    );

  test('warnings read and count as one, with what differs', () => {
    const warnings = report(onRoles('warning'));
    expect(toText(warnings, PLAIN).split('\n')).toEqual([
      'layers/base.yaml:7 (dev)  warning  class-parameter  Role/a and 3 more',
      '  Each of Role/a, Role/b, Role/c now allows pods.',
      '  Role/d now allows secrets.',
      '  Correct it.',
      ...['', 'Done. 0 errors, 1 warning.', ''],
    ]);
    expect(toMarkdown(warnings).match(/\*\*warning|allows \w+/g)).toEqual([
      '**warning',
      'allows pods',
      'allows secrets',
    ]);
    expect(JSON.parse(toJson(warnings)).findings).toHaveLength(4);
  });

  test('errors stay apart', () => {
    expect(tally(report(onRoles('error')))).toBe('4 errors, 0 warnings');
  });
});

test('what was not checked is grouped by cause, and keeps the names that differ', () => {
  const reasons = [
    ...['1.0', '2.0', '3.0'].map((version) => `The chart ${version} is missing.`),
    ...['It is slow.', 'It is not here.', 'Git fails.'].map((why) => `No history. ${why}`),
    'SOPS is not run.',
  ];
  const skipped = reasons.map((reason, index) => ({ cluster: '', target: `A/${index}`, reason }));
  expect(toText(report([], { skipped }), PLAIN).split('\n\n').slice(0, -1)).toEqual([
    'not checked\n  The chart 1.0 is missing. The same goes for 2 more.\n    A/0  (1.0)\n    A/1  (2.0)\n    A/2  (3.0)',
    'not checked\n  No history.\n    A/3  (It is slow.)\n    A/4  (It is not here.)\n    A/5  (Git fails.)',
    'not checked\n  SOPS is not run.\n    A/6',
  ]);
  expect(toGithub(report([], { skipped }), '').match(/^::notice/gm)).toHaveLength(3);
});
