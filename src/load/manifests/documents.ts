import { textAt, type Path } from '../../../core/data';
import type { Location } from '../../../core/finding';
import { isKubeObject } from '../../../core/kubernetes/object';
import { toResource, type Resource } from '../../../core/model/resource';
import { fileLayer, locateIn } from '../config/layers';
import { follow, lineAt, toData, type Node } from '../yaml/nodes';
import { parseYaml, type ParseOptions } from '../yaml/parse';

/** An object as somebody wrote it. */
export interface WrittenResource extends Resource {
  readonly file: string;
  /** The whole file, and the object's node in it. */
  readonly text: string;
  readonly node: Node;
}

/** Where an object has what a cluster file calls by the key's name. */
const FIELDS: Readonly<Record<string, Path>> = {
  annotations: ['metadata', 'annotations'],
  default: ['metadata', 'annotations'],
  labels: ['metadata', 'labels'],
  namespace: ['spec', 'destination', 'namespace'],
  project: ['spec', 'project'],
  sync: ['spec', 'syncPolicy'],
};

function inObject([key, ...rest]: Path): Path {
  if (key === undefined) return [];
  const field = Object.hasOwn(FIELDS, key) ? FIELDS[key] : undefined;
  return [
    ...(field ?? [key]),
    ...rest.map((step) => (key === 'sync' && step === 'options' ? 'syncOptions' : step)),
  ];
}

/** Opens `kind: List`, the API's own lists such as `StorageClassList`, and JSON arrays. */
function itemsOf(node: Node): Node[] {
  if (node.kind === 'list') return node.items.flatMap(itemsOf);
  const [kind, items] = [follow(node, ['kind']).node, follow(node, ['items']).node];
  if (node.kind !== 'map' || kind.kind !== 'scalar' || !kind.text.endsWith('List') || items.kind !== 'list')
    return [node];
  return items.items.flatMap((item) => {
    if (item.kind !== 'map' || item.entries.has('kind')) return itemsOf(item);
    const itemKind = { ...kind, text: kind.text.slice(0, -4), value: kind.text.slice(0, -4) };
    const inherited = [...node.entries].filter(([key]) => key === 'apiVersion' || key === 'kind');
    const entries = inherited.map(
      ([name, entry]) => [name, name === 'kind' ? { ...entry, value: itemKind } : entry] as const,
    );
    return [{ ...item, entries: new Map([...entries, ...item.entries]) }];
  });
}

/** Argo CD and kubectl split a file at `---` and read one document of each piece, so none that only follows `...`. */
function appliedDocuments(text: string, options?: ParseOptions): Node[] {
  return parseYaml(text, options).filter((node, index, all) => {
    const previous = all[index - 1];
    return !previous || /^---/m.test(text.slice(previous.offset, node.offset));
  });
}

export interface Documents {
  readonly resources: WrittenResource[];
  /** Documents that name a kind, but lack an apiVersion or a name. */
  readonly incomplete: { readonly kind: string; readonly line: number }[];
  /** The line of the first document that is a bare list. */
  readonly listLine?: number;
}

/** Throws an InputError. */
export function documentsIn(text: string, file: string, options?: ParseOptions): Documents {
  const nodes = appliedDocuments(text, options);
  const list = nodes.find(({ kind }) => kind === 'list');
  const documents: Documents = { resources: [], incomplete: [], listLine: list && lineAt(text, list.offset) };
  for (const node of nodes.flatMap(itemsOf)) {
    const object = toData(node);
    const kind = textAt(object, 'kind');
    if (isKubeObject(object)) {
      const locate = (at: Path): Location => locateIn([fileLayer(file, text, node)], inObject(at));
      documents.resources.push(toResource(object, { file, text, node, cluster: '', locate }));
    } else if (kind !== undefined) {
      documents.incomplete.push({ kind, line: lineAt(text, node.offset) });
    }
  }
  return documents;
}

/** The Kubernetes objects in a YAML or JSON text. Throws an InputError. */
export function resourcesIn(text: string, file: string, options?: ParseOptions): WrittenResource[] {
  return documentsIn(text, file, options).resources;
}

/** Argo CD passes over broken YAML that does not look like a manifest. */
export function isMeantAsManifest(path: string, text: string): boolean {
  return path.endsWith('.json') || ['apiVersion:', 'kind:', 'metadata:'].every((key) => text.includes(key));
}

export function isWritten<T extends Resource>(resource: T): resource is T & WrittenResource {
  return 'node' in resource;
}

/** A scalar as it was typed, since YAML would make 1.1 of an unquoted 1.10. */
export function asTyped(start: Node, path: Path): string {
  const { node, depth } = follow(start, path);
  return depth === path.length && node.kind === 'scalar' && node.value !== null ? node.text : '';
}
