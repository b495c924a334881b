import type { Path } from './data';
import type { InputError } from './errors';
import { RULES } from '../src/rules/catalog';
import type { RuleId } from '../src/rules/catalog';
import type { Severity } from '../src/rules/catalog/rule-doc';

export interface Location {
  readonly file?: string;
  readonly line?: number;
}

export interface Finding extends Location {
  readonly rule: RuleId;
  readonly severity: Severity;
  /** Empty when it concerns no single cluster. */
  readonly cluster: string;
  readonly target: string;
  readonly message: string;
  readonly hint: string;
  /** For a risk of `diff`: the digest of before and after. */
  readonly change?: string;
  /** For such a risk that is an error: the YAML that accepts it. */
  readonly waiver?: string;
}

/** What a finding can be about. */
export interface Subject {
  readonly cluster: string;
  readonly target: string;
  /** The place in the user's input. `at` is in a cluster file's terms, such as `values`, `version` or `parameters`. */
  locate(at: Path): Location;
}

export interface Detail {
  readonly message: string;
  readonly hint: string;
  readonly at?: Path;
  readonly severity?: Severity;
}

/** Something that could not be judged. It is listed so that it never reads as a pass. */
export interface Skipped extends Location {
  readonly cluster: string;
  readonly target: string;
  readonly reason: string;
}

/** What a rule gives that cannot always tell. */
export type Outcome = Finding | Skipped;

export const isFinding = (outcome: Outcome): outcome is Finding => 'rule' in outcome;
export const isSkipped = (outcome: Outcome): outcome is Skipped => !isFinding(outcome);

export function finding(rule: RuleId, subject: Subject, detail: Detail): Finding {
  const { message, hint, at = [], severity = RULES.get(rule)?.severity ?? 'error' } = detail;
  const { cluster, target } = subject;
  return { rule, severity, cluster, target, message, hint, ...subject.locate(at) };
}

export function skipped(subject: Subject, reason: string): Skipped {
  return { cluster: subject.cluster, target: subject.target, reason, ...subject.locate([]) };
}

export function fileSubject(file: string, cluster = '', line?: number): Subject {
  return { cluster, target: `File/${file}`, locate: () => ({ file, line }) };
}

export function unreadableFile(file: string, { message, hint, line }: InputError, cluster?: string): Finding {
  return finding('unreadable-file', fileSubject(file, cluster, line), { message, hint });
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** An error in the input itself, which no waiver lifts. */
export function isMalformed({ rule, severity }: Finding): boolean {
  return severity === 'error' && RULES.get(rule)?.stage === 'input';
}
