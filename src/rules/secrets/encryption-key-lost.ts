import { getOwn, mapsAt, sameData, textAt, unique, type Data } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { asSent } from '../../../core/fate/patching';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { RANDOM, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { objectsProvidedBy } from '../../../systems';
import { sharesApplicationWithData } from '../data/data-at-risk';
import { encryptedWith, entriesOf, isEncryptionKey, keepsData, purposeOf, readingsOf } from './uses';

/** The name of the Secret: either the object itself, or the Secret that a controller creates from it. */
const secretOf = ({ kind, object }: Resource): string | undefined =>
  kind.endsWith('Secret')
    ? objectsProvidedBy(object).find((need) => need.kind === 'Secret')?.name
    : undefined;

/** Maps each entry to its value, or to the reference by which a controller fetches it. */
function valuesOf(object: KubeObject): Data {
  const fetched = mapsAt(object, 'spec.data').map(
    (entry) => [textAt(entry, 'secretKey') ?? '', entry.remoteRef] as const,
  );
  const decoded = Object.entries(entriesOf(object)).map(([key, value]) => {
    const isEncoded =
      textAt(object, ['stringData', key]) === undefined && object.kind === 'Secret' && value !== RANDOM;
    return [key, isEncoded ? Buffer.from(String(value), 'base64').toString() : value] as const;
  });
  return Object.fromEntries([...fetched, ...decoded]);
}

interface KeyUse {
  /** The entries that are encryption keys. Empty where Git does not list the entries. */
  readonly keys: readonly string[];
  /** What becomes of the data without them. */
  readonly loss: string;
  readonly isSure: boolean;
  /** The workloads that read a key. Empty where a driver reads it. */
  readonly readers: readonly Resource[];
}

function keyUseOf(holder: Resource, name: string, cluster: Cluster): KeyUse | undefined {
  const secret = { kind: 'Secret', name, namespace: holder.namespace };
  const readings = readingsOf(secret, cluster);
  const entries = unique([
    ...Object.keys(valuesOf(holder.object)),
    ...readings.flatMap(({ key }) => key ?? []),
  ]);
  const purposes = entries.map((key) => {
    const variables = readings.flatMap((reading) => (reading.key === key && reading.variable) || []);
    return purposeOf(key, `${name} ${key}`, ...variables);
  });
  const keys = entries.filter((_, index) => isEncryptionKey(purposes[index]));
  const encrypted = encryptedWith(secret, cluster);
  if (encrypted) {
    const loss = `The volumes of ${encrypted.target} are encrypted with it, and cannot be opened without the same key.`;
    return { keys: keys.length > 0 ? keys : entries, loss, isSure: true, readers: [] };
  }
  if (keys.length === 0) return undefined;
  const readers = readings.flatMap(({ key, instance }) =>
    key === undefined || keys.includes(key) ? instance : [],
  );
  const isSure =
    purposes.includes('storage-key') ||
    readers.some(keepsData) ||
    (readers.length > 0 && sharesApplicationWithData(holder, cluster));
  const data = readers[0] ? `What ${readers[0].workload.target} has encrypted` : 'What has been encrypted';
  const loss = `${data} with ${keys.join(', ')} cannot be read without the same key.${isSure ? '' : ' Git does not show whether there is any such data.'}`;
  return { keys, loss, isSure, readers: readers.map(({ workload }) => workload) };
}

interface KeyChange {
  readonly text: string;
  readonly isGone: boolean;
  readonly state: unknown;
}

function removal(before: Resource, comparison: Comparison): KeyChange | undefined {
  const outcome = comparison.fateOf({ before });
  if (!outcome || outcome.cause === 'never-synced') return undefined;
  const leavesSecret = /^(Orphan|Merge|None)$/.test(
    textAt(before.object, 'spec.target.creationPolicy') ?? '',
  );
  const isGone = (isDestroyed(outcome) || outcome.fate === 'waits') && !leavesSecret;
  const rest = isGone ? '' : ' The Secret stays, but a cluster that is rebuilt will lack it.';
  return { text: `leaves Git and ${describeOutcome(outcome)}.${rest}`, isGone, state: outcome.fate };
}

function replacement(before: Resource, after: Resource, keys: readonly string[]): KeyChange | undefined {
  const oldValues = valuesOf(before.object);
  const newValues = valuesOf(asSent(before, after).object);
  const changed = keys.filter((key) => !sameData(getOwn(oldValues, key), getOwn(newValues, key)));
  const newKeys = changed.map((key) => getOwn(newValues, key));
  const state = [after.target, changed, newKeys];
  if (before.kind !== after.kind) {
    const text = `is replaced by ${after.target}, and Git cannot tell whether that has the same key.`;
    return { text, isGone: false, state };
  }
  // A value that differs at every render cannot be compared.
  if (newKeys.every((value) => value === RANDOM)) return undefined;
  const isDropped = Object.keys(newValues).length > 0 && newKeys.includes(undefined);
  const isGone =
    isDropped || (after.kind === 'Secret' && changed.some((key) => getOwn(oldValues, key) !== RANDOM));
  const text = `${isDropped ? 'loses' : 'changes'} ${changed.join(', ')}${isGone ? '' : ', and Git cannot tell whether the key is the same'}.`;
  return { text, isGone, state };
}

function lostKey(before: Resource, comparison: Comparison): Risk | [] {
  const name = secretOf(before);
  const use = name === undefined ? undefined : keyUseOf(before, name, comparison.before);
  if (!use) return [];
  const makesSameSecret = (other: Resource): boolean =>
    other.namespace === before.namespace && secretOf(other) === name;
  const after = comparison.pairOf(before).after ?? comparison.after.resources.find(makesSameSecret);
  const change = after ? replacement(before, after, use.keys) : removal(before, comparison);
  if (!change) return [];
  // If a vault's key leaves together with all its readers, it stays in the vault and the cluster does not need it.
  const isRetired =
    objectsProvidedBy(before.object).some(({ isFromVault }) => isFromVault) &&
    use.readers.length > 0 &&
    use.readers.every((reader) => comparison.fateOf(comparison.pairOf(reader))?.fate === 'deleted');
  const owner = before.renderedBy && comparison.pairOf(before.owner).after;
  return {
    subject: after?.kind === before.kind ? after : { ...before, locate: () => owner?.locate([]) ?? {} },
    states: [change.state],
    severity: change.isGone && use.isSure && !isRetired ? 'error' : 'warning',
    message: `${before.target} ${change.text} ${use.loss}`,
    hint: 'Keep the key for as long as any volume or backup is encrypted with it, and keep a copy outside the cluster.',
  };
}

export const encryptionKeyLost = defineRule('encryption-key-lost', 'diff', {
  why: 'A Secret with an encryption key is removed or renamed, or the key changes. The same holds for a SealedSecret or an ExternalSecret that creates such a Secret. A key is recognized by the encrypted class or volume that refers to its Secret, or by its own name. It is a warning where the Secret stays in the cluster, where an ExternalSecret is removed together with its readers, or where Git cannot tell that the key differs or that data depends on it.',
  fix: 'Keep the key until nothing is encrypted with it. To change it, copy the data to volumes of a class with the new key.',
  change: (comparison) =>
    comparison.objects.flatMap(({ before }) => (before ? lostKey(before, comparison) : [])),
});
