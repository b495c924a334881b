import { posix } from 'node:path';
import { fileSubject } from '../../core/finding';
import { isApplication, type ComponentNote, type Resource } from '../../core/model/resource';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { readManifest } from '../load/sources/directory';
import { uncheckedInputOf } from '../load/sources/resolved-source';
import type { RootSet, SourceMap } from '../load/sources/root-set';
import { MemorySnapshot } from '../load/tree/snapshot';
import type { Tree } from '../load/tree/tree';
import { DIST, livesWithArgocd, roleOf, type GeneratedFile } from './files';

const ROOT_NAME = 'storage-root';

/** The folder of one cluster in `dist/`, at one revision. */
export interface ClusterFolder extends Omit<RootSet, 'files' | 'paths' | 'sourceMap'> {
  /** The cluster's name in `dist/`. */
  readonly name: string;
  /** The folder of `stowage.yaml`, from the top of the checkout. */
  readonly home: string;
  /** The paths below `dist/` of the files that are read through `input`. */
  readonly paths: readonly string[];
  readonly input: Tree;
  /** The files that have just been generated. They need not be on disk, and are not parsed again. */
  readonly generated?: readonly GeneratedFile[];
  readonly components?: readonly ComponentNote[];
  readonly uncheckedInputs?: readonly UncheckedInput[];
}

/** Hands a cluster's folder to the loader: its root, and the source map that leads from its files to the input. */
export function distRoots(folder: ClusterFolder): RootSet {
  const { name, home, input, components = [] } = folder;
  const dist = `${posix.join(home, DIST)}/`;
  const generated = new Map(folder.generated?.map((file) => [dist + file.path, file]));
  const shown = (path: string): string => (home === '' ? path : path.slice(home.length + 1));
  const inMemory = new MemorySnapshot(
    folder.repositories.checkout.top,
    shown,
    [...generated.keys(), ...folder.paths.map((path) => dist + path)],
    (path, maxBytes) => generated.get(path)?.text ?? input.read(shown(path), maxBytes),
  );
  // Helm and Kustomize need files on disk.
  const needsDisk = folder.paths.some((path) => roleOf(path) === 'tool');

  const uncheckedInputs = [...(folder.uncheckedInputs ?? [])];
  const readRootFile = (path: string): readonly Resource[] => {
    try {
      return generated.has(path)
        ? [generated.get(path)?.resource ?? []].flat()
        : readManifest(inMemory, path);
    } catch (error) {
      uncheckedInputs.push(
        uncheckedInputOf(fileSubject(shown(path), name), error, (changed) => changed === path),
      );
      return [];
    }
  };
  const root = inMemory
    .below(`${dist}${name}/root`)
    .flatMap(readRootFile)
    .find((resource) => isApplication(resource) && resource.name.endsWith(ROOT_NAME));
  // The prefix is taken from the root's name, so it is known even if the input that set it cannot be read.
  const prefix = root?.name.slice(0, -ROOT_NAME.length) ?? '';

  /** Gives a parsed object what the generator gives its own. */
  const mapped = (resource: Resource, subfolder?: string): Resource => {
    if (resource.isListedAlone) return resource;
    if (!livesWithArgocd({ folder: subfolder }) || !resource.name.startsWith(prefix))
      return { ...resource, isListedAlone: true };
    const declaredName = resource.name.slice(prefix.length);
    const target = `${resource.kind}/${declaredName}`;
    const component = components.find((note) => note.name === declaredName);
    return { ...resource, isListedAlone: true, target, stableKey: target, component };
  };
  const sourceMap: SourceMap = {
    filesOf({ stableKey }, { path = '', written }) {
      const start = `/${path}/`.lastIndexOf(`/${DIST}/${name}/`);
      if (stableKey === undefined || start === -1 || written.helm) return undefined;
      return { snapshot: needsDisk ? folder.tree() : inMemory, path: posix.join(home, path.slice(start)) };
    },
    resourcesOf(path, parse) {
      const file = generated.get(path);
      if (file) return [file.resource];
      const [, subfolder] = path.slice(dist.length).split('/');
      return path.startsWith(dist) ? parse().map((resource) => mapped(resource, subfolder)) : parse();
    },
  };
  const resources = root ? [{ ...mapped(root, 'root'), syncsItself: true }] : [];
  return {
    ...folder,
    files: { resources, findings: [], unchecked: [], uncheckedInputs },
    paths: [],
    sourceMap,
  };
}
