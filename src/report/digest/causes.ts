/* What was not checked, grouped by why. */
import { groupBy } from '../../../core/data';
import type { Unchecked } from '../../../core/finding';

export interface Cause<T> {
  /** The reason that the items share. Where their reasons differ in a name, it has `…` in that place. */
  readonly reason: string;
  /** `names` are the words of the item's own reason that stand in those places. */
  readonly items: readonly { readonly item: T; readonly names: readonly string[] }[];
}

/** Fewer items than this keep their own reasons. */
export const MIN_GROUPED = 3;

/** A word with one of these in it, other than at its end, is taken for a name, a path, an address or a version. */
const NAME = /[\d/:_@$.-]./;

/** Splits a word from the punctuation that follows it. */
function partsOf(word: string): [text: string, punctuation: string] {
  const [punctuation = ''] = /[.,:;]$/.exec(word) ?? [];
  return [word.slice(0, word.length - punctuation.length), punctuation];
}

function shapeOf({ target, reason }: Unchecked): string {
  const ownName = target.slice(target.indexOf('/') + 1);
  const shapes = reason.split(' ').map((word) => {
    const [text, punctuation] = partsOf(word);
    return NAME.test(text) || text === ownName ? `\0${punctuation}` : word;
  });
  return shapes.join(' ');
}

/** Groups the items whose reasons are equal but for the names in them. The largest group comes first. */
export function byCause<T extends { readonly entry: Unchecked }>(items: readonly T[]): Cause<T>[] {
  const groups = [...groupBy(items, ({ entry }) => shapeOf(entry)).values()].flatMap((group) =>
    group.length >= MIN_GROUPED ? [group] : [...groupBy(group, ({ entry }) => entry.reason).values()],
  );
  const causes = groups.map((group) => {
    const sentences = group.map(({ entry }) => entry.reason.split(' '));
    const [first = []] = sentences;
    const differs = first.map((word, index) => sentences.some((words) => words[index] !== word));
    const namesIn = (words: readonly string[] = []): string[] =>
      words.filter((_, index) => differs[index]).map((word) => partsOf(word)[0]);
    return {
      reason: first.map((word, index) => (differs[index] ? `…${partsOf(word)[1]}` : word)).join(' '),
      items: group.map((item, index) => ({ item, names: namesIn(sentences[index]) })),
    };
  });
  return causes.sort((a, b) => b.items.length - a.items.length);
}
