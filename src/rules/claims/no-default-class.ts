import type { Rule } from '../../../core/model/rule';
import { placeOf, requestsOf } from './requests';
import { hiddenClassesOf } from '../../../charts/drivers/lookup';

export const noDefaultClass: Rule = {
  id: 'no-default-class',
  stage: 'check',
  severity: 'warning',
  why: "A claim names no class, and Git shows no default. Unless the cluster brings one, or a volume without a class, the claim stays Pending until a default comes. Somebody's repository is not judged, as its default most often comes with the cluster.",
  fix: 'Name a class in the claim, or set `default: true` on one. Say in `builtinClasses` if the cluster brings a default.',
  cluster(cluster) {
    const { storageClasses, facts, isComplete } = cluster;
    if (
      !isComplete ||
      storageClasses.some(({ isDefault }) => isDefault) ||
      [...facts.builtinClasses, ...hiddenClassesOf(cluster.releases)].some(
        (builtinClass) => builtinClass.default,
      )
    )
      return [];
    return requestsOf(cluster)
      .filter(({ className }) => className === '')
      .map((request) => ({
        subject: request.subject,
        at: placeOf(request),
        message: `${request.label} names no class, and no class in Git is the default. Without one, the claim stays Pending.`,
        hint: 'Name a class, or make one the default.',
      }));
  },
};
