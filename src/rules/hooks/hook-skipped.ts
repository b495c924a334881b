import { firstMerge } from '../../../core/advice';
import { hookOf } from '../../../core/argocd/hooks';
import { isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { differences } from '../../../core/differences';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { isVolume, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { dataAtRiskOf, GUARDS } from '../data/data-at-risk';

/** Lists the settings that protect an object, as YAML spells them. Only those of the live object have any effect. */
function protectionsOf(resource: Resource): string[] {
  const statefulSet = asStatefulSet(resource.object);
  return [
    ...syncOptionsOf(resource.object).filter((option) => /^(Prune|Delete)=(false|confirm)$/.test(option)),
    ...(isKeptByHelm(resource.object) ? ['helm.sh/resource-policy: keep'] : []),
    ...(isVolume(resource) && resource.reclaimPolicy === 'Retain'
      ? ['persistentVolumeReclaimPolicy: Retain']
      : []),
    ...(statefulSet?.deletesClaimsWhenDeleted === false ? ['whenDeleted: Retain'] : []),
    ...(statefulSet?.deletesClaimsWhenScaled === false ? ['whenScaled: Retain'] : []),
  ];
}

function skippedChange({ before, after }: Required<Pair<Resource>>): Risk | [] {
  if (!hookOf(after.object)?.isSkipped || !dataAtRiskOf(before)) return [];
  const gained = protectionsOf(after).filter((protection) => !protectionsOf(before).includes(protection));
  if (gained.length > 0) {
    const message = `${after.target} gains ${gained.join(' and ')} only in Git: with hook: Skip, Argo CD never applies it. The live object stays as unprotected as it is.`;
    const hint = `To protect it, ${firstMerge('adds the protection and has no Skip')}.`;
    return { subject: after, states: gained, severity: 'error', message, hint };
  }
  const edits = differences(before.object, after.object).filter(({ path }) => path[0] !== 'metadata');
  if (hookOf(before.object)?.isSkipped && edits.length === 0) return [];
  const message = `${after.target} has hook: Skip, so ${edits.length > 0 ? 'this change to it never reaches' : 'no later change to it reaches'} the cluster. Its data stays for now, but Skip protects it neither from a cascade nor from pruning once it leaves Git.`;
  const hint = `Take Skip off for changes to land. To keep the object, ${firstMerge(`gives it ${GUARDS}`)}.`;
  return { subject: after, states: edits, message, hint };
}

export const hookSkipped = defineRule('hook-skipped', 'diff', {
  severity: 'warning',
  why: 'Argo CD does not apply an object with `argocd.argoproj.io/hook: Skip`, so a change to a claim, a class or a database that has it does not land. A protection that it gains in this way is an error, as only Git has it.',
  fix: `Take Skip off, or ${firstMerge('has the other edits without it')}.`,
  change: ({ objects }) => inBoth(objects).flatMap(skippedChange),
});
