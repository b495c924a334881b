import { fieldLine } from '../../../core/differences';
import { applyModeOf } from '../../../core/fate/applying';
import { describeOutcome, type Cause } from '../../../core/fate/outcome';
import { blockedChanges } from '../../../core/fate/patching';
import { inBoth } from '../../../core/fate/transition';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

/** For fields that can change, but not in this way. */
const HINTS: Partial<Record<Cause, string>> = {
  'not-expandable':
    'Keep the old size, or give its class allowVolumeExpansion: true if the driver can grow volumes.',
  'strategy-stays':
    'Keep the strategy, or set its rollingUpdate to null and give the object the sync option ServerSideApply=false.',
  'stays-headless': 'Keep clusterIP: None, or give the Service a new name.',
};

/** How to replace a StatefulSet that has claims. Deleting it plainly can delete them, and a renamed template starts empty. */
function statefulSetHint(before: Resource, after: Resource): string | undefined {
  const [old, fresh] = [before, after].map(({ object }) => asStatefulSet(object)?.claimsOf(0) ?? []);
  if (!old?.length || !fresh) return undefined;
  const keepsClaims = old.every((claim) =>
    fresh.some(({ metadata }) => metadata.name === claim.metadata.name),
  );
  if (!keepsClaims)
    return 'Keep the names of its claim templates. Under a new name the pods start on empty claims, so add a second StatefulSet and copy the data.';
  return `Keep the old value. Or merge, and then run \`kubectl delete statefulset ${after.name} --namespace ${after.namespace} --cascade=orphan\` and sync again. Without --cascade=orphan, its claims can be deleted with it. Existing claims keep their size and class, so grow each of them by hand.`;
}

export const immutableField: Rule = {
  id: 'immutable-field',
  stage: 'diff',
  severity: 'error',
  why: 'The API server refuses the change, so the sync fails, or it keeps the old value. For a custom resource, the rules of its CRD such as `self == oldSelf` decide. For a class with `recreate: true` it is a warning.',
  fix: 'Add a class under a new name, or set `recreate: true`. Delete a StatefulSet only with `--cascade=orphan`, and never delete a claim or a volume to get a change through.',
  change: (comparison) =>
    inBoth(comparison.objects).flatMap(({ before, after }) => {
      const outcome = comparison.fateOf({ before, after });
      if (!outcome) return [];
      const { cause, changes = [] } =
        blockedChanges(before, after, applyModeOf(after), comparison.transition) ?? {};
      const isForced = outcome.cause === 'forced' || (outcome.cause === 'replaced' && cause === 'immutable');
      if (changes[0] === undefined || (cause !== outcome.cause && !isForced)) return [];
      const hint = HINTS[outcome.cause];
      const { kind, target } = after;
      const lines = changes.flatMap(({ path, before: old, after: fresh }) =>
        kind === 'Secret'
          ? path
          : comparison.masker.compare(old, fresh, path.split('.')).slice(0, 4).map(fieldLine),
      );
      const [isRecreated, isClass] = [outcome.fate === 'recreated', kind === 'StorageClass'];
      const holdsData = DATA_KINDS.includes(kind) && !isClass;
      const forClass = isRecreated
        ? 'Remove recreate again once this has synced. Existing volumes keep their settings.'
        : `Add a class under a new name${after.renderedBy ? '' : ', or set recreate: true, which leaves existing volumes as they are'}.`;
      // Whether an operator keeps data for an object is not always known, so none is told to go.
      const mayHoldData = holdsData || comparison.transition.crdOf(after.object) !== undefined;
      const forOther = `Keep the old value${mayHoldData ? ', and move the data to a new object' : `, or delete the ${kind} by hand after the merge`}.`;
      const loss = isRecreated && holdsData ? dataAtRiskOf(before, comparison.before)?.loss : undefined;
      return {
        subject: after,
        states: changes.map((change) => [change.path, change.before, change.after]),
        at: [changes[0].path],
        severity: isRecreated && !holdsData ? 'warning' : 'error',
        message: `${hint ? 'A field cannot change in this way' : 'An immutable field changes'} (${lines.join('; ')}). ${target} ${describeOutcome(outcome)}.${loss ? ` ${loss}` : ''}`,
        hint: hint ?? statefulSetHint(before, after) ?? (isClass ? forClass : forOther),
      };
    }),
};
