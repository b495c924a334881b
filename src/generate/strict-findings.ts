import { finding, type Finding } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import { isApplication } from '../../core/model/resource';
import type { Observation, Rule } from '../../core/model/rule';
import { misspeltOptions, syncOption } from '../rules/argocd/sync-option';
import { duplicateName, duplicateObjects } from '../rules/input/duplicate-name';
import { literalSecret, secretsAnywhereIn, secretsInRelease } from '../rules/input/literal-secret';
import { isWrittenByUser, type GeneratedFile } from './files';

/**
 * What Stowage refuses to write. In a repository that already runs, the rules only warn of these or pass over them,
 * since they may have been there for years.
 */
export function strictFindings(files: readonly GeneratedFile[], { releases }: Cluster): Finding[] {
  const resources = files.map(({ resource }) => resource);
  const errors = (rule: Rule, observations: readonly Observation[]): Finding[] =>
    observations.map((observed) => finding(rule, observed.subject, { ...observed, severity: 'error' }));
  return [
    ...errors(duplicateName, duplicateObjects(resources)),
    ...errors(literalSecret, releases.flatMap(secretsInRelease)),
    ...errors(
      literalSecret,
      files.filter(isWrittenByUser).flatMap(({ resource }) => secretsAnywhereIn(resource)),
    ),
    ...errors(syncOption, resources.filter(isApplication).flatMap(misspeltOptions)),
  ];
}
