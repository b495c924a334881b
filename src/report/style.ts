import picocolors from 'picocolors';
import { withoutUrlCredentials } from '../../core/secrets';

export type Colors = ReturnType<typeof picocolors.createColors>;

export const PLAIN: Colors = picocolors.createColors(false);

/** Only a terminal gets colour. The default of picocolors would also turn it on in CI. */
export function colorsFor(stream: { readonly isTTY?: boolean }): Colors {
  return picocolors.createColors(
    stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
  );
}

/** Keeps text from the input from moving the cursor or recolouring the terminal. */
export function withoutControls(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, escape);
}

export const oneLine = (text: string): string => printable(text).replaceAll('\n', '\\n');

/** Also hides credentials in URLs, and keeps the text from giving commands to a CI runner, which obeys `::name` after any indent and `##[name` anywhere. */
export function printable(text: string): string {
  return withoutControls(withoutUrlCredentials(text))
    .replace(/^([^\S\n\r\u2028\u2029]*)(?=::[a-z])/gim, '$1\\')
    .replace(/(##(?:vso)?)\[/gi, '$1\\[');
}

/** Breaks a text between its words, or between the parts that `separator` divides. */
export function wrapped(text: string, width: number, separator = ' '): string[] {
  const lines: string[] = [];
  for (const part of text.split(separator)) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(part);
    else if (last.length + separator.length + part.length <= width)
      lines.splice(-1, 1, last + separator + part);
    else lines.splice(-1, 1, last + separator.trimEnd(), `  ${part}`);
  }
  return lines;
}
