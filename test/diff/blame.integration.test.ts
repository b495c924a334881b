import { chartFiles, configMap, under } from '../support/charts';
import { describeWith } from '../support/tools';
import { CASCADING, claim, folderApp, NEEDS, repository, toolsEnv } from '../sources/support';

async function findingsAfter(base, change) {
  const args = ['diff', '--base', 'HEAD', '--format', 'json', 'root.yaml'];
  const { json } = await repository(base).write(change).run(args, { env: toolsEnv() });
  return json.findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`);
}

describeWith(NEEDS, 'a key that the chart lacks', () => {
  const chart = (key) =>
    under(
      'chart',
      chartFiles(
        'web',
        '1.0.0',
        { main: configMap('main', `a: "{{ .Values.site.${key} }}"`) },
        { 'values.yaml': { site: { [key]: 'a' } } },
      ),
    );
  const app = (name, helm = {}) =>
    folderApp(name, 'chart', { helm: { valueFiles: ['../site.yaml'], ...helm } });
  const base = { ...chart('title'), 'apps/web.yaml': app('web'), 'site.yaml': { site: { title: 'b' } } };
  const [ERROR, WARNING] = ['error dead-value Application/web', 'warning dead-value Application/web'];

  test.each([
    ['unlike any, in a values file', { 'site.yaml': { site: { title: 'b' }, owners: 'ops' } }, WARNING],
    ['unlike any, inline', { 'apps/web.yaml': app('web', { valuesObject: { owners: 'ops' } }) }, ERROR],
    ['misspelt', { 'site.yaml': { site: { titel: 'b' } } }, ERROR],
    ['at the wrong depth', { 'site.yaml': { title: 'b' } }, ERROR],
    ['no longer read', chart('caption'), ERROR],
  ])('%s', async (_, change, expected) => {
    expect(await findingsAfter(base, change)).toEqual([expected]);
  });

  test('is not the fault of a new Application that reads the same file', async () => {
    const misspelt = { ...base, 'site.yaml': { site: { titel: 'b' } } };
    expect(await findingsAfter(misspelt, { 'apps/shop.yaml': app('shop') })).toEqual([]);
  });
});

describeWith(NEEDS, 'pruning that is turned on for a parent', () => {
  const parent = (prune) =>
    folderApp('parent', 'children', {}, { spec: { syncPolicy: { automated: { prune } } } });

  test.each([
    ['Delete=false', []],
    ['Prune=false', ['error protection-lifted Application/parent']],
  ])("where a child's claim has %s", async (options, expected) => {
    const base = {
      'apps/parent.yaml': parent(false),
      'children/db.yaml': folderApp('db', 'db', {}, { metadata: CASCADING }),
      'db/claim.yaml': claim('data', { annotations: { 'argocd.argoproj.io/sync-options': options } }),
    };
    expect(await findingsAfter(base, { 'apps/parent.yaml': parent(true) })).toEqual(expected);
  });
});
