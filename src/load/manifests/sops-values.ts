import {
  findPath,
  forEachScalar,
  formatPath,
  mapScalars,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import { SOPS_PLACEHOLDER } from '../../../core/model/placeholders';

/*
 * SOPS encrypts the values of a file and leaves its keys readable. A file that holds only credentials and the like does
 * not decide where data is, so its chart can be rendered with a placeholder for each encrypted string.
 */

const ENCRYPTED = /^ENC\[AES256_GCM,data:([^,]*),(?:[^\]]*,)?type:(\w+)\]$/;

/** The keys whose values may decide which objects a chart makes, what they are called, or where their data is. */
const DECISIVE_KEY =
  /storageclass|volume|claim|pvc|mount|(host|sub)path|nameoverride|replica|^(size|tag|version|kind)$/i;

export const isEncrypted = (data: Data): boolean => valueAt(data, 'sops.mac') !== undefined;

/** The ciphertext of each encrypted value, by its path. SOPS keeps a ciphertext for as long as its value stays. */
export function ciphertextsIn({ sops, ...values }: Data): [path: string, ciphertext: string][] {
  const ciphertexts: [string, string][] = [];
  forEachScalar(values, (scalar, path) => {
    if (ENCRYPTED.test(String(scalar))) ciphertexts.push([formatPath(path), String(scalar)]);
  });
  return ciphertexts;
}

function placeholderFor(scalar: unknown): unknown {
  const [, ciphertext = '', type] = ENCRYPTED.exec(String(scalar)) ?? [];
  if (type === undefined) return scalar;
  // The ciphertext is as long as the word that it stands for.
  if (type === 'bool') return Buffer.from(ciphertext, 'base64').length === 'true'.length;
  return type === 'int' || type === 'float' ? 1 : SOPS_PLACEHOLDER;
}

/** The values of an encrypted file, with placeholders. Undefined if an encrypted value may matter to data. */
export function withPlaceholders({ sops, ...values }: Data): Data | undefined {
  const isDecisive = (scalar: unknown, path: Path): boolean =>
    ENCRYPTED.test(String(scalar)) &&
    DECISIVE_KEY.test(String(path.findLast((step) => typeof step === 'string')));
  return findPath(values, isDecisive) ? undefined : (mapScalars(values, placeholderFor) as Data);
}
