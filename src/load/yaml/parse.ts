import {
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { InputError } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { joinedAt, mayHoldSecret } from '../../../core/secrets';
import { joinLines } from './join-lines';
import { lineAt, resolvePlain, type ListNode, type MapNode, type Node, type ScalarNode } from './nodes';
import { startsLine, syntaxError } from './syntax-error';

export interface ParseOptions {
  /** Lets the last of two equal keys win, as Helm and Argo CD do. Charts' own output has them. */
  readonly allowDuplicateKeys?: boolean;
}

interface Anchor {
  readonly node: Node;
  readonly nodes: number;
  readonly bytes: number;
  readonly height: number;
}

/** Builds nodes from js-yaml's events. Its own builder keeps no lines, and merges in another order than Helm's. */
class Composer {
  private readonly anchors = new Map<string, Anchor>();
  private readonly mergeKeys = new WeakSet<Node>();
  private position = 0;
  private offset = 0;
  private deepest = 0;
  /** The size so far with aliases expanded, and the part of it that they add. */
  private readonly size = { nodes: 0, bytes: 0 };
  private readonly aliased = { nodes: 0, bytes: 0 };

  public constructor(
    private readonly source: string,
    private readonly events: readonly Event[],
    private readonly options: ParseOptions,
  ) {}

  public documents(): Node[] {
    const documents: Node[] = [];
    while (this.events[this.position++] !== undefined) {
      while (!this.closes()) documents.push(this.node(0));
    }
    return documents.filter((node) => node.kind !== 'scalar' || node.value !== null);
  }

  private closes(): boolean {
    const isEnd = this.events[this.position]?.type === EVENT_ID.POP;
    if (isEnd) this.position += 1;
    return isEnd;
  }

  private fail(message: string, hint: string, offset = this.offset): never {
    throw new InputError(message, hint, lineAt(this.source, offset));
  }

  private node(depth: number): Node {
    const event = this.events[this.position++] as Exclude<
      Event,
      { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }
    >;
    const anchor =
      event.anchorStart === -1 ? undefined : this.source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.alias(anchor ?? '', event.anchorStart, depth);
    const [{ nodes, bytes }, deepest] = [this.size, this.deepest];
    this.size.nodes += 1;
    this.deepest = depth;
    if (depth > LIMITS.nesting) this.fail(...TOO_DEEP);
    const node = event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event, depth + 1);
    if (anchor !== undefined) {
      const height = this.deepest - depth;
      this.anchors.set(anchor, {
        node,
        nodes: this.size.nodes - nodes,
        bytes: this.size.bytes - bytes,
        height,
      });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return node;
  }

  private alias(name: string, offset: number, depth: number): Node {
    this.offset = offset;
    const anchor =
      this.anchors.get(name) ??
      this.fail(
        'This alias has no complete anchor before it.',
        'Define the anchor first. To mean a *, quote it.',
      );
    for (const total of [this.size, this.aliased]) {
      total.nodes += anchor.nodes;
      total.bytes += anchor.bytes;
    }
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.aliased.nodes > LIMITS.aliasNodes || this.aliased.bytes > LIMITS.aliasBytes) {
      const limit = `${LIMITS.aliasNodes} values or ${inMebibytes(LIMITS.aliasBytes)}`;
      this.fail(`Aliases expand to more than the limit of ${limit}.`, 'Use fewer or smaller aliases.');
    }
    if (this.deepest > LIMITS.nesting) this.fail(...TOO_DEEP);
    return anchor.node;
  }

  private scalar(event: ScalarEvent): ScalarNode {
    const text = getScalarValue(this.source, event);
    const tag = event.tagStart === -1 ? '' : this.source.slice(event.tagStart, event.tagEnd);
    const isPlain = tag === '' && event.style === SCALAR_STYLE.PLAIN;
    if (event.valueStart !== -1) this.offset = event.valueStart;
    if (text.length > LIMITS.textBytes) {
      const limit = inMebibytes(LIMITS.textBytes);
      this.fail(`This text is longer than the limit of ${limit}.`, 'Kubernetes would refuse it too.');
    }
    // Where a line reads like a key and is none. What charts print is not the user's to correct.
    if (
      isPlain &&
      !this.options.allowDuplicateKeys &&
      /^[\w./-]+:\u00a0/.test(text) &&
      startsLine(this.source, this.offset)
    )
      this.fail('The key is followed by a no-break space, which YAML takes for text.', 'Type a plain space.');
    let value = isPlain || /^!!(int|float|bool|null)$/.test(tag) ? resolvePlain(text) : text;
    if (tag === '!!binary') value = Buffer.from(text, 'base64').toString();
    if (typeof value === 'number' && !Number.isFinite(value)) {
      this.fail(`Helm and Kubernetes cannot hold the number ${text}.`, 'Quote it to mean text.');
    }
    this.size.bytes += text.length;
    const node: ScalarNode = { kind: 'scalar', offset: this.offset, text, value };
    if (isPlain && text === '<<') this.mergeKeys.add(node);
    return node;
  }

  private collection(event: SequenceEvent | MappingEvent, depth: number): ListNode | MapNode {
    const offset = (this.offset = event.start);
    if (event.type === EVENT_ID.SEQUENCE) {
      const items: Node[] = [];
      while (!this.closes()) items.push(this.node(depth));
      return { kind: 'list', offset, items };
    }
    const map: MapNode = { kind: 'map', offset, entries: new Map() };
    const typed = new Map<string, number>();
    while (!this.closes()) {
      const key = this.node(depth);
      if (key.kind !== 'scalar') {
        this.fail('A map or a list is used as a key.', 'Quote a value that starts with {{ or [.', key.offset);
      }
      const value = this.node(depth);
      if (this.mergeKeys.has(key)) {
        this.merge(map, value, key.offset);
        continue;
      }
      if (!this.options.allowDuplicateKeys) this.refuseJoined(key, value);
      const first = typed.get(key.text);
      if (first !== undefined && !this.options.allowDuplicateKeys) {
        const message = `The key ${key.text} is a duplicate of the one on line ${lineAt(this.source, first)}.`;
        this.fail(message, 'Join the two, or remove one.', key.offset);
      }
      typed.set(key.text, key.offset);
      map.entries.set(key.text, { key, value });
    }
    return map;
  }

  /** As a key, the secret in `{password:abc}` would be named by every finding on it. */
  private refuseJoined({ text, offset }: ScalarNode, value: Node): void {
    const joined = value.kind === 'scalar' && value.text === '' ? joinedAt([text], value.value) : undefined;
    const isTyped =
      joined && /^\s*[,}]/.test(this.source.slice(offset + text.length, offset + text.length + 200));
    if (isTyped && mayHoldSecret([joined.key], joined.value))
      this.fail(
        `The key ${joined.key} runs into its value.`,
        'Put a colon and a space between them.',
        offset,
      );
  }

  /** As in Helm, a merge overrides the keys above it, and the first of several merged maps wins. */
  private merge(map: MapNode, value: Node, offset: number): void {
    for (const source of value.kind === 'list' ? value.items.toReversed() : [value]) {
      if (source.kind !== 'map')
        this.fail('<< can merge only maps.', 'Point it at the anchor of a map.', offset);
      for (const [text, entry] of source.entries) map.entries.set(text, entry);
    }
  }
}

const TOO_DEEP = [
  `The nesting is deeper than the limit of ${LIMITS.nesting} levels.`,
  'Flatten it.',
] as const;

/** The composer holds the limit of nesting, as it knows of aliases. */
const eventsOf = (source: string): Event[] => parseEvents(source, { maxDepth: Infinity });

function eventsAsInGo(source: string): Event[] {
  try {
    return eventsOf(source);
  } catch (error) {
    try {
      // Texts are still taken from the lines as they were typed, so none is a plain slice.
      return eventsOf(joinLines(source)).map((event) =>
        'fast' in event ? { ...event, fast: false } : event,
      );
    } catch {
      // An unclosed bracket is best reported where it first shows.
      throw error;
    }
  }
}

/** The documents of a YAML or JSON text, without the empty ones. Throws an InputError. */
export function parseYaml(source: string, options: ParseOptions = {}): Node[] {
  try {
    return new Composer(source, eventsAsInGo(source), options).documents();
  } catch (error) {
    // Thousands of levels overflow the parser's stack before the composer sees them.
    if (error instanceof RangeError) throw new InputError(...TOO_DEEP);
    throw error instanceof YAMLException ? syntaxError(source, error) : error;
  }
}

/** The one map that a settings or values file holds. A file without content holds an empty one. */
export function parseMap(source: string, options?: ParseOptions): MapNode {
  const [first = { kind: 'map', offset: 0, entries: new Map() }, second] = parseYaml(source, options);
  if (second) {
    throw new InputError(
      'The file holds a second document.',
      'Remove the --- between them.',
      lineAt(source, second.offset),
    );
  }
  if (first.kind !== 'map') {
    throw new InputError(
      'The file must hold a map.',
      'Write it as `key: value` lines.',
      lineAt(source, first.offset),
    );
  }
  return first;
}
