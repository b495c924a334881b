import { withValue } from '../../core/data';
import { claim, folderApp, NEEDS, repository, toolsEnv } from '../sources/support';
import { chartFiles, under, workload } from '../support/charts';
import { brief } from '../support/components';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';

const misspelt = (name) => workload('Deployment', name, {}, { replcas: 2 });
const sized = (storage) => withValue(claim(), 'spec.resources.requests.storage', storage);
const APP = { 'apps/web.yaml': folderApp('web', 'web') };

describeWith(NEEDS, 'built-in kinds', () => {
  const env = toolsEnv();
  const run = async (workspace, ...args) =>
    (await workspace.run([...args, 'root.yaml', '--format', 'json'], { env })).json.findings;
  const diff = (workspace) => run(workspace, 'diff', '--base', 'HEAD');

  test("an unknown field blocks in a chart's own template, and not in that of a dependency", async () => {
    const files = {
      ...under('web', chartFiles('web', '1.0.0', [misspelt('own')])),
      ...under('web/charts/part', chartFiles('part', '1.0.0', [misspelt('theirs')])),
    };
    expect(brief(await run(repository({ ...APP, ...files }), 'check')).sort()).toEqual([
      'error unknown-field Deployment/own',
      'warning unknown-field Deployment/theirs',
    ]);
  });

  test('one that a kustomization builds blocks at its line', async () => {
    const files = {
      'web/kustomization.yaml': { resources: ['web.yaml'] },
      'web/web.yaml': workload('Deployment', 'web', {}),
    };
    const workspace = repository({ ...APP, ...files }).write({ 'web/web.yaml': misspelt('web') });
    const [{ rule, severity, file, line }] = await diff(workspace);
    expect([rule, severity, workspace.read(file).split('\n')[line - 1].trim()]).toEqual([
      'unknown-field',
      'error',
      'replcas: 2',
    ]);
  });

  test('a size that is no quantity is one finding, and no change to an immutable field', async () => {
    const workspace = repository({ ...APP, 'web/data.yaml': sized('1Gi') }).write({
      'web/data.yaml': sized('20GB'),
    });
    expect(brief(await diff(workspace))).toEqual(['error sync-refused PersistentVolumeClaim/data']);
  });

  test('a fault of the base blocks neither another change nor its repair', async () => {
    const workspace = repository({ ...APP, 'web/web.yaml': misspelt('web'), 'web/data.yaml': sized('20GB') });
    workspace.edit('web/web.yaml', 'main:1', 'main:2').write({ 'web/data.yaml': sized('20Gi') });
    expect((await diff(workspace)).filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  test("a later source may replace a chart's invalid object", async () => {
    const sources = ['chart', 'fix'].map((path) => ({ repoURL: REPO_URL, targetRevision: 'main', path }));
    const app = withValue(withValue(folderApp('web', ''), 'spec.source', undefined), 'spec.sources', sources);
    const refusals = async (fix) => {
      const files = {
        'apps/web.yaml': app,
        ...under('chart', chartFiles('web', '1.0.0', [sized('20GB')])),
        'fix/a.yaml': fix,
      };
      return brief(await run(repository(files), 'check')).filter((text) => text.includes('sync-refused'));
    };
    expect(await refusals(sized('20Gi'))).toEqual([]);
    expect(await refusals(claim('other'))).toEqual(['error sync-refused PersistentVolumeClaim/data']);
  });
});
