import { isFinding, type Finding, type Unchecked } from '../../core/finding';
import type { Comparison } from '../../core/model/comparison';
import type { ClusterRenderer } from '../load/helm/cluster-renderer';
import { RULES } from '../rules';
import { judgeChange, judgeNewFaults } from '../rules/judge';
import { withNewDeadValues } from './new-dead-values';

/** The findings of the rules of `check` that the working tree has and the base does not. */
async function newCheckFindings(comparison: Comparison, helm: ClusterRenderer): Promise<Finding[]> {
  const findings = judgeNewFaults(comparison.before, await withNewDeadValues(comparison, helm));
  // The rules for changes report a failed render, whether its cause is old or new.
  return findings
    .filter(({ rule }) => rule !== 'render-failed')
    .map((finding) => (RULES.get(finding.rule)?.isAdvice ? { ...finding, severity: 'warning' } : finding));
}

/** All findings for a change to one cluster: its risks, and the new findings of `check`. */
export async function judgeComparison(
  comparison: Comparison,
  helm: ClusterRenderer,
): Promise<(Finding | Unchecked)[]> {
  const newFindings = await newCheckFindings(comparison, helm);
  const keyOf = ({ rule, target }: Finding): string => `${rule} ${target}`;
  // A rule's finding on the change to an object replaces its finding on the result, even if another rule supersedes it.
  const rules = new Set(newFindings.flatMap(({ rule }) => RULES.get(rule) ?? []));
  const ofChange = [...rules].flatMap((rule) => judgeChange(comparison, [rule]));
  const reported = new Set(ofChange.filter(isFinding).map(keyOf));
  const added = newFindings.filter((finding) => !reported.has(keyOf(finding)));
  // The model also has the Applications of other clusters, which are judged there.
  const { name } = comparison.after.facts;
  return [...judgeChange(comparison), ...added].filter(({ cluster }) => cluster === name);
}
