import { standInCluster } from '../../../core/argocd/stand-in';
import { mapAt, textAt, valueAt, type Data } from '../../../core/data';
import { dataEntry } from '../../../core/kubernetes/config-file';
import { LAST_APPLIED, type KubeObject, type StringMap } from '../../../core/kubernetes/object';
import type { ListedCluster } from '../../../core/model/facts';
import { textMap } from '../../../core/read';
import { isTemplate } from './engine';
import { ANNOTATIONS, LABELS, SECRET_TYPE, type StandIn } from './stand-in';

/** Where each kind has the template of the Secret that it makes. */
const TEMPLATES = new Map([
  ['ExternalSecret', 'spec.target.template'],
  ['SealedSecret', 'spec.template'],
]);

/** An ExternalSecret without a template passes its own labels and annotations on to its Secret. */
function secretMetadataOf(object: KubeObject): Data {
  const path = TEMPLATES.get(object.kind);
  const template = path === undefined ? undefined : valueAt(object, path);
  if (template) return mapAt(template, 'metadata');
  return object.kind === 'Secret' || object.kind === 'ExternalSecret' ? mapAt(object, 'metadata') : {};
}

/** Whether an object is a cluster Secret, or makes one. */
export const declaresCluster = (object: KubeObject): boolean =>
  textAt(secretMetadataOf(object), ['labels', SECRET_TYPE]) === 'cluster';

export function destinationSecret({ name, server, labels, annotations }: ListedCluster): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, labels: { ...labels, [SECRET_TYPE]: 'cluster' }, annotations },
    stringData: { name, server },
  };
}

/** The parameters of a cluster that Git shows, by their dotted keys. */
export function shownParameters(object: KubeObject): StringMap {
  const path = TEMPLATES.get(object.kind);
  const isEncrypted = valueAt(object, 'sops') !== undefined;
  const entryOf = (key: string): string | undefined => {
    if (path !== undefined) return textAt(object, `${path}.data.${key}`);
    return isEncrypted ? textAt(object, ['stringData', key]) : (dataEntry(object, key) ?? '');
  };
  const { labels, annotations } = secretMetadataOf(object);
  const prefixed = (prefix: string, map: unknown): [string, string][] =>
    Object.entries(textMap(map))
      // The last-applied annotation repeats the whole Secret, credentials included.
      .filter(([key]) => key !== LAST_APPLIED)
      .map(([key, value]) => [prefix + key, value]);
  const entries = [
    ...['name', 'server', 'project'].map((key) => [key, entryOf(key)] as const),
    ...prefixed(LABELS, labels),
    ...prefixed(ANNOTATIONS, annotations),
  ];
  const isHidden = (value: string): boolean =>
    (isEncrypted && value.startsWith('ENC[')) || (path !== undefined && isTemplate(value));
  return Object.fromEntries(
    entries.flatMap(([key, value]) => (value === undefined || isHidden(value) ? [] : [[key, value]])),
  );
}

/** The stand-in for a cluster whose Secret Git shows only in part. Undefined if Git shows all that a template can read. */
export function standInOfSecret(object: KubeObject): StandIn | undefined {
  const known = shownParameters(object);
  const { labels, annotations } = secretMetadataOf(object);
  const hiddenKeys = [
    ...Object.keys(textMap(labels)).map((key) => LABELS + key),
    ...Object.keys(textMap(annotations)).map((key) => ANNOTATIONS + key),
  ].filter((key) => !Object.hasOwn(known, key) && key !== ANNOTATIONS + LAST_APPLIED);
  if (known.name !== undefined && known.server !== undefined && hiddenKeys.length === 0) return undefined;
  const name = known.name ?? object.metadata.name.replace(/^(argocd-)?cluster-|(-cluster)?(-secret)?$/g, '');
  return {
    name,
    cluster: standInCluster(name, ''),
    known,
    requirements: hiddenKeys.map((key) => ({ key, operator: 'Exists', values: [] })),
    hasAllLabels: !hiddenKeys.some((key) => key.startsWith(LABELS)),
  };
}
