import { groupBy, unique } from '../../core/data';
import { finding, type Finding, type Waiver } from '../../core/finding';
import { isGlob, matchesGlob } from '../../core/glob';
import type { Stage } from '../../core/model/rule';
import { isWaivable, RULES, unknownRuleHint } from '.';
import { invalidValue } from './input/fields';
import { INPUT_RULES } from './tables/input';

export interface Verdict {
  readonly findings: readonly Finding[];
  readonly waived: readonly (Finding & { readonly reason: string })[];
}

/** What a run looked at. A waiver for anything else cannot be called unused. */
export interface Coverage {
  readonly stages: readonly Stage[];
  /** Clusters that were left out, or could not be judged as a whole. */
  readonly unjudged: readonly string[];
  /** Clusters whose charts may make StorageClasses, which only `check` renders. */
  readonly withChartClasses?: readonly string[];
}

export const BROAD_WAIVER = 'broad-waiver';

/** Whether `accept` writes a waiver for this finding. A warning gets one only if it had one before. */
export const needsWaiver = ({ severity, outdatedWaiver }: Finding): boolean =>
  severity === 'error' || outdatedWaiver !== undefined;

export function isUnwaivable({ rule: id, severity }: Finding): boolean {
  const rule = RULES.get(id);
  return severity === 'error' && !(rule && isWaivable(rule));
}

export function faultOfWaiver({ rule: id, subject }: Waiver): Finding | undefined {
  const rule = RULES.get(id);
  if (rule && isWaivable(rule)) return undefined;
  const detail = rule
    ? { message: `${id} cannot be waived.`, hint: rule.fix }
    : { message: `There is no rule ${id}.`, hint: unknownRuleHint(id) };
  const target = subject.cluster ? `Cluster/${subject.cluster}` : 'File/stowage.yaml';
  return finding(invalidValue, { ...subject, target }, { at: ['rule'], ...detail });
}

/** Looks up the waivers that match a finding's rule, cluster and target, ignoring digests. The most specific is first. */
export function indexWaivers(waivers: readonly Waiver[]): (finding: Finding) => Waiver[] {
  const index = groupBy(
    waivers,
    ({ subject, target }) => `${subject.cluster} ${isGlob(target) ? '*' : target}`,
  );
  return ({ rule, cluster, target }) =>
    [`${cluster} ${target}`, `${cluster} *`, ` ${target}`, ' *']
      .flatMap((key) => index.get(key) ?? [])
      .filter(
        (waiver) =>
          waiver.rule === rule &&
          matchesGlob(waiver.target, target) &&
          matchesGlob(waiver.cluster ?? '*', cluster),
      );
}

export function withOutdatedWaiver<T extends Finding>(finding: T, { subject, ...waiver }: Waiver): T {
  return { ...finding, outdatedWaiver: { ...waiver, ...subject.locate([]) } };
}

function unusedFindings(waiver: Waiver, { stages, unjudged, withChartClasses = [] }: Coverage): Finding[] {
  const mayBeRendered =
    !stages.includes('check') && matchesGlob(waiver.target.replace(/\/.*/, ''), 'StorageClass');
  const unseen = mayBeRendered ? [...unjudged, ...withChartClasses] : unjudged;
  const rule = RULES.get(waiver.rule);
  const stage = rule?.judgesRenders ? 'check' : rule?.stage;
  const isJudged =
    stage && stages.includes(stage) && !unseen.some((name) => matchesGlob(waiver.cluster ?? '*', name));
  if (!isJudged || waiver.change !== undefined) return [];
  const message = `The waiver for ${waiver.rule} on ${waiver.target} matches no finding.`;
  const hint = 'Correct its target, or remove it.';
  return [finding(INPUT_RULES['unused-waiver'], waiver.subject, { message, hint })];
}

function broadFinding({ rule, target, subject }: Waiver): Finding {
  const message = `The waiver for ${rule} on ${target} would also accept every later change.`;
  const hint = 'Limit it to this change with `stowage accept`.';
  return finding(INPUT_RULES[BROAD_WAIVER], subject, { message, hint });
}

export function applyWaivers(
  findings: readonly Finding[],
  waivers: readonly Waiver[],
  coverage: Coverage,
): Verdict {
  const waiversFor = indexWaivers(waivers);
  const unused = new Set(waivers);
  const remaining: Finding[] = [];
  const waived: Verdict['waived'][number][] = [];
  const tooBroad: Waiver[] = [];
  for (const finding of findings) {
    const matching = waiversFor(finding).filter(
      ({ change }) => change === undefined || change === finding.change,
    );
    matching.forEach((waiver) => unused.delete(waiver));
    const broad = finding.waiver !== undefined && matching.find(({ change }) => change === undefined);
    if (broad) tooBroad.push(broad);
    if (!matching[0]) remaining.push(finding);
    else
      waived.push({ ...(broad ? withOutdatedWaiver(finding, broad) : finding), reason: matching[0].reason });
  }
  const aboutWaivers = [
    ...unique(tooBroad.map(broadFinding)),
    ...[...unused].flatMap((waiver) => unusedFindings(waiver, coverage)),
  ];
  return { findings: [...remaining, ...aboutWaivers], waived };
}
