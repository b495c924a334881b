import { unique } from '../../core/data';
import { shellWord } from '../../core/text';
import type { AcceptReport } from '../commands/accept/run';
import type { Report } from '../commands/report';
import { BROAD_WAIVER, isUnwaivable, needsWaiver } from '../rules/waivers';
import type { Suggestion } from './report';
import type { Colors } from './style';
import { table } from './table';

export function acceptText({ data }: AcceptReport, colors: Colors): string {
  const rows = data.accepted.map(({ file, action, rule, target, cluster = '', reason }) => [
    file,
    action,
    rule,
    target,
    cluster,
    reason.replace(/\s+/g, ' '),
  ]);
  return table(['FILE', 'WAIVER', 'RULE', 'TARGET', 'CLUSTER', 'REASON'], rows, colors);
}

/** The `stowage accept` commands for a review. A reason is left empty, so the command is refused until the user gives one. */
export function acceptCommands(
  { findings, failures = [] }: Report,
  reviewArguments: readonly string[],
): Suggestion[] {
  if (failures.length > 0 || findings.some(isUnwaivable)) return [];
  const command = (...words: string[]): string =>
    `stowage accept ${[...reviewArguments, ...words].map(shellWord).join(' ')}`;
  const broadTargets = unique(
    findings.filter(({ rule }) => rule === BROAD_WAIVER).map(({ target }) => target),
  );
  const narrowing = broadTargets.map((target) => ({
    text: `To limit the waiver on ${target} to this change:`,
    command: command(BROAD_WAIVER, target),
  }));
  const errors = findings.filter(needsWaiver);
  const [first, second] = unique(errors.map(({ rule, target }) => [rule, target]));
  if (!first) return narrowing;
  const reason = errors.every(({ outdatedWaiver }) => outdatedWaiver) ? [] : ['--reason', ''];
  const what = second ? 'these risks (or one, with its rule and target in place of --all)' : 'this risk';
  const text = `To accept ${what}${reason.length > 0 ? ', fill in the reason and run' : ''}:`;
  return [{ text, command: command(...(second ? ['--all'] : first), ...reason) }, ...narrowing];
}
