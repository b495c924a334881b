/* SOPS leaves the keys of a values file readable, so a review can tell which values change. */
import { unique } from '../../core/data';
import { afterLast } from '../../core/text';
import type { ApplicationNode } from '../load/sources/application-node';
import { isEncryptionKey, purposeOf } from '../rules/secrets/uses';

/** The paths of the encrypted values that differ. Undefined if one of the `files` is no encrypted values file. */
export function changedEncryptedValues(
  nodes: readonly [ApplicationNode, ApplicationNode],
  files: readonly string[],
): string[] | undefined {
  const valuesFiles = nodes
    .flatMap(({ releases }) => releases)
    .flatMap(({ encryptedFiles = [] }) => encryptedFiles);
  if (!files.every((file) => valuesFiles.includes(file))) return undefined;
  const [old, present] = nodes.map(
    ({ releases }) => new Map(releases.flatMap(({ ciphertexts }) => [...(ciphertexts ?? [])])),
  );
  const keys = unique([...(old?.keys() ?? []), ...(present?.keys() ?? [])], String);
  return keys.filter((key) => old?.get(key) !== present?.get(key));
}

/** A login can be rotated and put back. An encryption key cannot, and any other value may name where the data is. */
export const isLogin = (path: string): boolean =>
  /pass(word|wd)|token|(access|api|secret).?key|client.?(id|secret)/i.test(afterLast(path, '.')) &&
  !/encrypt/i.test(path) &&
  !isEncryptionKey(purposeOf(path));
