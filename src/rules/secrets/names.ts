/* What the name of a variable or of a Secret's entry says of its value. */

/** Puts a name in lower case, and removes its separators and an ending such as `_FILE`. */
const normalize = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .replace(/(file|txt)$/, '');

/** These protect what is in transit, and can be replaced at any time. */
const TRANSIENT = /cookie|session|token|jwt|gossip|transport|tls|ssl|ssh|csrf|webhook/;
const STORAGE_KEY =
  /(cryptokeyvalue|encryptionpassphrase|luks(key|passphrase)|masterpassphrase|(restic|kopia|borg|repository)pass(word|phrase))$/;
const ENCRYPTION_KEY =
  /((encrypt|encryption|crypto?|cipher|unseal|fernet|kms)(secret|master)?(key|pass|password|secret)|passphrase|dbkeybase)$/;
const MAYBE_KEY = /((secret|app|master)key(base)?|salt|pepper)$/;
/** An htpasswd file holds hashes, whose salt differs at each render while the password stays. */
const PASSWORD = /(pass|(?<!ht)passwd|password|pwd)$/;

/**
 * A `storage-key` encrypts volumes or backups, and an `encryption-key` whatever a program keeps. A `maybe-key` only
 * signs in some programs, and encrypts in others.
 */
export type Purpose = 'storage-key' | 'encryption-key' | 'password' | 'maybe-key';

/** A value may go by several names, such as a key and a variable. The most serious purpose among them counts. */
export function purposeOf(...spellings: string[]): Purpose | undefined {
  const names = spellings.map(normalize);
  const lasting = names.filter((name) => !TRANSIENT.test(name));
  if (names.some((name) => STORAGE_KEY.test(name))) return 'storage-key';
  if (lasting.some((name) => ENCRYPTION_KEY.test(name))) return 'encryption-key';
  if (lasting.some((name) => PASSWORD.test(name))) return 'password';
  return lasting.some((name) => MAYBE_KEY.test(name)) ? 'maybe-key' : undefined;
}

export const isKey = (purpose: Purpose | undefined): boolean =>
  purpose === 'storage-key' || purpose === 'encryption-key';
