import { forEachScalar, type Path } from './data';
import { encodingsOf } from './encodings';
import { findSecrets, joinedAt, mayHoldSecret, MIN_SECRET_LENGTH, withoutUrlCredentials } from './secrets';
import { HIDDEN } from './text';

/** The values that only a render could clear: a chart may put any of them into a Secret. */
export function possibleSecrets(values: unknown): string[] {
  const texts: string[] = [];
  const add = (path: Path, scalar: unknown): void => {
    if (mayHoldSecret(path, scalar)) texts.push(String(scalar));
  };
  forEachScalar(values, (scalar, path) => {
    const joined = joinedAt(path, scalar);
    if (joined) add([joined.key], joined.value);
    else add(path, scalar);
  });
  return texts;
}

/** Parsers quote the piece of a value at which they stopped, and cut it short. */
const QUOTED = /(?<=(['"`]))[^'"`\n]{4,}?(?=(\.\.\.)?\\?\1)/g;
/** A word that is no word of the message's own. */
const ODD_WORD = /\b(?=\w*(\d[a-z]|[a-z]\d))\w{4,}/gi;
/** A value that starts with `*` and is not quoted is read as an alias. */
const ANCHOR = /(?<=anchor \\?')[^'\\]+/g;

function withoutForms(text: string, forms: readonly string[]): string {
  // Letter by letter, so that positions agree.
  const lower = text.replace(/\p{Lu}/gu, (letter) => letter.toLowerCase().slice(0, letter.length));
  const isHidden = new Uint8Array(text.length);
  for (const form of forms) {
    for (let at = lower.indexOf(form); at !== -1; at = lower.indexOf(form, at + form.length))
      isHidden.fill(1, at, at + form.length);
  }
  return text.replace(/./gs, (unit, at: number) => (!isHidden[at] ? unit : isHidden[at - 1] ? '' : HIDDEN));
}

/** For another program's message: hides the secrets of `data`, and the `uncleared` texts, whole, encoded or in part. */
export function hideSecrets(text: string, data: unknown, uncleared: readonly string[] = []): string {
  const secrets = [...findSecrets(data).map((one) => one.text), ...uncleared];
  const lines = secrets.flatMap((secret) => secret.split('\n').map((line) => line.trim()));
  const forms = [...secrets.flatMap(encodingsOf), ...lines].filter((one) => one.length >= MIN_SECRET_LENGTH);
  const hidePiece = (piece: string): string =>
    secrets.some((secret) => secret.includes(piece)) ? HIDDEN : piece;
  const whole = [...secrets, ...forms].map((one) => one.toLowerCase());
  return withoutForms(withoutUrlCredentials(text), whole)
    .replace(ANCHOR, HIDDEN)
    .replace(QUOTED, hidePiece)
    .replace(ODD_WORD, hidePiece);
}
