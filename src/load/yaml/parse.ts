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
import { InputError, LimitError } from '../../../core/errors';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { mayHoldSecret, splitBareKey } from '../../../core/secrets';
import { joinLines } from './join-lines';
import { lineAt, resolvePlain, type MapNode, type Node, type ScalarNode } from './nodes';
import { startsLine, syntaxError } from './syntax-error';

export interface ParseOptions {
  /**
   * For YAML that other tools accept, such as a chart's output. The last of two equal keys wins, as in Helm and Argo
   * CD. A no-break space after a key is allowed, and so is a secret joined to its key, as in `{password:abc}`.
   */
  readonly lenient?: boolean;
}

const LOOKAHEAD_CHARACTERS = 200;

type NodeEvent = Extract<Event, { anchorStart: number }>;

interface Anchor {
  readonly node: Node;
  readonly nodes: number;
  readonly bytes: number;
  readonly height: number;
}

/**
 * Builds nodes from js-yaml's events. js-yaml's own builder records no line numbers, and gives the keys of a `<<` merge
 * a different precedence than Helm does.
 */
class Composer {
  private readonly anchors = new Map<string, Anchor>();
  private readonly mergeKeys = new WeakSet<Node>();
  private eventIndex = 0;
  private lastOffset = 0;
  private deepest = 0;
  /** `size` is the size so far with aliases expanded, and `aliased` is the part of it that aliases add. */
  private readonly size = { nodes: 0, bytes: 0 };
  private readonly aliased = { nodes: 0, bytes: 0 };

  public constructor(
    private readonly source: string,
    private readonly events: readonly Event[],
    private readonly options: ParseOptions,
  ) {}

  public documents(): Node[] {
    const documents: Node[] = [];
    while (this.events[this.eventIndex++] !== undefined) {
      while (!this.consumeEnd()) documents.push(this.node(0));
    }
    return documents.filter((node) => node.kind !== 'scalar' || node.value !== null);
  }

  private consumeEnd(): boolean {
    const isEnd = this.events[this.eventIndex]?.type === EVENT_ID.POP;
    if (isEnd) this.eventIndex += 1;
    return isEnd;
  }

  private fail(message: string, hint: string, offset = this.lastOffset): never {
    throw new InputError(message, hint, lineAt(this.source, offset));
  }

  private refuse(message: string, hint: string): never {
    throw new LimitError(message, hint, lineAt(this.source, this.lastOffset));
  }

  private node(depth: number): Node {
    const event = this.events[this.eventIndex++] as NodeEvent;
    const anchor =
      event.anchorStart === -1 ? undefined : this.source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.alias(anchor ?? '', event.anchorStart, depth);
    const { nodes, bytes } = this.size;
    const { deepest } = this;
    this.size.nodes += 1;
    this.deepest = depth;
    if (depth > LIMITS.nesting) this.refuse(...TOO_DEEP);
    const node = event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event, depth + 1);
    if (anchor !== undefined) {
      const added = { nodes: this.size.nodes - nodes, bytes: this.size.bytes - bytes };
      this.anchors.set(anchor, { node, ...added, height: this.deepest - depth });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return node;
  }

  private alias(name: string, offset: number, depth: number): Node {
    this.lastOffset = offset;
    const anchor =
      this.anchors.get(name) ??
      this.fail(
        'This alias refers to an anchor that is not defined above it, or that contains the alias.',
        'Define the anchor first. If the value is a string that starts with *, quote it.',
      );
    for (const total of [this.size, this.aliased]) {
      total.nodes += anchor.nodes;
      total.bytes += anchor.bytes;
    }
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.aliased.nodes > LIMITS.aliasNodes || this.aliased.bytes > LIMITS.aliasBytes) {
      const limit = `${LIMITS.aliasNodes} values or ${inMebibytes(LIMITS.aliasBytes)}`;
      this.refuse(`Aliases expand to more than the limit of ${limit}.`, 'Use fewer or smaller aliases.');
    }
    if (this.deepest > LIMITS.nesting) this.refuse(...TOO_DEEP);
    return anchor.node;
  }

  private scalar(event: ScalarEvent): ScalarNode {
    const text = getScalarValue(this.source, event);
    const tag = event.tagStart === -1 ? '' : this.source.slice(event.tagStart, event.tagEnd);
    const isPlain = tag === '' && event.style === SCALAR_STYLE.PLAIN;
    if (event.valueStart !== -1) this.lastOffset = event.valueStart;
    if (text.length > LIMITS.textBytes) {
      const limit = inMebibytes(LIMITS.textBytes);
      this.refuse(`This string is longer than the limit of ${limit}.`, 'Kubernetes would refuse it too.');
    }
    // With a no-break space after the colon, YAML reads `key: value` as one string.
    const hasNoBreakSpace =
      isPlain && /^[\w./-]+:\u00a0/.test(text) && startsLine(this.source, this.lastOffset);
    if (hasNoBreakSpace && !this.options.lenient)
      this.fail('The key is followed by a no-break space instead of a plain space.', 'Type a plain space.');
    let value = isPlain || /^!!(int|float|bool|null)$/.test(tag) ? resolvePlain(text) : text;
    if (tag === '!!binary') value = Buffer.from(text, 'base64').toString();
    if (typeof value === 'number' && !Number.isFinite(value)) {
      this.fail(`Helm and Kubernetes cannot hold the number ${text}.`, 'Quote it if it is a string.');
    }
    this.size.bytes += text.length;
    const node: ScalarNode = { kind: 'scalar', offset: this.lastOffset, text, value };
    if (isPlain && text === '<<') this.mergeKeys.add(node);
    return node;
  }

  private collection(event: SequenceEvent | MappingEvent, depth: number): Node {
    const offset = (this.lastOffset = event.start);
    if (event.type === EVENT_ID.SEQUENCE) {
      const items: Node[] = [];
      while (!this.consumeEnd()) items.push(this.node(depth));
      return { kind: 'list', offset, items };
    }
    const map: MapNode = { kind: 'map', offset, entries: new Map() };
    const keyOffsets = new Map<string, number>();
    while (!this.consumeEnd()) {
      const key = this.node(depth);
      if (key.kind !== 'scalar') {
        this.fail('A map or a list is used as a key.', 'Quote a value that starts with {{ or [.', key.offset);
      }
      const value = this.node(depth);
      if (this.mergeKeys.has(key)) {
        this.merge(map, value, key.offset);
        continue;
      }
      if (!this.options.lenient) this.refuseSecretInKey(key, value);
      const earlierOffset = keyOffsets.get(key.text);
      if (earlierOffset !== undefined && !this.options.lenient) {
        const message = `The key ${key.text} is a duplicate of the one on line ${lineAt(this.source, earlierOffset)}.`;
        this.fail(message, 'Merge the two entries, or remove one of them.', key.offset);
      }
      keyOffsets.set(key.text, key.offset);
      map.entries.set(key.text, { key, value });
    }
    return map;
  }

  /** Refuses `{password:abc}`. YAML reads that as one key, and every finding about the key would print the secret. */
  private refuseSecretInKey({ text, offset }: ScalarNode, value: Node): void {
    if (value.kind !== 'scalar' || value.text !== '') return;
    const intended = splitBareKey([text], value.value);
    if (!intended || !mayHoldSecret([intended.key], intended.value)) return;
    const keyEnd = offset + text.length;
    const isInBraces = /^\s*[,}]/.test(this.source.slice(keyEnd, keyEnd + LOOKAHEAD_CHARACTERS));
    if (!isInBraces) return;
    const message = `The key ${intended.key} is not separated from its value.`;
    this.fail(message, 'Put a colon and a space between them.', offset);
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

/** Composer enforces the limit on nesting, because only it counts the depth that aliases add. */
const eventsOf = (source: string): Event[] => parseEvents(source, { maxDepth: Infinity });

/** Go accepts any indentation within quotes and brackets, but js-yaml does not. So a retry joins such lines. */
function eventsAsInGo(source: string): Event[] {
  try {
    return eventsOf(source);
  } catch (error) {
    try {
      // Scalars are still read from the original lines, so js-yaml must not take its fast path, which only slices them.
      return eventsOf(joinLines(source)).map((event) =>
        'fast' in event ? { ...event, fast: false } : event,
      );
    } catch {
      // The first error points at the line where an unclosed bracket breaks the syntax. Joining the lines hides that.
      throw error;
    }
  }
}

/** The non-empty documents of a YAML or JSON string. Throws an InputError. */
export function parseYaml(source: string, options: ParseOptions = {}): Node[] {
  try {
    return new Composer(source, eventsAsInGo(source), options).documents();
  } catch (error) {
    // Thousands of levels overflow the parser's stack before the composer sees them.
    if (error instanceof RangeError) throw new LimitError(...TOO_DEEP);
    throw error instanceof YAMLException ? syntaxError(source, error) : error;
  }
}

/** The single map that a settings or values file holds. A file without content gives an empty map. */
export function parseMap(source: string, options?: ParseOptions): MapNode {
  const [first = { kind: 'map', offset: 0, entries: new Map() }, second] = parseYaml(source, options);
  const refuse = (message: string, hint: string, { offset }: Node): never => {
    throw new InputError(message, hint, lineAt(source, offset));
  };
  if (second) refuse('The file holds a second document.', 'Remove the --- between them.', second);
  return first.kind === 'map'
    ? first
    : refuse('The file must hold a map.', 'Write it as `key: value` lines.', first);
}
