/* Fits the sections of a comment into its limit. */
import { count } from '../../core/text';

export interface Item {
  readonly full: string;
  /** What is shown when there is no room for all of it. */
  readonly brief?: string;
  /** How many of the things that the header counts it stands for, if more than one. */
  readonly weight?: number;
}

export interface Section {
  readonly title: string;
  /** A paragraph that is always shown. */
  readonly lead?: string;
  readonly items: readonly Item[];
  /** What an item is, for the line that counts those left out. */
  readonly noun: string;
  /** Makes blocks of the items that fit. Without it, each is a paragraph. */
  readonly layout?: (items: readonly string[]) => string[];
}

/** Every section gets this much first, so that a long one does not push another out. */
const FIRST_SHARE = 3000;
/** Room for what the layout of a section adds, and for the line that says what is left out. */
const FRAME = 400;

export const sizeOf = (text = ''): number => Buffer.byteLength(text) + 2;

export const leftOut = (number: number, noun: string): string =>
  `${count(number, `more ${noun}`)} did not fit. The HTML and JSON reports have all.`;

/** Gives the blocks of each section, and the bytes that are left. The sections come in the order of their importance. */
export function fit(
  sections: readonly Section[],
  limit: number,
): { blocks: Map<Section, string[]>; room: number } {
  const used = sections.filter(({ items, lead }) => items.length > 0 || lead);
  let room = used.reduce((left, { title, lead }) => left - FRAME - sizeOf(title) - sizeOf(lead), limit);
  const plans = used.map((section) => ({ section, texts: [] as string[] }));
  /** Shows the items in one form, up to the first that does not fit. */
  const fill = (
    { section, texts }: (typeof plans)[number],
    form: 'brief' | 'full',
    share = Infinity,
  ): void => {
    const floor = Math.max(0, room - share);
    for (const [index, item] of section.items.entries()) {
      const shown = texts[index];
      const text = form === 'full' ? item.full : (shown ?? item.brief ?? item.full);
      const cost = sizeOf(text) - (shown === undefined ? 0 : sizeOf(shown));
      if (room - cost < floor) return;
      room -= cost;
      texts[index] = text;
    }
  };
  for (const plan of plans) fill(plan, 'full', FIRST_SHARE);
  for (const plan of plans) for (const form of ['brief', 'full'] as const) fill(plan, form);

  const blocks = plans.map(({ section, texts }): [Section, string[]] => {
    const { title, lead, items, noun, layout } = section;
    const omitted = items.slice(texts.length).reduce((sum, { weight = 1 }) => sum + weight, 0);
    const body = layout && texts.length > 0 ? layout(texts) : texts;
    return [
      section,
      [`### ${title}`, lead ?? '', ...body, omitted > 0 ? leftOut(omitted, noun) : ''].filter(Boolean),
    ];
  });
  return { blocks: new Map(blocks), room };
}
