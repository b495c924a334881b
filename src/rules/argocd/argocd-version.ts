import type { Path } from '../../../core/data';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { isBefore } from '../../../core/versions';

type Field = [what: string, since: string, at: Path];

/** The fields of an object that an older Argo CD lacks. */
function newerFields(resource: Resource): Field[] {
  if (isProject(resource) && resource.clusterResourceWhitelist.some(({ name }) => name))
    return [['A name in clusterResources', '3.3', ['clusterResources']]];
  if (!isApplication(resource)) return [];
  const fields = resource.syncOptions
    .filter((option) => /^(Prune|Delete)=/.test(option))
    .map((option): Field => [`${option} on an Application`, '3.4', ['sync', 'options']]);
  return resource.retry?.refresh
    ? [...fields, ['retry.refresh', '3.2', ['sync', 'retry', 'refresh']]]
    : fields;
}

export const argocdVersion: Rule = {
  id: 'argocd-version',
  stage: 'synth',
  severity: 'error',
  why: "The cluster's Argo CD does not know this field or option, and would drop it in silence.",
  fix: 'Remove it, or upgrade Argo CD and raise `argocd.version`.',
  cluster: ({ written, facts: { argocd } }) =>
    written.flatMap((subject) =>
      newerFields(subject)
        .filter(([, since]) => isBefore(argocd.version, since))
        .map(([what, since, at]) => ({
          subject,
          at,
          message: `${what} needs Argo CD ${since}, and the cluster has ${argocd.version}.`,
          hint: 'Remove it, or upgrade Argo CD and raise argocd.version.',
        })),
    ),
};
