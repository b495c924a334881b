import { chartFiles, under, workload } from '../support/charts';
import { application, clusterSecret, documents, LOCAL, namespace } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';
import { indirectLosses } from './indirect-loss';
import {
  applicationSet,
  AUTOMATED,
  claim,
  folderApp,
  folders,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from './support';

const DB = { 'apps/db.yaml': folderApp('db', 'db'), 'db/claim.yaml': claim(), 'db/a.yaml': settings('a') };
const source = (fields) => ({ 'apps/db.yaml': folderApp('db', 'db', fields) });
const REMOVED = ['object-removed PersistentVolumeClaim/data'];
const NOT_JUDGED = ['not-judged Application/db'];

const mounting = (volumes, image = 'example/app:1') =>
  workload('Deployment', 'app', {
    containers: [
      {
        name: 'app',
        image,
        volumeMounts: volumes.map(({ name }) => ({ name, mountPath: '/var/lib/postgresql/data' })),
      },
    ],
    volumes,
  });
const HAND_MADE = [{ name: 'data', persistentVolumeClaim: { claimName: 'by-hand' } }];
const inNamespace = (volumes) => ({
  ...DB,
  'db/claim.yaml': mounting(volumes),
  'db/namespace.yaml': namespace('db'),
});
const namedByCommit = (object, guard = '', helm = {}) => ({
  ...source({
    helm: {
      parameters: [{ name: 'commit', value: '$ARGOCD_APP_REVISION_SHORT' }],
      ...helm,
    },
  }),
  ...under(
    'db',
    chartFiles('db', '1.0.0', {
      a: guard + documents(object).replace('NAME', 'a-{{ .Values.commit | sha256sum | trunc 5 }}'),
    }),
  ),
});
const digitsOnly = (key) => `{{ if regexMatch "[^0-9]" .Values.${key} }}{{ fail "digits" }}{{ end }}\n`;
const tagged = (...valueFiles) => source({ helm: { valueFiles } });
const POSTGRES = {
  ...tagged('a.yaml'),
  ...under(
    'db',
    chartFiles('db', '1.0.0', {
      a: documents(claim('by-hand'), mounting(HAND_MADE, 'TAG')).replace(
        'TAG',
        'postgres:{{ .Values.tag | default "17.1" }}',
      ),
    }),
  ),
  'db/a.yaml': { tag: '15.1' },
};
const hydrated = {
  'apps/db.yaml': application('db', undefined, {
    sourceHydrator: {
      drySource: { repoURL: REPO_URL, path: 'db' },
      syncSource: { targetBranch: 'live', path: 'db' },
    },
  }),
};
const cluster = (name) => ({
  'apps/cluster.yaml': clusterSecret(name, { name: 'home', server: LOCAL }, { env: 'a' }),
});
const SELECTING = {
  ...DB,
  'apps/db.yaml': applicationSet(
    'all',
    [{ clusters: { selector: { matchLabels: { env: 'a' } } } }],
    'db',
    'db',
  ),
};
const NAMESPACE = { 'apps/namespace.yaml': namespace('db') };
const OPTIONAL = under(
  'db',
  chartFiles('db', '1.0.0', {
    a: settings('a'),
    b: `{{- if .Values.keep }}\n${documents(claim())}{{- end }}`,
  }),
);
const inlineOn = (targetRevision) => ({
  ...OPTIONAL,
  ...source({ targetRevision, helm: { valuesObject: { keep: true } } }),
});
const filedOn = (targetRevision) => ({ ...source({ targetRevision }), 'db/values.yaml': { keep: true } });
const set = (revision) => ({
  'apps/set.yaml': applicationSet('all', [{ git: { ...folders('db').git, revision } }], 'db', 'db'),
});

describeWith(NEEDS, 'changes that lose data indirectly', () => {
  const env = toolsEnv();
  async function errorsOf(workspace, ...flags) {
    const args = ['diff', '--base', 'HEAD', 'root.yaml', '--offline', '--format', 'json', ...flags];
    const { json } = await workspace.run(args, { env });
    return json.findings
      .filter(({ severity }) => severity === 'error')
      .map(({ rule, target }) => `${rule} ${target}`);
  }

  test.concurrent.each(
    [
      ...indirectLosses('db', REPO_URL),
      [
        'a namespace leaves in which a pod mounts a claim that is not in Git',
        inNamespace(HAND_MADE),
        { 'db/namespace.yaml': undefined },
        ['object-removed Namespace/db'],
      ],
      [
        'one leaves in which no pod does',
        inNamespace([]),
        { 'db/namespace.yaml': undefined },
        ['object-removed Namespace/db'],
      ],
      [
        'a claim is named after the commit',
        { 'apps/a.yaml': settings('a') },
        namedByCommit(claim('NAME')),
        [expect.stringMatching(/^unstable-name PersistentVolumeClaim/)],
      ],
      [
        "a claim leaves the hydrator's folder",
        { ...DB, ...hydrated },
        { 'db/claim.yaml': undefined },
        NOT_JUDGED,
      ],
      ['a file beside that folder changes', { ...DB, ...hydrated }, { 'notes.txt': 'a' }, []],
      [
        'a ConfigMap is named after the commit',
        { 'apps/a.yaml': settings('a') },
        namedByCommit(settings('NAME')),
        [],
      ],
      [
        'a chart renders at one commit and fails at another',
        namedByCommit(claim('data'), digitsOnly('bytes'), { valuesObject: { bytes: '1' } }),
        namedByCommit(claim('NAME'), digitsOnly('commit')),
        NOT_JUDGED,
      ],
      [
        'a value beside the commit has as many zeros',
        { 'apps/a.yaml': settings('a') },
        namedByCommit(settings('NAME'), digitsOnly('bytes'), { valuesObject: { bytes: '10000000' } }),
        [],
      ],
      [
        "a database's tag moves to a new values file",
        POSTGRES,
        { ...tagged('a.yaml', 'b.yaml'), 'db/a.yaml': {}, 'db/b.yaml': { tag: '15.1' } },
        ['sync-race Deployment/app'],
      ],
      [
        'an Application that only people sync moves with its claim',
        { ...DB, 'apps/db.yaml': folderApp('db', 'db', {}, { spec: { syncPolicy: {} } }) },
        {
          'apps/db.yaml': folderApp('db', 'new', {}, { spec: { syncPolicy: {} } }),
          'new/claim.yaml': claim(),
          'db/claim.yaml': undefined,
        },
        [],
      ],
      ['manifests become a bare list', DB, { 'db/claim.yaml': [claim()] }, ['render-failed Application/db']],
      ['a list of other things comes beside them', DB, { 'db/hosts.yaml': ['a', 'b'] }, []],
      [
        'an Application switches to a branch that the clone lacks',
        DB,
        source({ targetRevision: 'next' }),
        NOT_JUDGED,
      ],
      [
        'it switches from a master that is gone to main',
        { ...DB, ...source({ targetRevision: 'master' }) },
        DB,
        [],
      ],
      [
        'a cluster Secret is renamed',
        { ...SELECTING, ...cluster('a') },
        cluster('b'),
        ['sync-race PersistentVolumeClaim/data'],
      ],
      [
        'a namespace leaves at which a set of unknown clusters aims',
        { ...SELECTING, ...NAMESPACE },
        { 'apps/namespace.yaml': undefined },
        ['object-removed Namespace/db'],
      ],
      [
        'one leaves whose Application is partly Jsonnet',
        { ...DB, ...NAMESPACE, 'db/claim.yaml': settings('b'), 'db/c.jsonnet': '{}' },
        { 'apps/namespace.yaml': undefined },
        ['object-removed Namespace/db'],
      ],
      [
        'an empty one moves to a subfolder',
        inNamespace([]),
        {
          ...source({ directory: { recurse: true } }),
          'db/namespace.yaml': undefined,
          'db/sub/a.yaml': namespace('db'),
        },
        ['sync-race Namespace/db'],
      ],
      [
        'inline values move to a file, on another branch than the root',
        inlineOn('prod'),
        filedOn('prod'),
        ['sync-race PersistentVolumeClaim/data'],
      ],
      ['they do on the same branch', inlineOn('main'), filedOn('main'), []],
      ['it switches from main to HEAD', DB, source({ targetRevision: 'HEAD' }), []],
      [
        "a set's generator switches to another branch",
        { ...DB, 'apps/db.yaml': settings('a'), ...set('main') },
        set('next'),
        ['not-judged ApplicationSet/all'],
      ],
      [
        'an Application switches to a namesake of the repository',
        DB,
        source({ repoURL: 'https://git.example.com/fork/storage.git' }),
        NOT_JUDGED,
      ],
      [
        'it switches from a namesake to the remote',
        { ...DB, ...source({ repoURL: 'https://git.example.com/old/storage.git' }) },
        DB,
        [],
      ],
    ].map(([title, base, change, errors]) => ({ title, base, change, errors })),
  )('$title', async ({ base, change, errors }) => {
    expect(await errorsOf(repository(base).write(change))).toEqual(errors);
  });

  const twoSources = (targetRevision) => ({
    'b/a.yaml': settings('b'),
    'apps/db.yaml': application('db', undefined, {
      ...AUTOMATED,
      sources: [
        { repoURL: REPO_URL, path: 'db', targetRevision },
        { repoURL: REPO_URL, path: 'b', targetRevision: 'main' },
      ],
    }),
  });
  const on = (targetRevision) => source({ targetRevision });

  test.concurrent.each([
    ['from main to a branch that lacks the claim', on('main'), on('next'), 'db/claim.yaml', REMOVED],
    ['from main to one that lacks another file', on('main'), on('next'), 'notes.txt', []],
    ['from a tag to one that lacks the claim', on('v1.0.0'), on('next'), 'db/claim.yaml', REMOVED],
    ['from a tag to main', on('v1.0.0'), on('main'), 'db/claim.yaml', []],
    ['of one source of two', twoSources('main'), twoSources('next'), 'db/claim.yaml', REMOVED],
    ['to main from a branch that is not merged', on('next'), on('main'), 'db/a.yaml', []],
    [
      'to main from one that is',
      on('merged'),
      { ...on('main'), 'db/b.yaml': settings('b') },
      'db/a.yaml',
      [],
    ],
  ])('a switch %s', async (...[, before, after, lacking, errors]) => {
    const workspace = repository({ ...DB, ...before, 'notes.txt': 'a' });
    workspace.git('tag', 'v1.0.0');
    workspace.git('branch', 'merged');
    workspace.git('switch', '-qc', 'next');
    workspace
      .write({ [lacking]: undefined })
      .commit()
      .git('switch', '-q', 'main');
    expect(await errorsOf(workspace.write(after))).toEqual(errors);
  });
});
