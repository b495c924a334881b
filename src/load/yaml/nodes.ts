import { cached, put, type Path } from '../../../core/data';

/** A parsed YAML node with its place in the text. Aliases share their anchor's node, and merges are done. */
export type Node = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly kind: 'scalar';
  readonly offset: number;
  /** The scalar as it was typed, such as `1.30` where `value` is 1.3. */
  readonly text: string;
  readonly value: Scalar;
}

interface ListNode {
  readonly kind: 'list';
  readonly offset: number;
  readonly items: Node[];
}

export interface MapNode {
  readonly kind: 'map';
  readonly offset: number;
  /** The entries, by their key as it was typed. */
  readonly entries: Map<string, { readonly key: ScalarNode; readonly value: Node }>;
}

export function toData(node: Node): unknown {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(toData);
  const data: Record<string, unknown> = {};
  for (const { key, value } of node.entries.values()) put(data, keyText(key), toData(value));
  return data;
}

/**
 * Follows `path` as far as it leads. `depth` is how many of its steps exist. `offset` points at the last node's key, or
 * at the node itself if it has no key.
 */
export function follow(root: Node, path: Path): { node: Node; offset: number; depth: number } {
  let match = { node: root, offset: root.offset, depth: 0 };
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

/** Findings come file by file, so the line ends of the last few files are cached. */
const lineEnds = new Map<string, number[]>();

export function lineAt(text: string, offset: number): number {
  if (lineEnds.size > 16) lineEnds.clear();
  const ends = cached(lineEnds, text, () =>
    Array.from(text.matchAll(text.includes('\n') ? /\n/g : /\r/g), ({ index }) => index),
  );
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ends[middle] ?? Infinity) < offset) low = middle + 1;
    else high = middle;
  }
  return low + 1;
}

export type Scalar = string | number | bigint | boolean | null;

const WORDS = new Map<string, Scalar>();
for (const [value, words] of [
  [true, 'y Y yes Yes YES on On ON true True TRUE'],
  [false, 'n N no No NO off Off OFF false False FALSE'],
  [null, ' ~ null Null NULL'],
  [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
  [-Infinity, '-.inf -.Inf -.INF'],
  [NaN, '.nan .NaN .NAN'],
] as const) {
  for (const word of words.split(' ')) WORDS.set(word, value);
}

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function integer(digits: string): Scalar | undefined {
  const [, sign, body] = INTEGER.exec(digits.replace(/^0b([-+])/, '$10b')) ?? [];
  if (body === undefined) return undefined;
  const magnitude = BigInt(body.replace(/^0(?=\d)/, '0o'));
  // Go reads no integer of more than 64 bits. It reads longer decimal digits as a float, so those remain a number here.
  if (body.startsWith('0') && magnitude >= (sign ? 2n ** 63n : 2n ** 64n)) return undefined;
  const value = sign === '-' ? -magnitude : magnitude;
  if (!Number.isFinite(Number(value))) return undefined;
  return magnitude <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

/** What an unquoted scalar means to Go's YAML 1.1 parser, and so to Helm. Large integers keep all their digits. */
export function resolvePlain(text: string): Scalar {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  // After a leading dot Go allows an underscore only between digits; elsewhere it drops them all.
  const digits = text.replace(text.startsWith('.') ? /(?<=\d)_(?=\d)/g : /_/g, '');
  return (
    integer(digits) ?? (FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text)
  );
}

/** Converts a map key to a string as Helm does. Helm converts a fraction to a 32-bit float first. */
function keyText({ value, text: source }: ScalarNode): string {
  if (typeof value !== 'number' || INTEGER.test(source.replaceAll('_', ''))) return String(value);
  const single = Math.fround(value);
  const shortest = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(single.toPrecision(digits)));
  return goFloat(shortest.find((candidate) => Math.fround(candidate) === single) ?? single);
}

/** A float as Go prints it with `%v`. */
export function goFloat(number: number): string {
  const isPlain = number === 0 || (Math.abs(number) >= 1e-4 && Math.abs(number) < 1e6);
  return isPlain ? String(number) : number.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}
