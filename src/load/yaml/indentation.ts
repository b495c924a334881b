import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { LIMITS } from '../../../core/limits';

/** Deeper than any node of a file within the nesting limit is likely to be. */
const PADDING = ' '.repeat(4 * LIMITS.nesting);
/** Each mended line costs one more parse of the whole text. */
const MAX_REPARSED_BYTES = 16 * LIMITS.inputBytes;

export interface Events {
  /** The text that the events point into. Its lines are those of the original. */
  readonly source: string;
  readonly events: Event[];
  originalOffset(offset: number): number;
}

/**
 * Go takes the later lines of a quoted text, a [list] or a {map} at any indentation, and people put the closing
 * bracket under its key. js-yaml refuses that, so such lines are indented, which there means nothing.
 */
export function parseLeniently(original: string): Events {
  const padded: number[] = [];
  let [source, firstError] = [original, undefined as unknown];
  for (;;) {
    try {
      const events = parseEvents(source, { maxDepth: LIMITS.nesting });
      const originalOffset = (offset: number): number =>
        offset - PADDING.length * padded.filter((start) => start < offset).length;
      return { source, events, originalOffset };
    } catch (error) {
      firstError ??= error;
      const mark =
        error instanceof YAMLException && error.reason === 'deficient indentation' ? error.mark : undefined;
      const start = mark ? source.lastIndexOf('\n', mark.position - 1) + 1 : -1;
      const isSpent = padded.length * source.length > MAX_REPARSED_BYTES;
      // An unclosed bracket is best reported where it first shows.
      if (start <= (padded.at(-1) ?? 0) || isSpent) throw firstError;
      padded.push(start);
      source = source.slice(0, start) + PADDING + source.slice(start);
    }
  }
}
