import { InputError, LimitError, PastLimitError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { parseYaml } from './parse';

/* Kustomize expands aliases without any bound, and Helm bounds only their number. So their input is checked first. */

/** Half of the limit on nesting, as indentation or as list markers. Shallower input costs Helm and Kustomize nothing. */
const DEEP_LINE = /^(?: {100}|[ ]*(?:[-?] +){50})/m;

function hasAlias(text: string): boolean {
  const anchors = new Set(Array.from(text.matchAll(/&([\w-]+)/g), ([, name]) => name));
  return anchors.size > 0 && [...text.matchAll(/\*([\w-]+)/g)].some(([, name]) => anchors.has(name));
}

function hasDeepBrackets(text: string): boolean {
  let depth = 0;
  for (const bracket of text.replace(/[^[\]{}]+/g, '')) {
    depth = Math.max(0, depth + ('[{'.includes(bracket) ? 1 : -1));
    if (depth > LIMITS.nesting / 2) return true;
  }
  return false;
}

const mayBePastLimit = (text: string): boolean =>
  text.length > LIMITS.textBytes || hasAlias(text) || DEEP_LINE.test(text) || hasDeepBrackets(text);

/** False for a syntax error. That is left to Helm or Kustomize, as not every file that they get is YAML. */
function parsesWithinLimits(text: string): boolean {
  try {
    parseYaml(text, { lenient: true });
    return true;
  } catch (error) {
    if (error instanceof LimitError || !(error instanceof InputError)) throw error;
    return false;
  }
}

/** The YAML that a Go template prints whatever its values are. */
const withoutActions = (template: string): string =>
  template
    .replace(/\{\{(?:(?!\{\{).)*?\}\}/gs, '\0')
    .replace(/^[ \t\0]+$/gm, '')
    .replaceAll('\0', 'x');

/** Throws a PastLimitError that starts with `name`. An ordinary file, which has no alias, is not parsed. */
export function assertWithinLimits(name: string, content: string | Buffer): void {
  const isUtf16 = typeof content !== 'string' && content[0] === 0xff && content[1] === 0xfe;
  const text = typeof content === 'string' ? content : content.toString(isUtf16 ? 'utf16le' : 'utf8');
  try {
    if (!mayBePastLimit(text) || parsesWithinLimits(text)) return;
    for (const document of text.split(/^---/m).filter(mayBePastLimit))
      if (!parsesWithinLimits(document)) parsesWithinLimits(withoutActions(document));
  } catch (error) {
    throw error instanceof LimitError ? new PastLimitError(`${name}: ${error.message}`) : error;
  }
}
