import { getOwn } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { KEYWORDS, SHARED_NAMES, STAND_INS, UNSTABLE_NAMES } from './go-functions';

export interface Translation {
  /** A template that does in Helm what the original does in the ApplicationSet controller. */
  readonly text: string;
  /** The paths of the parameters that the template always reads, whichever branches it takes. */
  readonly needs: readonly (readonly string[])[];
}

const NAME = String.raw`[\p{L}_][\p{L}\p{Nd}_]*`;
const TOKEN = new RegExp(
  [
    String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60[^\x60]*\x60`,
    String.raw`[-+]?\.?\d(?:[eEpP][-+]|[\w.])*`,
    String.raw`\$[\p{L}\p{Nd}_]*|${NAME}|:=|[.=,|()]`,
  ].join('|'),
  'uy',
);
const FIELDS = new RegExp(String.raw`(?:\.${NAME})+`, 'uy');
const OPENING = /\{\{(?:-[ \t\r\n])?/y;
const CLOSING = /(?:[ \t\r\n]-)?\}\}/y;
const COMMAND_END = /[|)]|-?\}\}/y;
const SPACE = /(?:[ \t\r\n](?!-\}\}))*/y;
const NEXT_IS_END = new RegExp(String.raw`[ \t\r\n]*(?:${COMMAND_END.source})`, 'y');

/**
 * Translates an ApplicationSet's Go template for Helm. It rewrites only function names and fields. Most syntax errors
 * are left for Go to report.
 */
export class Translator {
  private readonly needs: string[][] = [];
  private position = 0;
  private hasBranched = false;

  public constructor(
    private readonly source: string,
    /** The entry of `goTemplateOptions` that says what a missing key gives. */
    private readonly option: string,
    /** A prefix for the templates that the source defines, so that their names differ from other sources' names. */
    private readonly prefix: string,
  ) {}

  /** Throws an UncheckedError, or an InputError whose message is only a clause. */
  public translate(): Translation {
    let text = '';
    for (let start; (start = this.source.indexOf('{{', this.position)) !== -1;) {
      text += this.source.slice(this.position, start);
      this.position = start;
      text += this.take(OPENING) + (this.comment() || this.pipeline(0));
      text += this.take(CLOSING) || this.refuse('an action is not closed');
    }
    return { text: text + this.source.slice(this.position), needs: this.needs };
  }

  private peek(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    return pattern.exec(this.source)?.[0] ?? '';
  }

  private take(pattern: RegExp): string {
    const token = this.peek(pattern);
    this.position += token.length;
    return token;
  }

  private refuse(reason: string): never {
    const hint = 'Write Go template syntax, as in {{ .name }} or {{ index . "odd-name" }}.';
    throw new InputError(reason, hint);
  }

  private comment(): string {
    if (!this.source.startsWith('/*', this.position)) return '';
    const end = this.source.indexOf('*/', this.position + 2);
    if (end === -1) this.refuse('a comment is not closed');
    this.position = end + 2;
    return '/* */';
  }

  private pipeline(depth: number): string {
    if (depth > LIMITS.nesting) this.refuse(`brackets nest deeper than ${LIMITS.nesting} levels`);
    let text = this.command(depth, false);
    while (this.take(/\|/y)) text += `|${this.command(depth, true)}`;
    return text;
  }

  private command(depth: number, isPiped: boolean): string {
    let [text, suffix, previous, isHead] = [this.take(SPACE), '', '', true];
    while (!this.peek(NEXT_IS_END)) {
      const token = this.peek(FIELDS) ? '' : this.take(TOKEN) || this.refuse(this.unexpected());
      const standIn = isHead ? getOwn(STAND_INS, token) : undefined;
      if (standIn) suffix = ` | ${standIn}`;
      if (/^(define|template|block)$/.test(previous) && /^["`]/.test(token))
        text += token.slice(0, 1) + this.prefix + token.slice(1);
      else text += standIn ? 'list' : this.operand(token, depth, isHead, isPiped);
      isHead = KEYWORDS.has(token) || token.endsWith('=') || /^(template|block)$/.test(previous);
      previous = token;
      text += this.take(SPACE);
    }
    return text + suffix + this.take(SPACE);
  }

  private unexpected(): string {
    const character = this.source[this.position];
    return character === undefined ? 'an action is not closed' : `an action has a stray ${character}`;
  }

  private operand(token: string, depth: number, isHead: boolean, isPiped: boolean): string {
    if (/^[\p{L}_]/u.test(token)) this.checkName(token);
    const receiver =
      token === '('
        ? `(${this.pipeline(depth + 1)}${this.take(/\)/y) || this.refuse('a bracket is not closed')}`
        : token;
    const fields = /^(?:$|[$(])/.test(token) ? this.take(FIELDS) : '';
    const isMethodCall = isHead && (isPiped || !this.peek(NEXT_IS_END));
    if (fields === '' || isMethodCall || this.option === 'missingkey=zero') return receiver + fields;
    const keys = fields.slice(1).split('.');
    if (!this.hasBranched && (token === '' || token === '$')) this.needs.push(keys);
    // A bracket around each step lets a missing key pass, which is otherwise an error in Helm.
    const value = keys.reduce((inner, key) => `(${inner}).${key}`, `$_receiver := ${receiver || '.'}`);
    const isStrict = this.option === 'missingkey=error';
    const absentArguments = [isStrict, '$_receiver', ...keys.map((key) => `"${key}"`)];
    return `(ternary nil ${value} (include "absent" (list ${absentArguments.join(' ')}) | eq "absent"))`;
  }

  private checkName(name: string): void {
    this.hasBranched ||= KEYWORDS.has(name) || name === 'and' || name === 'or';
    if (UNSTABLE_NAMES.has(name))
      throw new UncheckedError(
        `A template of the ApplicationSet calls ${name}, whose result changes each time.`,
      );
    if (getOwn(STAND_INS, name)) this.refuse(`${name} is given no argument`);
    if (!KEYWORDS.has(name) && !SHARED_NAMES.has(name)) this.refuse(`function "${name}" not defined`);
  }
}
