/*
 * Go's parser accepts the later lines of a quoted string, a [list] or a {map} at any indentation, and people do put the
 * closing bracket under its key. js-yaml always refuses that, so such lines are joined first.
 */

/** Any token but an unquoted scalar: white space, a comment, a quoted string, an anchor or a tag, an indicator. */
const TOKEN =
  /[ \t\r\n]+|#[^\r\n]*|"[^"\\]*(?:\\[^][^"\\]*)*"?|'[^']*'?|[&*!][^\s,[\]{}]*|(?:(?<![^\r\n\uFEFF])---|[-?:])(?=[ \t\r\n])|[,[\]{}]/y;
const TEXT_END = /[\r\n]|:[ \t\r\n]|[ \t]#/g;
const TEXT_END_IN_BRACKETS = /[,[\]{}]|:[ \t\r\n,[\]{}]|[ \t\r\n]#/g;
const NEXT_LINE = /[\r\n]( *)(?=[^ \r\n])/g;

function matchFrom(pattern: RegExp, source: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(source);
}

/** An unquoted scalar or a block scalar (| or >) spans the lines that are indented more than its key or dash. */
function endOfLines(source: string, start: number, parentColumn: number): number {
  let line = matchFrom(NEXT_LINE, source, start);
  while (line && (line[1] ?? '').length > parentColumn) line = NEXT_LINE.exec(source);
  return line?.index ?? source.length;
}

/** Turns line breaks within quotes and brackets, and the comments there, into spaces. Every offset stays the same. */
export function joinLines(source: string): string {
  const parts: string[] = [];
  let [copied, depth, parentColumn] = [0, 0, 0];
  let lineStart = source.startsWith('\uFEFF') ? 1 : 0;
  let keyColumn: number | undefined;
  let isAfterText = false;
  for (let start = lineStart, end; start < source.length; start = end) {
    const first = source.charAt(start);
    const token = depth > 0 && first === ':' ? first : matchFrom(TOKEN, source, start)?.[0];
    const textEnd = depth > 0 ? TEXT_END_IN_BRACKETS : TEXT_END;
    end = token ? start + token.length : (matchFrom(textEnd, source, start + 1)?.index ?? source.length);
    const text = source.slice(start, end);
    const isBlank = ' \t\r\n#'.includes(first);

    if (depth > 0 || first === '"' || first === "'") {
      // Only a comment separates these two unquoted scalars. Joining them would hide the syntax error.
      if (isAfterText && !token) return source;
      const joined = text.replace(first === '#' ? /[^]+/ : /[\r\n][ \t]*/g, ({ length }) =>
        ' '.repeat(length),
      );
      if (joined !== text) {
        parts.push(source.slice(copied, start), joined);
        copied = end;
      }
    }
    if (!isBlank) isAfterText = depth > 0 && !token;

    if (depth === 0 && isBlank) {
      const lineBreak = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
      if (lineBreak !== -1) [lineStart, keyColumn] = [start + lineBreak + 1, undefined];
    } else if (depth === 0 && token && '-?:'.includes(first)) {
      // A key must be on one line.
      if (copied > lineStart) return source;
      [parentColumn, keyColumn] = [keyColumn ?? start - lineStart, undefined];
    } else if (depth === 0) {
      keyColumn ??= start - lineStart;
      if (!token && source[end] !== ':') end = endOfLines(source, end, parentColumn);
    }
    if (first === '[' || first === '{') depth += 1;
    if (first === ']' || first === '}') depth -= 1;
  }
  return parts.join('') + source.slice(copied);
}
