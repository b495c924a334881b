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
  // Go gives up past 64 bits. Decimal digits then pass as a float, which is why they are kept.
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

/** The string that Helm makes of a map key. Fractions pass through a 32-bit float on the way. */
export function keyText(value: Scalar, source: string): string {
  if (typeof value !== 'number' || INTEGER.test(source.replaceAll('_', ''))) return String(value);
  const single = Math.fround(value);
  const shortest = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(single.toPrecision(digits)));
  const number = shortest.find((candidate) => Math.fround(candidate) === single) ?? single;
  const isPlain = number === 0 || (Math.abs(number) >= 1e-4 && Math.abs(number) < 1e6);
  return isPlain ? String(number) : number.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}
