import { chartFiles, under, workload } from '../support/charts';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';
import {
  applicationSet,
  CASCADING,
  claim,
  folderApp,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from './support';

const cascading = (name, path = name, source = {}, more = {}) =>
  folderApp(name, path, source, { metadata: CASCADING, ...more });
const DB_FILES = { 'db/claim.yaml': claim(), 'db/a.yaml': settings('a') };
const WEB_FILES = { 'web/a.yaml': settings('a') };
const BOTH = {
  ...DB_FILES,
  ...WEB_FILES,
  'apps/db.yaml': cascading('db'),
  'apps/web.yaml': cascading('web'),
};
const NO_CLAIM = { 'db/claim.yaml': undefined };
const EDIT = { 'db/a.yaml': settings('a', { b: 'c' }) };
const CLAIM = ['error object-removed PersistentVolumeClaim/data'];
const UNSEEN = ['error not-judged Application/db'];
const NO_ROOT_FILE = { 'root.yaml': 'a: b\n' };
const excluding = (exclude) => ({ 'root.yaml': folderApp('root', 'apps', { directory: { exclude } }) });

const SELF_SYNCED = { ...BOTH, ...NO_ROOT_FILE, 'apps/root.yaml': cascading('root', 'apps') };
const CHART_OF_APPLICATIONS = {
  ...NO_ROOT_FILE,
  ...DB_FILES,
  ...WEB_FILES,
  ...under('boot', chartFiles('boot', '1.0.0', {})),
  'boot/templates/all.yaml': `{{ range .Values.names }}\n---\n${JSON.stringify(cascading('{{ . }}'), null, 1)}\n{{ end }}\n`,
  'boot/values.yaml': { names: [] },
  'boot/values-prod.yaml': { names: ['db', 'web'] },
};
const REMOTE_BASE = {
  ...DB_FILES,
  'db/kustomization.yaml': { resources: ['a.yaml', 'claim.yaml'] },
  'prod/kustomization.yaml': { resources: [`${REPO_URL}//db?ref=main`] },
  'apps/db.yaml': cascading('db', 'prod'),
};
const MIRRORED = { repoURL: 'http://gitea.example.com/ops/copy.git' };
const MIRROR = {
  ...DB_FILES,
  'root.yaml': folderApp('root', 'apps', {}, MIRRORED),
  'apps/db.yaml': cascading('db', '.', { directory: { recurse: true, include: 'db/*' } }, MIRRORED),
};
const SITES = {
  'stowage.yaml': { roots: ['root.yaml'] },
  'sites/north/a.yaml': settings('a'),
  ...under('sites/south', { 'a.yaml': settings('a'), 'claim.yaml': claim() }),
  'apps/sites.yaml': applicationSet(
    'sites',
    [{ clusters: { selector: { matchLabels: { tier: 'edge' } } } }],
    'site-{{name}}',
    'sites/{{name}}',
    { template: { destination: { server: '{{server}}', namespace: 'site' } } },
  ),
};
const ONLY_NORTH = {
  'stowage.yaml': {
    roots: ['root.yaml'],
    destinations: [{ name: 'north', server: 'https://north.example.com', labels: { tier: 'edge' } }],
  },
};
const everywhere = (path, selector?) => ({
  'apps/all.yaml': applicationSet('all', [{ clusters: {}, selector }], 'all-{{name}}', path, {
    template: { destination: { server: '{{server}}', namespace: 'all' } },
  }),
});
const NOT_SOUTH = { matchExpressions: [{ key: 'name', operator: 'NotIn', values: ['south'] }] };
const filledIn = (path) => ({
  ...DB_FILES,
  'root.yaml': folderApp('root', 'apps', { plugin: { name: 'envsubst' } }),
  'apps/db.yaml': cascading('db', path, { targetRevision: '${BRANCH}' }, { repoURL: '${REPO}' }),
});
const PLUGIN_CHART = {
  'apps/db.yaml': cascading('db', 'db', { plugin: { name: 'vault' } }),
  ...under('db', chartFiles('db', '1.0.0', { claim: claim() })),
  'values/db.yaml': { size: 1 },
  'values/other.yaml': { size: 1 },
};
const HELMFILE = {
  'apps/db.yaml': cascading('db'),
  'db/helmfile.yaml': { releases: [{ name: 'db', chart: 'stable/db' }] },
};
const CDK8S = {
  'apps/db.yaml': cascading('db', 'db', { plugin: { name: 'cdk8s' } }),
  'db/main.ts': "import '../parts/disk';",
  'parts/disk.ts': "new KubePersistentVolumeClaim(chart, 'data');",
  'parts/other.ts': '',
};
const TEAMS = (kind) => ({
  'apps/db.yaml': cascading('db'),
  'db/main.jsonnet': `[{ kind: '${kind}', metadata: { name: name } } for name in import 'teams.libsonnet']`,
  'db/teams.libsonnet': '["red", "blue"]',
});
const NO_BLUE = { 'db/teams.libsonnet': '["red"]' };
/** An Application without a cascade, whose claim is named after it. */
const running = (name, image) => ({
  [`apps/${name}.yaml`]: folderApp(name, name),
  [`${name}/claim.yaml`]: claim(name),
  [`${name}/pod.yaml`]: workload('Deployment', name, { containers: [{ name, image }] }),
});
const NO_WIKI = { 'apps/wiki.yaml': undefined, wiki: undefined };
const project = (group) => ({
  ...BOTH,
  'web/project.yaml': { apiVersion: `${group}/v1`, kind: 'Project', metadata: { name: 'team' } },
});

describeWith(NEEDS, 'what a review without named roots could overlook', () => {
  const env = toolsEnv();

  test.concurrent.each([
    ['a parent excludes an Application with a claim', BOTH, excluding('db.yaml'), CLAIM],
    ['a parent excludes one without', BOTH, excluding('web.yaml'), []],
    [
      'the file of an Application moves out of the folder of its parent',
      BOTH,
      { 'apps/db.yaml': undefined, 'disabled/db.yaml': cascading('db') },
      CLAIM,
    ],
    [
      'a root with a cascade is removed, and the files of its children stay',
      { ...BOTH, 'root.yaml': cascading('root', 'apps') },
      { 'root.yaml': undefined },
      CLAIM,
    ],
    ['a root without a cascade is removed', BOTH, { 'root.yaml': undefined }, []],
    [
      'a root that syncs itself moves out of its own folder',
      SELF_SYNCED,
      { 'apps/root.yaml': undefined, 'boot/root.yaml': cascading('root', 'apps') },
      CLAIM,
    ],
    [
      'its file is renamed within that folder',
      SELF_SYNCED,
      { 'apps/root.yaml': undefined, 'apps/main.yaml': cascading('root', 'apps') },
      [],
    ],
    [
      'the values file of a root chart drops an Application with a claim',
      CHART_OF_APPLICATIONS,
      { 'boot/values-prod.yaml': { names: ['web'] } },
      CLAIM,
    ],
    ['it drops one without', CHART_OF_APPLICATIONS, { 'boot/values-prod.yaml': { names: ['db'] } }, []],
    ['an Application of that values file loses its claim', CHART_OF_APPLICATIONS, NO_CLAIM, CLAIM],
    [
      'a remote base in this repository loses a claim',
      REMOTE_BASE,
      { 'db/kustomization.yaml': { resources: ['a.yaml'] } },
      CLAIM,
    ],
    ['a ConfigMap of that base changes', REMOTE_BASE, EDIT, []],
    ['a claim leaves a source that reads the top of a mirror', MIRROR, NO_CLAIM, CLAIM],
    ['a ConfigMap of that source changes', MIRROR, EDIT, []],
    [
      'a new list of destinations omits the cluster that loses a claim',
      SITES,
      { ...ONLY_NORTH, 'sites/south/claim.yaml': undefined },
      CLAIM,
    ],
    ['that list is the whole change', SITES, ONLY_NORTH, []],
    [
      'a set over all clusters leaves one out',
      { ...DB_FILES, ...everywhere('db') },
      everywhere('db', NOT_SOUTH),
      CLAIM,
    ],
    ['that set has no data', { ...WEB_FILES, ...everywhere('web') }, everywhere('web', NOT_SOUTH), []],
    ['a claim leaves a source whose URL a plugin fills in', filledIn('db'), NO_CLAIM, CLAIM],
    ['a ConfigMap changes there', filledIn('db'), EDIT, []],
    ['the plugin fills in the end of the path too', filledIn('db/${STAGE}'), NO_CLAIM, UNSEEN],
    [
      'a values file with the name of a plugin Application changes',
      PLUGIN_CHART,
      { 'values/db.yaml': { size: 2 } },
      UNSEEN,
    ],
    ['a values file of another name changes', PLUGIN_CHART, { 'values/other.yaml': { size: 2 } }, []],
    [
      'a helmfile changes that no Application names a plugin for',
      HELMFILE,
      { 'db/helmfile.yaml': { releases: [] } },
      UNSEEN,
    ],
    ['its README changes', HELMFILE, { 'db/README.md': 'Hello' }, []],
    ['a module changes that the program of a plugin imports', CDK8S, { 'parts/disk.ts': '' }, UNSEEN],
    ['another module changes', CDK8S, { 'parts/other.ts': '// Empty.' }, []],
    ['the list changes from which Jsonnet makes namespaces', TEAMS('Namespace'), NO_BLUE, UNSEEN],
    ['it makes roles', TEAMS('Role'), NO_BLUE, ['warning not-judged Application/db']],
    [
      'an Application is renamed together with its namespace and its claim',
      running('wiki', 'wiki:1'),
      { ...NO_WIKI, ...running('notes', 'wiki:2') },
      ['error object-removed PersistentVolumeClaim/wiki'],
    ],
    [
      'it makes way for another program',
      running('wiki', 'wiki:1'),
      { ...NO_WIKI, ...running('notes', 'notes:1') },
      ['warning object-removed PersistentVolumeClaim/wiki'],
    ],
    [
      'an OpenShift project is pruned',
      project('project.openshift.io'),
      { 'web/project.yaml': undefined },
      ['error object-removed Project/team'],
    ],
    ['a project of another group is pruned', project('example.com'), { 'web/project.yaml': undefined }, []],
  ])('%s', async (_, base, change, expected) => {
    const args = ['diff', '--base', 'HEAD', '--offline', '--format', 'json'];
    const { code, json } = await repository(base).write(change).run(args, { env });
    expect(json.findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`)).toEqual(
      expected,
    );
    expect(code).toBe(expected.some((line) => line.startsWith('error')) ? 1 : 0);
  });
});
