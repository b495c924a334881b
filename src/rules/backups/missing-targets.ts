/* Judges what a backup names and Git does not have. */
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import type { BackupReference } from '../../../systems/common/backup';
import { datasetsOf } from '../data/datasets';
import { copiedClaims, type DeclaredBackup } from '../data/protections';
import { CLAIMS } from '../references/kinds';
import { isTypo, isVariant, resembling } from '../references/near-miss';
import type { Reference } from '../references/reference';
import { linksOf } from '../references/targets';
import { mayBeUnseen } from '../references/unseen';

const CLAIM = 'PersistentVolumeClaim';

type Named = Pick<Resource, 'name' | 'namespace'>;

function objectsOfKind(kind: string, cluster: Cluster): readonly Named[] {
  if (kind === 'Namespace')
    return cluster.resources.flatMap(({ namespace }) => (namespace ? { name: namespace } : []));
  if (kind !== CLAIM) return cluster.ofKind(kind);
  return datasetsOf(cluster).flatMap(({ claims, subject: { namespace } }) =>
    claims.flatMap(({ object, isFullyKnown }) =>
      isFullyKnown ? { name: object.metadata.name, namespace } : [],
    ),
  );
}

const namesBeside = ({ kind, namespace }: BackupReference, cluster: Cluster): string[] =>
  objectsOfKind(kind, cluster)
    .filter((object) => namespace === undefined || object.namespace === namespace)
    .map(({ name }) => name);

/** The existing name that the reference most likely misspells. */
export function meantBy(target: BackupReference, cluster: Cluster): string | undefined {
  return namesBeside(target, cluster).find(
    (name) => isTypo(target.name, name) || isVariant(target.name, name),
  );
}

/** A claim that a pod mounts, or that something in Git may create, is taken to exist. */
function isMadeElsewhere(reference: Reference, cluster: Cluster): boolean {
  const links = linksOf(CLAIMS, cluster);
  return (
    Boolean(links.targetOf(reference) ?? CLAIMS.mayBeMade?.(reference, cluster)) || links.isUsed(reference)
  );
}

/** Data of the same kind nearby that has no backup. The reference was most likely meant for that. */
function unprotectedBeside({ kind, namespace }: BackupReference, cluster: Cluster): string | undefined {
  const dataset = datasetsOf(cluster).find(
    (candidate) =>
      candidate.subject.namespace === namespace &&
      (kind === CLAIM ? candidate.claims[0]?.isFullyKnown : candidate.subject.kind === kind) &&
      copiedClaims(candidate, cluster).size === 0,
  );
  return kind === CLAIM ? dataset?.claims[0]?.object.metadata.name : dataset?.subject.name;
}

/** With a comparison, the reference is one that the change breaks. */
export function judgeMissing(
  { subject }: DeclaredBackup,
  target: BackupReference,
  cluster: Cluster,
  comparison?: Comparison,
): Risk[] {
  const { kind, name, namespace, at } = target;
  const reference = { ...target, subject, owner: subject.owner, phrase: '' };
  const names = `${subject.target} names the ${kind} ${name}`;
  const risk = { subject, at, states: [kind, namespace, name] };
  const isNamed = (other: Named): boolean =>
    other.name === name && (namespace === undefined || other.namespace === namespace);

  const removed = comparison?.before.ofKind(kind).find(isNamed);
  if (comparison && removed) {
    const outcome = comparison.fateOf(comparison.pairOf(removed));
    if (!outcome || !isDestroyed(outcome)) return [];
    const message = `${names}, which leaves Git and ${describeOutcome(outcome)}.`;
    // A schedule goes on with its other namespaces.
    const severity = kind === 'Namespace' ? 'warning' : 'error';
    return [{ ...risk, severity, message, hint: `Keep it, or change or remove ${subject.target} with it.` }];
  }
  // What a removed object has created, such as the claim of a StatefulSet, may well stay.
  if (comparison && objectsOfKind(kind, comparison.before).some(isNamed)) return [];
  if (kind === CLAIM && isMadeElsewhere(reference, cluster)) return [];

  const nearMiss = meantBy(target, cluster);
  const isUnseen = mayBeUnseen(reference, kind, cluster);
  if (isUnseen && !nearMiss) return [];
  const unprotected = unprotectedBeside(target, cluster);
  const namesake = objectsOfKind(kind, cluster).find((other) => other.name === name);
  const isMistake = Boolean(nearMiss ?? unprotected ?? namesake);
  const isSure = !isUnseen && isMistake && (comparison !== undefined || cluster.isComplete);
  const meant = nearMiss ?? resembling(name, namesBeside(target, cluster)) ?? unprotected;
  const elsewhere = namesake && `Git has one of that name in the namespace ${namesake.namespace}.`;
  const effect = isSure ? 'That backs up nothing.' : 'Unless something else makes it, that backs up nothing.';
  return [
    {
      ...risk,
      severity: isSure ? 'error' : 'warning',
      message: `${names}, which nothing in Git creates${namespace ? ` in the namespace ${namespace}` : ''}. ${effect}`,
      hint: meant ? `Did you mean ${meant}?` : (elsewhere ?? 'Correct the name, or remove it.'),
    },
  ];
}
