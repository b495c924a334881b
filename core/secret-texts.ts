import { forEachScalar, mapAt } from './data';
import { findSecrets } from './secrets';
import type { ClusterPairs } from './comparison';

/** Shorter texts turn up everywhere by chance. */
const MIN_LENGTH = 4;

/** The values that look secret, and those that a chart puts into a Secret, whatever they look like. */
export function secretTexts({ objects, releases }: ClusterPairs): string[] {
  const resources = objects
    .flatMap(({ before, after }) => [before, after])
    .filter((one) => one !== undefined);
  const stored = resources
    .filter(({ object }) => object.kind === 'Secret')
    .flatMap(({ object }) => [
      ...Object.values(mapAt(object, 'stringData')).map(String),
      ...Object.values(mapAt(object, 'data')).flatMap((data) => [
        String(data),
        Buffer.from(String(data), 'base64').toString(),
      ]),
    ]);
  const names = resources.map(({ object }) => object.metadata.name);
  const secrets: string[] = [];
  for (const { values } of releases
    .flatMap(({ before, after }) => [before, after])
    .filter((one) => one !== undefined)) {
    secrets.push(...findSecrets(values).map(({ text }) => text));
    forEachScalar(values, (scalar) => {
      const text = typeof scalar === 'string' || typeof scalar === 'number' ? String(scalar) : '';
      // Word by word, because on its way there it may have been quoted, escaped or indented.
      const words = text.match(/[^\W_]+/g) ?? [text];
      if (
        stored.some((data) => words.every((word) => data.includes(word))) &&
        !names.some((name) => name.includes(text))
      )
        secrets.push(text);
    });
  }
  return secrets
    .filter((text) => text.length >= MIN_LENGTH)
    .flatMap((text) => [text, Buffer.from(text).toString('base64')]);
}
