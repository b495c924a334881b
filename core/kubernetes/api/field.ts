import { getOwn, isList, isMap, type Path } from '../../data';
import { suggestion } from '../../suggest';
import { NAME_FORMS } from '../name-forms';
import type { SchemaMismatch } from '../schema-mismatches';

/** A place in an object, which may be unset. Its checks pass over an unset field, and collect what they refuse. */
export class Field {
  public constructor(
    public readonly value: unknown,
    public readonly path: Path,
    private readonly refusals: SchemaMismatch[],
  ) {}

  /** Kubernetes does not tell an empty string or list from an absent one. */
  public get isSet(): boolean {
    const { value } = this;
    return isList(value) ? value.length > 0 : value !== undefined && value !== null && value !== '';
  }

  public get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  /** NaN if it is no number, so that every comparison with it is false. */
  public get number(): number {
    return typeof this.value === 'number' || typeof this.value === 'bigint' ? Number(this.value) : NaN;
  }

  public get key(): string {
    return String(this.path.at(-1));
  }

  public get items(): Field[] {
    const items = isList(this.value) ? this.value : [];
    return items.map((item, index) => new Field(item ?? {}, [...this.path, index], this.refusals));
  }

  public get entries(): Field[] {
    return Object.keys(isMap(this.value) ? this.value : {}).map((key) => this.at(key));
  }

  public at(key: string, ...below: string[]): Field {
    const value = isMap(this.value) ? getOwn(this.value, key) : undefined;
    return below.reduce(
      (field, step) => field.at(step),
      new Field(value, [...this.path, key], this.refusals),
    );
  }

  /** `description` is the rest of a sentence that begins with the field's name. */
  public refuse(description: string, hint: string): void {
    this.refusals.push({ kind: 'invalid', path: this.path, value: this.value, description, hint });
  }

  /** Refuses the value, which a message may then show. */
  public refuseValue(description: string, hint: string, value = this.value): void {
    this.refusals.push({ kind: 'invalid', path: this.path, value, description, hint, isShown: true });
  }

  public require(hint = 'Set it.'): this {
    const description = 'is required, and missing';
    if (!this.isSet) this.refusals.push({ kind: 'missing', path: this.path, description, hint });
    return this;
  }

  public forbid(when: string): void {
    if (this.isSet) this.refuse(`is not allowed ${when}`, 'Remove it.');
  }

  public hasForm(form: keyof typeof NAME_FORMS, text = this.text): void {
    const { test, allowed } = NAME_FORMS[form];
    if (text !== '' && !test(text)) this.refuseValue('has the wrong form', `Use ${allowed}.`, text);
  }

  public keyHasForm(form: keyof typeof NAME_FORMS): void {
    const { test, allowed } = NAME_FORMS[form];
    if (!test(this.key))
      this.refusals.push({
        kind: 'invalid',
        path: this.path,
        value: this.key,
        description: 'has a key of the wrong form',
        hint: `Use ${allowed}.`,
      });
  }

  public isOneOf(allowed: readonly string[]): void {
    if (this.text !== '' && !allowed.includes(this.text))
      this.refuseValue('is none of the values that are allowed', suggestion(this.text, allowed));
  }

  public isWithin(least: number, most = Infinity): void {
    const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
    if (this.number < least || this.number > most)
      this.refuseValue(`must be ${range}`, 'Keep it within that limit.');
  }

  /** Refuses a map that sets several of these keys, or none. */
  public hasOneOf(keys: readonly string[]): void {
    if (!this.isSet) return;
    const present = keys.filter((key) => this.at(key).isSet);
    if (present.length > 1)
      this.refuse(`sets ${present.join(' and ')}, which exclude each other`, 'Keep one of them.');
    if (present.length > 0) return;
    const hint = `Set one of: ${keys.slice(0, 8).join(', ')}${keys.length > 8 ? ', …' : '.'}`;
    this.refusals.push({ kind: 'missing', path: this.path, description: 'lacks its source or action', hint });
  }

  /** A path inside a volume. */
  public isRelativePath(): void {
    if (this.text.startsWith('/'))
      this.refuseValue('must be a relative path', 'Leave out the leading slash.');
    else this.hasNoBackstep();
  }

  public isAbsolutePath(): void {
    if (this.text !== '' && !this.text.startsWith('/'))
      this.refuseValue('must be an absolute path', 'Start it with a slash.');
  }

  public hasNoBackstep(): void {
    if (this.text.split('/').includes('..'))
      this.refuseValue('must not contain ..', 'Write the path without it.');
  }

  /** A port by its number or its name. */
  public isPort(): void {
    this.isWithin(1, 65_535);
    if (/^\d+$/.test(this.text))
      this.refuseValue('is a number in quotes, and so the name of a port', 'Remove the quotes.');
    else this.hasForm('port');
  }
}

/** Refuses each field that repeats an earlier one. A field with an empty identity is passed over. */
export function refuseRepeats(
  fields: readonly Field[],
  identityOf = (field: Field): string => field.text,
): void {
  const seen = new Set<string>();
  for (const field of fields) {
    const identity = identityOf(field);
    if (identity !== '' && seen.has(identity))
      field.refuseValue('is given twice', 'Give each only once.', identity);
    seen.add(identity);
  }
}
