import { createHash } from 'node:crypto';
import { canonical, groupBy } from '../../core/data';
import { finding, isFinding, type Finding, type Severity, type Unchecked } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { LiveCluster } from '../../core/model/live-cluster';
import type { Resource } from '../../core/model/resource';
import type { FindingReference, Observation, Risk, Rule } from '../../core/model/rule';
import { asUnchecked } from '../../core/model/unchecked-input';
import { toYaml } from '../../core/yaml-text';
import { RULES } from '.';
import { DATA_RULES, declaredBackups } from './backups/declared';
import { notJudged } from './input/not-judged';
import { hintWithWayOut } from './moves/way-out';
import { withNewFaults, type RuleResult } from './new-faults';
import { locateInPatch } from './patched-values';

const ALL_RULES = [...RULES.values()];
const RANKS: Readonly<Record<Severity, number>> = { info: 0, warning: 1, error: 2 };

const keyOf = (rule: string, { cluster, namespace, target }: Partial<Resource>): string =>
  [rule, cluster, namespace, target].join(' ');

/**
 * Drops each finding that repeats another or is superseded by another. The superseding finding
 * must be among the results, and at least as severe. If two findings supersede each other, one stays.
 */
export function withoutSuperseded<T extends Finding | Unchecked>(
  results: readonly T[],
  observations: ReadonlyMap<Finding, Observation> = new Map(),
): T[] {
  const findings: Finding[] = results.filter((result) => isFinding(result));
  const byObject = groupBy(findings, (each) => keyOf(each.rule, observations.get(each)?.subject ?? each));
  const replacements = new Map<Finding | Unchecked, Finding>();
  const survivorOf = (dropped: Finding): Finding => {
    const replacement = replacements.get(dropped);
    return replacement ? survivorOf(replacement) : dropped;
  };
  const replace = (lesser: Finding, greater: Finding): void => {
    if (RANKS[greater.severity] >= RANKS[lesser.severity] && survivorOf(greater) !== lesser)
      replacements.set(lesser, greater);
  };

  const textOf = ({ message, hint, file, line, change }: Finding): string =>
    [message, hint, file, line, change].join('\n');
  for (const siblings of byObject.values())
    for (const copies of groupBy(siblings, textOf).values()) {
      const worst = copies.reduce((a, b) => (RANKS[b.severity] > RANKS[a.severity] ? b : a));
      for (const copy of copies) replace(copy, worst);
    }

  for (const [declaring, { subject, supersedes = [], supersededBy = [] }] of observations) {
    const lookUp = (reference: FindingReference): readonly Finding[] =>
      byObject.get(
        typeof reference === 'string' ? keyOf(reference, subject) : keyOf(reference.rule, reference.subject),
      ) ?? [];
    const superseded =
      supersedes === 'all'
        ? findings.filter(({ rule }) => rule !== notJudged.id)
        : supersedes.flatMap(lookUp);
    for (const lesser of superseded) replace(lesser, declaring);
    for (const greater of supersededBy.flatMap(lookUp)) replace(declaring, greater);
  }
  return results.filter((result) => !replacements.has(result));
}

/**
 * Identifies one change to one object, so that a waiver with this digest covers no other change. It is made of data
 * alone, so a new wording never alters it. The Application and the namespace tell apart objects of the same name.
 */
export function digestOf(ruleId: string, { subject, states }: Risk): string {
  const { target, owner, namespace }: Partial<Resource> = subject;
  const data = canonical([ruleId, target, owner?.target, namespace, states]);
  return createHash('sha256').update(data).digest('hex').slice(0, 12);
}

/** A risk gets its digest, and an error also the waiver that accepts it. */
export function toFinding(rule: Rule, risk: Risk): Finding {
  const withoutDigest = finding(rule, risk.subject, risk);
  if (risk.states === undefined) return withoutDigest;
  const change = digestOf(rule.id, risk);
  if (withoutDigest.severity !== 'error') return { ...withoutDigest, change };
  const entry = { rule: rule.id, target: withoutDigest.target, change, reason: '' };
  const waiver = `${toYaml({ allow: [entry] }, { sort: false }).trimEnd()} # say why this is safe`;
  return { ...withoutDigest, change, waiver };
}

function runRules(
  rules: readonly Rule[],
  observe: (rule: Rule) => readonly (Observation | Unchecked)[] | undefined,
  makeFinding = (rule: Rule, observation: Observation): Finding => ({
    ...finding(rule, observation.subject, observation),
    ...locateInPatch(observation),
  }),
): (Finding | Unchecked)[] {
  const observations = new Map<Finding, Observation>();
  const results = rules.flatMap((rule) =>
    (observe(rule) ?? []).map((result) => {
      if (!('subject' in result)) return result;
      const reported = makeFinding(rule, result);
      observations.set(reported, result);
      return reported;
    }),
  );
  return withoutSuperseded(results, observations);
}

export function judgeWith(cluster: Cluster, rules: readonly Rule[]): (Finding | Unchecked)[] {
  return [
    ...cluster.uncheckedInputs.filter(({ isBroken }) => !isBroken).map(asUnchecked),
    ...runRules(rules, (rule) => rule.cluster?.(cluster)),
  ];
}

/** The `check` rules need the cluster's charts to be rendered. */
export function judgeCluster(cluster: Cluster, stage: 'synth' | 'check'): (Finding | Unchecked)[] {
  const rules = ALL_RULES.filter((rule) => stage === 'check' || rule.stage !== 'check');
  return judgeWith(cluster, rules);
}

/** The findings of `check` that the change introduces. A finding that the base already had supersedes nothing. */
export function judgeNewFaults(before: Cluster, after: Cluster): Finding[] {
  const resultsIn = (cluster: Cluster, rules: readonly Rule[]): RuleResult[] =>
    rules.flatMap((rule) =>
      (rule.cluster?.(cluster) ?? []).flatMap((observation) =>
        'subject' in observation ? { rule, observation } : [],
      ),
    );
  const results = resultsIn(
    after,
    ALL_RULES.filter(({ isChangeEnough }) => !isChangeEnough),
  );
  const rules = [...new Set(results.map(({ rule }) => rule))];
  const added = groupBy(withNewFaults(resultsIn(before, rules), results), ({ rule }) => rule);
  return runRules(rules, (rule) => added.get(rule)?.map(({ observation }) => observation)).filter(isFinding);
}

export function judgeChange(comparison: Comparison, rules = ALL_RULES): (Finding | Unchecked)[] {
  // A new cluster has nothing to lose.
  const isNew = comparison.before.isComplete && comparison.before.written.length === 0;
  const applicable = rules.filter((rule) => !isNew || rule.stage !== 'diff' || rule === notJudged);
  return runRules(
    applicable,
    (rule) => rule.change?.(comparison),
    (rule, risk) => {
      const backups = DATA_RULES.includes(rule.id) && declaredBackups(risk.subject, comparison);
      const message = backups ? `${risk.message} ${backups}` : risk.message;
      const isError = (risk.severity ?? rule.severity) === 'error';
      const hint = isError ? hintWithWayOut(rule.id, risk, comparison) : risk.hint;
      return { ...toFinding(rule, { ...risk, message, hint }), ...locateInPatch(risk, comparison) };
    },
  );
}

export function judgeLive(live: LiveCluster): (Finding | Unchecked)[] {
  return [...live.unchecked, ...runRules(ALL_RULES, (rule) => rule.live?.(live))];
}
