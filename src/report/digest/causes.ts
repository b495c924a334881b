/* What was not checked, grouped by why. */
import { groupBy } from '../../../core/data';
import type { Unchecked } from '../../../core/finding';

export interface Cause<T> {
  /** The reason that the items share. Where their reasons differ in a name, it is that of the first item. */
  readonly reason: string;
  /** `names` are the words of the item's own reason that differ from those of the others. */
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

type Group<T> = readonly [T, ...T[]];
type Item = { readonly entry: Unchecked };

function ofSameShape<T extends Item>(group: Group<T>): Cause<T> {
  const sentences = group.map(({ entry }) => entry.reason.split(' '));
  const [first = []] = sentences;
  const differs = first.map((word, index) => sentences.some((words) => words[index] !== word));
  const namesIn = (words: readonly string[] = []): string[] =>
    words.filter((_, index) => differs[index]).map((word) => partsOf(word)[0]);
  const { reason } = group[0].entry;
  const ofOthers = `${reason.endsWith('.') ? '' : '.'} The same goes for ${group.length - 1} more.`;
  return {
    reason: differs.includes(true) ? reason + ofOthers : reason,
    items: group.map((item, index) => ({ item, names: namesIn(sentences[index]) })),
  };
}

const firstSentence = ({ entry }: Item): string => entry.reason.split('. ', 1).join();

function ofSameStart<T extends Item>(group: Group<T>): Cause<T> {
  const start = `${firstSentence(group[0])}. `;
  const items = group.map((item) => ({ item, names: [item.entry.reason.slice(start.length)] }));
  return { reason: start.trimEnd(), items };
}

/** Groups the items whose reasons are equal but for their names, or else start with the same sentence. The largest group comes first. */
export function byCause<T extends Item>(items: readonly T[]): Cause<T>[] {
  const split = (all: readonly T[], key: (item: T) => string): [large: Group<T>[], rest: T[]] => {
    const groups = [...groupBy(all, key).values()];
    const isLarge = ({ length }: Group<T>): boolean => length >= MIN_GROUPED;
    return [groups.filter(isLarge), groups.filter((group) => !isLarge(group)).flat()];
  };
  const [sameShape, others] = split(items, ({ entry }) => shapeOf(entry));
  const [sameStart, rest] = split(others, firstSentence);
  const causes = [
    ...sameShape.map(ofSameShape),
    ...sameStart.map(ofSameStart),
    ...[...groupBy(rest, ({ entry }) => entry.reason).values()].map(ofSameShape),
  ];
  return causes.sort((a, b) => b.items.length - a.items.length);
}
