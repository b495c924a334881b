import { mergeValues } from '../../core/data';
import {
  applicationSet,
  CASCADING,
  claim,
  folderApp,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from '../sources/support';
import { chartFiles, ChartServer, under, workload } from '../support/charts';
import { application } from '../support/manifests';
import { describeWith } from '../support/tools';

const APP = 'apps/db.yaml';
const DATA = 'db/data.yaml';
const LOST = ['object-removed PersistentVolumeClaim/data'];
const db = (source = {}, spec = {}) => folderApp('db', 'db', source, { metadata: CASCADING, spec });
const SOUND = { [APP]: db(), [DATA]: claim(), 'db/a.yaml': settings('a') };

/** The errors of a change. The last of the commits is its base. */
async function errorsAfter([first, ...later]: object[], change: object, root = 'root.yaml') {
  const workspace = repository(first);
  for (const files of later) workspace.write(files).commit();
  const args = ['diff', '--base', 'HEAD', '--format', 'json', root];
  const { json } = await workspace.write(change).run(args, { env: toolsEnv() });
  const errors = json.findings.filter(({ severity }) => severity === 'error');
  return [...errors.map(({ rule, target }) => `${rule} ${target}`), ...(json.error ? ['exit 2'] : [])];
}

const table = (rows: [title: string, commits: object[], change: object, errors: string[]][]) =>
  test.each(rows)('%s', async (...[, commits, change, errors]) => {
    expect(await errorsAfter(commits, change)).toEqual(errors);
  });

describeWith(NEEDS, 'the repair of', () => {
  const [BROKEN_ROOT, ROOT] = [
    { 'root.yaml': 'kind: Application\nspec: [\n' },
    { 'root.yaml': folderApp('root', 'apps') },
  ];
  const misspelt = { [APP]: db({ targetRevision: 'mian' }) };
  const mounting = (claimName) => ({
    'db/web.yaml': workload('Deployment', 'web', {
      containers: [{ name: 'web', image: 'web:1', volumeMounts: [{ name: 'v', mountPath: '/srv' }] }],
      volumes: [{ name: 'v', persistentVolumeClaim: { claimName } }],
    }),
  });
  const withMode = (mode) => ({ [DATA]: mergeValues(claim(), { spec: { accessModes: [mode] } }) });
  const pruning = (prune) => ({ [APP]: db({}, { syncPolicy: { automated: { prune } } }) });
  const NOWHERE = { [APP]: { ...db(), spec: { ...db().spec, destination: { namespace: 'db' } } } };
  const MOVED = ['backend-changed Deployment/web'];
  table([
    ['a root file', [SOUND, BROKEN_ROOT], ROOT, []],
    ['a root file that never parsed', [{ ...SOUND, ...BROKEN_ROOT }], ROOT, []],
    ['a root file, while a claim goes', [{ ...SOUND, ...BROKEN_ROOT }], { ...ROOT, [DATA]: undefined }, LOST],
    [
      'a root file, which now leads elsewhere',
      [{ ...SOUND, 'other/a.yaml': settings('a') }, BROKEN_ROOT],
      { 'root.yaml': folderApp('root', 'other') },
      LOST,
    ],
    ['a branch', [SOUND, misspelt], SOUND, []],
    [
      'a branch, after a claim was renamed',
      [SOUND, misspelt, { [DATA]: claim('new') }],
      { [APP]: db() },
      LOST,
    ],
    [
      'a branch that may exist',
      [{ ...SOUND, [APP]: db({ targetRevision: 'maint' }) }],
      SOUND,
      ['not-judged Application/db'],
    ],
    ['the name of a mounted claim', [{ ...SOUND, ...mounting('dtaa') }], mounting('data'), []],
    [
      'a name that another claim has',
      [{ ...SOUND, ...mounting('dtaa'), 'db/b.yaml': claim('dtaa') }],
      mounting('data'),
      MOVED,
    ],
    ['a name that may be meant', [{ ...SOUND, ...mounting('data0') }], mounting('data'), MOVED],
    ['a quoted prune', [{ ...SOUND, ...pruning('true') }], pruning(true), []],
    [
      'a quoted prune that was off',
      [{ ...SOUND, ...pruning('false') }],
      pruning(true),
      ['protection-lifted Application/db'],
    ],
    ['a destination without a server', [{ ...SOUND, ...NOWHERE }], SOUND, []],
    ['nothing, as a destination loses its server', [SOUND], NOWHERE, ['invalid-spec Application/db']],
    ['an access mode', [{ ...SOUND, ...withMode('ReadWrite') }], SOUND, []],
    [
      'an access mode that was valid',
      [{ ...SOUND, ...withMode('ReadWriteMany') }],
      SOUND,
      ['immutable-field PersistentVolumeClaim/data'],
    ],
  ]);
});

describeWith(NEEDS, 'the repair of a root that is a chart', () => {
  const chart = (templates) => under('apps', chartFiles('apps', '1.0.0', templates));
  const web = folderApp('web', 'web');
  const SOUND_CHART = { [DATA]: claim(), 'web/a.yaml': settings('a'), ...chart({ db: db(), web }) };
  const TYPO = chart({ db: '{{ end }}' });

  test.each([
    ['passes', [SOUND_CHART, TYPO], db(), []],
    ['passes if it never rendered', [{ ...SOUND_CHART, ...TYPO }], db(), []],
    ['is judged against what it last rendered', [SOUND_CHART, TYPO], '', LOST],
  ])('%s', async (_, commits, template, errors) => {
    expect(await errorsAfter(commits, chart({ db: template }), 'apps')).toEqual(errors);
  });
});

describeWith(NEEDS, 'a chart version that the repository lacks', () => {
  const server = new ChartServer();
  beforeAll(async () => {
    await server.start();
    server.publish(chartFiles('db', '1.2.0', { data: claim(), a: settings('a') }));
    server.publish(chartFiles('db', '1.3.0', { data: claim('new'), a: settings('a') }));
  });
  afterAll(() => server.stop());
  const at = (targetRevision) => ({
    [APP]: application(
      'db',
      { repoURL: server.url, chart: 'db', targetRevision },
      { syncPolicy: { automated: { prune: true } } },
    ),
  });

  test.each([
    ['never passes as the new version', ['1.2.0'], '1.2.1', ['exit 2']],
    ['may be reverted', ['1.2.0', '1.20.0'], '1.2.0', []],
    ['may be corrected if it is no version', ['1.2.O'], '1.2.0', []],
    ['is judged against the version that runs', ['1.2.0', '1.30.0'], '1.3.0', LOST],
    ['is not judged if it may have been withdrawn', ['1.1.0'], '1.2.0', ['not-judged Application/db']],
  ])('%s', async (_, versions, version, errors) => {
    expect(await errorsAfter(versions.map(at), at(version))).toEqual(errors);
  });
});

describeWith(NEEDS, 'another name for a destination', () => {
  const SERVER = 'https://oslo.example.com';
  const to = (destination) => ({
    [APP]: { ...db(), spec: { ...db().spec, destination: { ...destination, namespace: 'db' } } },
  });
  const listing = (server) => ({
    ...SOUND,
    ...to({ server: SERVER }),
    'stowage.yaml': { destinations: [{ name: 'oslo', server }] },
  });

  test.each([
    ['the name of the same server', SERVER, { name: 'oslo' }, false],
    ['a trailing slash', SERVER, { server: `${SERVER}/` }, false],
    ['the name of another server', 'https://rome.example.com', { name: 'oslo' }, true],
  ])('%s', async (_, server, destination, isMove) => {
    const errors = await errorsAfter([listing(server)], to(destination));
    expect(errors).toEqual(isMove ? expect.arrayContaining(['destination-changed Application/db']) : []);
  });
});

describeWith(NEEDS, 'pruning that is turned on above', () => {
  const pruning = (prune) => ({ syncPolicy: { automated: { prune } } });
  const root = (prune) => ({ 'root.yaml': folderApp('root', 'apps', {}, { spec: pruning(prune) }) });
  const GUARDED = {
    [DATA]: claim('data', { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' } }),
  };
  const destination = (server) => ({ destination: { server, namespace: 'db' } });
  const remote = { ...SOUND, ...root(false), [APP]: db({}, destination('https://oslo.example.com')) };
  const edge = { clusters: { selector: { matchLabels: { tier: 'edge' } } } };
  const set = {
    ...remote,
    [APP]: applicationSet('db', [edge], 'db-{{name}}', 'db', { template: destination('{{server}}') }),
  };
  const plugin = (prune) => ({ ...SOUND, [APP]: db({ plugin: { name: 'vault' } }, pruning(prune)) });
  table([
    ['guarded data in another cluster', [{ ...remote, ...GUARDED }], root(true), []],
    ['unguarded data in another cluster', [remote], root(true), ['protection-lifted Application/root']],
    ['guarded data in a stand-in cluster', [{ ...set, ...GUARDED }], root(true), []],
    ['unguarded data in a stand-in cluster', [set], root(true), ['protection-lifted Application/root']],
    [
      "guarded data in a plugin's folder",
      [{ ...plugin(false), ...GUARDED }],
      { ...plugin(true), ...GUARDED },
      [],
    ],
    [
      "unguarded data in a plugin's folder",
      [plugin(false)],
      plugin(true),
      ['protection-lifted Application/db'],
    ],
  ]);
});
