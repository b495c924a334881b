import { textAt } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { asSent } from '../../../core/fate/patching';
import { isClaim, isVolume } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { defaultClassOf, namesNoClass } from '../data/reclaim';

const CLASS = 'spec.storageClassName';

export const defaultClassNamed = defineRule('default-class-named', 'diff', {
  why: "A claim without `storageClassName` got the cluster's default class, and now names a class. The API server refuses any other than the one that it filled in. It is an error if Git shows another default, or if Force=true would then recreate the claim, and a warning if Git shows no default.",
  fix: 'Name the class that the claim has in the cluster. To change the class, add a new claim and copy the data.',
  change: (comparison) =>
    comparison.inBoth(isClaim).flatMap(({ before, after }) => {
      const named = textAt(asSent(before, after).object, CLASS);
      if (named === undefined || !namesNoClass(before)) return [];
      const filledIn = defaultClassOf(comparison.before);
      // A claim that has bound a volume without a claimRef has that volume's class.
      const volume = comparison.before.resources
        .filter(isVolume)
        .find(({ name }) => name === before.volumeName);
      if (named === (filledIn ?? (volume?.claimRef.name ? undefined : volume?.className))) return [];
      const { isForced, isServerSide } = applyModeOf(after, before);
      const isRecreated = isForced && !isServerSide;
      const effect = isRecreated ? 'Force=true deletes the claim and creates it anew' : 'the sync will fail';
      const verdict =
        filledIn === undefined
          ? `Git does not show which class that was. Unless it was this one, ${effect}.`
          : `That was ${filledIn}, and it cannot change, so ${effect}.`;
      return {
        subject: after,
        states: [filledIn, named],
        at: [CLASS],
        severity: filledIn !== undefined || isRecreated ? 'error' : 'warning',
        supersededBy: ['immutable-field', 'object-destroyed', 'sync-refused'],
        message: `${after.target} had the default class, and now has storageClassName: "${named}". ${verdict}`,
        hint: `Name the class that \`kubectl get pvc ${after.name} --namespace ${after.namespace}\` shows. To change the class, add a new claim and copy the data.`,
      };
    }),
});
