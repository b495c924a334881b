import { mergeValues, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { isBefore } from '../../../core/versions';
import { lineAt, toData, type MapNode } from './nodes';
import { parseOnce } from './parse-once';

/* Helm 4 merges the documents of a values file, and Helm 3 reads only the first. */

export const hasHelm4 = (argocdVersion: string | undefined): boolean => !isBefore(argocdVersion, '3.5');

/** The text up to the second document. Comments and directives above the first `---` are no document. */
export function firstDocumentOf(text: string): string {
  const [first, second] = text.matchAll(/^---(?=\s|$)/gm);
  if (first === undefined) return text;
  const hasContentAbove = /^[ \t]*[^\s#%]/m.test(text.slice(0, first.index));
  return text.slice(0, (hasContentAbove ? first : second)?.index);
}

export interface ValuesFile {
  /** The documents that Helm reads and that have content. */
  readonly nodes: readonly MapNode[];
  readonly data: Data;
}

/** Throws an InputError. */
export function parseValues(text: string, isHelm4 = true): ValuesFile {
  const nodes = parseOnce(isHelm4 ? text : firstDocumentOf(text), { lenient: true }).map((node) => {
    if (node.kind === 'map') return node;
    throw new InputError(
      'The file must hold a map.',
      'Write it as `key: value` lines.',
      lineAt(text, node.offset),
    );
  });
  return { nodes, data: nodes.map((node) => toData(node) as Data).reduce(mergeValues, {}) };
}
