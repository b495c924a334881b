import { groupBy } from '../../core/data';
import { finding, type Finding, type Waiver } from '../../core/finding';
import { isGlob, matchesGlob } from '../../core/glob';
import type { Stage } from '../../core/model/rule';
import { isWaivable, RULES, unknownRuleHint } from '.';
import { INPUT_RULES } from './tables/input';
import { invalidValue } from './input/invalid-value';

export interface Verdict {
  readonly findings: readonly Finding[];
  readonly waived: readonly (Finding & { readonly reason: string })[];
}

/** What a run looked at. A waiver for anything else cannot be called unused. */
export interface Coverage {
  readonly stages: readonly Stage[];
  /** Clusters that were left out or could not be judged whole. */
  readonly unjudged: readonly string[];
  /** Clusters whose charts may make classes, which only `check` gets to see. */
  readonly withChartClasses?: readonly string[];
}

/** Why a waiver cannot count, if it cannot. */
export function faultOfWaiver({ rule: id, subject }: Waiver): Finding | undefined {
  const rule = RULES.get(id);
  if (rule && isWaivable(rule)) return undefined;
  const [message, hint] = rule
    ? [`${id} cannot be waived.`, rule.fix]
    : [`There is no rule ${id}.`, unknownRuleHint(id)];
  const target = subject.cluster ? `Cluster/${subject.cluster}` : 'File/stowage.yaml';
  return finding(invalidValue, { ...subject, target }, { at: ['rule'], message, hint });
}

function covers(waiver: Waiver, { rule, cluster, target, change }: Finding): boolean {
  return (
    waiver.rule === rule &&
    (waiver.change === undefined || waiver.change === change) &&
    matchesGlob(waiver.target, target) &&
    matchesGlob(waiver.cluster ?? '*', cluster)
  );
}

function unused(waiver: Waiver, { stages, unjudged, withChartClasses = [] }: Coverage): Finding[] {
  const mayBeRendered =
    !stages.includes('check') && matchesGlob(waiver.target.replace(/\/.*/, ''), 'StorageClass');
  const unseen = mayBeRendered ? [...unjudged, ...withChartClasses] : unjudged;
  const stage = RULES.get(waiver.rule)?.stage;
  const isJudged =
    stage && stages.includes(stage) && !unseen.some((name) => matchesGlob(waiver.cluster ?? '*', name));
  if (!isJudged || waiver.change !== undefined) return [];
  const message = `The waiver for ${waiver.rule} on ${waiver.target} matches no finding.`;
  return [
    finding(INPUT_RULES['unused-waiver'], waiver.subject, {
      message,
      hint: 'Correct its target, or remove it.',
    }),
  ];
}

function tooBroad({ rule, target, subject }: Waiver, { change }: Finding): Finding {
  const message = `The waiver for ${rule} on ${target} would also accept every later change.`;
  return finding(INPUT_RULES['broad-waiver'], subject, { message, hint: `Add: change: ${change}` });
}

export function applyWaivers(
  all: readonly Finding[],
  waivers: readonly Waiver[],
  coverage: Coverage,
): Verdict {
  // By the cluster whose file holds them and by their target, so that not each is tried on every finding.
  const shelves = groupBy(
    waivers,
    ({ subject, target }) => `${subject.cluster} ${isGlob(target) ? '*' : target}`,
  );
  const places = new Map(waivers.map((waiver, index) => [waiver, index]));
  const inOrder = (a: Waiver, b: Waiver): number => Number(places.get(a)) - Number(places.get(b));
  const used = new Set<Waiver>();
  const findings: Finding[] = [];
  const waived: Verdict['waived'][number][] = [];
  for (const finding of all) {
    const candidates = [finding.cluster, ''].flatMap((owner) =>
      [finding.target, '*'].flatMap((target) => shelves.get(`${owner} ${target}`) ?? []).sort(inOrder),
    );
    const matching = candidates.filter((waiver) => covers(waiver, finding));
    matching.forEach((waiver) => used.add(waiver));
    const [first] = matching;
    if (first) waived.push({ ...finding, reason: first.reason });
    else findings.push(finding);
    const broad = finding.waiver !== undefined && matching.find(({ change }) => change === undefined);
    if (broad) findings.push(tooBroad(broad, finding));
  }
  const leftOver = waivers
    .filter((waiver) => !used.has(waiver))
    .flatMap((waiver) => unused(waiver, coverage));
  return { findings: [...findings, ...leftOver], waived };
}
