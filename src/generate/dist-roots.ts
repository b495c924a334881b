import { posix } from 'node:path';
import type { Drivers } from '../../charts/drivers';
import type { ClusterPlan } from '../../charts/plan';
import { fileSubject, withoutLine } from '../../core/finding';
import { isApplication, type ComponentNote, type Resource } from '../../core/model/resource';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { factsWith, type FactOverrides } from '../load/config/facts';
import { readManifest } from '../load/sources/directory';
import type { Repositories } from '../load/sources/repositories';
import { uncheckedInputOf } from '../load/sources/resolved-source';
import type { RootSet, SourceMap } from '../load/sources/root-set';
import { MemorySnapshot } from '../load/tree/snapshot';
import type { Tree } from '../load/tree/tree';
import { DIST, inDist, livesWithArgocd, roleOf, type GeneratedFile } from './files';

const ROOT_NAME = 'storage-root';

export interface DistAccess {
  readonly repositories: Repositories;
  readonly drivers: Drivers;
  readonly overrides?: FactOverrides;
  readonly plugins?: RootSet['facts']['plugins'];
}

/** The folder of one cluster in `dist/`, at one revision. */
interface ClusterFolder extends Pick<RootSet, 'tree'> {
  /** The folder of `stowage.yaml`, from the top of the checkout. */
  readonly home: string;
  /** The paths below `dist/` of the files that are read through `input`. */
  readonly paths: readonly string[];
  readonly input: Tree;
  /** The files that have just been generated. They need not be on disk, and are not parsed again. */
  readonly generated?: readonly GeneratedFile[];
  readonly components?: readonly ComponentNote[];
  /** Why these files may not be what Argo CD syncs. */
  readonly uncheckedReason?: string;
}

/** Hands a cluster's folder to the loader: its root, and the source map that leads from its files to the input. */
export function distRoots(
  { facts: { name }, config }: ClusterPlan,
  { repositories, drivers, overrides = {}, plugins }: DistAccess,
  folder: ClusterFolder,
): RootSet {
  const { home, input, tree, components = [], uncheckedReason } = folder;
  const dist = `${posix.join(home, DIST)}/`;
  const generated = new Map(folder.generated?.map((file) => [dist + file.path, file]));
  const shown = (path: string): string => (home === '' ? path : path.slice(home.length + 1));
  const inMemory = new MemorySnapshot(
    repositories.checkout.top,
    shown,
    [...generated.keys(), ...folder.paths.map((path) => dist + path)],
    (path, maxBytes) => generated.get(path)?.text ?? input.read(shown(path), maxBytes),
  );
  // Helm and Kustomize need files on disk.
  const needsDisk = folder.paths.some((path) => roleOf(path) === 'tool');

  const uncheckedInputs: UncheckedInput[] = [];
  if (uncheckedReason)
    uncheckedInputs.push({
      subject: withoutLine({ cluster: name, target: `Cluster/${name}` }),
      reason: uncheckedReason,
      // The files that could show data are the ones that are missing.
      isDataAtStake: () => true,
      reads: (path) => `/${path}`.includes(`/${inDist(name)}/`),
    });
  const readRootFile = (path: string): readonly Resource[] => {
    const file = generated.get(path);
    try {
      return file ? [file.resource] : readManifest(inMemory, path);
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

  /** Adds to a parsed object the source map fields that a generated object has. */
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
      return { snapshot: needsDisk ? tree() : inMemory, path: posix.join(home, path.slice(start)) };
    },
    resourcesOf(path, parse) {
      const file = generated.get(path);
      if (file) return [file.resource];
      const [, subfolder] = path.slice(dist.length).split('/');
      return path.startsWith(dist) ? parse().map((resource) => mapped(resource, subfolder)) : parse();
    },
  };
  const resources = root ? [{ ...mapped(root, 'root'), syncsItself: true }] : [];
  const files = { resources, findings: [], unchecked: [], uncheckedInputs };
  const facts = { ...factsWith(name, config, overrides, drivers), plugins };
  return { files, paths: [], facts, isComplete: true, repositories, tree, sourceMap };
}
