import { firstMerge } from '../../../core/advice';
import { hookOf } from '../../../core/argocd/hooks';
import { applyModeOf } from '../../../core/fate/applying';
import { because, describeOutcome } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import type { Detail } from '../../../core/finding';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { dataAtRiskOf, REFUSING_RULES } from './data-at-risk';

interface Hazard extends Detail {
  readonly options: 'Force' | 'Replace' | 'Force and Replace';
}

const HINT =
  'Take the option away from it and from its Application. For large objects use ServerSideApply=true.';

/** Of the kinds of Kubernetes itself, the others hold no data or are never replaced. */
const isExposed = (resource: Resource): boolean =>
  isClaim(resource) || isVolume(resource) || ![...DATA_KINDS, 'CSIDriver'].includes(resource.kind);

function replacing(resource: Resource, when: string, isCertain: boolean): Detail | undefined {
  const { target, object, owner } = resource;
  if (asStatefulSet(object)) return undefined;
  if (!isClaim(resource) || resource.volumeName) {
    const message = `${target} holds data, and is synced with Replace=true. That deletes nothing, but ${when} takes away what controllers have added to it, finalizers included.`;
    return { severity: 'warning', message, hint: HINT };
  }
  // Such an Application may have Argo CD copy the volume's name from the live claim.
  const mayBeCopied = owner?.syncOptions.includes('RespectIgnoreDifferences=true');
  return {
    severity: isCertain && !mayBeCopied ? 'error' : 'warning',
    message: `Once it is bound, at ${when} ${target} ${describeOutcome(because('replace-refused'))}.`,
    hint: HINT,
  };
}

function hazardOf(resource: Resource, cluster: Cluster): Hazard | undefined {
  const { target, object, owner } = resource;
  const { isForced, isReplaced, isServerSide } = applyModeOf(resource);
  if (!(isReplaced || (isForced && !isServerSide)) || hookOf(object) || !isExposed(resource))
    return undefined;
  const stakes = dataAtRiskOf(resource, cluster);
  if (!stakes) return undefined;
  const losesData = asStatefulSet(object)?.deletesClaimsWhenDeleted ?? (stakes.holdsData && !stakes.isKept);
  const isAlways = !owner?.syncOptions.includes('ApplyOutOfSyncOnly=true');
  const when = isAlways ? 'every sync' : 'every sync that changes it';
  if (isForced && isReplaced) {
    return {
      options: 'Force and Replace',
      severity: losesData ? 'error' : 'warning',
      message: `At ${when}, ${target} ${describeOutcome(because('replaced'))}. ${losesData ? stakes.loss : 'Its data stays.'}`,
      hint: `${HINT} If it already runs, Argo CD also reads the options of the live object. So ${firstMerge('turns automated sync off')}, then remove them in Git and from the live object, and only then sync again.`,
    };
  }
  if (!losesData) return undefined;
  if (isReplaced) {
    const detail = replacing(resource, when, isAlways);
    return detail && { ...detail, options: 'Replace' };
  }
  return {
    options: 'Force',
    severity: 'warning',
    message: `${target} has Force=true, so Argo CD deletes it and makes it again as soon as a change to it is refused as invalid. ${stakes.loss}`,
    hint: 'Remove Force=true, so that such a change fails instead.',
  };
}

function onChange({ before, after }: Pair<Resource>, comparison: Comparison): Risk[] {
  const hazard = after && hazardOf(after, comparison.after);
  if (!hazard) return [];
  const oldHazard = before && hazardOf(before, comparison.before);
  if (oldHazard?.options.includes(hazard.options)) return [];
  // Data that is there already loses a protection.
  const severity = before && hazard.options === 'Force' ? 'error' : hazard.severity;
  const supersededBy = [...REFUSING_RULES, ...(hazard.severity === 'error' ? ['object-destroyed'] : [])];
  return [{ ...hazard, subject: after, states: [hazard.options], severity, supersededBy }];
}

export const unsafeSyncOption: Rule = {
  id: 'unsafe-sync-option',
  stage: 'check',
  severity: 'error',
  why: 'An object that holds data is synced with Force or Replace, by its own annotation or by its Application. With both it is deleted at every sync, and Replace alone fails on a bound claim. Replace on other objects is a warning, and so is Force alone until a change adds it. `diff` reports the change that brings the option, even if that starts no sync.',
  fix: 'Remove the option. For objects that are too large to apply, use `ServerSideApply=true`.',
  cluster: (cluster) =>
    cluster.resources.flatMap((subject) => {
      const hazard = hazardOf(subject, cluster);
      return hazard ? { ...hazard, subject } : [];
    }),
  change: (comparison) => comparison.objects.flatMap((pair) => onChange(pair, comparison)),
};
