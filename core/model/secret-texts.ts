import { forEachScalar, groupBy, mapAt } from '../data';
import { suggestsSecret } from '../harmless';
import { encodingsOf } from '../hiding';
import { mask, type MaskOptions } from '../masking';
import { FREE_TEXT } from '../place';
import { findSecrets, isText, MIN_SECRET_LENGTH } from '../secrets';
import type { Cluster } from './cluster';
import type { Release } from './release';
import { RANDOM, type Resource } from './resource';

const formsOf = (text: string): string[] =>
  encodingsOf(text).filter((form) => form.length >= MIN_SECRET_LENGTH);

function entriesOf({ object }: Resource): [key: string, text: string][] {
  const textsAt = (field: string): [string, string][] =>
    Object.entries(mapAt(object, field)).map(([key, value]) => [key, String(value)]);
  const decoded = textsAt('data').map(([key, data]): [string, string] => [
    key,
    Buffer.from(data, 'base64').toString(),
  ]);
  return [...textsAt('stringData'), ...decoded];
}

/** Secrets also hold settings, such as a host or a user, which may be shown elsewhere. */
const isConfidential = (key: string, text: string): boolean =>
  suggestsSecret(key) || (!/user(name)?$/i.test(key) && mask(text, { ...FREE_TEXT, key }) !== text);

/** The values of a release that its chart puts into one of `secrets`. */
function storedValues({ values }: Release, secrets: readonly Resource[]): string[] {
  if (secrets.length === 0) return [];
  const encoded = secrets.flatMap(({ object }) => Object.values(mapAt(object, 'data')).map(String));
  const stored = [...secrets.flatMap(entriesOf).map(([, text]) => text), ...encoded];
  const everything = stored.join('\n').toLowerCase();
  const texts = new Set<string>();
  forEachScalar(values, (scalar) => isText(scalar) && texts.add(String(scalar)));
  return [...texts].filter((text) => {
    // The text is searched for word by word, because the chart may have indented it or taken it apart.
    const words = text.match(/[^\W_]+/g) ?? [text];
    return (
      stored.some((data) => words.every((word) => data.includes(word))) ||
      formsOf(text).some((form) => everything.includes(form))
    );
  });
}

/** Lists what Secrets hold, the values that look secret, and the values that a chart puts into a Secret. */
function secretTexts(resources: readonly Resource[], releases: readonly Release[]): string[] {
  const secrets = resources.filter(({ kind }) => kind === 'Secret');
  const byOwner = groupBy(secrets, ({ owner }) => owner?.target);
  const names = resources.map(({ name }) => name).join('\n');
  const stored = [
    ...secrets.flatMap(entriesOf).flatMap(([key, text]) => (isConfidential(key, text) ? text : [])),
    ...releases.flatMap((release) => storedValues(release, byOwner.get(release.application.target) ?? [])),
  ];
  const texts = new Set([
    ...releases.flatMap(({ values }) => findSecrets(values).map(({ text }) => text)),
    ...stored.filter((text) => !names.includes(text) && !/^(true|false)$/.test(text) && text !== RANDOM),
  ]);
  return [...texts].filter((text) => text.length >= MIN_SECRET_LENGTH);
}

/** In a field such as `image` or `kind`, a short word that is also a password is a coincidence. */
const SHORT_WORD = /^[a-z]{1,11}$/;

/** What the clusters reveal about whether a value is secret. It is computed when the first value is printed. */
export function maskOptionsFor(clusters: readonly Cluster[]): MaskOptions {
  const resources = (): Resource[] => clusters.flatMap((cluster) => cluster.resources);
  const releases = (): Release[] => clusters.flatMap((cluster) => cluster.releases);
  let names: ReadonlySet<string> | undefined;
  let byStart: ReadonlyMap<string, readonly string[]> | undefined;
  return {
    isObjectName: (text) => (names ??= new Set(resources().map(({ name }) => name))).has(text),
    containsSecret(text, { holds }) {
      byStart ??= groupBy(new Set(secretTexts(resources(), releases()).flatMap(formsOf)), (form) =>
        form.slice(0, MIN_SECRET_LENGTH),
      );
      const lowerCase = byStart.size > 0 ? text.toLowerCase() : '';
      for (let at = 0; at < lowerCase.length; at += 1) {
        const forms = byStart.get(lowerCase.slice(at, at + MIN_SECRET_LENGTH));
        if (
          forms?.some(
            (form) => lowerCase.startsWith(form, at) && !(holds === 'field' && SHORT_WORD.test(form)),
          )
        )
          return true;
      }
      return false;
    },
  };
}
