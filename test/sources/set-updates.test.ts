import { expandSet } from '../../src/load/appsets/expand';
import { jqPaths } from '../../core/argocd/jq-paths';
import { updatedApplication } from '../../src/load/appsets/update';
import { diffUnrendered } from '../support/judge';
import { clusterSecret, documents, LOCAL, namespace } from '../support/manifests';
import { SET_UPDATES, setWith } from './set-updates';
import { applicationSet, claim, folders, repository, settings } from './support';

const expand = async (set, argocdVersion = '3.5') =>
  (await expandSet(set, { clusterSecrets: [], argocdVersion })).applications;

// test/argocd/random-sources.long.test.ts holds the same rows against the real controller.
test.each(SET_UPDATES)('a set updates its Application: %s', async (_, options, ...templates) => {
  const sets = templates.map((template) => setWith('app', options, template));
  const [live, generated, expected] = (await Promise.all(sets.map((set) => expand(set)))).flat();
  expect(updatedApplication(sets[1], live, generated).object).toEqual(expected);
});

test.each([
  '..',
  '.a | keys',
  '.a[] | select(.b | test("x"))',
  '.a // .b',
  '.a[',
  '1',
  '.',
  '('.repeat(900),
  '(.,.)|'.repeat(150) + '.a',
])('the jq expression %# is not evaluated', (expression) =>
  expect(jqPaths(expression, { a: [{ b: 'x' }] })).toBeUndefined(),
);

test.each([
  ['3.0', {}, 1],
  ['2.14', {}, 2],
  ['2.14', { applyNestedSelectors: true }, 1],
])('a nested selector under Argo CD %s with %j', async (version, options, count) => {
  const list = (key, ...values) => ({ list: { elements: values.map((value) => ({ [key]: value })) } });
  const selected = { ...list('a', 'x', 'y'), selector: { matchLabels: { a: 'x' } } };
  const generators = [list('c', 'z'), { matrix: { generators: [selected, list('b', 'z')] } }];
  const set = applicationSet('set', [{ matrix: { generators } }], '{{a}}', 'app', options);
  expect(await expand(set, version)).toHaveLength(count);
});

describe('diff of a set', () => {
  const CLAIM = 'PersistentVolumeClaim/data';
  const WITHHELD = 'warning application-not-updated ApplicationSet/db';
  const FILES = {
    'old/a.yaml': settings('a'),
    'old/claim.yaml': claim(),
    'new/a.yaml': settings('a'),
    'copy/claim.yaml': claim(),
    'apps/namespaces.yaml': documents(namespace('other'), namespace('team')),
  };
  const set = (path, options, generators: object[] = [{ list: { elements: [{ name: 'db' }] } }]) => ({
    'apps/set.yaml': applicationSet('db', generators, 'db', path, options),
  });
  const ignoring = (expression) => ({ ignoreApplicationDifferences: [{ jqPathExpressions: [expression] }] });
  const PATH = ignoring('.spec.source.path');
  const CREATING = { syncPolicy: { applicationsSync: 'create-only' } };
  const FIXED_POLICY = {
    'apps/parameters.yaml': settings('argocd-cmd-params-cm', { 'applicationsetcontroller.policy': 'sync' }),
  };
  const ODD = ignoring('.spec.source | getpath(["path"])');
  const ELSEWHERE = ignoring('.spec.info[] | select(.name | test("a"))');
  const secret = (name?) => ({
    'apps/cluster.yaml': clusterSecret(
      'home',
      { name: 'home', server: LOCAL },
      { db: 'yes' },
      { namespace: name },
    ),
  });
  const selecting = set('old', {}, [{ clusters: { selector: { matchLabels: { db: 'yes' } } } }]);
  const inTeam = {
    'apps/set.yaml': { ...selecting['apps/set.yaml'], metadata: { name: 'db', namespace: 'team' } },
  };
  const twins = {
    list: {
      elements: [{ 'path.basename': 'twin' }, { 'path.basename': 'twin' }].map((row) => ({
        ...row,
        path: 'new',
      })),
    },
  };
  const repeating = {
    'apps/set.yaml': applicationSet('db', [twins, folders('old')], '{{path.basename}}', '{{path}}'),
  };

  test.each([
    ['an ignored path changes', set('old', PATH), set('copy', PATH), [WITHHELD]],
    [
      'the files go that it still reads',
      set('old', PATH),
      { ...set('copy', PATH), 'old/claim.yaml': undefined },
      [`error object-removed ${CLAIM}`, WITHHELD],
    ],
    [
      'the withheld path has no claim',
      set('old', PATH),
      set('new', PATH),
      [`error application-not-updated ${CLAIM}`, WITHHELD],
    ],
    ['create-only withholds a path', set('old', CREATING), set('copy', CREATING), [WITHHELD]],
    [
      'a controller that allows no policy of a set does not',
      { ...set('old', CREATING), ...FIXED_POLICY },
      set('copy', CREATING),
      [],
    ],
    [
      'a controller that allows no updates does',
      {
        ...set('old', {}),
        'apps/parameters.yaml': settings('argocd-cmd-params-cm', {
          'applicationsetcontroller.policy': 'create-only',
        }),
      },
      set('copy', {}),
      [WITHHELD],
    ],
    ['a file changes, and the set does not', set('old', PATH), { 'old/b.yaml': settings('b') }, []],
    [
      'an unknown expression may concern the change',
      set('old', ODD),
      set('copy', ODD),
      ['error not-judged Application/db'],
    ],
    ['the same without data', set('new', ODD), set('copy', ODD), ['warning not-judged Application/db']],
    ['it concerns another field', set('old', ELSEWHERE), set('copy', ELSEWHERE), []],
    [
      'a cluster Secret leaves the namespace',
      { ...selecting, ...secret() },
      secret('other'),
      [`error object-removed ${CLAIM}`],
    ],
    ['it names the namespace that it was in', { ...selecting, ...secret() }, secret('argocd'), []],
    [
      "it leaves that of the set's parent",
      { ...inTeam, ...secret() },
      secret('team'),
      [`error object-removed ${CLAIM}`],
    ],
    [
      'a folder goes while two other Applications have one name',
      repeating,
      { old: undefined },
      [`error object-removed ${CLAIM}`, 'warning render-failed ApplicationSet/db'],
    ],
  ])('%s', async (_, base, change, expected) => {
    const { findings } = await diffUnrendered(repository({ ...FILES, ...base }).write(change), ['root.yaml']);
    expect(findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`).sort()).toEqual(
      expected,
    );
  });
});
