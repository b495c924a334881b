import { chartFiles, under } from '../support/charts';
import { namespace } from '../support/manifests';
import { describeWith } from '../support/tools';
import { CASCADING, claim, folderApp, NEEDS, repository, settings, toolsEnv } from './support';

const app = (plugin = {}, path = 'db', spec = {}) => ({
  'apps/db.yaml': folderApp(
    'db',
    path,
    { plugin: { name: 'vault', ...plugin } },
    { metadata: CASCADING, spec },
  ),
});
const withEnv = (variables) => ({ env: Object.entries(variables).map(([name, value]) => ({ name, value })) });
const PLAIN = { ...app(), 'db/claim.yaml': claim(), 'db/a.yaml': settings('a'), 'db/README.md': 'a' };
const OVERLAY = {
  ...app(),
  'db/kustomization.yaml': { resources: ['../base'] },
  'base/kustomization.yaml': { resources: ['claim.yaml', 'a.yaml'] },
  'base/claim.yaml': claim(),
  'base/a.yaml': settings('a'),
};
const KSOPS = {
  ...OVERLAY,
  'db/kustomization.yaml': { resources: ['../base'], generators: ['ksops.yaml'] },
  'db/ksops.yaml': {
    apiVersion: 'viaduct.ai/v1',
    kind: 'ksops',
    metadata: { name: 'a' },
    files: ['login.yaml'],
  },
  'db/login.yaml': 'a: ENC[a]\nsops: {mac: a}\n',
};
const chart = (plugin = {}, a = JSON.stringify(settings('a', { a: '{{ .Values.a }}' }))) => ({
  ...app(plugin),
  ...under(
    'db',
    chartFiles('db', '1.0.0', { a, claim: `{{ if .Values.keep }}\n${JSON.stringify(claim())}\n{{ end }}` }),
  ),
  'db/values-prod.yaml': { keep: true },
  'values/db.yaml': { keep: true },
});
const FROM_FILE = chart(withEnv({ HELM_ARGS: '--values=../values/db.yaml --include-crds' }));
const HELMFILE = {
  ...app(),
  'db/helmfile.yaml': 'releases: [{name: db, chart: ../charts/db}]\n',
  'db/a.yaml': settings('a'),
  'charts/db/templates/claim.yaml': claim(),
};
const EDITED = settings('a', { a: 'b' });
const LOST = 'object-removed PersistentVolumeClaim/data';
const UNSEEN = 'not-judged Application/db';

describeWith(NEEDS, 'a source with a plugin', () => {
  const env = toolsEnv();
  const run = (workspace, ...args) =>
    workspace.run([...args, 'root.yaml', '--offline', '--format', 'json'], { env });
  const namesOf = ({ findings }) => [
    ...new Set(
      findings.filter(({ severity }) => severity !== 'info').map(({ rule, target }) => `${rule} ${target}`),
    ),
  ];

  test.concurrent.each([
    ['a claim leaves plain manifests', PLAIN, { 'db/claim.yaml': undefined }, [LOST]],
    ['a manifest and a README are edited', PLAIN, { 'db/a.yaml': EDITED, 'db/README.md': 'b' }, []],
    [
      'a plugin without a name',
      { ...PLAIN, ...app({ name: undefined }) },
      { 'db/claim.yaml': undefined },
      [LOST],
    ],
    ['a script beside the manifests changes', { ...PLAIN, 'db/run.sh': 'a' }, { 'db/run.sh': 'b' }, [UNSEEN]],
    ['the env changes', PLAIN, app(withEnv({ MODE: 'b' })), [UNSEEN]],
    [
      'a manifest changes, and the env stays',
      { ...PLAIN, ...app(withEnv({ MODE: 'a' })) },
      { 'db/a.yaml': EDITED },
      [],
    ],
    [
      'a file that the env names changes',
      { ...PLAIN, ...app(withEnv({ VARS: '../vars/db.env' })), 'vars/db.env': 'A=a' },
      { 'vars/db.env': 'A=b' },
      [UNSEEN],
    ],
    [
      'the plugin is dropped',
      OVERLAY,
      { 'apps/db.yaml': folderApp('db', 'db', {}, { metadata: CASCADING }) },
      [],
    ],
    ['a claim is renamed in a base', OVERLAY, { 'base/claim.yaml': claim('other') }, [LOST]],
    ['a base is edited', OVERLAY, { 'base/a.yaml': EDITED }, []],
    [
      'a base loses a file that it lists',
      OVERLAY,
      { 'base/a.yaml': undefined },
      ['render-failed Application/db'],
    ],
    [
      'a kustomization needs a file that the plugin writes',
      OVERLAY,
      { 'db/kustomization.yaml': { resources: ['../base', 'secret.yaml'] } },
      [UNSEEN],
    ],
    ['a claim is renamed beside KSOPS', KSOPS, { 'base/claim.yaml': claim('other') }, [LOST]],
    ['a base is edited beside KSOPS', KSOPS, { 'base/a.yaml': EDITED }, []],
    ['a file of KSOPS changes', KSOPS, { 'db/login.yaml': 'a: ENC[b]\nsops: {mac: b}\n' }, [UNSEEN]],
    ['KSOPS is dropped', KSOPS, { 'db/kustomization.yaml': { resources: ['../base'] } }, [UNSEEN]],
    [
      'a values file that is passed on drops the claim',
      FROM_FILE,
      { 'values/db.yaml': { keep: false } },
      [LOST],
    ],
    ['such a file changes harmlessly', FROM_FILE, { 'values/db.yaml': { keep: true, a: 'b' } }, []],
    [
      'another values file of the chart changes',
      FROM_FILE,
      { 'db/values-prod.yaml': { keep: false } },
      [UNSEEN],
    ],
    [
      'inline values drop the claim',
      chart(withEnv({ HELM_VALUES: 'keep: true' })),
      app(withEnv({ HELM_VALUES: 'keep: false' })),
      [LOST],
    ],
    [
      '--set changes harmlessly',
      chart(withEnv({ helm_args: '--set keep=true,a=x' })),
      app(withEnv({ helm_args: "--set keep=true --set-string 'a=y'" })),
      [],
    ],
    [
      'a parameter stops naming a values file',
      chart({ parameters: [{ name: 'values-files', array: ['values-prod.yaml'] }] }),
      app(),
      [LOST],
    ],
    [
      'the env may pick a values file',
      chart(withEnv({ STAGE: 'prod' })),
      { 'db/templates/claim.yaml': undefined },
      [UNSEEN],
    ],
    [
      'the env has a flag that is not passed on',
      chart(withEnv({ HELM_ARGS: '--post-renderer x' })),
      { 'db/templates/claim.yaml': undefined },
      [UNSEEN],
    ],
    [
      'a chart requires a value',
      chart({}, '{{ required "a" .Values.a }}'),
      { 'db/templates/claim.yaml': undefined },
      [UNSEEN],
    ],
    [
      'a chart that a helmfile names changes',
      HELMFILE,
      { 'charts/db/templates/claim.yaml': claim('other') },
      [UNSEEN],
    ],
    ['a README beside a helmfile changes', HELMFILE, { 'db/README.md': 'b' }, []],
    [
      'stowage.yaml says how to read the folder',
      {
        ...PLAIN,
        'db/board.jsonnet.tpl': 'a',
        'stowage.yaml': { roots: ['root.yaml'], plugins: { vault: { as: 'directory' } } },
      },
      { 'db/claim.yaml': undefined },
      [LOST],
    ],
    [
      'a claim follows the namespace of its Application',
      { ...PLAIN, 'db/claim.yaml': claim('data', { namespace: '${ARGOCD_APP_NAMESPACE}' }) },
      app({}, 'db', { destination: { namespace: 'other' } }),
      [LOST],
    ],
    [
      'placeholders are added',
      PLAIN,
      {
        'db/namespace.yaml': namespace('${TEAM}'),
        'db/a.yaml': { ...settings('a'), metadata: { name: 'a', labels: { team: '<path:kv/teams#name>' } } },
        'db/login.yaml': {
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: 'login' },
          data: { password: '<path:kv/db#password>' },
        },
        'db/child.yaml': folderApp(
          'child',
          'teams/${TEAM}',
          {},
          { metadata: { labels: { team: '$ARGOCD_ENV_TEAM' } } },
        ),
      },
      ['not-judged Application/child'],
    ],
    [
      'a file that Jsonnet imports changes',
      {
        'apps/db.yaml': folderApp('db', 'db'),
        'db/main.jsonnet': "import '../data/claim.json'",
        'data/claim.json': JSON.stringify(claim()),
      },
      { 'data/claim.json': JSON.stringify(claim('other')) },
      [UNSEEN],
    ],
  ])('%s', async (_, before, change, expected) => {
    const { json } = await run(repository(before).write(change), 'diff', '--base', 'HEAD');
    expect(namesOf(json)).toEqual(expected);
  });

  test.concurrent.each([
    ['the env of a source with a claim', PLAIN, app(withEnv({ MODE: 'b' })), 1],
    [
      'the env of a source without data',
      { ...app(), 'db/a.yaml': settings('a') },
      app(withEnv({ MODE: 'b' })),
      0,
    ],
    ['another values file of a chart with a claim', FROM_FILE, { 'db/values-prod.yaml': { keep: false } }, 1],
    ['the variables of a claim', { ...PLAIN, 'db/vars.env': 'SIZE=2Gi' }, { 'db/vars.env': 'SIZE=1Gi' }, 1],
    ['a secret of KSOPS', KSOPS, { 'db/login.yaml': 'a: ENC[b]\nsops: {mac: b}\n' }, 0],
    [
      'a manifest that no kustomization lists',
      { ...OVERLAY, 'db/old.yaml': settings('a') },
      { 'db/old.yaml': EDITED },
      0,
    ],
  ])('a change to %s blocks only if data is at stake', async (_, before, change, expected) => {
    const { code } = await run(repository(before).write(change), 'diff', '--base', 'HEAD');
    expect(code).toBe(expected);
  });

  test('the report says how the source is judged, if the change reaches it', async () => {
    const notes = async (change) => {
      const { json } = await run(repository(OVERLAY).write(change), 'diff', '--base', 'HEAD');
      return json.skipped.map(({ reason }) => reason).filter((reason) => reason.includes('plugin'));
    };
    expect(await notes({ 'base/a.yaml': EDITED })).toEqual([
      'The source is judged as a kustomization. What the plugin vault does beyond that is not checked.',
    ]);
    expect(await notes({ 'apps/a.yaml': settings('a') })).toEqual([]);
  });

  test('check calls no build broken that the plugin may complete', async () => {
    const { json } = await run(repository(OVERLAY).write({ 'base/a.yaml': undefined }), 'check');
    expect(namesOf(json)).toEqual([]);
    expect(json.applications).toContainEqual(expect.objectContaining({ name: 'db', rendered: false }));
  });

  test('an unknown tool under plugins is refused', async () => {
    const file = { roots: ['root.yaml'], plugins: { vault: { as: 'helmfile' } } };
    const { code, json } = await run(repository({ ...PLAIN, 'stowage.yaml': file }), 'check');
    expect({ code, findings: json.findings }).toMatchObject({
      code: 1,
      findings: [{ file: 'stowage.yaml' }],
    });
  });
});
