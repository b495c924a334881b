import { canonical, textsAt, valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { toYaml } from '../../../core/yaml-text';
import { sha256 } from '../../load/helm/cache';
import type { Resource } from '../../../core/cluster';
import type { RuleId } from '../catalog';
import { finding } from '../../../core/finding';
import type { Detail, Finding, Subject } from '../../../core/finding';
import type { ClusterPairs } from '../../../core/comparison';

/**
 * A finding with a digest of `states`, the part of before and after that it is about. A waiver with that digest
 * covers no other change.
 */
export function risk(
  rule: RuleId,
  subject: Subject,
  states: readonly [before: unknown, after: unknown],
  detail: Detail,
): Finding {
  const { target, cluster } = subject;
  const change = sha256(canonical([rule, target, ...states])).slice(0, 12);
  const found = { ...finding(rule, subject, detail), change };
  const entry = { rule, ...(rule === 'cluster-removed' && { cluster }), target, change, reason: '' };
  const waiver = `${toYaml({ allow: [entry] }, { sort: false }).trimEnd()} # say why this is safe`;
  return found.severity === 'error' ? { ...found, waiver } : found;
}

/** The Application of an object, as one side has it. */
export function ownerOn(
  { owner }: Resource,
  { objects }: ClusterPairs,
  side: 'before' | 'after',
): Resource | undefined {
  return owner && objects.find((pair) => pair[side]?.target === owner.target)?.[side];
}

export function prunesByItself(application: KubeObject): boolean {
  const holdsBack = textsAt(application, 'spec.syncPolicy.syncOptions').some((option) =>
    /^Prune=(false|confirm)$/.test(option),
  );
  return valueAt(application, 'spec.syncPolicy.automated.prune') === true && !holdsBack;
}
