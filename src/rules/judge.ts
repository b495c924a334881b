import { createHash } from 'node:crypto';
import { canonical } from '../../core/data';
import { finding, type Finding, type Skipped } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { LiveCluster } from '../../core/model/live-cluster';
import type { Observation, Risk, Rule } from '../../core/model/rule';
import { toYaml } from '../../core/yaml-text';
import { RULES } from '.';
import { clusterRemoved } from './data/cluster-removed';

function findingsOf(rule: Rule, seen: readonly (Observation | Skipped)[] = []): (Finding | Skipped)[] {
  return seen.map((one) => ('subject' in one ? finding(rule, one.subject, one) : one));
}

/** Runs the rules on a cluster. Those of `check` need its charts rendered. */
export function judgeCluster(cluster: Cluster, stage: 'synth' | 'check'): (Finding | Skipped)[] {
  const rules = [...RULES.values()].filter((rule) => stage === 'check' || rule.stage !== 'check');
  return [...cluster.unread, ...rules.flatMap((rule) => findingsOf(rule, rule.cluster?.(cluster)))];
}

/** With a digest of what it is about. A waiver that has the digest covers no other change. */
function riskFinding(rule: Rule, risk: Risk): Finding {
  const found = finding(rule, risk.subject, risk);
  if (risk.states === undefined) return found;
  const { cluster, target } = found;
  const change = createHash('sha256')
    .update(canonical([rule.id, target, ...risk.states]))
    .digest('hex')
    .slice(0, 12);
  const entry = { rule: rule.id, ...(rule === clusterRemoved && { cluster }), target, change, reason: '' };
  const waiver = `${toYaml({ allow: [entry] }, { sort: false }).trimEnd()} # say why this is safe`;
  return found.severity === 'error' ? { ...found, change, waiver } : { ...found, change };
}

/** Runs the rules on a change. */
export function judgeChange(comparison: Comparison): (Finding | Skipped)[] {
  const run = (rule: Rule): (Finding | Skipped)[] =>
    (rule.change?.(comparison) ?? []).map((one) => ('subject' in one ? riskFinding(rule, one) : one));
  const { before, after } = comparison;
  // A new cluster has nothing to lose, and of one that is removed there is one thing to say.
  const isNew = before.written.length === 0;
  const removal = isNew ? [] : run(clusterRemoved);
  const rules = [...RULES.values()].filter(({ stage }) => !isNew || stage !== 'diff');
  return [...before.unread, ...after.unread, ...(removal.length > 0 ? removal : rules.flatMap(run))];
}

/** Runs the rules on what an API server has. */
export function judgeLive(live: LiveCluster): (Finding | Skipped)[] {
  return [...live.unread, ...[...RULES.values()].flatMap((rule) => findingsOf(rule, rule.live?.(live)))];
}
