import { finding, type Finding, type Unchecked } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { LiveCluster } from '../../core/model/live-cluster';
import type { Observation, Risk, Rule } from '../../core/model/rule';
import { asUnchecked } from '../../core/model/unchecked-input';
import { toYaml } from '../../core/yaml-text';
import { RULES } from '.';
import { clusterRemoved } from './data/cluster-removed';
import { digestOf } from './digest';
import { notJudged } from './input/not-judged';

function findingsOf(rule: Rule, seen: readonly (Observation | Unchecked)[] = []): (Finding | Unchecked)[] {
  return seen.map((one) => ('subject' in one ? finding(rule, one.subject, one) : one));
}

export function judgeWith(cluster: Cluster, rules: readonly Rule[]): (Finding | Unchecked)[] {
  return [
    ...cluster.uncheckedInputs.filter(({ isBroken }) => !isBroken).map(asUnchecked),
    ...rules.flatMap((rule) => findingsOf(rule, rule.cluster?.(cluster))),
  ];
}

/** Runs the rules on a cluster. Those of `check` need its charts rendered. */
export function judgeCluster(cluster: Cluster, stage: 'synth' | 'check'): (Finding | Unchecked)[] {
  const rules = [...RULES.values()].filter((rule) => stage === 'check' || rule.stage !== 'check');
  return judgeWith(cluster, rules);
}

/** Adds the digest, and for an error the waiver that accepts it. */
function riskFinding(rule: Rule, risk: Risk): Finding {
  const plain = finding(rule, risk.subject, risk);
  if (risk.states === undefined) return plain;
  const change = digestOf(rule.id, risk);
  if (plain.severity !== 'error') return { ...plain, change };
  const entry = { rule: rule.id, target: plain.target, change, reason: '' };
  const waiver = `${toYaml({ allow: [entry] }, { sort: false }).trimEnd()} # say why this is safe`;
  return { ...plain, change, waiver };
}

/** Runs the rules on a change. */
export function judgeChange(comparison: Comparison): (Finding | Unchecked)[] {
  const run = (rule: Rule): (Finding | Unchecked)[] =>
    (rule.change?.(comparison) ?? []).map((one) => ('subject' in one ? riskFinding(rule, one) : one));
  // A new cluster has nothing to lose, and of one that is removed there is one thing to say.
  const isNew = comparison.before.isComplete && comparison.before.written.length === 0;
  const removal = isNew || !comparison.before.isComplete ? [] : run(clusterRemoved);
  if (removal.length > 0) return [...removal, ...run(notJudged)];
  return [...RULES.values()]
    .filter((rule) => !isNew || rule.stage !== 'diff' || rule === notJudged)
    .flatMap(run);
}

/** Runs the rules on what an API server has. */
export function judgeLive(live: LiveCluster): (Finding | Unchecked)[] {
  return [...live.unchecked, ...[...RULES.values()].flatMap((rule) => findingsOf(rule, rule.live?.(live)))];
}
