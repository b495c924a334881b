import { firstMerge } from '../../../core/advice';
import { hookOf } from '../../../core/argocd/hooks';
import { isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { sameData, withValue } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { isVolume, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

/** Argo CD and Kubernetes read each of these from the live object. */
function protectionsOf(resource: Resource): string[] {
  const statefulSet = asStatefulSet(resource.object);
  return [
    ...syncOptionsOf(resource.object).filter((option) => /^(Prune|Delete)=(false|confirm)$/.test(option)),
    ...(isKeptByHelm(resource.object) ? ['helm.sh/resource-policy: keep'] : []),
    ...(isVolume(resource) && resource.reclaimPolicy === 'Retain' ? ['the reclaim policy Retain'] : []),
    ...(statefulSet?.deletesClaimsWhenDeleted === false ? ['whenDeleted: Retain'] : []),
    ...(statefulSet?.deletesClaimsWhenScaled === false ? ['whenScaled: Retain'] : []),
  ];
}

const contentOf = ({ object }: Resource): unknown => withValue(object, 'metadata', undefined);

function judge({ before, after }: Required<Pair<Resource>>): Risk[] {
  const [old, fresh] = [hookOf(before.object), hookOf(after.object)];
  if (!fresh?.isSkipped || !dataAtRiskOf(before)) return [];
  const gained = protectionsOf(after).filter((one) => !protectionsOf(before).includes(one));
  if (gained.length > 0)
    return [
      {
        subject: after,
        states: [after.namespace, gained],
        severity: 'error',
        message: `${after.target} gains ${gained.join(' and ')} only in Git: with hook: Skip, Argo CD never applies it. The live object stays as unprotected as it is.`,
        hint: `Before you add Skip, ${firstMerge('adds the protection')}.`,
      },
    ];
  const isEdited = !sameData(contentOf(before), contentOf(after));
  if (old?.isSkipped && !isEdited) return [];
  return [
    {
      subject: after,
      states: [after.namespace, isEdited],
      message: `${after.target} has hook: Skip, so ${isEdited ? 'this change to it never reaches' : 'no later change to it reaches'} the cluster. Its data stays for now, but Skip protects it neither from a cascade nor from pruning once it leaves Git.`,
      hint: `Take Skip off for changes to land. To keep the object, ${firstMerge('gives it Prune=false,Delete=false')}.`,
    },
  ];
}

export const hookSkipped: Rule = {
  id: 'hook-skipped',
  stage: 'diff',
  severity: 'warning',
  why: 'Argo CD does not apply an object with `argocd.argoproj.io/hook: Skip`, so a change to a claim, a class or a database that has it does not land. A protection that it gains in this way is an error, as only Git has it.',
  fix: `Take Skip off, or ${firstMerge('has the other edits without it')}.`,
  change: ({ objects }) => inBoth(objects).flatMap(judge),
};
