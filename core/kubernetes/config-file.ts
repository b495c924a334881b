import { load } from 'js-yaml';
import { textAt } from '../data';
import { unlessThrows } from '../errors';
import type { KubeObject } from './object';

/** The decoded text of one key of a ConfigMap or a Secret. */
export function dataEntry(object: KubeObject, name: string): string | undefined {
  const data = textAt(object, ['data', name]);
  if (object.kind !== 'Secret') return object.kind === 'ConfigMap' ? data : undefined;
  return textAt(object, ['stringData', name]) ?? (data && Buffer.from(data, 'base64').toString());
}

/** A YAML or JSON file in a ConfigMap or Secret. Undefined if the file is missing or does not parse. */
export function configFile(object: KubeObject, name: string): unknown {
  const text = dataEntry(object, name);
  return text === undefined ? undefined : unlessThrows(() => load(text, { json: true }));
}
