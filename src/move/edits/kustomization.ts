/* Follows an object from its file through the kustomizations above it. It reads what Kustomize would, and builds nothing. */
import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isList, textAt, type Data } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import type { Resource } from '../../../core/model/resource';
import type { Draft, Place } from '../../edit/draft';
import { inFlow, print } from '../../edit/yaml';
import { fileName } from '../../generate/files';
import { KUSTOMIZATION_NAMES } from '../../load/kustomize/finder';
import { isOfKind, nameAt, objectAt, objectsIn, pickDeclaration } from './declarations';
import { nameSetBy, type Affixes, type Layer, type ObjectSource, type Overlay } from './layers';

const MARK = '# Written by stowage move.';
const MAX_DEPTH = 32;

export interface Build {
  readonly draft: Draft;
  readonly resource: Resource;
  /** The `kustomize` of the Application's source. Its prefix and suffix take the place of the kustomization's. */
  readonly options?: Data;
  isShared(file: string): boolean;
}

interface Trace {
  readonly layers: Layer[];
  /** Each name that the object has had. A patch may use any of them. */
  readonly names: string[];
  affixes: Affixes;
  namespace?: string;
}

function kustomizationIn(folder: string, { draft }: Build): Place | undefined {
  const file = KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
  return file === undefined ? undefined : draft.open(file)[0];
}

const pathOf = ({ file, data }: Place): string => resolve(dirname(file), String(data));
const isFile = (path: string): boolean => unlessThrows(() => statSync(path).isFile()) ?? false;

/** The documents of a patch, each with the entry that must be removed together with it. */
function patchesOf(entry: Place, { draft }: Build): { place: Place; entry?: Place }[] {
  const isText = typeof entry.data === 'string';
  const file = isText ? entry : entry.at('path');
  if (isFile(pathOf(file))) return draft.open(pathOf(file), entry).map((place) => ({ place }));
  return [{ place: (isText ? entry : entry.at('patch')).inline, entry }];
}

function applyPatches(entries: readonly Place[], traces: readonly Trace[], build: Build): void {
  const { kind } = build.resource;
  for (const item of entries) {
    const target = item.at('target');
    for (const { place, entry } of patchesOf(item, build)) {
      const hasTarget = target.data !== undefined;
      const nameField = hasTarget ? target.at('name') : place.at('metadata', 'name');
      const name = textAt(nameField.data, []);
      if ((textAt(hasTarget ? target.data : place.data, 'kind') ?? kind) !== kind) continue;
      // A patch for a pattern or for labels may be for this object, and for others.
      const isExact = name !== undefined && /^[\w.:-]+$/.test(name);
      const isOwn = isExact && !build.isShared(place.file) && !build.isShared(item.file);
      const form = isList(place.data) ? 'json' : 'merge';
      const isEditable = isOwn && form === 'json' && place.document.text.startsWith(MARK);
      for (const trace of traces.filter(({ names }) => !isExact || names.includes(name))) {
        trace.layers.push({ form, place, entry, isOwn, isEditable, names: [nameField] });
        const newName = isExact ? nameSetBy(place.data) : undefined;
        if (newName !== undefined) trace.names.push(newName);
      }
    }
  }
}

function affixesOf({ data }: Place, options?: Data): Affixes {
  const affix = (key: string): string => textAt(options, key) || (textAt(data, key) ?? '');
  return [affix('namePrefix'), affix('nameSuffix')];
}

/** The patches and transformers, in the order in which Kustomize applies them. */
function transform(kustomization: Place, traces: readonly Trace[], build: Build, options?: Data): void {
  const entries = (key: string): Place[] => kustomization.at(key).items;
  const isOwn = !build.isShared(kustomization.file);
  const { kind } = build.resource;
  applyPatches([...entries('patchesStrategicMerge'), ...entries('patches')], traces, build);
  const namespace = textAt(kustomization.data, 'namespace');
  const [prefix, suffix] = kind === 'Namespace' ? ['', ''] : affixesOf(kustomization, options);
  for (const trace of traces) {
    if (namespace) {
      const field = ['metadata', kind === 'Namespace' ? 'name' : 'namespace'];
      trace.layers.push({ form: 'value', place: kustomization.at('namespace'), field, isOwn });
      if (kind === 'Namespace') trace.names.push(namespace);
      else trace.namespace = namespace;
    }
    trace.names.push(`${prefix}${trace.names.at(-1)}${suffix}`);
    trace.affixes = [prefix + trace.affixes[0], trace.affixes[1] + suffix];
  }
  applyPatches(entries('patchesJson6902'), traces, build);
  const isScaled = ['Deployment', 'ReplicaSet', 'StatefulSet'].includes(kind);
  for (const entry of isScaled ? entries('replicas') : []) {
    const [place, name] = [entry.at('count'), entry.at('name')];
    for (const { layers } of traces.filter(({ names }) => names.includes(String(name.data))))
      layers.push({ form: 'value', place, field: ['spec', 'replicas'], isOwn, entry, names: [name] });
  }
}

/** Every object of the kind that a kustomization builds. A component also transforms the `earlier` ones. */
function tracesOf(kustomization: Place, build: Build, depth: number, earlier: Trace[] = []): Trace[] {
  const below = (entry: Place, traces?: Trace[]): Trace[] | undefined => {
    const inner = depth < MAX_DEPTH ? kustomizationIn(pathOf(entry), build) : undefined;
    return inner && tracesOf(inner, build, depth + 1, traces);
  };
  const declared = (entry: Place): Trace[] =>
    objectsIn(build.draft.open(pathOf(entry), entry))
      .filter((place) => isOfKind(place, build.resource))
      .map((place) => ({
        layers: [{ form: 'object', place, isOwn: !build.isShared(place.file) }],
        names: [nameAt(place)],
        affixes: ['', ''],
        namespace: objectAt(place).metadata.namespace,
      }));
  const listed = ['resources', 'bases']
    .flatMap((key) => kustomization.at(key).items)
    .flatMap((entry) => (isFile(pathOf(entry)) ? declared(entry) : (below(entry) ?? [])));
  const traces = kustomization
    .at('components')
    .items.reduce((all, entry) => below(entry, all) ?? all, [...earlier, ...listed]);
  transform(kustomization, traces, build, depth === 0 ? build.options : undefined);
  return traces;
}

function overlayIn(top: Place, { names: [name = ''] }: Trace, build: Build): Overlay {
  const { apiVersion, kind } = build.resource.object;
  const addPatch = (lines: readonly string[]): void =>
    top.at('patches').append({ target: { kind, name }, patch: [MARK, ...lines].join('\n') });
  return {
    affixes: affixesOf(top, build.options),
    addPatch: (operations) => addPatch(operations.map((operation) => `- ${inFlow(operation)}`)),
    addDeletion: () => addPatch(['$patch: delete', print({ apiVersion, kind, metadata: { name } }, {})]),
    addObject(object) {
      const file = fileName(object.kind, object.metadata.name);
      build.draft.create(join(dirname(top.file), file), `${print(object, {})}\n`);
      top.at('resources').append(file);
    },
  };
}

/** Undefined if no file of the kustomization in `folder` declares the object. */
export function kustomizedSource(folder: string, build: Build): ObjectSource | undefined {
  const top = kustomizationIn(folder, build);
  if (!top) return undefined;
  const named = tracesOf(top, build, 0).filter(({ names }) => names.at(-1) === build.resource.name);
  const trace = pickDeclaration(named, build.resource, ({ namespace }) => namespace);
  return trace && { ...trace, overlay: build.isShared(top.file) ? undefined : overlayIn(top, trace, build) };
}
