import { forEachScalar } from './data';
import { mask } from './masking';
import { FREE_TEXT, placeAt } from './place';
import { findSecrets, splitBareKey, MIN_SECRET_LENGTH, withoutUrlCredentials } from './secrets';
import { HIDDEN } from './text';

type Encoder = (text: string) => string | string[];

const hexOf = (text: string): string => Buffer.from(text).toString('hex');
const percent = (text: string): string => hexOf(text).replace(/../g, '%$&');
const json = (text: string): string => JSON.stringify(text).slice(1, -1);
const HTML: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': '#34', "'": '#39' };

/**
 * The base64 of a string inside a longer string, such as `user:password`, depends on its offset. This gives the part that
 * is certain for each of the three offsets.
 */
function base64Cores(text: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + text);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

function base32(text: string): string {
  const bits = Array.from(Buffer.from(text), (byte) => byte.toString(2).padStart(8, '0')).join('');
  const letter = (five: string): string => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.charAt(parseInt(five, 2));
  return (bits.match(/.{5}/g) ?? []).map(letter).join('');
}

/** The encodings that Helm's template functions and error messages apply to a string. */
const ENCODERS: readonly Encoder[] = [
  (text) => text,
  (text) => text.replace(/[^\w.~ -]+/g, percent).replaceAll(' ', '+'),
  (text) => text.replace(/[^\w.~-]+/g, percent),
  json,
  (text) => json(text).replace(/[<>&]/g, (sign) => `\\u00${hexOf(sign)}`),
  (text) => text.replace(/[<>&"']/g, (sign) => `&${HTML[sign]};`),
  (text) => text.replace(/['\\]/g, '\\$&'),
  (text) => text.replaceAll("'", "''"),
  (text) => Buffer.from(text).toString('base64'),
  (text) => Buffer.from(text).toString('base64url'),
  base64Cores,
  base32,
  hexOf,
];

/** A longer string, such as a whole file, is recognized by its beginning. */
const MAX_ENCODED = 1024;

/** A string as it is, encoded once and encoded twice. The results are in lower case, to be searched for in lower case. */
export function encodingsOf(text: string): string[] {
  const encode = (texts: Iterable<string>): Set<string> =>
    new Set([...texts].flatMap((unencoded) => ENCODERS.flatMap((encoder) => encoder(unencoded))));
  const forms = [text, ...encode(encode([text.trim().slice(0, MAX_ENCODED)]))];
  return [...new Set(forms.map((form) => form.toLowerCase()))];
}

/** The values that may be secrets. A chart may put any of them into a Secret, and only rendering it shows which. */
export function possibleSecrets(values: unknown): string[] {
  const texts: string[] = [];
  forEachScalar(values, (scalar, path) => {
    const joined = splitBareKey(path, scalar);
    const value = joined?.value ?? scalar;
    const place = joined ? { ...FREE_TEXT, key: joined.key } : placeAt(values, path, FREE_TEXT);
    if (mask(value, place) !== value && String(value).length >= MIN_SECRET_LENGTH) texts.push(String(value));
  });
  return texts;
}

/** Parsers quote the piece of a value at which they stopped, and cut it short. */
const QUOTED = /(?<=(['"`]))[^'"`\n]{4,}?(?=(\.\.\.)?\\?\1)/g;
/** A word that mixes letters and digits is likely part of a value, and not of the message around it. */
const ODD_WORD = /\b(?=\w*(\d[a-z]|[a-z]\d))\w{4,}/gi;
/** A value that starts with `*` and is not quoted is read as an alias. */
const ANCHOR = /(?<=anchor \\?')[^'\\]+/g;

function withoutForms(text: string, forms: readonly string[]): string {
  // Each letter is lowered by itself and keeps its length, so that the positions in both strings agree.
  const lowerCase = text.replace(/\p{Lu}/gu, (letter) => letter.toLowerCase().slice(0, letter.length));
  const isHidden = new Uint8Array(text.length);
  for (const form of forms) {
    for (let at = lowerCase.indexOf(form); at !== -1; at = lowerCase.indexOf(form, at + form.length))
      isHidden.fill(1, at, at + form.length);
  }
  return text.replace(/./gs, (unit, at: number) => (!isHidden[at] ? unit : isHidden[at - 1] ? '' : HIDDEN));
}

/** Removes the secrets in `data` and `otherSecrets` from another program's message, even if they are encoded or truncated. */
export function hideSecrets(text: string, data: unknown, otherSecrets: readonly string[] = []): string {
  const secrets = [...findSecrets(data).map((secret) => secret.text), ...otherSecrets];
  const lines = secrets.flatMap((secret) => secret.split('\n').map((line) => line.trim()));
  const forms = [...secrets.flatMap(encodingsOf), ...lines].filter(
    (form) => form.length >= MIN_SECRET_LENGTH,
  );
  const hidePiece = (piece: string): string =>
    secrets.some((secret) => secret.includes(piece)) ? HIDDEN : piece;
  const whole = [...secrets, ...forms].map((form) => form.toLowerCase());
  return withoutForms(withoutUrlCredentials(text), whole)
    .replace(ANCHOR, HIDDEN)
    .replace(QUOTED, hidePiece)
    .replace(ODD_WORD, hidePiece);
}
