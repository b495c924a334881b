import { forEachScalar, formatPath, sameData } from '../../core/data';
import { latest, type Pair } from '../../core/fate/transition';
import { isFinding, type Finding, type Unchecked } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { Render, RenderedRelease } from '../../core/model/release';
import type { ClusterRenderer } from '../load/helm/cluster-renderer';
import { RULES } from '../rules';
import { judgeChange, judgeNewFaults } from '../rules/judge';
import { withNewDeadValues } from './new-dead-values';

function unknownValuesOf({ release, keys }: RenderedRelease): string[] {
  const unknown: string[] = [];
  forEachScalar(release.values, (_, path) => {
    const isInList = path.some((step) => typeof step === 'number');
    const key = path.findLast((step) => typeof step === 'string') ?? '';
    if (isInList ? !keys.names.has(key) : !keys.knows(path)) unknown.push(formatPath(path));
  });
  return unknown;
}

/** Finding dead values takes many renders. The search is skipped for a new chart version that knows the same keys. */
function mayHaveNewDeadValues({ before, after }: Pair<Render>): boolean {
  if (before?.state !== 'rendered' || after?.state !== 'rendered' || after.release.localChart) return true;
  return (
    !sameData(before.release.values, after.release.values) ||
    !sameData(unknownValuesOf(before), unknownValuesOf(after))
  );
}

/** The findings of the rules of `check` that the working tree has and the base does not. */
async function newCheckFindings(comparison: Comparison, helm: ClusterRenderer): Promise<Finding[]> {
  const probed = new Set(
    comparison.renders
      .filter((pair) => !comparison.after.context.includes(latest(pair).release))
      .filter(mayHaveNewDeadValues)
      .flatMap(({ before, after }) => [before?.release, after?.release]),
  );
  const probe = (cluster: Cluster): Promise<Cluster> => helm.probe(cluster, (release) => probed.has(release));
  const after = await probe(comparison.after);
  const hasDeadValues = after.rendered.some(({ deadValues = [] }) => deadValues.length > 0);
  const before = hasDeadValues ? await probe(comparison.before) : comparison.before;
  const findings = judgeNewFaults(
    comparison.before,
    hasDeadValues ? withNewDeadValues(before, after, comparison) : after,
  );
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
