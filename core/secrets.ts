import { forEachScalar, textAt, valueAt, type Path } from './data';
import { isName, suggestsSecret } from './harmless';
import { isStandIn } from './stand-ins';
import { HIDDEN, splitJoinedKey } from './text';

/** Shorter strings occur everywhere by coincidence. */
export const MIN_SECRET_LENGTH = 4;

/** The formats of well-known tokens and keys, except for the examples in manuals, with `xxx`, `EXAMPLE` or dots. */
const KNOWN_FORMS =
  /-----BEGIN [A-Z ]*PRIVATE KEY(?!-----\s{0,80}(\.{3}|[<{$]))|\b(AKIA|ASIA)(?!X{8}|\w{9}EXAMPLE)[0-9A-Z]{16}\b|\b(gh[pousr]|github_pat)_(?![xX]{8})\w{30}|\bglpat-(?![xX]{8})[\w-]{20}|\bxox[abprs]-(?![xX]{4}|your)[\w-]{10}|AGE-SECRET-KEY-1|LS0tLS1CRUdJTi(BQUklWQVRF|BSU0EgUFJJVkFURS|BFQyBQUklWQVRF)/;
const SECRET_WORD = /pass|pwd|token|key|secret|credential/i;
const SECRET_KEY =
  /(pass(word|wd|phrase)|(mysql|db|database|admin|root|user|smtp)_(pwd|pass)|(^|_|auth|api|access)token|api_?key|(^|_)private_?key|secret_?access_?key|(client|chap|shared|consumer)_?secret)$/;
/** These keys hold a secret in some charts. In other charts they hold the name of a Secret or of one of its keys. */
const AMBIGUOUS_KEY =
  /(^|_)(secret_?key|access_?key|secret|credentials?|(encryption|admin|user|account)_key|pass)$/;
/** The values below such a key are the names of Secrets and of their keys, and not their content. */
const REFERENCE_KEY =
  /existing|(^|_)(refs?|keys|from(_secrets?)?|key_mapping|secret_names?)$|^(use|create|enable|auto\w*)_/;
const SECRET_NAME = /^[a-z][a-z\d-]*-(secrets?|credentials|creds)$/;
/** These match `key: value` as a line of its own, and `key=value` and `"key": "value"` anywhere. */
const ASSIGNMENTS = [
  /^[ \t"-]*(?<key>[A-Za-z][\w.-]{0,80})"?[ \t]*[:=][ \t]*(?<quote>["']?)(?<value>[^\s"'|>{[#][^\s"']*)["']?[,;]?[ \t]*$/gm,
  /(?<![\w.])(?<key>[A-Za-z][\w.-]{0,80})=(?<value>[^\s"',;&()[\]]+)(?=$|[\s,;&])/g,
  /"(?<key>[\w.-]{1,80})":\s*(?<quote>")(?<value>[^"]+)"/g,
];
/** A declaration, an import or a call shows that a text is a program, where a word without quotes is a variable. */
const PROGRAM =
  /\b(const|let|var|local) \w+ = |\b(def|func|function) \w*\(|^[ \t]*import \w|\w\(([^\n]{0,200}(\);?|[({,]))?$/m;
/** What a shell expands, a pattern, a call or a lookup, or the field of an object. */
const EXPRESSION =
  /^[$`\\]|^(\.[*+]|\?|%\w)|^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(\??\.[A-Za-z_]+)*\??\.\w*(pass|token|key|secret)[a-z_]*[,;]?$/i;
const HTTP_CREDENTIAL = /\b(Bearer|Basic) (?=[\w.+/=-]*[\d=])[\w.+/=-]{12,}/;

const toWords = (key: string): string =>
  key
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-./]/g, '_')
    .toLowerCase();

function looksRandom(text: string): boolean {
  return (
    /^[\w+/=]{20,}$/.test(text) &&
    /\d/.test(text) &&
    /[a-z]/i.test(text) &&
    !/^[A-Z\d]+(_[A-Z\d]+){1,99}$|^[a-z\d]+(_[a-z\d]+){1,99}$/.test(text)
  );
}

/** Whether a URL holds a password, or a token in the place of its user. */
export function hasUrlCredentials(text: string): boolean {
  const [, user = '', password] = /:\/\/([^\s/:@]*)(?::([^\s/@]+))?@/.exec(text) ?? [];
  return password === undefined
    ? looksRandom(user) || KNOWN_FORMS.test(user)
    : !isStandIn(password) && !/^(\{|pass(word)?$|\*+$)/i.test(password);
}

/** Whether a string contains a token or a key in a well-known format. */
export const hasSecretForm = (text: string): boolean => KNOWN_FORMS.test(text) || HTTP_CREDENTIAL.test(text);

/** Whether a string that has no key may be a secret, and should be left out of a message. */
export function mayBeSecret(text: string): boolean {
  return KNOWN_FORMS.test(text) || hasUrlCredentials(text) || looksRandom(text);
}

function isSecretUnder(key: string, text: string): boolean {
  if (!SECRET_WORD.test(key) || text === '' || isStandIn(text)) return false;
  const words = toWords(key);
  if (REFERENCE_KEY.test(words) || words.startsWith('checksum')) return false;
  // An annotation such as `vault.hashicorp.com/agent-inject-secret-password` says where a secret is.
  if (/\/[^-._/]*[-._]/.test(key) && isName(text)) return false;
  if (words.endsWith('secret') && SECRET_NAME.test(text)) return false;
  return SECRET_KEY.test(words) || (AMBIGUOUS_KEY.test(words) && looksRandom(text));
}

/** The name of a scalar is its key. If that key is `value`, it is the `name` beside it, or else the parent key. */
function nameOf(root: unknown, path: Path): string {
  const key = String(path.at(-1));
  return key === 'value' ? (textAt(valueAt(root, path.slice(0, -1)), 'name') ?? String(path.at(-2))) : key;
}

/** Whether a string contains a secret, regardless of its key. */
function showsSecret(text: string): boolean {
  if (hasSecretForm(text) || (text.includes('@') && hasUrlCredentials(text))) return true;
  // Secrets are often embedded in configuration files, arguments and mount options.
  if (!SECRET_WORD.test(text)) return false;
  const assignments = ASSIGNMENTS.flatMap((pattern) => [...text.matchAll(pattern)]);
  const isProgram = PROGRAM.test(text);
  return assignments.some(({ groups: { key = '', quote, value = '' } = {}, index }) => {
    // A shell's variables and flags take literal values without quotes.
    const isForShell = /^[A-Z\d_]+$/.test(key) || text[index - 1] === '-';
    const isVariable = !quote && isProgram && !isForShell && /^[A-Za-z_][\w.]*[,;]?$/.test(value);
    const isExpression = quote
      ? /^\$\{?[\w@]+\}?$/.test(value) && !looksRandom(value.slice(1))
      : EXPRESSION.test(value);
    // The default in `${NAME:-default}` is a literal.
    return (
      !isVariable && (!isExpression || value.includes(':-')) && isSecretUnder(key, value.replace(/[,;]$/, ''))
    );
  });
}

export const isText = (scalar: unknown): scalar is string | number | bigint =>
  ['string', 'number', 'bigint'].includes(typeof scalar);

/** Splits a key that has no value, such as `password:abc`, into the key and the value that were meant. */
export function splitBareKey(path: Path, scalar: unknown): ReturnType<typeof splitJoinedKey> {
  return scalar === null ? splitJoinedKey(String(path.at(-1))) : undefined;
}

/** Whether the scalar at `path` is a literal token, password or private key. */
export function isSecret(root: unknown, path: Path, scalar: unknown): boolean {
  const joined = splitBareKey(path, scalar);
  if (joined) return isSecretUnder(joined.key, joined.value) || showsSecret(joined.value);
  if (!isText(scalar)) return false;
  const text = String(scalar);
  if (showsSecret(text)) return true;
  if (!isSecretUnder(nameOf(root, path), text) || isStandIn(text, path)) return false;
  return looksRandom(text) || !path.slice(0, -1).some((step) => REFERENCE_KEY.test(toWords(String(step))));
}

export function findSecrets(root: unknown): { readonly path: Path; readonly text: string }[] {
  const secrets: { path: Path; text: string }[] = [];
  forEachScalar(root, (scalar, path) => {
    if (isSecret(root, path, scalar))
      secrets.push({ path: [...path], text: splitBareKey(path, scalar)?.value ?? String(scalar) });
  });
  return secrets;
}

/** Keys that end in one of these words are plain settings, and so is everything in the maps of SETTING_MAP. */
const SETTING_KEY =
  /(^|_)(names?|namespace|image|repository|registry|tag|digest|version|class|type|kind|mode|modes|policy|strategy|level|format|size|count|replicas|port|host|hosts|hostname|server|domain|share|path|dir|region|zone|provisioner|driver|protocol|schedule|timeout|interval|override)$|^existing_/;
const SETTING_MAP = /^(resources|tolerations|affinity|nodeSelector|mountOptions)$|(labels|securityContext)$/i;
/** A quantity or duration, a version, or an address. */
const SETTING_VALUE = /^(\d{1,5}(\.\d+)?([KMGTP]i?|[mshd%]|ms)?|v?\d+(\.\d+){2,3}(\/\d+)?|true|false)$/;

/** Whether a value may be a secret. Any value may be, unless its key or its form shows that it is a plain setting. */
export function mayHoldSecret(path: Path, scalar: unknown): boolean {
  if (!isText(scalar)) return false;
  const text = String(scalar);
  const keys = path.filter((step) => typeof step === 'string');
  const key = keys.at(-1) ?? '';
  if (isSecretUnder(key, text) || showsSecret(text) || looksRandom(text.replaceAll('/', '-'))) return true;
  if (text.length < MIN_SECRET_LENGTH || SETTING_VALUE.test(text)) return false;
  return !SETTING_KEY.test(toWords(key)) && !keys.some((step) => SETTING_MAP.test(step));
}

/** Hides the password or token in each URL of a text, in the place of the user or in the query. */
export function withoutUrlCredentials(text: string): string {
  if (!text.includes('://')) return text;
  const isPublicUser = (match: string): boolean => /^:\/\/([a-z][a-z._-]{0,19}\d?|\(hidden\))@$/i.test(match);
  return text
    .replace(/:\/\/([^\s/"]{1,2000}|[\w.-]{1,200}:(?!\d+\/)[^\s@"]{1,200})@/g, (match) =>
      isPublicUser(match) ? match : `://${HIDDEN}@`,
    )
    .replace(/(?<=[?&;])([\w.-]+)=(?!\(hidden\))[^\s&"'`]+/g, (match, key: string) =>
      suggestsSecret(key) ? `${key}=${HIDDEN}` : match,
    );
}
