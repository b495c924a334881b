import type { Path } from './data';

const REFERENCES = [
  // A variable or a template. Only the start is matched, because the string may be cut off at a space.
  /^(\$(__\w+)?[{(]|\{[{%]|<%|<path:|\(\()|\$(__\w+)?\{.{1,200}\}|\$\(.{1,200}\)|\{\{.{1,200}\}\}|<path:/,
  /^(<.*>|<[a-z]+|\[\[.*\]\]|\{\$?[\w./]*\}|%\(?\w*\)?s|[%#]\{[\w.:-]+\}#?|(__|%|@@?)[A-Z][A-Z\d_]*\2)$/,
  // A variable by its name, or Argo CD's `$secret:key`.
  /^\$\$?([A-Z_][A-Z\d_]*|[a-z_]+|[a-z]+(Password|Token|Key|Secret)|[\w-]+[.:][\w.:-]+)$|^[A-Z]+(_[A-Z]+){1,99}$/,
  // A key of the Secret of Argo CD's notifications.
  /^\$[a-z]+(-[a-z]+([A-Z][a-z]+)*)+$/,
  // A program's own way to read its environment.
  /^(%?env[([]["']?[\w:]+["']?[)\]]%?|(process\.)?env[.:][a-z_]+|os\.environ\/\w+)$|^!(secret|env|env_var) /i,
  // An address in a secret store.
  /^((secret)?ref\+|(>>)?(vault|bao):|arn:|file:[./]|gcp:secretmanager:|projects\/[\w-]+\/secrets\/|@Microsoft\.KeyVault\()/i,
  /^(op|awssm|gcpsm|sm|ssm|azurekeyvault|berglas|doppler|infisical|secret|k8s|env):\/\/|^[\w-]+@azurekeyvault/,
  // A key of a Secret.
  /^[\w-]+\.(key|pem|txt|json)$|^[a-z][a-z\d-]*\/[A-Z]+(_[A-Z]+)+$|^[a-z][\w-]*(\/[\w-]+)+#[a-zA-Z_-]+$/,
];

/** Matches values that are encrypted by SOPS, Jasypt, EJSON, Spring, Sealed Secrets, Ansible Vault, age or PGP. */
const ENCRYPTED =
  /^(ENC[[(]|EJ\[1:|\{cipher\}|Ag[A-Za-z\d+/]{200}|\$ANSIBLE_VAULT;|-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE))/;

const MARKED_PLACEHOLDER =
  /^(\[[a-zA-Z][a-zA-Z _-]*\]|AKIA(X{16}|\w{9}EXAMPLE)|-----BEGIN [A-Z ]+-----\s+\.{3}\s+-----END [A-Z ]+-----)$/;
const NOUN = '(pass(word)?|token|(api ?)?key|secret|value)';
/** These patterns are matched against the text as lower-case words with one space between them. */
const PLACEHOLDERS = [
  // A switch, or a mark that the value is left out.
  '(true|false|yes|no|none|null|on|off|enabled|disabled|required|optional|n/a|todo|tbd|fixme|(un|not ?)(set|used|needed|required)|no ?auth|([a-z]+ ){0,2}no key required|redacted|[*?.…]*)',
  '([a-z]{2,6} )?x{3,}( x{3,}){0,9}',
  // A request to fill it in.
  '(please ?)?(change|replace|fill|set|override) ?(me|it|this)( (in|please|later|in prod(uction)?)| ?123)?!?',
  'to ?be ?(changed|replaced|set|filled)',
  `([a-z]+ )?(your|insert|enter|(replace|change) (me )?(with|to))( [a-z]+){0,3} ?${NOUN}( here)?`,
  `([a-z]+ ){0,2}${NOUN} (goes )?here`,
  // A string that says that it is not the real secret.
  `(placeholder|dummy|example|fake|sample)(( [a-z]+){0,2} ?${NOUN})?`,
  '((set|overridden|injected|provided) (by|via|from)|from) ([a-z]+ )?(secret|vault|env)',
].map((form) => new RegExp(`^${form}$`));

function isPlaceholder(text: string): boolean {
  if (MARKED_PLACEHOLDER.test(text)) return true;
  const spaced = text.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_ ]+/g, ' ');
  return PLACEHOLDERS.some((form) => form.test(spaced.trim().toLowerCase()));
}

/** Whether a string is the path of a file. Base64 can start with a slash too. */
function isFile(text: string): boolean {
  const isBase64 = /^[A-Za-z\d+/=]{20,}$/.test(text) && /[A-Z]/.test(text) && /[\d+=]/.test(text);
  return /^(\/[\w.-]+|\.\.?|~|secret\/data)\//.test(text) && !isBase64;
}

/** Whether a string is a reference to a secret, a placeholder for a secret, or an encrypted secret. */
export function isStandIn(written: string, path: Path = []): boolean {
  const text = written.trim();
  // The default in `${NAME:-default}` is a literal value like any other.
  const fallback = /^\$\{\w+:?[-=]([^${}]+)\}$/.exec(text)?.[1];
  if (fallback !== undefined) return isStandIn(fallback);
  const isSealed = path.includes('encryptedData') && /^(Ag[\w+/]{6}|[\w+/=\s]{32,}$)/.test(text);
  if (isSealed || ENCRYPTED.test(text) || isFile(text)) return true;
  return REFERENCES.some((form) => form.test(text)) || (text !== '' && isPlaceholder(text));
}
