import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { ClusterConfig } from '../../charts/props/cluster';
import { Failure } from '../../core/errors';
import type { Finding, Location, Unchecked, Waiver } from '../../core/finding';
import type { ClusterFacts } from '../../core/model/facts';
import { DIST } from '../generate/files';
import { clusterFromText, listClusterFiles, configureCluster } from '../load/config/cluster';
import { factsOfRoots, type FactOverrides } from '../load/config/facts';
import { findRoot, readDrivers } from '../load/config/repository';
import { isOnlyReviewed, loadSettings, SETTINGS_FILE, type LoadedSettings } from '../load/config/settings';
import type { HelmOptions } from '../load/helm/toolbox';
import { isChartTemplate, STDIN, type ReadOptions } from '../load/manifests/read';
import { findUp, isInside, toPosix } from '../load/tree/files';
import type { Tree } from '../load/tree/tree';
import { WorkingTree } from '../load/tree/working-tree';

/** The flags of every command that loads Applications. */
export interface LoadFlags extends HelmOptions, FactOverrides {
  readonly repoUrl?: readonly string[];
  readonly cluster?: readonly string[];
}

/** What a command looks at: generated clusters, roots that are written by hand, or both. */
export interface Scope {
  /** The folder at which `paths` and the file names in findings start. */
  readonly cwd: string;
  /** The files and folders with roots that are written by hand. */
  readonly paths: readonly string[];
  /** The generated clusters. Without `only`, all of them. Absent if there are none to look at. */
  readonly generated?: { readonly only?: readonly string[]; readonly overrides?: FactOverrides };
  /** Whether `paths` are all the `roots` of `stowage.yaml`. Only then can a waiver for them be called unused. */
  readonly hasAllRoots: boolean;
  /** The rest is from `stowage.yaml`, for `paths`. */
  readonly facts: ClusterFacts;
  readonly ownUrl?: string;
  readonly waivers: readonly Waiver[];
  readonly findings: readonly Finding[];
}

/** What the `defaults` of `stowage.yaml` say about a cluster. */
export function defaultsOf({ defaults }: LoadedSettings, tree: Tree): ClusterConfig {
  return configureCluster(clusterFromText('roots', SETTINGS_FILE, ''), defaults, tree).config;
}

/** The folder of the `stowage.yaml` that applies to these paths. One above their checkout belongs to another repository. */
export function settingsFolderFor(paths: readonly string[], cwd: string): string | undefined {
  if (paths.length === 0) return findRoot(cwd);
  const start = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const root = findUp(start, SETTINGS_FILE);
  const top = findUp(start, '.git') ?? dirname(start);
  return root !== undefined && (isInside(top, root) || root === cwd) ? root : undefined;
}

/** The generated cluster whose folder a path leads into. The folder of one that has been removed is gone. */
function clusterAt(path: string, root: string): string | undefined {
  const [top, name] = path.split('/');
  if (top !== DIST || name === undefined) return undefined;
  const folder = join(root, DIST, name);
  return !existsSync(folder) || existsSync(join(folder, 'root')) ? name : undefined;
}

/** Splits the paths of a repository that generates. A path into `dist/` stands for the cluster that it leads to. */
function splitPaths(
  paths: readonly string[],
  root: string,
): { byHand: string[]; clusters: string[] | 'all' } {
  const byHand = paths.filter((path) => path !== DIST && clusterAt(path, root) === undefined);
  const hasAll = paths.some((path) => path !== STDIN && isInside(resolve(root, path), join(root, DIST)));
  return { byHand, clusters: hasAll ? 'all' : paths.flatMap((path) => clusterAt(path, root) ?? []) };
}

/** Without paths, the scope is all that `stowage.yaml` has, and a missing one is a Failure. */
export async function scopeOf(named: readonly string[], cwd: string, flags: LoadFlags): Promise<Scope> {
  const root = settingsFolderFor(named, cwd);
  if (root === undefined)
    return {
      cwd,
      paths: named,
      hasAllRoots: false,
      facts: factsOfRoots({}, flags),
      waivers: [],
      findings: [],
    };

  const tree = new WorkingTree(root);
  const loaded = loadSettings(tree);
  const { settings } = loaded;
  const ownUrl = settings && !isOnlyReviewed(settings) ? settings.repo.url : undefined;
  const generates =
    ownUrl !== undefined && (settings?.entry !== undefined || listClusterFiles(tree).length > 0);
  const fromRoot = (path: string, start: string): string =>
    path === STDIN ? path : toPosix(relative(root, resolve(start, path))) || '.';

  let selected: Pick<Scope, 'cwd' | 'paths' | 'generated' | 'hasAllRoots'>;
  if (named.length === 0) {
    const roots = settings?.roots?.map((path) => fromRoot(path, root));
    const generated = generates || roots === undefined ? { only: flags.cluster } : undefined;
    const paths = generated ? splitPaths(roots ?? [], root).byHand : (roots ?? []);
    const isNarrowed = generated?.only !== undefined && paths.length > 0;
    selected = { cwd: root, paths: isNarrowed ? [] : paths, generated, hasAllRoots: !isNarrowed };
  } else {
    const { byHand, clusters } = splitPaths(
      named.map((path) => fromRoot(path, cwd)),
      root,
    );
    const generated = { only: clusters === 'all' ? undefined : clusters, overrides: flags };
    selected =
      generates && clusters.length > 0
        ? { cwd: root, paths: byHand, generated, hasAllRoots: false }
        : { cwd, paths: named, hasAllRoots: false };
  }
  if (selected.paths.length === 0)
    return { ...selected, facts: factsOfRoots({}, flags), waivers: [], findings: [] };

  const { drivers, findings } = await readDrivers(settings, tree);
  const relocated = <T extends Location>(place: T): T => ({
    ...place,
    file: place.file && toPosix(relative(selected.cwd, join(root, place.file))),
  });
  return {
    ...selected,
    facts: factsOfRoots(defaultsOf(loaded, tree), flags, drivers),
    ownUrl,
    waivers: loaded.waivers.map((waiver) => ({
      ...waiver,
      subject: { ...waiver.subject, locate: (at) => relocated(waiver.subject.locate(at)) },
    })),
    findings: [...loaded.findings, ...findings].map(relocated),
  };
}

/** The scope that has one cluster: the generated one of that name, or else the roots, of which it is a destination. */
export async function scopeOfCluster(
  name: string | undefined,
  paths: readonly string[],
  cwd: string,
  flags: LoadFlags,
): Promise<Scope> {
  const scope = await scopeOf(paths, cwd, flags);
  const isGenerated =
    scope.paths.length === 0 || (name !== undefined && existsSync(join(scope.cwd, DIST, name, 'root')));
  if (!scope.generated || !isGenerated) return { ...scope, generated: undefined };
  const only = name === undefined ? scope.generated.only : [name];
  if (only?.length !== 1)
    throw new Failure('No cluster is named.', 'Name one: stowage status CLUSTER --context NAME');
  return { ...scope, paths: [], generated: { only } };
}

/** Tells the files that are no roots. `dist/` is among them when its clusters are loaded by themselves. */
export function ignoredFiles({ generated }: Scope, root: string): ReadOptions['ignores'] {
  return (path) => isChartTemplate(path) || (generated !== undefined && isInside(join(root, DIST), path));
}

export function nothingToFollow({ paths }: Scope, [first]: readonly Unchecked[]): Failure {
  const why = first ? ` ${first.file ?? first.target}: ${first.reason}` : '';
  return new Failure(
    `There is no Application, AppProject or StorageClass in ${paths.join(', ')}.${why}`,
    'Name the files or folders that hold them.',
  );
}
