import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookOf } from '../../core/argocd/hooks';
import { sameData, unique, withValue } from '../../core/data';
import { isKubeObject, targetOf } from '../../core/kubernetes/object';
import committed from '../../imports/api-schemas.json';
import { widenSchemas } from '../../scripts/api-schemas/compact';
import { extractSchemas } from '../../scripts/api-schemas/extract';
import { resourcesIn } from '../../src/load/manifests/documents';
import { API_SERVER_NEEDS, ApiServer } from '../support/api-server';
import { helmEnv } from '../support/charts';
import { REAL_CRDS } from '../support/crds';
import { describeWith } from '../support/tools';
import { edited, mistype, randomOf } from './mistypes/mistype';
import {
  errorsAbout,
  optionsFor,
  readTable,
  refusalOf,
  seedNamed,
  SEEDS,
  TABLE_FILE,
} from './mistypes/verdicts';

const { STOWAGE_SEED = 1, STOWAGE_RUNS = 600, STOWAGE_RECORD, STOWAGE_UPSTREAM_CHARTS: CHARTS } = process.env;

/** Without Argo CD's real CRDs, the server takes any Application. */
const isChecked = (name) => Boolean(REAL_CRDS) || !/argoproj|^Application/.test(name);

/** The workloads and claims of those upstream charts that render with their defaults. */
function upstreamSeeds() {
  const outputs = (CHARTS ? readdirSync(CHARTS) : []).map(
    (chart) =>
      spawnSync('helm', ['template', 'one', join(CHARTS!, chart)], {
        env: helmEnv(),
        encoding: 'utf8',
        maxBuffer: 2 ** 26,
      }).stdout,
  );
  const resources = outputs.flatMap((output) => resourcesIn(output, '', { lenient: true }));
  const wanted = resources.filter(
    ({ kind, object }) =>
      /^(Deployment|DaemonSet|StatefulSet|Job|PersistentVolume.*)$/.test(kind) &&
      hookOf(object)?.runsAtSync !== false,
  );
  return unique(
    wanted.map(({ object }) => withValue(object, 'metadata.namespace', undefined)),
    targetOf,
  );
}

/** What a row teaches: the server's reason without its names and numbers, or the slip that it lets pass. */
function lessonOf({ slip, edits, refusal }) {
  const field = edits[0][0].findLast((step) => typeof step === 'string');
  if (!refusal) return `${slip} ${/no value|lost line/.test(slip) ? field : ''}`;
  const reason = refusal.replace(/^.*?is invalid: \[?|"[^"]*"|\d+/g, '');
  return /^failed to|cannot be handled|does not serve/.test(reason)
    ? `${slip} ${reason.slice(0, 6)}`
    : reason.replace(/^\S*\.(?=\w+\S*:)/, '').slice(0, 40);
}

function record(rows) {
  const lines = unique(
    rows.filter(({ seed }) => seedNamed(seed)),
    lessonOf,
  ).map(({ seed, isServerSide, edits, refusal, errors }) => {
    const isMissed = (refusal && errors.length === 0) || undefined;
    return JSON.stringify({
      seed,
      isServerSide,
      edits,
      refusal: refusal?.replace(/^.*?is invalid: \[?/, '').slice(0, 120),
      isMissed,
    });
  });
  writeFileSync(TABLE_FILE, `${lines.sort().join('\n')}\n`);
}

describeWith(API_SERVER_NEEDS, 'against a real API server', () => {
  const server = new ApiServer(process.env.STOWAGE_KUBE_APISERVER);
  beforeAll(() => server.start());
  afterAll(() => server.stop());

  test('the schemas accept all that its OpenAPI has, and require only what it enforces', async () => {
    const { kinds, types } = widenSchemas(committed, await extractSchemas(server));
    expect(kinds).toEqual(committed.kinds);
    expect(
      Object.keys(types).filter((name) => isChecked(name) && !sameData(types[name], committed.types[name])),
    ).toEqual([]);
  });

  test('no mistyped object that it accepts is an error, and 95% of those that it refuses are', async () => {
    const { major, minor } = (await server.send('GET', '/version')).body;
    const upstream: unknown[] = [];
    for (const seed of upstreamSeeds()) if (!(await refusalOf(server, seed, true))) upstream.push(seed);
    for (const seed of SEEDS) expect(await refusalOf(server, seed, false)).toBeUndefined();
    // Half of the slips are made in the five workloads, and in those of the upstream charts.
    const pools = [SEEDS.filter(({ kind }) => isChecked(kind)), [...SEEDS.slice(0, 5), ...upstream]];
    const random = randomOf(Number(STOWAGE_SEED));
    const rows: { refusal?: string; errors: string[]; [detail: string]: unknown }[] = [];
    while (rows.length < Number(STOWAGE_RUNS)) {
      const [seed, isServerSide] = [random.pick(random.pick(pools)), random.pick([false, true])];
      const { slip, edits } = mistype(seed, SEEDS, random);
      const object = edited(seed, edits);
      // The loader reports a document without a kind or a name, and a namespace would have to exist.
      if (!isKubeObject(object) || !object.kind || object.metadata.namespace || sameData(object, seed))
        continue;
      const refusal = await refusalOf(server, object, isServerSide);
      const errors = errorsAbout(object, optionsFor(isServerSide), `${major}.${minor}`);
      rows.push({ seed: targetOf(seed), isServerSide, slip, refusal, errors, edits });
    }
    if (STOWAGE_RECORD) record(rows);
    const refused = rows.filter(({ refusal }) => refusal);
    const missed = refused.filter(({ errors }) => errors.length === 0);
    const falseAlarms = rows.filter(({ refusal, errors }) => !refusal && errors.length > 0);
    if (process.env.STOWAGE_RUNS) {
      const tally = `${rows.length} objects, ${refused.length} refused, ${missed.length} of them missed, ${falseAlarms.length} false alarms`;
      process.stderr.write(
        `${[...[...missed, ...falseAlarms].map((row) => JSON.stringify(row)), tally].join('\n')}\n`,
      );
    }
    expect(falseAlarms).toEqual([]);
    expect(missed.length).toBeLessThanOrEqual(refused.length * 0.05);
    expect(refused.length).toBeGreaterThan(rows.length / 3);
  }, 1_200_000);

  // The table is that of the release which the tests install.
  (process.env.STOWAGE_KUBE_APISERVER ? test.skip : test)('the table of verdicts is current', async () => {
    const stale: unknown[] = [];
    for (const row of readTable().filter(({ seed }) => isChecked(seed))) {
      const refusal = await refusalOf(server, edited(seedNamed(row.seed), row.edits), row.isServerSide);
      if (Boolean(refusal) !== Boolean(row.refusal)) stale.push(row);
    }
    expect(stale).toEqual([]);
  });
});
