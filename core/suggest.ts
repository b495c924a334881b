import { distance } from 'fastest-levenshtein';

/** The edit distance of two lower-case words. It is small too if one contains the other, or its singular. */
function typoDistance(a: string, b: string): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const stem = short.replace(/s$/, '');
  return Math.min(distance(a, b), stem.length > 3 && long.includes(stem) ? 2.5 : Infinity);
}

/** The candidate that `word` is most likely a typo of, if any is within `limit` edits. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  limit = Math.max(2.5, word.length / 2),
): string | undefined {
  let best: { readonly candidate: string; readonly cost: number } | undefined;
  for (const candidate of candidates) {
    const cost = typoDistance(word.toLowerCase(), candidate.toLowerCase());
    if (cost <= limit && cost < (best?.cost ?? Math.max(word.length, 2))) best = { candidate, cost };
  }
  return best?.candidate;
}

/** A hint that suggests the nearest candidate, or else lists all candidates. */
export function suggestion(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  if (match !== undefined) return `Did you mean ${match}?`;
  const listed = candidates.length > 30 ? [...candidates.slice(0, 30), '…'] : candidates;
  return listed.length > 0 ? `Use one of: ${listed.join(', ')}.` : 'Remove it.';
}

/**
 * Whether `word` is `meant` with a slip of the finger: letters that are swapped, doubled, left out or in the other case.
 * Names that differ in a digit or a suffix are usually different on purpose.
 */
export function isMisspelling(word: string, meant: string): boolean {
  const [typed, wanted] = [word.toLowerCase(), meant.toLowerCase()];
  const swapped = (at: number): string =>
    wanted.slice(0, at) + wanted.charAt(at + 1) + wanted.charAt(at) + wanted.slice(at + 2);
  const slips = [...wanted.matchAll(/[a-z](?=[a-z])/g)].flatMap(({ index }) => [
    swapped(index),
    wanted.slice(0, index + 1) + wanted.slice(index),
    ...(/[a-z]/.test(wanted.charAt(index - 1)) ? [wanted.slice(0, index) + wanted.slice(index + 1)] : []),
  ]);
  return word !== meant && wanted.length > 3 && [wanted, ...slips].includes(typed);
}
