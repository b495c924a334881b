import { isList, isMap, sameData, valueAt, type Path } from '../data';
import { LIMITS } from '../limits';

/*
 * The part of jq with which people name fields: keys, indexes, `[]`, `?`, `|`, `,`, brackets, and `select` with `==`,
 * `!=`, `and` and `or`. A whole jq would run the repository's code.
 */

/** A result of a filter. Only a part of the input has a path. */
interface Output {
  readonly value: unknown;
  readonly path?: Path;
}

type Filter = (input: Output) => Output[];

/** The expression has something that is not implemented here. */
class UnsupportedError extends Error {}
/** jq fails for this input too. */
class JqError extends Error {}

const MAX_LENGTH = 1000;
const MAX_OUTPUTS = 1000;
const TOKEN = /"(?:[^"\\]|\\.)*"|\.?[A-Za-z_]\w*|-?\d+|[=!]=|\S/g;

const isTrue = ({ value }: Output): boolean => value !== null && value !== false;

function child({ value, path }: Output, step: string | number): Output {
  if (value !== null && !(typeof step === 'string' ? isMap(value) : isList(value))) throw new JqError();
  const key = typeof step === 'number' && step < 0 && isList(value) ? value.length + step : step;
  return { value: valueAt(value, [key]) ?? null, path: path && [...path, key] };
}

function children(input: Output): Output[] {
  const { value } = input;
  if (!isList(value) && !isMap(value)) throw new JqError();
  return (isList(value) ? [...value.keys()] : Object.keys(value)).map((step) => child(input, step));
}

function unlessJqFails(run: () => Output[]): Output[] {
  try {
    return run();
  } catch (error) {
    if (error instanceof JqError) return [];
    throw error;
  }
}

function forEach(outputs: readonly Output[], filter: Filter): Output[] {
  const results: Output[] = [];
  for (const output of outputs)
    if (results.push(...filter(output)) > MAX_OUTPUTS) throw new UnsupportedError();
  return results;
}

type Operator = (left: Filter, right: Filter) => Filter;

const pipe: Operator = (left, right) => (input) => forEach(left(input), right);
const comparing =
  (wantsEqual: boolean): Operator =>
  (left, right) =>
  (input) =>
    forEach(left(input), (a) =>
      right(input).map((b) => ({ value: sameData(a.value, b.value) === wantsEqual })),
    );
/** `and` stops at the first false, and `or` at the first true. */
const stoppingAt =
  (value: boolean): Operator =>
  (left, right) =>
  (input) =>
    forEach(left(input), (a) =>
      isTrue(a) === value ? [{ value }] : right(input).map((b) => ({ value: isTrue(b) })),
    );

/** Ordered by precedence, the lowest first. */
const OPERATORS: readonly (readonly [token: string, operator: Operator])[] = [
  ['|', pipe],
  [',', (left, right) => (input) => [...left(input), ...right(input)]],
  ['or', stoppingAt(true)],
  ['and', stoppingAt(false)],
  ['==', comparing(true)],
  ['!=', comparing(false)],
];

class Parser {
  private readonly tokens: string[];
  private steps = 0;

  public constructor(expression: string) {
    if (expression.length > MAX_LENGTH) throw new UnsupportedError();
    this.tokens = expression.match(TOKEN) ?? [];
  }

  public parse(): Filter {
    const filter = this.expression(0);
    if (this.tokens.length > 0) throw new UnsupportedError();
    return filter;
  }

  private take(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() !== undefined;
  }

  private expect(token: string): void {
    if (!this.take(token)) throw new UnsupportedError();
  }

  private expression(depth: number, level = 0): Filter {
    const [token, operator] = OPERATORS[level] ?? [];
    if (token === undefined || !operator) return this.term(depth);
    let filter = this.expression(depth, level + 1);
    while (this.take(token)) filter = operator(filter, this.expression(depth, level + 1));
    return filter;
  }

  private term(depth: number): Filter {
    let filter = this.start(depth);
    for (let step; (step = this.step());) filter = pipe(filter, step);
    return (input) => {
      // Nested filters multiply their work.
      if ((this.steps += 1) > MAX_OUTPUTS * 10) throw new UnsupportedError();
      return filter(input);
    };
  }

  private start(depth: number): Filter {
    if (this.tokens[0]?.startsWith('.')) {
      if (!this.tokens[1]?.startsWith('"') && this.take('.') && this.tokens[0]?.startsWith('.'))
        throw new UnsupportedError();
      return (input) => [input];
    }
    const isSelect = this.take('select');
    if (isSelect || this.tokens[0] === '(') {
      if (depth > LIMITS.nesting) throw new UnsupportedError();
      this.expect('(');
      const inner = this.expression(depth + 1);
      this.expect(')');
      return isSelect ? (input) => inner(input).flatMap((result) => (isTrue(result) ? input : [])) : inner;
    }
    const value = this.literal();
    return () => [{ value }];
  }

  private step(): Filter | undefined {
    let filter: Filter = children;
    const [token = ''] = this.tokens;
    if (!token.startsWith('.') && token !== '[') return undefined;
    this.tokens.shift();
    const isBracket = token === '[' || (token === '.' && this.take('['));
    if (!isBracket || !this.take(']')) {
      const key = token.length > 1 ? token.slice(1) : this.literal();
      if (typeof key !== 'string' && typeof key !== 'number') throw new UnsupportedError();
      if (isBracket) this.expect(']');
      filter = (input) => [child(input, key)];
    }
    return this.take('?') ? (input) => unlessJqFails(() => filter(input)) : filter;
  }

  private literal(): unknown {
    try {
      return JSON.parse(this.tokens.shift() ?? '');
    } catch {
      throw new UnsupportedError();
    }
  }
}

/** The fields that `del(EXPRESSION)` deletes, which is none if jq fails. Undefined if the expression cannot be evaluated. */
export function jqPaths(expression: string, value: unknown): Path[] | undefined {
  try {
    const outputs = unlessJqFails(() => new Parser(expression).parse()({ value, path: [] }));
    const paths = outputs.flatMap(({ path }) => (path?.length ? [path] : []));
    return paths.length === outputs.length ? paths : undefined;
  } catch (error) {
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

/** The path under which all matches of an expression lie. It is empty if the start of the expression does not tell. */
export function jqScope(expression: string): Path {
  if (expression.includes(',') || expression.includes('//')) return [];
  return /^(?:\.\w+)+(?=\[|\s*\|)/.exec(expression)?.[0].split('.').slice(1) ?? [];
}
