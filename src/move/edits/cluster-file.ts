/* The objects of a generated cluster: those that a component lists, and those that its props generate. */
import { resolve } from 'node:path';
import { addressOf, isTarget, parseTarget } from '../../../charts/patches/targets';
import { mapAt, textAt, textsAt, valueAt } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import { NotEditable, type Draft, type Place } from '../../edit/draft';
import { extendedLayers, type ClusterHandle } from '../../load/config/cluster';
import { filesMatching } from '../../load/config/component';
import type { Repository } from '../../load/config/repository';
import { SETTINGS_FILE } from '../../load/config/settings';
import { isOfKind, nameAt, objectAt, objectsIn, pickDeclaration } from './declarations';
import { describeObject } from './instructions';
import { nameSetBy, type Layer, type ObjectSource, type Overlay } from './layers';

/** One component, as the files of its cluster state it. */
export interface ComponentFiles {
  /** Its place in `defaults`, in each layer and in the cluster file, whether or not they mention it. */
  readonly stack: readonly Place[];
  /** Its place in the cluster file, which is the last entry of `stack`. */
  readonly own: Place;
  /** The files that its `files` match. */
  readonly manifests: readonly string[];
  isShared(file: string): boolean;
}

function stackOf(cluster: ClusterHandle, { tree }: Repository, draft: Draft): Place[] {
  const open = (file: string): Place[] => draft.open(resolve(tree.root, file)).slice(0, 1);
  const layers = extendedLayers(cluster.read(), tree, []).flatMap(({ file }) => open(file));
  const roots = [
    ...open(SETTINGS_FILE).map((place) => place.at('defaults')),
    ...layers,
    ...open(cluster.file),
  ];
  return roots.map((root) => root.at('components'));
}

/** A list replaces those of the layers below it. */
const lastStated = (stack: readonly Place[], key: string): Place | undefined =>
  stack.map((place) => place.at(key)).findLast(({ data }) => data !== undefined);

function manifestsOf(stack: readonly Place[], { tree }: Repository): string[] {
  const patterns = textsAt(lastStated(stack, 'files')?.data, []);
  return patterns.flatMap((pattern) => filesMatching(pattern, tree)).map((file) => tree.resolve(file));
}

export function componentFilesOf(resource: Resource, repository: Repository, draft: Draft): ComponentFiles {
  const { clusters, settings } = repository;
  const subject = describeObject(resource);
  if (settings.entry !== undefined) throw new NotEditable(`The code in ${settings.entry} makes ${subject}.`);
  const cluster = clusters.find(({ name }) => name === resource.cluster);
  const name = resource.component?.name ?? '';
  const stack = cluster ? stackOf(cluster, repository, draft).map((place) => place.at(name)) : [];
  const own = stack.at(-1);
  if (!own || stack.every(({ data }) => data === undefined))
    throw new NotEditable(`No component of a cluster file states ${subject}.`);
  const ofOthers = clusters
    .filter((other) => other !== cluster)
    .flatMap((other) => {
      const layers = stackOf(other, repository, draft);
      const names = new Set(layers.flatMap(({ data }) => Object.keys(mapAt(data, []))));
      const components = [...names].map((key) => layers.map((place) => place.at(key)));
      return [
        ...layers.map(({ file }) => file),
        ...components.flatMap((all) => manifestsOf(all, repository)),
      ];
    });
  return {
    stack,
    own,
    manifests: manifestsOf(stack, repository),
    isShared: (file) => ofOthers.includes(file),
  };
}

/** The patches of the object that is declared under this name, and its name after those patches. */
function patched(
  name: string,
  resource: Resource,
  component: ComponentFiles,
): { name: string; layers: Layer[] } {
  const layers: Layer[] = [];
  let current = name;
  for (const entry of component.stack.flatMap((place) => place.at('patches').items)) {
    const target = parseTarget(textAt(entry.data, 'target') ?? '');
    if (!isTarget(target, addressOf(resource.object, resource.namespace, current))) continue;
    const form = valueAt(entry.data, 'json') === undefined ? 'merge' : 'json';
    const [place, isOwn] = [entry.at(form), !component.isShared(entry.file)];
    layers.push({
      form,
      place,
      entry,
      isOwn,
      isEditable: isOwn && form === 'json',
      names: [entry.at('target')],
    });
    current = nameSetBy(place.data) ?? textAt(place.data, 'metadata.name') ?? current;
  }
  return { name: current, layers };
}

function overlayIn(component: ComponentFiles, target: string, finalTarget: string): Overlay {
  const { own, stack } = component;
  return {
    addPatch: (json) => own.at('patches').append({ target: finalTarget, json }),
    addDeletion: () => own.at('patches').append({ target, merge: { $patch: 'delete' } }),
    addObject(object) {
      const list = lastStated(stack, 'objects') ?? own.at('objects');
      if (component.isShared(list.file))
        throw new NotEditable('The objects of the component are in a layer that other clusters have too.');
      list.append(object);
    },
  };
}

/** `draft` reads the files that the component lists. */
export function componentSource(resource: Resource, component: ComponentFiles, draft: Draft): ObjectSource {
  const { stack, manifests } = component;
  const entries = lastStated(stack, 'files')?.items ?? [];
  const entryOf = (file: string): Place | undefined =>
    entries.find(
      (entry) => !component.isShared(entry.file) && resolve(draft.cwd, String(entry.data)) === file,
    );
  const listed = objectsIn([
    ...(lastStated(stack, 'objects')?.items ?? []),
    ...manifests.flatMap((file) => draft.open(file, entryOf(file))),
  ]);
  const candidates = listed
    .filter((place) => isOfKind(place, resource))
    .map((place) => ({ place, ...patched(nameAt(place), resource, component) }))
    .filter(({ name }) => name === resource.name);
  const declared = pickDeclaration(candidates, resource, ({ place }) => objectAt(place).metadata.namespace);
  if (!declared) {
    const { layers } = patched(parseTarget(resource.target).name, resource, component);
    return { layers, overlay: overlayIn(component, resource.target, resource.target) };
  }
  const { place, layers } = declared;
  return {
    layers: [{ form: 'object', place, isOwn: !component.isShared(place.file) }, ...layers],
    overlay: overlayIn(component, `${resource.kind}/${nameAt(place)}`, resource.target),
  };
}
