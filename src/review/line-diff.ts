import { diffArrays } from 'diff';
import { cached } from '../../core/data';
import type { Line } from './object-text';

/** Lines that follow each other, and that the change treats alike. */
export interface Run {
  readonly action: 'kept' | 'removed' | 'added';
  readonly lines: readonly string[];
}

export interface LineDiff {
  readonly runs: readonly Run[];
  /** False if the sides differ in too many lines to be compared, so that each is given whole. */
  readonly isCompared: boolean;
}

/**
 * A comparison takes at most as many steps as lines times edits. Its time is bounded by these, and not by a clock, so
 * that the same input always gives the same result.
 */
const MAX_EDITS = 4000;
const MAX_STEPS = 200_000_000;

const runOf = (action: Run['action'], lines: readonly Line[]): Run[] =>
  lines.length > 0 ? [{ action, lines: lines.map(({ text }) => text) }] : [];

export function diffLines(before: readonly Line[], after: readonly Line[]): LineDiff {
  const wholeSides = (): Run[] => [...runOf('removed', before), ...runOf('added', after)];
  if (before.length === 0 || after.length === 0) return { runs: wholeSides(), isCompared: true };
  const ids = new Map<string, number>();
  const idsOf = (lines: readonly Line[]): number[] =>
    lines.map(({ key }) => cached(ids, key, () => ids.size));
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (before.length + after.length)));
  const parts = diffArrays(idsOf(before), idsOf(after), { maxEditLength });
  if (!parts) return { runs: wholeSides(), isCompared: false };
  let [inBefore, inAfter] = [0, 0];
  const runs = parts.flatMap(({ count, added, removed }) => {
    if (!added) inBefore += count;
    if (!removed) inAfter += count;
    if (removed) return runOf('removed', before.slice(inBefore - count, inBefore));
    return runOf(added ? 'added' : 'kept', after.slice(inAfter - count, inAfter));
  });
  return { runs, isCompared: true };
}
