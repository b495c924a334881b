import { cached } from '../../../core/data';
import type { Node } from './nodes';
import { parseYaml, type ParseOptions } from './parse';

/** The nodes of a longer text would take more memory than parsing it again is worth. */
const MAX_KEPT_CHARACTERS = 100_000;

const parsed = { strict: new Map<string, readonly Node[]>(), lenient: new Map<string, readonly Node[]>() };

/** `parseYaml` for the files of a repository, most of which are the same in every revision that a review reads. */
export function parseOnce(text: string, options: ParseOptions = {}): readonly Node[] {
  if (text.length > MAX_KEPT_CHARACTERS) return parseYaml(text, options);
  return cached(options.lenient ? parsed.lenient : parsed.strict, text, () => parseYaml(text, options));
}
