import type { Path } from '../../../core/data';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { isBefore } from '../../../core/versions';

type NewerField = [what: string, since: string, at: Path];

/** Lists the fields of an object that only newer versions of Argo CD know. */
function newerFields(resource: Resource): NewerField[] {
  if (isProject(resource) && resource.clusterResourceWhitelist.some(({ name }) => name))
    return [['A name in clusterResources', '3.3', ['clusterResources']]];
  if (!isApplication(resource)) return [];
  const fields = resource.syncOptions
    .filter((option) => /^(Prune|Delete)=/.test(option))
    .map((option): NewerField => [`${option} on an Application`, '3.4', ['sync', 'options']]);
  if (resource.retry?.refresh) fields.push(['retry.refresh', '3.2', ['sync', 'retry', 'refresh']]);
  return fields;
}

export const argocdVersion: Rule = {
  id: 'argocd-version',
  stage: 'synth',
  severity: 'error',
  why: "The cluster's Argo CD does not know this field or option, and would drop it in silence.",
  fix: 'Remove it, or upgrade Argo CD and raise `argocd.version`.',
  cluster: ({ written, facts: { argocd } }) =>
    written.flatMap((subject) =>
      newerFields(subject).flatMap(([what, since, at]) => {
        const message = `${what} needs Argo CD ${since}, and the cluster has ${argocd.version}.`;
        return isBefore(argocd.version, since) ? { subject, at, message, hint: argocdVersion.fix } : [];
      }),
    ),
};
