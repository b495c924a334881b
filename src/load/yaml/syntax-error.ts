import type { YAMLException } from 'js-yaml';
import { InputError } from '../../../core/errors';

/** The parser treats a password that starts with `!` as a tag, and quotes it in its message. This removes the quote. */
const withoutQuote = (reason: string): string =>
  /\btag\b/.test(reason) ? reason.replace(/(: | ").*/s, '') : reason;

/** Says what is wrong with YAML that does not parse, without quoting it. */
export function syntaxError(source: string, { reason, mark }: YAMLException): InputError {
  const line = mark && mark.line + 1;
  const lines = source.split('\n', line);
  const text = lines[mark?.line ?? 0] ?? '';
  if (/^ *\t/.test(text))
    return new InputError('The line is indented with a tab.', 'Indent with spaces.', line);
  // The parser notices a no-break space only on the next line with content, so the search starts one such line earlier.
  const previous = lines.findLastIndex(
    (content, index) => index < lines.length - 1 && /^\s*[^\s#]/.test(content),
  );
  const spaceLine = lines.findIndex((content, index) => index >= previous && /^[^#"']*\u00a0/.test(content));
  if (spaceLine !== -1) {
    const message = 'The line has a no-break space, which YAML does not treat as a space.';
    return new InputError(message, 'Type a plain space.', spaceLine + 1);
  }
  if (text.startsWith('```'))
    return new InputError('The line is a code fence of Markdown.', 'Remove the lines with ```.', line);
  const hint = /^(<{7}|={7}|>{7})/m.test(source)
    ? 'Resolve the merge conflict.'
    : 'Check the indentation and the quotes on this line and the one before.';
  return new InputError(`This is not valid YAML: ${withoutQuote(reason)}.`, hint, line);
}

export function startsLine(source: string, offset: number): boolean {
  return /^[ -]*$/.test(source.slice(source.lastIndexOf('\n', offset - 1) + 1, offset));
}
