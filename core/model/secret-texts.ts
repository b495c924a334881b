import { asApplication, isArgocd, isArgocdObject } from '../argocd/application';
import { forEachScalar, mapAt, sameData } from '../data';
import { Masker } from '../differences';
import type { Pair } from '../fate/transition';
import { encodingsOf, possibleSecrets } from '../hiding';
import { findSecrets, isText, MIN_SECRET_LENGTH } from '../secrets';
import type { Cluster } from './cluster';
import type { Release } from './release';
import { isApplication, type Resource } from './resource';

const formsOf = (text: string): string[] =>
  encodingsOf(text).filter((form) => form.length >= MIN_SECRET_LENGTH);

function contentsOf({ object }: Resource): string[] {
  const encoded = Object.values(mapAt(object, 'data')).map(String);
  const decoded = encoded.map((data) => Buffer.from(data, 'base64').toString());
  return [...Object.values(mapAt(object, 'stringData')).map(String), ...encoded, ...decoded];
}

/** Lists the values that look secret, and every value that a chart puts into a Secret. Each is in all encodings, in lower case. */
function secretTexts(resources: readonly Resource[], releases: readonly Release[]): string[] {
  const stored = resources.filter(({ kind }) => kind === 'Secret').flatMap(contentsOf);
  const everything = stored.join('\n').toLowerCase();
  const isStored = (text: string): boolean => {
    // The text is searched for word by word, because the chart may have indented it or taken it apart.
    const words = text.match(/[^\W_]+/g) ?? [text];
    return (
      stored.some((data) => words.every((word) => data.includes(word))) ||
      formsOf(text).some((form) => everything.includes(form))
    );
  };
  const texts = new Set<string>();
  for (const { values } of stored.length > 0 ? releases : [])
    forEachScalar(values, (scalar) => isText(scalar) && texts.add(String(scalar)));
  const secrets = [
    ...releases.flatMap(({ values }) => findSecrets(values).map(({ text }) => text)),
    ...[...texts].filter((text) => !resources.some(({ name }) => name.includes(text)) && isStored(text)),
  ];
  return secrets.filter((text) => text.length >= MIN_SECRET_LENGTH).flatMap(formsOf);
}

/** The possible secrets that ApplicationSets and Applications hand to a plugin, or to a chart that is not rendered. */
function unrenderedInputs(before: Cluster, after: Cluster): string[] {
  const rendered = new Set(
    [...before.rendered, ...after.rendered].flatMap(({ release }) => possibleSecrets(release.values)),
  );
  const inputsOf = (resource: Resource): unknown => {
    const { generators, template, templatePatch } = isArgocd(resource.object, 'ApplicationSet')
      ? mapAt(resource.object, 'spec')
      : {};
    const { sources } = asApplication(
      isApplication(resource) ? resource.object : { ...resource.object, spec: mapAt(template, 'spec') },
    );
    return [generators, templatePatch, sources.map(({ written: { helm, plugin } }) => [helm, plugin])];
  };
  return [...before.written, ...after.written]
    .filter(({ object }) => isArgocdObject(object))
    .flatMap((resource) => possibleSecrets({ inputs: inputsOf(resource) }))
    .filter((text) => !rendered.has(text));
}

/** Hides known secrets. It also hides the changed values of a release that is not rendered, because they may be secrets. */
export function maskerFor(before: Cluster, after: Cluster, releases: readonly Pair<Release>[]): Masker {
  const rendered = new Set([...before.rendered, ...after.rendered].map(({ release }) => release));
  const unrendered = releases
    .filter((pair) => !sameData(pair.before?.values, pair.after?.values))
    .flatMap((pair) => [pair.before, pair.after])
    .flatMap((release) => (release && !rendered.has(release) ? possibleSecrets(release.values) : []));
  const resources = [...before.resources, ...after.resources];
  const secrets = secretTexts(resources, [...before.releases, ...after.releases]);
  return new Masker([...new Set(secrets)], new Set([...unrendered, ...unrenderedInputs(before, after)]));
}
