import { chartFiles, under } from '../support/charts';
import { clusterSecret, documents, storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';
import { applicationSet, claim, NEEDS, repository, settings, toolsEnv } from './support';

const clusters = (matchLabels = {}, ...matchExpressions) => ({
  clusters: { selector: { matchLabels, matchExpressions } },
});
const expression = (key, operator, ...values) => ({ key, operator, values });
const EDGE = clusters({ tier: 'edge' });
const among = (...values) => clusters({}, expression('zone', 'In', ...values));
const list = (...elements) => ({ list: { elements } });

/** The set `name`, with one Application for each cluster. */
function set(generators, path = 'shop', { name = 'shop', template = {}, ...more } = {}) {
  const dot = 'goTemplate' in more ? '.' : '';
  const destination = { server: `{{${dot}server}}`, namespace: 'shop' };
  return {
    [`apps/${name}.yaml`]: applicationSet(name, [generators].flat(), `${name}-{{${dot}name}}`, path, {
      template: { destination, ...template },
      ...more,
    }),
  };
}
const STRICT = { goTemplate: true, goTemplateOptions: ['missingkey=error'] };
const data = (folder) => ({ [`${folder}/claim.yaml`]: claim(), [`${folder}/a.yaml`]: settings('a') });
const noData = (folder) => ({ [`${folder}/a.yaml`]: settings('a') });
const withoutClaim = (folder) => ({ [`${folder}/claim.yaml`]: undefined });
const SHOP = { ...set(EDGE), ...data('shop') };
const SITES = { ...set(EDGE, 'sites/{{name}}'), ...data('sites/oslo'), ...data('sites/rome') };
const CHART = under(
  'chart',
  chartFiles('shop', '1.0.0', {
    a: documents(settings('a')),
    claim: `{{ if .Values.keep }}\n${documents(claim())}\n{{ end }}`,
  }),
);
const byValues = (...valueFiles) => ({ source: { helm: { valueFiles } } });
const overriding = (...elements) => ({
  merge: {
    mergeKeys: ['nameNormalized'],
    generators: [{ clusters: { ...EDGE.clusters, values: { folder: 'shop' } } }, list(...elements)],
  },
});
const OSLO_APART = { nameNormalized: 'oslo', 'values.folder': 'oslo' };
const oslo = (labels) => ({ name: 'oslo', server: 'https://oslo.example.com', labels });
const ROME = { name: 'rome', server: 'https://rome.example.com', labels: { tier: 'edge' } };
const listing = (...destinations) => ({ 'stowage.yaml': { roots: ['root.yaml'], destinations } });
const fromVault = (labels, name = '{{ .name }}') => ({
  'apps/cluster.yaml': {
    apiVersion: 'external-secrets.io/v1',
    kind: 'ExternalSecret',
    metadata: { name: 'cluster-oslo' },
    spec: {
      target: {
        template: { metadata: { labels: clusterSecret('', {}, labels).metadata.labels }, data: { name } },
      },
    },
  },
});
const encrypted = (labels) => ({
  'apps/cluster.yaml': {
    ...clusterSecret('oslo', { name: 'ENC[a]', server: 'ENC[b]' }, labels),
    sops: { mac: 'ENC[c]' },
  },
});
const PROJECT = {
  'apps/project.yaml': {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'default', namespace: 'argocd' },
    spec: {
      sourceRepos: ['*'],
      clusterResourceWhitelist: [{ group: '*', kind: '*' }],
      destinations: [
        { server: 'https://kubernetes.default.svc', namespace: 'argocd' },
        { server: 'https://oslo.example.com', namespace: 'shop' },
      ],
    },
  },
};
const LOST = ['object-removed PersistentVolumeClaim/data'];

describeWith(NEEDS, 'a set over clusters whose Secrets are not in Git', () => {
  const env = toolsEnv();
  const run = async (workspace, ...args) =>
    (await workspace.run([...args, 'root.yaml', '--offline', '--format', 'json'], { env })).json;
  const diff = (base, change) => run(repository(base).write(change), 'diff', '--base', 'HEAD');
  const named = ({ findings }, severity = 'error') =>
    findings
      .filter((finding) => finding.severity === severity)
      .map(({ rule, target }) => `${rule} ${target}`);

  test.concurrent.each(
    [
      ['a claim leaves the folder of all clusters', SHOP, withoutClaim('shop'), LOST],
      ['a setting joins it', SHOP, { 'shop/b.yaml': settings('b') }, []],
      [
        'a claim leaves under a project with real servers',
        { ...SHOP, ...PROJECT },
        withoutClaim('shop'),
        LOST,
      ],
      ['a set comes under that project', { ...PROJECT, ...data('shop') }, SHOP, []],
      ["a claim leaves one cluster's folder", SITES, withoutClaim('sites/rome'), LOST],
      ['a folder for one more cluster comes', SITES, data('sites/bern'), []],
      [
        'the path is mistyped',
        SITES,
        set(EDGE, 'stes/{{name}}'),
        expect.arrayContaining(['render-failed Application/shop-oslo']),
      ],
      [
        'a folder stops rendering',
        SITES,
        { 'sites/oslo/claim.yaml': [claim()] },
        ['render-failed Application/shop-oslo'],
      ],
      [
        'a claim is turned off in the values file of a label',
        {
          ...CHART,
          ...set(EDGE, 'chart', {
            ...STRICT,
            ...byValues('values-{{ index .metadata.labels "stage" }}.yaml'),
          }),
          'chart/values-live.yaml': { keep: true },
        },
        { 'chart/values-live.yaml': { keep: false } },
        LOST,
      ],
      [
        'a claim leaves a folder that a git generator finds by the name of the cluster',
        {
          ...set(
            {
              matrix: {
                generators: [
                  EDGE,
                  {
                    git: { repoURL: REPO_URL, revision: 'main', directories: [{ path: 'sites/{{name}}/*' }] },
                  },
                ],
              },
            },
            '{{path}}',
          ),
          ...data('sites/oslo/shop'),
        },
        withoutClaim('sites/oslo/shop'),
        LOST,
      ],
      [
        'a merge gives a cluster a folder without the claim',
        { ...set(overriding(), '{{values.folder}}'), ...data('shop') },
        { ...set(overriding(OSLO_APART), '{{values.folder}}'), ...noData('oslo') },
        LOST,
      ],
      [
        'it gives it a folder with the claim',
        { ...set(overriding(), '{{values.folder}}'), ...data('shop') },
        { ...set(overriding(OSLO_APART), '{{values.folder}}'), ...data('oslo') },
        [],
      ],
      [
        'a claim leaves a folder that the template picks by a label',
        {
          ...set(
            EDGE,
            '{{ if eq (index .metadata.labels "stage") "live" }}live{{ else }}shop{{ end }}',
            STRICT,
          ),
          ...data('shop'),
          ...data('live'),
        },
        withoutClaim('live'),
        LOST,
      ],
      [
        'a Secret that is encrypted loses the label',
        { ...SHOP, ...encrypted({ tier: 'edge' }) },
        encrypted({}),
        expect.arrayContaining(LOST),
      ],
      [
        'an ExternalSecret for one of the folders loses the label',
        { ...set(EDGE, 'sites/{{name}}'), ...data('sites/rome'), ...fromVault({ tier: 'edge' }) },
        fromVault({}),
        LOST,
      ],
      ['the selector gains a label', SHOP, set(clusters({ tier: 'edge', big: 'yes' })), LOST],
      [
        'it gains an exception',
        SHOP,
        set(clusters({ tier: 'edge' }, expression('zone', 'NotIn', 'a'))),
        LOST,
      ],
      ['its label changes', SHOP, set(clusters({ tier: 'core' })), LOST],
      ['a post-selector is added', SHOP, set({ ...EDGE, selector: { matchLabels: { name: 'oslo' } } }), LOST],
      ['a value leaves its list', { ...SHOP, ...set(among('a', 'b')) }, set(among('a')), LOST],
      ['a value joins its list', { ...SHOP, ...set(among('a')) }, set(among('a', 'b')), []],
      ['its list is split in two', { ...SHOP, ...set(among('a', 'b')) }, set([among('a'), among('b')]), []],
      ['it is respelt', SHOP, set(clusters({}, expression('tier', 'In', 'edge'))), []],
      ['it is dropped', SHOP, set(clusters()), []],
      [
        'it narrows where there is no data',
        { ...set(EDGE), ...noData('shop') },
        set(clusters({ tier: 'a' })),
        [],
      ],
      ['the generator becomes {}', SHOP, set({}), LOST],
      ['{} joins it', SHOP, set([EDGE, {}]), []],
      [
        'the generator is misspelt',
        SHOP,
        set({ cluster: {} }),
        expect.arrayContaining([...LOST, 'unknown-key ApplicationSet/shop']),
      ],
      ['destinations are added', SHOP, listing(oslo({ tier: 'edge' })), []],
      ['they are dropped', { ...SHOP, ...listing(ROME) }, { 'stowage.yaml': undefined }, []],
      ['one is removed', { ...SHOP, ...listing(ROME, oslo({ tier: 'edge' })) }, listing(ROME), LOST],
      ['one loses its label', { ...SHOP, ...listing(oslo({ tier: 'edge' })) }, listing(oslo({})), LOST],
      [
        'they show that a narrower selector keeps every cluster',
        SHOP,
        { ...set(clusters({ tier: 'edge', big: 'yes' })), ...listing(oslo({ tier: 'edge', big: 'yes' })) },
        [],
      ],
      ['an ExternalSecret loses the label', { ...SHOP, ...fromVault({ tier: 'edge' }) }, fromVault({}), LOST],
      [
        'an ExternalSecret shows that a narrower selector keeps its cluster',
        { ...SHOP, ...fromVault({ tier: 'edge', big: 'yes' }) },
        set(clusters({ tier: 'edge', big: 'yes' })),
        [],
      ],
      [
        'a cluster Secret comes into Git',
        SITES,
        {
          'apps/oslo.yaml': clusterSecret(
            'oslo',
            { name: 'oslo', server: 'https://oslo.example.com' },
            { tier: 'edge' },
          ),
        },
        [],
      ],
    ].map(([title, base, change, errors]) => ({ title, base, change, errors })),
  )('$title', async ({ base, change, errors }) => {
    expect(named(await diff(base, change))).toEqual(errors);
  });

  test.concurrent("a cluster's folder that is deleted is a warning", async () => {
    const report = await diff(SITES, { 'sites/rome/claim.yaml': undefined, 'sites/rome/a.yaml': undefined });
    expect([named(report), named(report, 'warning')]).toEqual([[], ['not-judged Application/shop-rome']]);
  });

  test.concurrent('check names the stand-ins once, and blames no guess', async () => {
    const isDefault = { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } };
    const report = await run(
      repository({
        ...SITES,
        ...PROJECT,
        'sites/draft/kustomization.yaml': { resources: ['absent.yaml'] },
        ...set(EDGE, 'edge', { name: 'edge' }),
        ...set(clusters({ tier: 'core' }), 'core', { name: 'core' }),
        'edge/class.yaml': storageClass('a', 'example.com/a', {}, isDefault),
        'core/class.yaml': storageClass('b', 'example.com/b', {}, isDefault),
      }),
      'check',
    );
    expect(named(report)).toEqual([]);
    expect(report.applications.filter(({ rendered }) => !rendered)).toMatchObject([{ name: 'shop-draft' }]);
    expect(report.skipped.filter(({ reason }) => reason.includes('`destinations`'))).toHaveLength(1);
  });

  test.concurrent(
    'a set that asks a service is unchecked only for the files that its template reads',
    async () => {
      const base = {
        ...set({ pullRequest: { github: { owner: 'a', repo: 'b' } } }, 'previews/{{branch}}'),
        'previews/one/kustomization.yaml': { resources: ['../../shop/claim.yaml'] },
        ...data('shop'),
      };
      expect(named(await diff(base, { 'shop/claim.yaml': claim('other') }))).toEqual([
        'not-judged ApplicationSet/shop',
      ]);
      expect(named(await diff(base, { 'shop/a.yaml': settings('b') }))).toEqual([]);
    },
  );
});
