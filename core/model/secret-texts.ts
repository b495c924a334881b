import { forEachScalar, mapAt } from '../data';
import { findSecrets } from '../secrets';
import type { Release } from './release';
import type { Resource } from './resource';

/** Shorter texts turn up everywhere by chance. */
const MIN_LENGTH = 4;

/** The values that look secret, and those that a chart puts into a Secret, whatever they look like. */
export function secretTexts(resources: readonly Resource[], releases: readonly Release[]): string[] {
  const stored = resources
    .filter(({ kind }) => kind === 'Secret')
    .flatMap(({ object }) => [
      ...Object.values(mapAt(object, 'stringData')).map(String),
      ...Object.values(mapAt(object, 'data')).flatMap((data) => [
        String(data),
        Buffer.from(String(data), 'base64').toString(),
      ]),
    ]);
  const names = resources.map(({ name }) => name);
  const secrets: string[] = [];
  for (const { values } of releases) {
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
