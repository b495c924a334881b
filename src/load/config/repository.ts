import type { Settings } from '../../../charts/props/settings';
import { groupBy } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { fileSubject, inputFinding, unreadableFile, type Finding, type Waiver } from '../../../core/finding';
import { suggestion } from '../../../core/suggest';
import { findUp } from '../tree/files';
import type { Tree } from '../tree/tree';
import { configureCluster, type ConfiguredCluster, type Declared } from './cluster';
import { listClusterFiles, type ClusterHandle } from './cluster-files';
import { EntryError, loadDrivers, loadEntry } from './entry';
import { isOnlyReviewed, loadSettings, SETTINGS_FILE } from './settings';

/** The input of a repository. Clusters are read one at a time, so that a fleet needs no more memory than one. */
export interface Repository {
  readonly tree: Tree;
  readonly settings: Settings;
  readonly defaults: Declared;
  readonly clusters: readonly ClusterHandle[];
  readonly waivers: readonly Waiver[];
  readonly findings: readonly Finding[];
}

export const ADD_REPO = 'Add repo.url, the URL that Argo CD reads this repository from.';

export const CLUSTER_NAME = /^[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?$/;

/** The repository that `start` is in. */
export function findRoot(start: string): string {
  const root = findUp(start, SETTINGS_FILE);
  if (root !== undefined) return root;
  throw new Failure(
    `There is no ${SETTINGS_FILE} here or in a folder above.`,
    'Run `stowage init` to start a repository.',
  );
}

function nameFindings(clusters: readonly ClusterHandle[]): Finding[] {
  const twins = [...groupBy(clusters, ({ name }) => name.toLowerCase()).values()].flatMap(
    ([first, ...others]) =>
      others.map(({ name, file }) =>
        inputFinding('duplicate-name', fileSubject(file, name), {
          message: `${first.file} and ${file} both declare the cluster ${name.toLowerCase()}.`,
          hint: 'Rename or remove one. Names that differ only in case are one name on some file systems.',
        }),
      ),
  );
  const invalid = clusters
    .filter(({ name }) => !CLUSTER_NAME.test(name))
    .map(({ name, file }) =>
      inputFinding('invalid-name', fileSubject(file, name), {
        message: `${JSON.stringify(name)} cannot be the name of a cluster.`,
        hint: 'Use up to 63 lower-case letters, digits, dots and hyphens.',
      }),
    );
  return [...twins, ...invalid];
}

async function listClusters(
  { entry, drivers }: Settings,
  files: Tree,
): Promise<[ClusterHandle[], Finding[]]> {
  try {
    await loadDrivers(drivers, files);
    const clusters = entry === undefined ? listClusterFiles(files) : await loadEntry(entry, files);
    if (clusters.length > 0) return [clusters, nameFindings(clusters)];
    const [message, hint] = entry
      ? [`${entry} has no Cluster.`, "Add one: new Cluster(app, 'NAME')."]
      : ['There is no cluster file in clusters/.', 'Add clusters/NAME.yaml.'];
    return [[], [inputFinding('no-clusters', fileSubject(entry ?? SETTINGS_FILE), { message, hint })]];
  } catch (error) {
    if (!(error instanceof EntryError)) throw error;
    const { file = SETTINGS_FILE, line } = error.location;
    return [[], [inputFinding('entry-failed', fileSubject(file, '', line), error)]];
  }
}

/** Opens the repository in a tree. `readCluster` and `generateCluster` then give one cluster at a time. */
export async function load(given: Tree): Promise<Repository> {
  const { settings, defaults, waivers, findings } = loadSettings(given);
  const tree = given.inMonorepo(settings?.repo.path);
  // Without its defaults every cluster would look wrong.
  if (!settings) return { tree, settings: { repo: { url: '' } }, defaults, clusters: [], waivers, findings };
  if (isOnlyReviewed(settings) && findings.length === 0)
    throw new Failure(`${SETTINGS_FILE} names roots to review, and no repo to generate for.`, ADD_REPO);
  const [clusters, more] = await listClusters(settings, tree);
  return { tree, settings, defaults, clusters, waivers, findings: [...findings, ...more] };
}

/** The clusters that `--cluster` names, or all. `alsoKnown` are names that are valid though they have no input. */
export function selectClusters(
  { clusters }: Repository,
  names: readonly string[] | undefined,
  alsoKnown: readonly string[] = [],
): readonly ClusterHandle[] {
  const known = [...clusters.map(({ name }) => name), ...alsoKnown];
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined && clusters.length > 0) {
    throw new Failure(`There is no cluster ${unknown}.`, suggestion(unknown, known));
  }
  return names ? clusters.filter(({ name }) => names.includes(name)) : clusters;
}

/** Gives a finding instead when the cluster's file cannot be read at all. */
export function readCluster(
  { defaults, tree }: Repository,
  handle: ClusterHandle,
): ConfiguredCluster | Finding {
  try {
    const source = handle.read();
    // A file that has lost its content would take every driver out of dist/.
    if (source.isBlank && defaults.data.components === undefined)
      throw new InputError(
        'The cluster file is empty.',
        'Add components, or remove the file. For a cluster with nothing in it, write components: {}.',
      );
    return configureCluster(source, defaults, tree);
  } catch (error) {
    if (error instanceof InputError) return unreadableFile(handle.file, error, handle.name);
    throw error;
  }
}
