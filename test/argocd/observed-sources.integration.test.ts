import { NEEDS } from '../sources/support';
import { ChartServer } from '../support/charts';
import { describeWith } from '../support/tools';
import { temporaryFolder } from '../support/workspace';
import { byRepository, publishCharts, readTable, Stage, titled } from './sources/stage';

describeWith(NEEDS, 'sources give what a real Argo CD made of them', () => {
  const { argocd, cases } = readTable();
  const charts = new ChartServer();
  const results = new Map();

  beforeAll(async () => {
    publishCharts(await charts.start());
    const urls = { charts: charts.url, clusters: 'https://clusters.example.com' };
    for (const group of byRepository(cases)) {
      const folder = temporaryFolder();
      const stage = new Stage(group, { ...urls, repo: `file://${folder}` });
      stage.workspace.git('clone', '-q', '--bare', '.', folder);
      for (const [given, result] of await stage.askStowage(argocd)) results.set(given, result);
    }
  }, 600_000);
  afterAll(() => charts.stop());

  test.each(titled(cases))('%s', (_, given) => {
    const { outcome, reason } = results.get(given);
    expect({ outcome, reason }).toEqual({ outcome: given.outcome, reason });
  });
});
