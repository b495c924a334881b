/** The root, `/`, stays as it is. */
export function withoutTrailingSlash(path: string): string {
  return path.replace(/(?<=[^/])\/+$/, '').replace(/^\/+$/, '/');
}

/** The part after the last `mark`, or the whole string if it has no `mark`. */
export function afterLast(text: string, mark: string): string {
  return text.slice(text.lastIndexOf(mark) + 1);
}

/** The part up to and including the last `mark`, or an empty string. */
export function throughLast(text: string, mark: string): string {
  return text.slice(0, text.lastIndexOf(mark) + 1);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** Joins names, as in `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 8, separator = ', '): string {
  const rest = names.length - most;
  return names.slice(0, most).join(separator) + (rest > 0 ? ` and ${rest} more` : '');
}

export function indent(text: string, prefix = '  '): string {
  return text.replace(/^(?=.)/gm, prefix);
}

export const HIDDEN = '(hidden)';

/** In `{password:abc}`, typed without a space, YAML reads key and value as one key. */
export function splitJoinedKey(text: string): { readonly key: string; readonly value: string } | undefined {
  const [, key, value] = /^([a-z_][\w.-]*)[:=](?!\/\/)(.+)$/is.exec(text) ?? [];
  return key === undefined || value === undefined ? undefined : { key, value };
}

export function shellWord(word: string): string {
  return /^[\w@./:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
