import type { Severity } from '../../core/finding';
import type { Launch } from '../../core/kubernetes/launch';

/** A change of a program's version. Versions are bare numbers, and a tag such as `16` has only the first. */
export interface Step {
  readonly from: string;
  readonly to: string;
  /** The name of the program that wrote the data, if it is a different program. */
  readonly replaced?: string;
  /** Whether an operator converts the data by itself. */
  readonly upgradesInPlace?: boolean;
  /** The container after the step. It is set if a change of image causes the step. */
  readonly launch?: Launch;
}

export type StepTest = (step: Step) => boolean;

export interface StepLimit {
  readonly when: StepTest;
  /** By default an error. */
  readonly severity?: Severity;
  /** What happens to the data, and how sure that is, in full sentences. */
  readonly effect: string;
  readonly safeWay: string;
  /** Whether the new version takes the data to its own folder by itself. */
  readonly movesData?: boolean;
}

const DEPTH = { major: 1, minor: 2, patch: 3 };
type Level = keyof typeof DEPTH;

const numbersOf = (version: string): number[] => version.split('.').map(Number);

/** Compares as far as both versions go, so that `16` is neither before nor after `16.4`. */
export function order(a: string, b: string, level: Level = 'patch'): number {
  const right = numbersOf(b);
  const differences = numbersOf(a).map((number, index) => number - (right[index] ?? number));
  return differences.slice(0, DEPTH[level]).find((difference) => difference !== 0) ?? 0;
}

/** Matches a downgrade, at this level or a higher one. */
export function goesBack(level: Level): StepTest {
  return ({ from, to }) => order(to, from, level) < 0;
}

/** Matches an upgrade, at this level or a higher one. */
export function goesUp(level: Level): StepTest {
  return ({ from, to }) => order(to, from, level) > 0;
}

export function skipsMajor(most = 1): StepTest {
  return ({ from, to }) => order(to, from, 'major') > most;
}

/** The version skips a minor version. A step to the first minor version of the next major version skips nothing. */
export function skipsMinor({ from, to }: Step): boolean {
  const majors = order(to, from, 'major');
  if (majors === 0) return order(to, from, 'minor') > 1;
  return majors > 1 || (majors === 1 && (numbersOf(to)[1] ?? 0) > 0);
}

/** The version reaches `target` or a later one, and had not reached `stop`: `misses('1.19.5', '1.20')`. */
export function misses(stop: string, target: string): StepTest {
  return ({ from, to }) => order(from, stop) < 0 && order(to, target) >= 0 && order(to, stop) > 0;
}

/** The version jumps over one of these series. */
export function skipsOneOf(...series: string[]): StepTest {
  return ({ from, to }) => series.some((skipped) => order(from, skipped) < 0 && order(to, skipped) > 0);
}

/** A step that works, but only in one direction. */
export function oneWay(when: StepTest, condition = ''): StepLimit {
  return {
    when,
    severity: 'warning',
    effect:
      `The new version converts the data as it starts, and the old one cannot read it after that. ${condition}`.trim(),
    safeWay: 'Take a backup before the merge, since a revert does not bring the old version back.',
  };
}
