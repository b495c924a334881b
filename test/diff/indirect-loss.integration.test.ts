import { CASCADING, claim, settings } from '../sources/support';
import { chartFiles, component, HELM_NEEDS, helmEnv, under, workload } from '../support/charts';
import { brief } from '../support/components';
import { application, documents } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

const components = (all, more = {}) => ({ 'clusters/test.yaml': { components: all, ...more } });
const manifests = (objects, more = {}) => ({
  type: 'manifests',
  namespace: 'db',
  objects: [settings('a'), ...objects],
  ...more,
});
const child = (path, metadata: object = CASCADING) =>
  application('child', { repoURL: 'https://git.example.com/team/apps.git', path }, {}, metadata);
const parent = (one) => ({
  ...under(
    'charts/app-1.0.0',
    chartFiles('app', '1.0.0', {
      a: settings('a'),
      b: `{{- if .Values.child }}\n${documents(one)}{{- end }}`,
    }),
  ),
  ...components({ app: component('app', { namespace: 'argocd', values: { child: true } }) }),
});
const CHILDLESS = components({ app: component('app', { namespace: 'argocd' }) });
const database = (whenDeleted) =>
  workload(
    'StatefulSet',
    'db',
    {},
    {
      persistentVolumeClaimRetentionPolicy: { whenDeleted },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim().spec }],
    },
  );
const handedOver = (one) => [
  components({ a: manifests([one]) }),
  components({
    a: manifests([], { sync: { automated: { prune: false } } }),
    b: { ...manifests([]), objects: [one] },
  }),
];
const ownChart = (version) => {
  const files = chartFiles('own', '1.0.0', { a: settings('a'), b: claim() });
  const own = { type: 'helm', version, namespace: 'db', source: { repo: REPO_URL, path: 'own' } };
  const allow = [{ rule: 'floating-version', target: 'Application/own', reason: 'Ours.' }];
  return {
    ...under('own', files),
    ...under(`charts/own-${version}`, files),
    ...components({ own }, { allow }),
  };
};
const FLUX_RELEASE = {
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name: 'nfs' },
};
const NOT_JUDGED = ['error not-judged Application/child'];

describeWith(HELM_NEEDS, 'changes to a generated repository that lose data indirectly', () => {
  const env = helmEnv();

  test.concurrent.each([
    ['a chart drops an Application that cascades', parent(child('a')), CHILDLESS, NOT_JUDGED],
    [
      'it drops one that does not, whose delete hooks cannot be seen',
      parent(child('a', {})),
      CHILDLESS,
      NOT_JUDGED,
    ],
    [
      'an Application of another repository gets another path',
      components({ a: manifests([child('a')]) }),
      components({ a: manifests([child('b')]) }),
      NOT_JUDGED,
    ],
    [
      'it gets a label',
      components({ a: manifests([child('a')]) }),
      components({ a: manifests([child('a', { ...CASCADING, labels: { a: 'b' } })]) }),
      [],
    ],
    [
      'a StatefulSet with its claims is handed over as pruning is turned off',
      ...handedOver(database('Delete')),
      ['error sync-race StatefulSet/db'],
    ],
    ['one that retains them is', ...handedOver(database('Retain')), []],
    [
      'a cluster file changes beside an object of Flux',
      components({ a: manifests([FLUX_RELEASE]) }),
      components({ a: manifests([FLUX_RELEASE, settings('b')]) }),
      [],
    ],
    [
      'a chart on a branch of this repository loses a template',
      ownChart('main'),
      { 'own/templates/b.yaml': undefined },
      ['error object-removed PersistentVolumeClaim/data'],
    ],
    ['one at a tag does', ownChart('v1.0.0'), { 'own/templates/b.yaml': undefined }, []],
  ])('%s', async (...[, base, change, errors]) => {
    const workspace = (await new Workspace({ 'stowage.yaml': SETTINGS, ...base }).mustSynth()).commit();
    await workspace.write(change).mustSynth();
    const errorsBy = async (...paths) => {
      const args = ['diff', '--base', 'HEAD', '--charts', 'charts', '--format', 'json', ...paths];
      return (await workspace.run(args, { env })).json.findings.filter(
        ({ severity }) => severity === 'error',
      );
    };
    const found = await errorsBy();
    expect(brief(found)).toEqual(errors);
    expect(await errorsBy('dist/test/root')).toEqual(found);
  });
});
