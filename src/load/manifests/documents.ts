import { getOwn, textAt, type Path } from '../../../core/data';
import type { Location } from '../../../core/finding';
import { isKubeObject, type KubeObject } from '../../../core/kubernetes/object';
import { toResource, type Resource } from '../../../core/model/resource';
import { fileLayer, locateIn } from '../config/layers';
import { itemsOf } from '../yaml/lists';
import { follow, lineAt, toData, type Node } from '../yaml/nodes';
import type { ParseOptions } from '../yaml/parse';
import { parseOnce } from '../yaml/parse-once';

export interface WrittenNode {
  readonly file: string;
  readonly text: string;
  readonly node: Node;
}

export type WrittenResource = Resource & WrittenNode;

/** For each key of a cluster file, the path of the same setting in a manifest. */
const MANIFEST_PATHS: Readonly<Record<string, Path>> = {
  annotations: ['metadata', 'annotations'],
  default: ['metadata', 'annotations'],
  labels: ['metadata', 'labels'],
  namespace: ['spec', 'destination', 'namespace'],
  project: ['spec', 'project'],
  sync: ['spec', 'syncPolicy'],
};

function toManifestPath([key, ...rest]: Path): Path {
  if (key === undefined) return [];
  const below = rest.map((step) => (key === 'sync' && step === 'options' ? 'syncOptions' : step));
  return [...(getOwn(MANIFEST_PATHS, String(key)) ?? [key]), ...below];
}

/** Argo CD and kubectl split a file at `---` and read only each piece's first document. A document after `...` is lost. */
export function appliedDocuments(text: string, options?: ParseOptions): Node[] {
  return parseOnce(text, options).filter((node, index, nodes) => {
    const previous = nodes[index - 1];
    return !previous || /^---/m.test(text.slice(previous.offset, node.offset));
  });
}

export interface Documents {
  readonly resources: WrittenResource[];
  /** Documents that have a kind, but lack an apiVersion or a name. */
  readonly incomplete: { readonly kind: string; readonly line: number }[];
}

export function toWritten(object: KubeObject, { file, text, node }: WrittenNode): WrittenResource {
  const locate = (at: Path): Location => locateIn([fileLayer(file, text, node)], toManifestPath(at));
  return toResource(object, { file, text, node, cluster: '', locate });
}

/** Throws an InputError. */
export function documentsIn(text: string, file: string, options?: ParseOptions): Documents {
  const documents: Documents = { resources: [], incomplete: [] };
  for (const node of appliedDocuments(text, options).flatMap(itemsOf)) {
    const object = toData(node);
    const kind = textAt(object, 'kind');
    if (isKubeObject(object)) documents.resources.push(toWritten(object, { file, text, node }));
    else if (kind !== undefined) documents.incomplete.push({ kind, line: lineAt(text, node.offset) });
  }
  return documents;
}

/** The Kubernetes objects in a YAML or JSON string. Throws an InputError. */
export function resourcesIn(text: string, file: string, options?: ParseOptions): WrittenResource[] {
  return documentsIn(text, file, options).resources;
}

/** Argo CD ignores a file with broken YAML, unless it looks like a manifest. */
export function isMeantAsManifest(path: string, text: string): boolean {
  return path.endsWith('.json') || ['apiVersion:', 'kind:', 'metadata:'].every((key) => text.includes(key));
}

export function isWritten<T extends Resource>(resource: T): resource is T & WrittenResource {
  return 'node' in resource;
}

/** The text of a scalar as it was typed. As a value, an unquoted 1.10 would be 1.1. */
export function asTyped(start: Node, path: Path): string {
  const { node, depth } = follow(start, path);
  return depth === path.length && node.kind === 'scalar' && node.value !== null ? node.text : '';
}
