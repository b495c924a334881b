import { Failure } from '../../core/errors';
import { changeLines } from '../../src/report/changes';
import { digestOf } from '../../src/report/digest';

const object = (target, fields: object[] = [], more = {}) => ({
  ...{ action: 'changed', target, fate: 'updated', restarts: false, fields },
  ...more,
});
const application = (name, rendered, more = {}) =>
  object(`Application/${name}`, [], { rendered, clusters: ['prod'], ...more });
const digest = (report) =>
  digestOf({ findings: [], waived: [], changes: [], dataChanges: [], summary: '', ...report });
const lines = (...changes) => digest({ changes }).changes.flatMap(({ entries }) => changeLines(entries));
const many = (length, make) => Array.from({ length }, (_, index) => make(index));

const field = (after, path = 'note') => ({ path, before: 'old', after });
const ADDED = { action: 'added', fate: 'created' };

describe('the same change of a field', () => {
  test('is said once, and what differs stays under its name', () => {
    const rendered = [
      ...many(6, (index) => object(`ConfigMap/c${index}`, [field('new')])),
      object('Cluster/db', [field('new'), field('1', 'instances')], { holdsData: true }),
      object('Deployment/web', [field('new')], { restarts: true }),
      object('ConfigMap/other', [field('other')]),
      object('Service/refused', [field('new')], { fate: 'refused' }),
    ];
    expect(lines(application('a', rendered))).toEqual([
      '~ Application/a',
      ...['  ~ Cluster/db', '      instances: old → 1'],
      ...['  ~ ConfigMap/other', '      note: old → other'],
      ...['  ~ Service/refused (refused)', '      note: old → new'],
      '  ~ 8 objects: 6 ConfigMaps, 1 Cluster, 1 Deployment',
      ...['      with data: Cluster/db', '      restarts: Deployment/web', '      note: old → new'],
    ]);
  });

  test('is said once for thousands of Applications', () => {
    const changes = many(3000, (index) => application(index, [object(`Service/s${index}`, [field('new')])]));
    expect(lines(...changes).join(' ')).toMatch(
      /^~ 3000 Services of Application\/0, .* 2997 more +note: old → new$/,
    );
  });

  test('says where each object is, if their clusters differ', () => {
    const changes = ['dev', 'qa', 'prod'].map((cluster) =>
      application(cluster, [], { fields: [field('new')], clusters: [cluster] }),
    );
    expect(lines(...changes)[0]).toBe('~ 3 Applications: dev (dev), qa (qa), prod (prod)');
  });

  test('is not taken out of a script whose other lines differ', () => {
    const script = (name) => [
      { path: 'run', after: 'cd /' },
      { path: 'run', after: name },
    ];
    const rendered = ['a', 'b', 'c'].map((name) => object(`ConfigMap/${name}`, script(name)));
    expect(lines(application('a', rendered)).filter((line) => line.includes('cd /'))).toHaveLength(3);
  });
});

test('that Applications are synced by hand is explained once', () => {
  const changes = ['a', 'b', 'c'].map((name) =>
    application(name, [], { fields: [field(name)], manualSync: name !== 'c' || undefined }),
  );
  expect(lines(...changes).filter((line) => !line.includes('note'))).toEqual([
    expect.stringMatching(/^What is marked "manual sync" has no automated sync/),
    ...['~ Application/a (manual sync)', '~ Application/b (manual sync)', '~ Application/c'],
  ]);
});

describe('objects that come or go', () => {
  const rendered = [
    ...many(3, (index) => object(`NetworkPolicy/n${index}`, [], ADDED)),
    object('Ingress/web', [], ADDED),
    object('PersistentVolumeClaim/data', [], { ...ADDED, holdsData: true }),
  ];

  test('are counted in a new Application, except those with data', () => {
    expect(lines(application('a', rendered, ADDED))).toEqual([
      '+ Application/a',
      '  + 4 objects: 3 NetworkPolicies, 1 Ingress',
      '  + PersistentVolumeClaim/data',
    ]);
  });

  test('are named in an Application that stays', () => {
    expect(lines(application('a', rendered))).toHaveLength(6);
  });

  test('are counted apart if their fates differ', () => {
    const gone = (fate) =>
      many(4, (index) => object(`Role/${fate}${index}`, [], { action: 'removed', fate }));
    const removed = application('a', [...gone('deleted'), ...gone('orphaned')], {
      action: 'removed',
      fate: 'deleted',
    });
    expect(lines(removed).slice(1)).toEqual(['  - 4 Roles (deleted)', '  - 4 Roles (orphaned)']);
  });
});

describe('the table of versions', () => {
  const rowsOf = (...fields) => {
    const changes = [application('a', [object('Deployment/web', fields, { restarts: true })])];
    const { versions } = digest({ changes });
    return [
      ...versions.map(({ name, before, after }) => `${name} ${before} ${after}`),
      ...lines(...changes).slice(2),
    ];
  };
  const image = (before, after) => ({ path: 'containers.a.image', before, after });
  const argument = (before, after) =>
    [{ before }, { after }].map((side) => ({ path: 'containers.a.args', ...side }));
  const digestOfImage = (start) => `sha256:${start.padEnd(64, '0')}`;

  test.each([
    ['a tag', [image('r.io:5000/a:1', 'r.io:5000/a:2')], ['r.io:5000/a 1 2']],
    ['another repository', [image('old/a:1', 'new/a:1')], ['new/a old/a:1 1']],
    [
      'a digest',
      [image(`a:1@${digestOfImage('1')}`, `a:1@${digestOfImage('2')}`)],
      ['a 1@sha256:100000000000… 1@sha256:200000000000…'],
    ],
    ['a setting', [{ path: 'data.CSI_IMAGE', before: 'r.io/b:1', after: 'r.io/b:2' }], ['r.io/b 1 2']],
    ['an argument', argument('--helper=r.io/b:1', '--helper=r.io/b:2'), ['r.io/b 1 2']],
    [
      'no argument whose flag changes too',
      argument('--x=r.io/b:1', '--y=r.io/b:2'),
      ['      - containers.a.args: --x=r.io/b:1', '      + containers.a.args: --y=r.io/b:2'],
    ],
    ['no other field', [image('a:1', 'a:2'), field('new')], ['a 1 2', '      note: old → new']],
  ])('has %s', (_, fields, expected) => {
    expect(rowsOf(...fields)).toEqual(expected);
  });
});

describe('that nothing happens to data', () => {
  const finding = (rule, severity) => ({ rule, severity, cluster: 'prod', target: 'Application/a' });

  test('is said of a change that was seen in full', () => {
    expect(digest({ findings: [finding('wider-rights', 'warning')] }).data.summary).toBe(
      'Nothing happens to data.',
    );
  });

  test.each([
    [{ findings: [finding('not-judged', 'warning')] }, 'not known for Application/a'],
    [{ waived: [finding('not-judged', 'error')] }, 'not known for Application/a'],
    [{ findings: [finding('render-failed', 'error')] }, 'not known for Application/a'],
    [{ skipped: [{ cluster: '', target: '', reason: 'No charts.' }] }, 'not checked may hide one'],
    [{ failures: [new Failure('No network.', '')] }, 'the review is not complete'],
    [{ dataChanges: undefined }, 'the review is not complete'],
    [{ waived: [finding('backend-changed', 'error')] }, '1 at risk.'],
    [{ findings: [finding('immutable-field', 'error')] }, 'No object that holds data comes, goes or grows.'],
  ])('is not said with %j', (report, expected) => {
    expect(digest(report).data.summary).toContain(expected);
  });
});
