import { mapsAt, getOwn, sameData, textAt, type Data } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { asSent } from '../../../core/fate/patching';
import { needsMetBy } from '../../../core/kubernetes/needs';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { RANDOM, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { isKey, purposeOf } from './names';
import { encryptedWith, entriesOf, isBesideData, keepsData, readingsOf } from './uses';

/** The name of the Secret that an object is, or that a controller makes of it. */
const secretOf = ({ kind, object }: Resource): string | undefined =>
  kind.endsWith('Secret') ? needsMetBy(object).find((need) => need.kind === 'Secret')?.name : undefined;

/** Each entry as it is, or as the reference by which a controller fetches it. */
function valuesOf(object: KubeObject): Data {
  const fetched = mapsAt(object, 'spec.data').map(
    (one) => [textAt(one, 'secretKey') ?? '', one.remoteRef] as const,
  );
  const decoded = Object.entries(entriesOf(object)).map(([key, value]) => {
    const isEncoded =
      textAt(object, ['stringData', key]) === undefined && object.kind === 'Secret' && value !== RANDOM;
    return [key, isEncoded ? Buffer.from(String(value), 'base64').toString() : value] as const;
  });
  return Object.fromEntries([...fetched, ...decoded]);
}

interface KeyUse {
  /** The entries that are keys. None where Git does not list them. */
  readonly keys: readonly string[];
  /** What becomes of the data without them. */
  readonly loss: string;
  readonly isSure: boolean;
  /** The workloads that read a key. None where a driver does. */
  readonly readers: readonly Resource[];
}

function keyUseOf(holder: Resource, name: string, cluster: Cluster): KeyUse | undefined {
  const secret = { kind: 'Secret', name, namespace: holder.namespace };
  const [readings, encrypted] = [readingsOf(secret, cluster), encryptedWith(secret, cluster)];
  const entries = [
    ...new Set([...Object.keys(valuesOf(holder.object)), ...readings.flatMap(({ key }) => key ?? [])]),
  ];
  const purposes = entries.map((key) =>
    purposeOf(
      key,
      `${name} ${key}`,
      ...readings.flatMap((reading) => (reading.key === key && reading.variable) || []),
    ),
  );
  const keys = entries.filter((_, index) => isKey(purposes[index]));
  if (encrypted)
    return {
      keys: keys.length > 0 ? keys : entries,
      loss: `The volumes of ${encrypted.target} are encrypted with it, and cannot be opened without the same key.`,
      isSure: true,
      readers: [],
    };
  if (keys.length === 0) return undefined;
  const readers = readings
    .filter(({ key }) => key === undefined || keys.includes(key))
    .map((reading) => reading.instance);
  const isSure =
    purposes.includes('storage-key') ||
    readers.some(keepsData) ||
    (readers.length > 0 && isBesideData(holder, cluster));
  const user = readers[0] ? `${readers[0].workload.target} has` : 'has been';
  const doubt = isSure ? '' : ' Git does not tell whether there is any such data.';
  return {
    keys,
    isSure,
    readers: readers.map(({ workload }) => workload),
    loss: `What ${user} encrypted with ${keys.join(', ')} cannot be read without the same key.${doubt}`,
  };
}

interface Event {
  readonly text: string;
  /** Whether the key is certainly gone from the cluster. */
  readonly isGone: boolean;
  readonly state: unknown;
}

function removal(before: Resource, comparison: Comparison): Event | undefined {
  const outcome = comparison.fateOf({ before });
  if (!outcome || outcome.cause === 'never-synced') return undefined;
  const leavesSecret = /^(Orphan|Merge|None)$/.test(
    textAt(before.object, 'spec.target.creationPolicy') ?? '',
  );
  const isGone = (isDestroyed(outcome) || outcome.fate === 'waits') && !leavesSecret;
  const rest = isGone ? '' : ' The Secret stays, but a cluster that is built anew will lack it.';
  return { text: `leaves Git and ${describeOutcome(outcome)}.${rest}`, isGone, state: outcome.fate };
}

function replacement(before: Resource, heir: Resource, keys: readonly string[]): Event | undefined {
  const [old, fresh] = [valuesOf(before.object), valuesOf(asSent(before, heir).object)];
  const changed = keys.filter((key) => !sameData(getOwn(old, key), getOwn(fresh, key)));
  const state = [heir.target, changed.map((key) => getOwn(fresh, key))];
  if (before.kind !== heir.kind)
    return {
      text: `gives way to ${heir.target}, and Git cannot tell whether that has the same key.`,
      isGone: false,
      state,
    };
  // Of a key that is still random, `unstable-secret` tells.
  if (changed.every((key) => getOwn(fresh, key) === RANDOM)) return undefined;
  const isDropped = Object.keys(fresh).length > 0 && changed.some((key) => getOwn(fresh, key) === undefined);
  const isGone = isDropped || (heir.kind === 'Secret' && changed.some((key) => getOwn(old, key) !== RANDOM));
  const doubt = isGone ? '' : ', and Git cannot tell whether the key is the same';
  return { text: `${isDropped ? 'loses' : 'changes'} ${changed.join(', ')}${doubt}.`, isGone, state };
}

function onSecret(before: Resource, comparison: Comparison): Risk[] {
  const name = secretOf(before);
  const use = name === undefined ? undefined : keyUseOf(before, name, comparison.before);
  if (!use) return [];
  const heir =
    comparison.pairOf(before).after ??
    comparison.after.resources.find(
      (resource) => resource.namespace === before.namespace && secretOf(resource) === name,
    );
  const event = heir ? replacement(before, heir, use.keys) : removal(before, comparison);
  if (!event) return [];
  // The key stays in the vault, and nothing is left in the cluster that needs it.
  const isRetired =
    before.kind === 'ExternalSecret' &&
    use.readers.length > 0 &&
    use.readers.every((reader) => comparison.fateOf(comparison.pairOf(reader))?.fate === 'deleted');
  const owner = comparison.pairOf(before.owner).after;
  return [
    {
      subject:
        heir?.kind === before.kind
          ? heir
          : { ...before, locate: () => (before.renderedBy && owner?.locate([])) ?? {} },
      states: [before.namespace, event.state],
      severity: event.isGone && use.isSure && !isRetired ? 'error' : 'warning',
      message: `${before.target} ${event.text} ${use.loss}`,
      hint: 'Keep the key for as long as any volume or backup is encrypted with it, and keep a copy outside the cluster.',
    },
  ];
}

export const encryptionKeyLost: Rule = {
  id: 'encryption-key-lost',
  stage: 'diff',
  severity: 'error',
  why: 'A Secret with an encryption key is removed or renamed, or the key changes. So it is for a SealedSecret or an ExternalSecret that makes one. A key is known by the encrypted class or volume that names its Secret, or by its own name. It is a warning where the Secret stays in the cluster, where an ExternalSecret goes together with all that reads it, or where Git cannot tell that the key differs or that data depends on it.',
  fix: 'Keep the key until nothing is encrypted with it. To change it, copy the data to volumes of a class with the new key.',
  change: (comparison) =>
    comparison.objects.flatMap(({ before }) => (before ? onSecret(before, comparison) : [])),
};
