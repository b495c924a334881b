import { chartFiles, under, workload } from '../support/charts';
import { application, documents, namespace } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';
import { sideDoors } from './side-doors';
import { applicationSet, claim, folderApp, folders, NEEDS, repository, settings, toolsEnv } from './support';

const DB = { 'apps/db.yaml': folderApp('db', 'db'), 'db/claim.yaml': claim(), 'db/a.yaml': settings('a') };
const source = (fields) => ({ 'apps/db.yaml': folderApp('db', 'db', fields) });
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
const namedByCommit = (object) => ({
  ...source({ helm: { parameters: [{ name: 'commit', value: '$ARGOCD_APP_REVISION_SHORT' }] } }),
  ...under(
    'db',
    chartFiles('db', '1.0.0', {
      a: documents(object).replace('NAME', 'a-{{ .Values.commit | sha256sum | trunc 5 }}'),
    }),
  ),
});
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
const set = (revision) => ({
  'apps/set.yaml': applicationSet('all', [{ git: { ...folders('db').git, revision } }], 'db', 'db'),
});

describeWith(NEEDS, 'changes that lose data by a side door', () => {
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
      ...sideDoors('db', REPO_URL),
      [
        'a namespace leaves in which a pod mounts a claim that is not in Git',
        inNamespace(HAND_MADE),
        { 'db/namespace.yaml': undefined },
        ['object-removed Namespace/db'],
      ],
      ['one leaves in which no pod does', inNamespace([]), { 'db/namespace.yaml': undefined }, []],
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

  test.concurrent.each([
    ['db/claim.yaml', NOT_JUDGED],
    ['notes.txt', []],
  ])('an Application switches to a branch that lacks %s', async (file, errors) => {
    const workspace = repository({ ...DB, 'notes.txt': 'a' });
    workspace.git('switch', '-qc', 'next');
    workspace
      .write({ [file]: undefined })
      .commit()
      .git('switch', '-q', 'main');
    expect(await errorsOf(workspace.write(source({ targetRevision: 'next' })))).toEqual(errors);
  });
});
