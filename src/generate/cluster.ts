import { posix } from 'node:path';
import { driversOf } from '../../charts/drivers/lookup';
import { SKIP_MARKER } from '../../core/argocd/names';
import { InputError } from '../../core/errors';
import { fileSubject } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import { Cluster } from '../../core/model/cluster';
import type { ClusterFacts } from '../../core/model/facts';
import { isApplication, type ComponentNote, type Resource } from '../../core/model/resource';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { isMeantAsManifest, resourcesIn } from '../load/manifests/documents';
import { followRoot } from '../load/manifests/follow';
import { releasesOf } from '../load/manifests/releases';
import type { Tree } from '../load/tree/tree';
import { inDist, livesWithArgocd, roleOf } from './files';

const ROOT = 'storage-root';

/** An object, and the path below `dist/` of the file that holds it. */
export interface DistEntry {
  readonly path: string;
  readonly resource: Resource;
}

interface Options {
  readonly isComplete?: boolean;
  readonly uncheckedInputs?: readonly UncheckedInput[];
  /** For `synth`, which judges no chart that a user's own Application names. */
  readonly onlyComponents?: boolean;
}

const isRoot = ({ kind, name }: Resource): boolean => kind === 'Application' && name.endsWith(ROOT);

/** The cluster that the files of one folder of `dist/` make, whether they were just generated or read from a tree. */
export function clusterOfFiles(
  facts: ClusterFacts,
  entries: readonly DistEntry[],
  options: Options = {},
): Cluster {
  const { isComplete = true, uncheckedInputs, onlyComponents } = options;
  const root = entries
    .map(({ resource }) => resource)
    .filter(isApplication)
    .find(isRoot);
  const files = entries.map(({ path, resource }) => ({
    path: path.slice(facts.name.length + 1),
    resources: [resource],
  }));
  const written = followRoot(root, files);
  const applications = written.filter(isApplication).filter(({ component }) => component ?? !onlyComponents);
  return new Cluster({
    facts,
    written,
    releases: applications.flatMap((application) => releasesOf(application, driversOf(facts))),
    uncheckedInputs,
    isComplete,
  });
}

function readFile(tree: Tree, path: string): Resource[] | Omit<UncheckedInput, 'subject'> {
  const [file, role] = [inDist(path), roleOf(path)];
  if (role === 'jsonnet')
    return {
      reason: `${file} is Jsonnet, which Stowage does not run.`,
      reads: (one) => one.endsWith('sonnet'),
    };
  if (role !== 'manifest')
    return {
      reason: `${file} changes how Argo CD reads its folder.`,
      reads: (one) => `/${one}`.includes(`/${posix.dirname(file)}/`),
    };
  let text: string | undefined;
  try {
    text = tree.read(file, LIMITS.manifestBytes);
    if (text.includes(SKIP_MARKER)) return [];
    return resourcesIn(text, file, { allowDuplicateKeys: true });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (text !== undefined && !isMeantAsManifest(path, text)) return [];
    return {
      reason: `${file} cannot be read. ${error.message}`,
      reads: (one) => `/${one}`.endsWith(`/${file}`),
    };
  }
}

/** Reads files below `dist/` from a tree, beside the `generated` ones that need no reading. */
export function readDist(
  tree: Tree,
  facts: ClusterFacts,
  paths: readonly string[],
  known: { readonly generated?: readonly DistEntry[]; readonly components?: readonly ComponentNote[] },
): Cluster {
  const { name: cluster } = facts;
  const uncheckedInputs: UncheckedInput[] = [];
  const found = paths.flatMap((path): DistEntry[] => {
    const content = readFile(tree, path);
    if ('reason' in content)
      uncheckedInputs.push({ subject: fileSubject(inDist(path), cluster), ...content });
    return ('reason' in content ? [] : content).map((resource) => ({
      path,
      resource: { ...resource, cluster, isListedAlone: true },
    }));
  });
  const all = [...(known.generated ?? []), ...found];
  // The root's own name has the prefix, also where the input that set it cannot be read.
  const prefix = all.find(({ resource }) => isRoot(resource))?.resource.name.slice(0, -ROOT.length) ?? '';
  const named = found.map(({ path, resource }) => {
    if (!livesWithArgocd({ folder: path.split('/')[1] }) || !resource.name.startsWith(prefix))
      return { path, resource };
    const name = resource.name.slice(prefix.length);
    const component = known.components?.find((componentNote) => componentNote.name === name);
    return {
      path,
      resource: {
        ...resource,
        target: `${resource.kind}/${name}`,
        stableKey: `${resource.kind}/${name}`,
        component,
      },
    };
  });
  return clusterOfFiles(facts, [...(known.generated ?? []), ...named], { uncheckedInputs });
}
