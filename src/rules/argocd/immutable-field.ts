import { hookOf } from '../../../core/argocd/hooks';
import { mapsAt, valueAt } from '../../../core/data';
import { fieldLine } from '../../../core/differences';
import { applyModeOf } from '../../../core/fate/applying';
import { describeOutcome, type Cause } from '../../../core/fate/outcome';
import { blockedChanges } from '../../../core/fate/patching';
import { inBoth } from '../../../core/fate/transition';
import type { FieldChange } from '../../../core/kubernetes/immutable';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { requestedSize } from '../../../core/kubernetes/volume';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { apiMismatchesOf } from '../schemas/api-mismatches';
import { dataAtRiskOf } from '../data/data-at-risk';

const HINTS: Partial<Record<Cause, string>> = {
  'not-expandable':
    'Keep the old size, or give its class allowVolumeExpansion: true if the driver can grow volumes.',
  'strategy-stays':
    'Keep the strategy, or set its rollingUpdate to null and give the object the sync option ServerSideApply=false.',
  'stays-headless': 'Keep clusterIP: None, or give the Service a new name.',
};

/** A cascading delete of a StatefulSet can delete its claims, and a renamed claim template starts empty. */
function statefulSetHint(before: Resource, after: Resource): string | undefined {
  const [oldClaims = [], newClaims = []] = [before, after].map(({ object }) =>
    asStatefulSet(object)
      ?.claimsOf(0)
      .map(({ metadata }) => metadata.name),
  );
  if (oldClaims.length === 0) return undefined;
  if (!oldClaims.every((name) => newClaims.includes(name)))
    return 'Keep the names of its claim templates. Under a new name the pods start on empty claims, so add a second StatefulSet and copy the data.';
  return `Keep the old value. Or merge, and then run \`kubectl delete statefulset ${after.name} --namespace ${after.namespace} --cascade=orphan\` and sync again. Without --cascade=orphan, its claims can be deleted with it. If the selector changes, then delete its old pods too. Existing claims keep their size and class, so grow each of them by hand.`;
}

/** A claim that names a volume which does not exist never binds, and then only a new claim can name the right one. */
const volumeNameHint = (changes: readonly FieldChange[]): string | undefined =>
  changes.every(({ path }) => path === 'spec.volumeName')
    ? 'Keep the old value. Only if the claim is still Pending, and so has no data, waive this and delete the claim by hand after the merge.'
    : undefined;

const classlessHint = ({ object }: Resource): string | undefined =>
  valueAt(object, 'spec.storageClassName') === ''
    ? 'Keep the old size. A claim without a class cannot grow, and its pods can fill the whole share or disk, whatever size it states.'
    : undefined;

function generalHint(
  { kind, object, renderedBy }: Resource,
  isRecreated: boolean,
  comparison: Comparison,
): string {
  if (kind === 'StorageClass')
    return isRecreated
      ? 'Once this has synced, remove recreate: true from its cluster file, or else Force=true from its sync options. Existing volumes keep their settings.'
      : `Add a class under a new name${renderedBy ? '' : ', or in a cluster file set recreate: true, which leaves existing volumes as they are'}.`;
  // An operator may keep data for any custom resource, so the hint never advises deleting such a resource.
  const mayHoldData = DATA_KINDS.includes(kind) || comparison.transition.crdOf(object) !== undefined;
  return `Keep the old value${mayHoldData ? ', and move the data to a new object' : `, or delete the ${kind} by hand after the merge`}.`;
}

/** People write a Service's address into Git to keep it. Git does not show whether the cluster has assigned the same one. */
const mayPinLiveValue = ({ path, before, after }: FieldChange): boolean =>
  path === 'spec.clusterIP' && !before && after !== 'None';

/** Such a Job blocks the sync only until Kubernetes has cleaned it up. */
const deletesItself = ({ kind, object }: Resource): boolean =>
  kind === 'Job' && valueAt(object, 'spec.ttlSecondsAfterFinished') !== undefined;

/** Argo CD has not applied a skipped StatefulSet, so taking its grown template back may restore what the cluster has. */
function revertsSkippedGrowth(changes: readonly FieldChange[], before: Resource, after: Resource): boolean {
  const [oldBytes = 0, newBytes = 0] = [before, after].map(({ object }) =>
    mapsAt(object, 'spec.volumeClaimTemplates').reduce(
      (sum, template) => sum + bytesOf(requestedSize(template)),
      0,
    ),
  );
  return hookOf(before.object)?.isSkipped === true && changes.length === 1 && newBytes < oldBytes;
}

/** Whether the API server cannot even read the new values. That is `sync-refused`, whose hint mends them. */
function areInvalid(changes: readonly FieldChange[], after: Resource, comparison: Comparison): boolean {
  const unreadable = apiMismatchesOf(after, comparison.after).filter(
    ({ isUnreadable, isShown }) => isUnreadable && isShown,
  );
  return changes.every((change) => unreadable.some(({ path }) => path.join('.') === change.path));
}

export const immutableField = defineRule('immutable-field', 'diff', {
  why: 'The API server refuses the change, so the sync fails, or it keeps the old value. For a custom resource, the rules of its CRD such as `self == oldSelf` decide. It is a warning for an object without data that Argo CD recreates, such as a class with `recreate: true`, for a Job with `ttlSecondsAfterFinished`, and for a first `clusterIP`, which may be the one that the cluster has assigned.',
  fix: 'Add a class under a new name, or set `recreate: true` in its cluster file. Delete a StatefulSet only with `--cascade=orphan`, and never delete a claim or a volume to get a change through.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap(({ before, after }) => {
      const outcome = comparison.fateOf({ before, after });
      if (!outcome) return [];
      const { cause, changes = [] } =
        blockedChanges(before, after, applyModeOf(after), comparison.transition) ?? {};
      const isForced = outcome.cause === 'forced' || (outcome.cause === 'replaced' && cause === 'immutable');
      if (changes[0] === undefined || (cause !== outcome.cause && !isForced)) return [];
      if (outcome.fate === 'refused' && areInvalid(changes, after, comparison)) return [];
      const hint =
        (outcome.cause === 'not-expandable' ? classlessHint(after) : undefined) ?? HINTS[outcome.cause];
      const { kind, target } = after;
      const lines = changes.flatMap((change) =>
        kind === 'Secret'
          ? change.path
          : comparison.masker
              .compare(change.before, change.after, change.path.split('.'), after.object)
              .slice(0, 4)
              .map(fieldLine),
      );
      const states = changes.map((change) => [change.path, change.before, change.after]);
      if (outcome.fate === 'refused' && changes.every(mayPinLiveValue)) {
        const message = `${target} gets a value that the cluster has assigned so far (${lines.join('; ')}). The sync will fail unless the cluster has the same value.`;
        const hint = 'Compare it with the object in the cluster before you merge.';
        return { subject: after, states, at: [changes[0].path], severity: 'warning', message, hint };
      }
      if (outcome.fate === 'refused' && revertsSkippedGrowth(changes, before, after)) {
        const message = `${target} had hook: Skip, and gets a smaller claim template (${lines.join('; ')}). The sync will fail unless the cluster still has that template.`;
        const hint =
          'Compare it with the StatefulSet in the cluster. If that has grown already, finish `stowage grow` instead.';
        return { subject: after, states, at: [changes[0].path], severity: 'warning', message, hint };
      }
      const isRecreated = outcome.fate === 'recreated';
      const holdsData = DATA_KINDS.includes(kind) && kind !== 'StorageClass';
      const loss = isRecreated && holdsData ? dataAtRiskOf(before, comparison.before)?.loss : undefined;
      return {
        subject: after,
        states,
        at: [changes[0].path],
        severity: (isRecreated && !holdsData) || deletesItself(before) ? 'warning' : 'error',
        message: `${hint ? 'A field cannot change in this way' : 'An immutable field changes'} (${lines.join('; ')}). ${target} ${describeOutcome(outcome)}.${loss ? ` ${loss}` : ''}`,
        hint:
          hint ??
          statefulSetHint(before, after) ??
          volumeNameHint(changes) ??
          generalHint(after, isRecreated, comparison),
      };
    }),
});
