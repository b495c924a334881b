import { TAKE_FORCE_OFF, TAKE_REPLACE_OFF } from '../../../core/advice';
import { hookOf } from '../../../core/argocd/hooks';
import { applyModeOf } from '../../../core/fate/applying';
import { because, describeOutcome } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { dataAtRiskOf, REFUSING_RULES } from './data-at-risk';

const HINT =
  'Take the option away from it and from its Application. For large objects use ServerSideApply=true.';

/** Apart from claims and volumes, the storage kinds of Kubernetes hold no data or are never replaced. */
const canBeHarmed = (resource: Resource): boolean =>
  isClaim(resource) || isVolume(resource) || ![...DATA_KINDS, 'CSIDriver'].includes(resource.kind);

/** The `states` of the risk are the unsafe options. */
function unsafeOptions(subject: Resource, cluster: Cluster): Risk | undefined {
  const { target, object, owner } = subject;
  const { isForced, isReplaced, isServerSide } = applyModeOf(subject);
  const hasOption = isReplaced || (isForced && !isServerSide);
  const data = hasOption && !hookOf(object) && canBeHarmed(subject) && dataAtRiskOf(subject, cluster);
  if (!data) return undefined;
  const losesData = asStatefulSet(object)?.deletesClaimsWhenDeleted ?? (data.holdsData && !data.isKept);
  const isAlwaysSynced = !owner?.syncOptions.includes('ApplyOutOfSyncOnly=true');
  const when = isAlwaysSynced ? 'every sync' : 'every sync that changes it';
  const risk = { subject, states: [...(isForced ? ['Force'] : []), ...(isReplaced ? ['Replace'] : [])] };
  if (isForced && isReplaced) {
    const message = `At ${when}, ${target} ${describeOutcome(because('replaced'))}. ${losesData ? data.loss : 'Its data stays.'}`;
    return { ...risk, severity: losesData ? 'error' : 'warning', message, hint: `${HINT} ${TAKE_FORCE_OFF}` };
  }
  if (!losesData) return undefined;
  if (!isReplaced) {
    const message = `${target} has Force=true, so Argo CD deletes it and makes it again as soon as a change to it is refused as invalid. ${data.loss}`;
    const hint = 'Remove Force=true, so that such a change fails instead.';
    return { ...risk, severity: 'warning', message, hint };
  }
  if (asStatefulSet(object)) return undefined;
  if (!isClaim(subject) || subject.volumeName) {
    const message = `${target} holds data, and is synced with Replace=true. That deletes nothing, but ${when} takes away what controllers have added to it, finalizers included.`;
    return { ...risk, severity: 'warning', message, hint: HINT };
  }
  // With RespectIgnoreDifferences, Argo CD may copy the volume's name from the live claim, and the sync then works.
  const fails = isAlwaysSynced && !owner?.syncOptions.includes('RespectIgnoreDifferences=true');
  const message = `Once it is bound, at ${when} ${target} ${describeOutcome(because('replace-refused'))}.`;
  return { ...risk, severity: fails ? 'error' : 'warning', message, hint: `${HINT} ${TAKE_REPLACE_OFF}` };
}

function gainedOptions({ before, after }: Pair<Resource>, comparison: Comparison): Risk | [] {
  const risk = after && unsafeOptions(after, comparison.after);
  if (!risk) return [];
  const oldOptions = (before && unsafeOptions(before, comparison.before)?.states) ?? [];
  if (risk.states?.every((option) => oldOptions.includes(option))) return [];
  const supersededBy = [...REFUSING_RULES, ...(risk.severity === 'error' ? ['object-destroyed'] : [])];
  // Force=true without Replace=true is an error when it is added to data that already exists.
  const isNewlyForced = before && !risk.states?.includes('Replace');
  return { ...risk, severity: isNewlyForced ? 'error' : risk.severity, supersededBy };
}

export const unsafeSyncOption = defineRule('unsafe-sync-option', 'check', {
  why: 'An object that holds data is synced with Force or Replace, by its own annotation or by its Application. With both it is deleted at every sync, and Replace alone fails on a bound claim. Replace on other objects is a warning, and so is Force alone until a change adds it. `diff` reports the change that brings the option, even if that starts no sync.',
  fix: `${HINT} ${TAKE_FORCE_OFF}`,
  cluster: (cluster) => cluster.resources.flatMap((resource) => unsafeOptions(resource, cluster) ?? []),
  change: (comparison) => comparison.objects.flatMap((pair) => gainedOptions(pair, comparison)),
});
