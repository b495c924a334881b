import { findPath, getOwn, mapScalars, valueAt, type Data, type Path } from '../../../core/data';

/*
 * SOPS encrypts the values of a file and leaves its keys readable. A file that holds only credentials and the like does
 * not decide where data is, so its chart can be rendered with a placeholder for each encrypted string.
 */

const PLACEHOLDER = 'encrypted';

const ENCRYPTED = /^ENC\[AES256_GCM,[^\]]*type:(\w+)\]$/;

/** The keys whose values may decide which objects a chart makes, what they are called, or where their data is. */
const DECISIVE_KEY =
  /persist|storage|volume|claim|pvc|mount|hostpath|nameoverride|replica|^(enabled?|tag|version|extra\w*)$/i;

export const isEncrypted = (data: Data): boolean => valueAt(data, 'sops.mac') !== undefined;

/** The values of an encrypted file, with placeholders. Undefined if an encrypted value may matter to data. */
export function withPlaceholders({ sops, ...values }: Data): Data | undefined {
  const typeOf = (scalar: unknown): string | undefined => ENCRYPTED.exec(String(scalar))?.[1];
  const isDecisive = (scalar: unknown, path: Path): boolean =>
    typeOf(scalar) !== undefined && path.some((key) => DECISIVE_KEY.test(String(key)));
  if (findPath(values, isDecisive)) return undefined;
  return mapScalars(values, (scalar) => {
    const type = typeOf(scalar);
    return type === undefined
      ? scalar
      : (getOwn<unknown>({ int: 1, float: 1, bool: true }, type) ?? PLACEHOLDER);
  }) as Data;
}
