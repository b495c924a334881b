import type { Path } from '../../../core/data';

/* The ways in which a template refers to a value. */

export const PRINTED_WHOLE = '(toYaml|toJson|toPrettyJson|range|merge\\w*|deepCopy|"value")';

const escapeKey = (key: string | number): string => String(key).replace(/[^\w]/g, '\\$&');

/** Matches `.Values.a.b` and `index .Values "a" "b"`. */
export function referenceTo(path: Path): string {
  return `Values\\)?${path.map((key) => `(\\)?\\.${escapeKey(key)}\\b|\\s+"${escapeKey(key)}")`).join('')}`;
}

/** Whether a template uses the path, or prints a whole map above it. Many charts list optional keys only in comments. */
export function isInTemplates(templates: readonly string[], path: Path): boolean {
  const patterns = path.slice(1).flatMap((key, index) => {
    const parent = `${referenceTo(path.slice(0, index + 1))}(?![.\\w])`;
    const fields = path.slice(index + 1).map((step) => `\\.${escapeKey(step)}`);
    const inScope = `with [^}]*${parent}((?!\\{\\{-? *end)[^])*?`;
    return [
      `${PRINTED_WHOLE}[^}|]*${parent}`,
      `${parent}\\s*\\|\\s*${PRINTED_WHOLE}`,
      `${inScope}(${PRINTED_WHOLE}[^}|]* \\.(?![\\w.])|\\. *\\| *${PRINTED_WHOLE})`,
      `(with|:=|include)[^}]*${parent}[^]*[\\s(]\\$?\\w*${fields.join('')}\\b`,
      `hasKey +\\S*${parent} +"${escapeKey(key)}"`,
    ];
  });
  return [referenceTo(path), ...patterns]
    .map((source) => new RegExp(source))
    .some((pattern) => templates.some((text) => pattern.test(text)));
}
