type Encoder = (text: string) => string | string[];

const hexOf = (text: string): string => Buffer.from(text).toString('hex');
const percent = (text: string): string => hexOf(text).replace(/../g, '%$&');
const json = (text: string): string => JSON.stringify(text).slice(1, -1);
const HTML: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': '#34', "'": '#39' };

/** Inside a longer text, such as `user:password`, base64 depends on the offset. These are the parts that do not. */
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

/** What the functions of Helm's templates, and its error messages, make of a text. */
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

/** Of a longer text, such as a whole file, the beginning is enough to know it by. */
const MAX_ENCODED = 1024;

/** A text in the usual encodings, one or two deep. All is in lower case, to be looked for in lower case. */
export function encodingsOf(text: string): string[] {
  const encode = (texts: Iterable<string>): Set<string> =>
    new Set([...texts].flatMap((one) => ENCODERS.flatMap((encoder) => encoder(one))));
  const forms = [text, ...encode(encode([text.trim().slice(0, MAX_ENCODED)]))];
  return [...new Set(forms.map((form) => form.toLowerCase()))];
}
