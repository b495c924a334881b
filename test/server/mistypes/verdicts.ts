import { readFileSync } from 'node:fs';
import { listAt, mapsAt, textAt, valueAt } from '../../../core/data';
import { targetOf } from '../../../core/kubernetes/object';
import { resourcesIn } from '../../../src/load/manifests/documents';
import { RULES } from '../../../src/rules';
import { judgeWith } from '../../../src/rules/judge';
import { clusterOf } from '../../support/judge';
import { application, CHARTS } from '../../support/manifests';

export const SEEDS = resourcesIn(readFileSync(`${__dirname}/seeds.yaml`, 'utf8'), 'seeds.yaml').map(
  ({ object }) => object,
);
export const seedNamed = (target) => SEEDS.find((seed) => targetOf(seed) === target);

/** One row for each line: `{ seed, isServerSide, edits, refusal }`, without a refusal if the server accepts it. */
export const TABLE_FILE = `${__dirname}/observed.jsonl`;
export const readTable = () =>
  readFileSync(TABLE_FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const API_RULES = ['sync-refused', 'unknown-field', 'unknown-key', 'invalid-name', 'invalid-value'].map(
  (id) => RULES.get(id)!,
);

export const optionsFor = (isServerSide) => (isServerSide ? ['ServerSideApply=true'] : []);

/** Stowage's errors about an object that a chart of the repository prints. */
export function errorsAbout(object, syncOptions, kubernetes = '1.30') {
  const cluster = clusterOf({
    written: [application('one', CHARTS.other, { syncPolicy: { syncOptions } })],
    rendered: { one: [object] },
    render: { origin: { isFromOwnTemplate: true } },
    facts: { kubernetes },
  });
  return judgeWith(cluster, API_RULES).flatMap((result) =>
    result.severity === 'error' ? result.message : [],
  );
}

/** The claims and the pod that the controller makes of a StatefulSet. A PodTemplate is a pod that needs no admission. */
function madeFrom(set) {
  const claims = mapsAt(set, 'spec.volumeClaimTemplates').map(({ metadata, spec }) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { ...(metadata as object), name: `${textAt(metadata, 'name') ?? ''}-set-0` },
    spec,
  }));
  const names = mapsAt(set, 'spec.volumeClaimTemplates').map((claim) => textAt(claim, 'metadata.name'));
  const volumes = [
    ...[...new Set(names)].map((name) => ({ name, persistentVolumeClaim: { claimName: 'claim' } })),
    ...listAt(set, 'spec.template.spec.volumes').filter((volume) => !names.includes(textAt(volume, 'name'))),
  ];
  const identity = { hostname: `${set.metadata.name}-0`, subdomain: set.spec.serviceName };
  const template = { spec: { ...(valueAt(set, 'spec.template.spec') as object), ...identity, volumes } };
  return [...claims, { apiVersion: 'v1', kind: 'PodTemplate', metadata: { name: 'pod' }, template }];
}

/** Why the server refuses an object in a strict dry run. A StatefulSet is refused too if what is made from it is. */
export async function refusalOf(server, object, isServerSide) {
  const collection = await server.collection(object).catch(() => undefined);
  if (!collection) return `${object.apiVersion} does not serve ${object.kind}`;
  const { ok, body } = isServerSide
    ? await server.apply(object, { dryRun: true })
    : await server.send('POST', `${collection}?dryRun=All&fieldValidation=Strict`, object);
  if (!ok) return String(body.message ?? body);
  for (const made of object.kind === 'StatefulSet' ? madeFrom(object) : []) {
    const refusal = await refusalOf(server, made, false);
    if (refusal) return refusal;
  }
  return undefined;
}
