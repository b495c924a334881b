import { hookOf, isSynced } from '../../../core/argocd/hooks';
import { isMap, mapAt, textAt, withValue } from '../../../core/data';
import { InputError, unlessThrows } from '../../../core/errors';
import { GeneratedNames } from '../../../core/kubernetes/generated-name';
import type { KubeObject } from '../../../core/kubernetes/object';
import { follow, lineAt, toData, type Node } from '../yaml/nodes';
import { appliedDocuments, isMeantAsManifest, toWritten, type WrittenResource } from './documents';

/* Argo CD is stricter with documents than kubectl is. One that is no complete object stops its whole Application. */

export interface SyncedDocuments {
  readonly resources: WrittenResource[];
  /** Why Argo CD refuses the first document that it cannot sync. The other documents are among `resources`. */
  readonly refusal?: InputError;
}

type Refusal = readonly [message: string, hint: string];

const isNull = (node: Node): boolean => node.kind === 'scalar' && node.value === null;

const nodeAt = (node: Node, key: string): Node | undefined =>
  node.kind === 'map' ? node.entries.get(key)?.value : undefined;

function hasKind(node: Node): boolean {
  const kind = nodeAt(node, 'kind');
  return kind?.kind === 'scalar' && typeof kind.value === 'string' && kind.value !== '';
}

/** Any object with `items` is a list to Argo CD. It opens one level, and the items inherit nothing. */
function itemsOf(node: Node): Node[] {
  const items = nodeAt(node, 'items');
  if (items === undefined || !hasKind(node)) return [node];
  if (items.kind === 'list') return items.items;
  return isNull(items) && !nodeAt(node, 'spec') && !nodeAt(node, 'status') ? [] : [node];
}

function refusalOf(node: Node, object: KubeObject): Refusal | undefined {
  if (node.kind === 'list')
    return ['Argo CD does not read a bare list.', 'Put the objects into `kind: List`, or exclude the file.'];
  if (!hasKind(node))
    return ['The document has no kind.', 'Give it a kind. If it is no manifest, take it out of the source.'];
  if (!isSynced({ object })) return undefined;
  const { kind } = object;
  const apiVersion = textAt(object, 'apiVersion');
  if (apiVersion?.startsWith('kustomize.config.k8s.io/') ?? kind === 'Kustomization')
    return [
      `The ${kind} is applied as an object instead of being built, and no cluster has that kind.`,
      'Name the file in directory.exclude. Or, to have it built, point path at its folder and remove directory from the source.',
    ];
  if (!apiVersion) return [`The ${kind} has no apiVersion.`, 'Add it.'];
  // Argo CD names a hook by itself.
  if (textAt(object, 'metadata.name') || textAt(object, 'metadata.generateName') || hookOf(object))
    return undefined;
  const name = follow(node, ['metadata', 'name']);
  return name.depth === 2 && name.node.kind === 'scalar' && name.node.value
    ? [`The name of the ${kind} is not a string.`, 'Quote it.']
    : [`The ${kind} has no name.`, 'Set metadata.name, or remove the document.'];
}

function toDocuments(
  nodes: readonly Node[],
  text: string,
  file: string,
  names: GeneratedNames,
): SyncedDocuments {
  const resources: WrittenResource[] = [];
  let firstRefusal: InputError | undefined;
  for (const node of nodes.flatMap(itemsOf)) {
    const data = toData(node);
    const object = (isMap(data) ? { ...data, metadata: mapAt(data, 'metadata') } : {}) as KubeObject;
    const refusal = refusalOf(node, object);
    if (refusal) firstRefusal ??= new InputError(...refusal, lineAt(text, node.offset));
    else if (textAt(object, 'apiVersion')) {
      const isNamed = Boolean(textAt(object, 'metadata.name'));
      const named = isNamed ? object : withValue(object, 'metadata.name', names.next(object));
      resources.push(toWritten(named, { file, text, node }));
    }
  }
  return { resources, refusal: firstRefusal };
}

const documentsOf = (text: string): Node[] =>
  appliedDocuments(text, { lenient: true }).filter((node) => !isNull(node));

/** The objects that Argo CD takes from a file of a directory source. Throws an InputError if the file does not parse. */
export function syncedDocumentsIn(text: string, file: string, names = new GeneratedNames()): SyncedDocuments {
  const nodes = documentsOf(text);
  const [first] = nodes;
  if (file.endsWith('.json') && !unlessThrows<unknown>(() => JSON.parse(text))) {
    const hint = 'Make it one JSON object without comments, or exclude the file.';
    throw new InputError('The file is not valid JSON.', hint, 1);
  }
  // Argo CD stops at the first document without a kind. If no object came before it, the file may be unrelated.
  if (first && !hasKind(first) && !isMeantAsManifest(file, text)) return { resources: [] };
  return toDocuments(nodes, text, file, names);
}

/** The template that printed a line of the output. Helm puts its name above each document. */
export function templateAt(output: string, line: number | undefined): string | undefined {
  const comment = output.split('\n', line).findLast((above) => above.startsWith('# Source: '));
  return comment?.slice('# Source: '.length);
}

/** The objects that Argo CD takes from the output of Helm or Kustomize. Throws an InputError. */
export function syncedOutput(output: string): WrittenResource[] {
  const { resources, refusal } = toDocuments(documentsOf(output), output, '', new GeneratedNames());
  if (!refusal) return resources;
  const { message, hint, line } = refusal;
  const template = templateAt(output, line);
  const origin = template === undefined ? '' : ` It comes from ${template}.`;
  throw new InputError(message + origin, hint, line);
}
