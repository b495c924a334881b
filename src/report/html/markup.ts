import { withoutUrlCredentials } from '../../../core/secrets';

/** HTML that is safe to put into the page. */
export class Markup {
  public constructor(public readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | null | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '#': '&#35;',
  ':': '&#58;',
};

/**
 * The signs of HTML, the `##` and `::` with which a CI runner takes a line of output for a command, and the characters that
 * show nothing or reorder the text around them.
 */
const UNSAFE = /[&<>"']|#(?=#)|:(?=:)|[^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
  return ENTITIES[character] ?? (code.length > 4 ? `\\u{${code}}` : `\\u${code}`);
}

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'string') return withoutUrlCredentials(content).replace(UNSAFE, escaped);
  if (typeof content === 'number') return String(content);
  return content ? content.map(textOf).join('') : '';
}

/**
 * The one way in which text gets into the page. Each value is escaped, unless it is the result of this function. The
 * template's own line breaks and indentation are dropped.
 */
export function markup(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(
    template.map((part, index) => part.replace(/\n */g, '') + textOf(values[index])).join(''),
  );
}

/** A message, in which backticks mark commands and keys. */
export function sentences(text: string): Markup {
  return new Markup(textOf(text).replace(/`([^`\n]{1,300})`/g, '<code>$1</code>'));
}
