import type { Path } from './data';

/** Texts that stand where a secret would, and are none. */
const STAND_INS = [
  // A variable or a template. One that is cut off at a space still starts like one.
  /^(\$(__\w+)?[{(]|\{[{%]|<%|<path:|\(\()|\$(__\w+)?\{.{1,200}\}|\$\(.{1,200}\)|\{\{.{1,200}\}\}|<path:/,
  /^(<.*>|\{[\w.]*\}|%\(?\w*\)?s|[%#]\{[\w.:-]+\}#?|(__|%|@@?)[A-Z][A-Z\d_]*\2)$/,
  // A variable by its name, or Argo CD's `$secret:key`.
  /^\$([A-Z_][A-Z\d_]*|[a-z_]+|[\w-]+[.:][\w.:-]+)$|^[A-Z]+(_[A-Z]+){1,99}$/,
  // An address in a secret store.
  /^((secret)?ref\+|(>>)?vault:|op:|arn:|(env|file):|os\.environ\/|!(secret|env_var)\b|(awssm|gcpsm|sm|ssm):\/\/)/i,
  // A file, or a key of a Secret.
  /^\/[\w.-]+\/|^[\w-]+\.(key|pem|txt|json)$/,
  // What SOPS, Sealed Secrets, Ansible Vault, age and PGP have encrypted.
  /^(ENC\[|Ag[A-Za-z\d+/]{200}|\$ANSIBLE_VAULT;|-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE))/,
  // A switch, or a request to fill it in.
  /^(true|false|yes|no|none|null|x{3,}|\*{3,}|\.{3}|todo|tbd|fixme|unset|unused|dummy|example|\[?redacted\]?)$/i,
  /^(please[-_ ]?)?(change|replace|fill|set|override)[-_ ]?(me|it|this)([-_ ]?(in|please))?!?$/i,
  /^((your|insert|enter|replace[-_ ]with)([-_ ][a-z]+){0,3}[-_ ](password|token|key|secret)([-_ ]here)?|placeholder)$/i,
];

/** Whether a text is a reference to a secret, a placeholder for one, or one that is encrypted. */
export function isStandIn(text: string, path: Path = []): boolean {
  const isSealed = path.includes('encryptedData') && /^(Ag[\w+/]{6}|[\w+/=\s]{32,}$)/.test(text);
  return isSealed || STAND_INS.some((form) => form.test(text.trim()));
}
