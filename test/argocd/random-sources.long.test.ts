import { writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { groupBy } from '../../core/data';
import { expandSet } from '../../src/load/appsets/expand';
import { SET_UPDATES, setWith } from '../sources/set-updates';
import { until } from '../support/api-server';
import { DEFAULT_PROJECT } from '../support/manifests';
import { askArgocd } from './sources/ask-argocd';
import type { SourceCase } from './sources/case';
import { randomCases } from './sources/random-cases';
import { clusterSecrets } from './sources/random-generators';
import {
  byRepository,
  publishCharts,
  readTable,
  Stage,
  TABLE_FILE,
  titled,
  type Result,
} from './sources/stage';
import { application, argocdVersion, describeWithArgocd, useArgocd } from './support/argocd';

const HEADER = `# Random sources, each with the objects that a real Argo CD made of it, or its refusal. See sources/case.ts.
# Written by random-sources.long.test.ts with STOWAGE_RECORD=1. Do not edit.
`;

/** Few cases that still have each trait in a case that renders, or else in one that is refused for little else. */
function instructive(cases) {
  const rendered = cases.filter(({ outcome }) => outcome !== 'refused');
  const refused = cases.filter(({ outcome }) => outcome === 'refused');
  const covered = new Set();
  const teaches = ({ traits }) => covered.size < traits.reduce((all, trait) => all.add(trait), covered).size;
  const bySize = (a, b) => a.traits.length - b.traits.length;
  const withObjects = rendered.filter(({ outcome }) => outcome.length > 0).sort((a, b) => bySize(b, a));
  const chosen = [...withObjects, ...refused.toSorted(bySize)].filter(teaches);
  // Giving nothing deletes everything, so each such case is kept.
  return [...chosen, ...rendered.filter(({ outcome }) => outcome.length === 0)];
}

describeWithArgocd('random sources', () => {
  const cluster = useArgocd();
  const { server } = cluster;
  const random = randomCases(process.env.STOWAGE_SEED ?? 1, Number(process.env.STOWAGE_RUNS ?? 30));
  const table = readTable();
  const stored = process.env.STOWAGE_RECORD || table.argocd !== argocdVersion() ? [] : table.cases;
  const [theirs, ours] = [new Map<SourceCase, Result>(), new Map<SourceCase, Result>()];

  beforeAll(async () => {
    await cluster.startSets();
    publishCharts(cluster.charts);
    for (const object of [DEFAULT_PROJECT, ...clusterSecrets(server.url)]) await server.mustApply(object);
    for (const [index, group] of byRepository([...random, ...stored]).entries()) {
      const { folder, url } = cluster.newRepository(`sources-${index}`);
      const stage = new Stage(group, { repo: url, charts: cluster.charts.url, clusters: server.url });
      stage.workspace.git('push', '-q', '--tags', folder, 'main');
      for (const [given, result] of await askArgocd(cluster, stage)) theirs.set(given, result);
      for (const [given, result] of await stage.askStowage(argocdVersion())) ours.set(given, result);
    }
  }, 3_600_000);

  afterAll(() => {
    const cases = random.map((given) => ({ ...given, outcome: theirs.get(given)?.outcome }));
    const tally = groupBy(
      cases,
      ({ kind, outcome }) =>
        `${kind} ${outcome === 'refused' ? 'refused' : outcome?.length ? 'with objects' : 'empty'}`,
    );
    for (const [title, { length }] of tally) process.stdout.write(`${length} ${title}\n`);
    if (!process.env.STOWAGE_RECORD || cases.some(({ outcome }) => !outcome)) return;
    const recorded = { argocd: argocdVersion(), cases: instructive(cases) };
    writeFileSync(TABLE_FILE, HEADER + dump(recorded, { flowLevel: 4, lineWidth: -1, noRefs: true }));
  });

  test.each(titled(random))('Stowage equals Argo CD in %s', (_, given) => {
    const [real, own] = [theirs.get(given)!, ours.get(given)!];
    const reasons = { argocd: real.reason, stowage: own.reason };
    expect({ outcome: own.outcome, reasons }).toEqual({ outcome: real.outcome, reasons });
  });

  test('observed-sources.yaml is current', () => {
    expect(stored.map((given) => ({ ...given, outcome: theirs.get(given)!.outcome }))).toEqual(stored);
  });

  test.concurrent.each(SET_UPDATES.map((row, index) => [row[0], `update-${index}`, row] as const))(
    'a set updates its Application: %s',
    async (_, name, [, settings, ...templates]) => {
      const [old, current, expected] = templates.map((template) => setWith(name, settings, template));
      // The Applications are for no repository here, and must not be fetched.
      const paused = (set) => {
        set.spec.template.metadata.annotations = { 'argocd.argoproj.io/skip-reconcile': 'true' };
        return set;
      };
      await server.mustApply(paused(old));
      await until('the Application is there', () => server.get(application(name)));
      const refresh = { 'argocd.argoproj.io/application-set-refresh': 'true' };
      await server.mustApply(paused(current));
      // The first request may be cleared by a run that began with the old spec.
      for (let round = 0; round < 2; round += 1) {
        await server.patch(current, { metadata: { annotations: refresh } });
        await until('the set is reconciled', async () => !(await server.get(current)).metadata.annotations);
      }
      const { applications } = await expandSet(paused(expected), {
        clusterSecrets: [],
        argocdVersion: argocdVersion(),
      });
      const [live, wanted] = [await server.get(application(name)), applications[0]];
      expect([live.spec, live.metadata.labels]).toEqual([wanted.spec, wanted.metadata.labels]);
    },
  );
});
