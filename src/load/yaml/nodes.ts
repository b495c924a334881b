import { cached, type Path } from '../../../core/data';
import { keyText, type Scalar } from './scalars';

/** A parsed YAML node with its place in the text. Aliases share their anchor's node, and merges are done. */
export type Node = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly kind: 'scalar';
  readonly offset: number;
  /** As typed: `1.30`, where `value` is 1.3. */
  readonly text: string;
  readonly value: Scalar;
}

export interface ListNode {
  readonly kind: 'list';
  readonly offset: number;
  readonly items: Node[];
}

export interface MapNode {
  readonly kind: 'map';
  readonly offset: number;
  /** By the key as typed. */
  readonly entries: Map<string, { readonly key: ScalarNode; readonly value: Node }>;
}

function helmKey({ value, text }: ScalarNode): string {
  return typeof value === 'string' ? value : keyText(value, text);
}

/** The data as Helm would read it. */
export function toData(node: Node): unknown {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(toData);
  return Object.fromEntries(
    Array.from(node.entries.values(), ({ key, value }) => [helmKey(key), toData(value)]),
  );
}

export interface Match {
  readonly node: Node;
  /** Where its key is, or where it starts. */
  readonly offset: number;
  /** How many steps of the path exist. */
  readonly depth: number;
}

/** Follows `path` as far as it leads. */
export function follow(root: Node, path: Path): Match {
  let match: Match = { node: root, offset: root.offset, depth: 0 };
  for (const step of path) {
    const { node, depth } = match;
    const item = node.kind === 'list' ? node.items[Number(step)] : undefined;
    const entry = node.kind === 'map' ? node.entries.get(String(step)) : undefined;
    const next = entry?.value ?? item;
    if (next === undefined) break;
    match = { node: next, offset: (entry?.key ?? next).offset, depth: depth + 1 };
  }
  return match;
}

/** Findings come file by file, so the ends of lines are kept for the last few texts. */
const lineEnds = new Map<string, number[]>();

function endsIn(text: string): number[] {
  if (lineEnds.size > 16) lineEnds.clear();
  return cached(lineEnds, text, () =>
    Array.from(text.matchAll(text.includes('\n') ? /\n/g : /\r/g), ({ index }) => index),
  );
}

export function lineAt(text: string, offset: number): number {
  const ends = endsIn(text);
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ends[middle] ?? Infinity) < offset) low = middle + 1;
    else high = middle;
  }
  return low + 1;
}
