/* Judges the references that lead to nothing, in the same way for every kind. */
import { unique } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { isGlob } from '../../../core/glob';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Observation } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';
import { REFERENCE_KINDS } from './kinds';
import { isTypo, isVariant, resembling } from './near-miss';
import type { Reference, ReferenceKind, Target } from './reference';
import { isInNamespace, keyOf, linksOf, targetsProvidedBy } from './targets';
import { mayBeUnseen } from './unseen';

/** Something in Git that may explain a missing target, such as a similar name. */
interface Clue {
  /** Whether it shows that the reference is a mistake. */
  readonly isSure: boolean;
  readonly hint: string;
  /** A sentence on what the change does to the target. */
  readonly cause?: string;
  /** The object whose removal or change takes the target away. */
  readonly provider?: Resource;
}

/** A name such as `data` may be in many namespaces, each time on purpose. */
function inOtherNamespace(
  kind: ReferenceKind,
  reference: Reference,
  cluster: Cluster,
  isNew: boolean,
): Clue | undefined {
  const links = linksOf(kind, cluster);
  const [namesake, other] = unique(
    links.targets.filter(({ name }) => name === reference.name),
    keyOf,
  );
  if (!namesake) return undefined;
  const isStray = namesake.provider?.owner?.target === reference.owner?.target || !links.isUsed(namesake);
  return {
    isSure: !other && (isNew || isStray),
    hint: `Git has one of that name in the namespace ${namesake.namespace}. Correct the namespace, or add one to ${reference.namespace}.`,
  };
}

function nearMiss(
  kind: ReferenceKind,
  reference: Reference,
  cluster: Cluster,
  isNew: boolean,
): Clue | undefined {
  const { name, namespace } = reference;
  const links = linksOf(kind, cluster);
  const ordinal = /-(\d+)$/.exec(name)?.[1] ?? '0';
  const candidates = links.targets
    .filter((target) => isInNamespace(target, namespace))
    .map((target) => ({ ...target, name: target.name.replace('[0-9]*', ordinal) }))
    .filter((target) => !isGlob(target.name));
  const meant =
    candidates.find((target) => isTypo(name, target.name)) ??
    candidates.find((target) => isVariant(name, target.name) && !links.isUsed(target));
  if (meant) return { isSure: true, hint: `Did you mean ${meant.name}?` };
  const similar =
    resembling(
      name,
      candidates.map((target) => target.name),
    ) ?? candidates.find((target) => isVariant(name, target.name))?.name;
  const isSure = kind.isExhaustive?.(cluster) ?? false;
  return (
    inOtherNamespace(kind, reference, cluster, isNew) ??
    (similar === undefined ? undefined : { isSure, hint: `Did you mean ${similar}?` })
  );
}

/** The clue for a target that the base had. */
function lostTarget(kind: ReferenceKind, lost: Target, provider: Resource, comparison: Comparison): Clue {
  const pair = comparison.pairOf(provider);
  const oldKeys = new Set(linksOf(kind, comparison.before).targets.map(keyOf));
  const successor = linksOf(kind, comparison.after).targets.find(
    (target) =>
      !oldKeys.has(keyOf(target)) &&
      (target.name === lost.name ||
        (pair.after !== undefined && target.provider?.object === pair.after.object) ||
        (target.namespace === lost.namespace &&
          target.provider?.owner?.target === provider.owner?.target &&
          target.provider?.kind === provider.kind)),
  );
  const outcome = comparison.fateOf(pair);
  const isDeleted = !pair.after && isDestroyed(outcome) && !lost.outlivesMaker;
  if (successor) {
    // An object that is kept on purpose may leave Git in the same change that adds another, without being replaced by
    // it.
    const isKept = outcome?.cause === 'prune-false';
    const hint =
      'Change the reference with it, or keep the old one too. Existing volumes go on naming the old one.';
    return { isSure: !isKept, provider, cause: `This change replaces it with ${keyOf(successor)}.`, hint };
  }
  const event =
    outcome && !pair.after ? `leaves Git and ${describeOutcome(outcome)}` : 'no longer provides it';
  const hint = `Keep ${provider.target} until nothing names it.`;
  return { isSure: isDeleted, provider, cause: `${provider.target} ${event}.`, hint };
}

function observe(
  kind: ReferenceKind,
  reference: Reference,
  clue: Clue | undefined,
  cluster: Cluster,
): Observation[] {
  const { subject, at, phrase, name, namespace } = reference;
  const { targets } = linksOf(kind, cluster);
  const isUnseen = mayBeUnseen(reference, kind.kind, cluster);
  if (!clue && (isUnseen || kind.isExpected?.(reference, cluster, targets) === false)) return [];
  const isSure = clue?.isSure === true && !isUnseen && !kind.mayBeHidden?.(cluster);
  const effect = isSure
    ? kind.effect.charAt(0).toUpperCase() + kind.effect.slice(1)
    : `Unless something else makes it, ${kind.effect}`;
  const missing = `${phrase} ${name}, which nothing in Git creates${namespace ? ` in the namespace ${namespace}` : ''}.`;
  const holder = clue?.provider;
  return [
    {
      subject,
      at,
      severity: isSure ? 'error' : 'warning',
      message: [missing, clue?.cause, `${effect}.`].filter(Boolean).join(' '),
      hint: clue?.hint ?? kind.advice(reference, targets),
      supersededBy: [
        ...(kind.supersededBy ?? []),
        ...(holder ? [{ rule: 'encryption-key-lost', subject: holder }] : []),
        ...(holder?.renderedBy ? [{ rule: 'driver-removed', subject: holder.renderedBy }] : []),
      ],
    },
  ];
}

/** An object gets one finding for each missing target, however often it names it. */
const distinct = (references: readonly Reference[]): Reference[] =>
  unique(references, (reference) =>
    [reference.owner?.target, reference.subject.target, keyOf(reference)].join(' '),
  );

/** Without a base, a target that resembles nothing is reported only if Git has most targets of its kind. */
export function brokenReferences(kind: ReferenceKind, cluster: Cluster): Observation[] {
  const { references, dangling } = linksOf(kind, cluster);
  const hasMost = unique(dangling, keyOf).length * 2 < unique(references, keyOf).length;
  return distinct(dangling).flatMap((reference) => {
    const clue = nearMiss(kind, reference, cluster, false);
    return clue || hasMost || cluster.isComplete ? observe(kind, reference, clue, cluster) : [];
  });
}

/** A target that the base already named, and lacked, is made outside Git or is a fault of the base. */
function newlyDangling(kind: ReferenceKind, { before, after }: Comparison): Reference[] {
  const { dangling } = linksOf(kind, after);
  if (dangling.length === 0) return [];
  const base = linksOf(kind, before);
  const known = new Set(base.references.filter((reference) => !base.targetOf(reference)).map(keyOf));
  return distinct(dangling).filter(
    (reference) => !known.has(keyOf(reference)) && !kind.isImplied?.(reference, before),
  );
}

export function newlyBrokenReferences(kind: ReferenceKind, comparison: Comparison): Observation[] {
  const { before, after } = comparison;
  return newlyDangling(kind, comparison).flatMap((reference) => {
    const lost = linksOf(kind, before).targetOf(reference);
    if (!lost?.provider) return observe(kind, reference, nearMiss(kind, reference, after, !lost), after);
    // The rules for data report the removal of a claim, a volume, a class or a namespace.
    if (dataAtRiskOf(lost.provider, before)) return [];
    // An object of a chart that does not render on both sides has no pair, and may well be there still.
    if (!comparison.pairOf(lost.provider).before) return [];
    return observe(kind, reference, lostTarget(kind, lost, lost.provider, comparison), after);
  });
}

/** Whether the change takes away a class or a Secret, which any Application may name. */
function removesSharedTarget({ objects }: Comparison): boolean {
  const keysOf = (resource?: Resource): string[] =>
    (resource ? targetsProvidedBy(resource) : [])
      .filter(({ kind }) => kind === 'StorageClass' || kind === 'Secret')
      .map(keyOf);
  return objects.some(
    ({ before, after }) =>
      before?.object !== after?.object && keysOf(before).some((key) => !keysOf(after).includes(key)),
  );
}

/**
 * Whether judging the references takes the Applications that the change does not affect. A model of the whole cluster
 * lacks only their charts, which are not worth rendering for a target that Git is not expected to have.
 */
export function mayReferToOthers(comparison: Comparison): boolean {
  const { after } = comparison;
  const isWorthIt = (kind: ReferenceKind, reference: Reference): boolean =>
    !after.isComplete ||
    kind.isExpected?.(reference, after, linksOf(kind, after).targets) !== false ||
    nearMiss(kind, reference, after, true) !== undefined;
  return (
    removesSharedTarget(comparison) ||
    REFERENCE_KINDS.some((kind) =>
      newlyDangling(kind, comparison).some((reference) => isWorthIt(kind, reference)),
    )
  );
}
