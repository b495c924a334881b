import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { ClusterConfig } from '../../charts/props/cluster';
import { unique, unlessEmpty } from '../../core/data';
import { Failure } from '../../core/errors';
import type { Finding, Location, Unchecked, Waiver } from '../../core/finding';
import type { ClusterFacts } from '../../core/model/facts';
import { listed } from '../../core/text';
import { DIST } from '../generate/files';
import { clusterFromText, configureCluster, listClusterFiles } from '../load/config/cluster';
import { factsOfRoots, type FactOverrides } from '../load/config/facts';
import { readDrivers } from '../load/config/repository';
import { isOnlyReviewed, loadSettings, SETTINGS_FILE, type LoadedSettings } from '../load/config/settings';
import type { HelmOptions } from '../load/helm/toolbox';
import { isChartTemplate, STDIN, type ReadOptions } from '../load/manifests/read';
import { fileSystemOf } from '../load/tree/file-system';
import { findUp, isInside, toPosix } from '../load/tree/files';
import type { Tree } from '../load/tree/tree';
import { WorkingTree } from '../load/tree/working-tree';

export interface LoadFlags extends HelmOptions, FactOverrides {
  readonly repoUrl?: readonly string[];
  readonly cluster?: readonly string[];
  /** Adds the tree of Applications and the whole diffs to the report. Only the HTML page shows them. */
  readonly detailed?: boolean;
}

/** What a command looks at: generated clusters, roots that are written by hand, or both. */
export interface Scope {
  /** The folder that `paths` and the file names in findings are relative to. */
  readonly cwd: string;
  /** The files and folders with roots that are written by hand. */
  readonly paths: readonly string[];
  /** The generated clusters. Without `only`, all are selected. Absent if the scope has no generated cluster. */
  readonly generated?: { readonly only?: readonly string[]; readonly overrides?: FactOverrides };
  /** Whether `paths` are all the `roots` of `stowage.yaml`. Only then can a waiver for them be called unused. */
  readonly hasAllRoots: boolean;
  /** Whether nothing names any roots, so that they are looked for below `cwd`. */
  readonly isDefault?: boolean;
  /** Whether that search leaves out a part of the checkout, and no `stowage.yaml` shows that this is meant. */
  readonly isSubfolder?: boolean;
  /** This field and the following fields come from `stowage.yaml`, and apply to `paths`. */
  readonly facts: ClusterFacts;
  readonly ownUrl?: string;
  readonly waivers: readonly Waiver[];
  readonly findings: readonly Finding[];
}

export function defaultsOf({ defaults }: LoadedSettings, tree: Tree): ClusterConfig {
  return configureCluster(clusterFromText('roots', SETTINGS_FILE, ''), defaults, tree).config;
}

/** The folder of the `stowage.yaml` that applies to these paths. A file above their checkout belongs to another repository. */
export function settingsFolderFor(paths: readonly string[], cwd: string): string | undefined {
  if (paths.length === 0) return findUp(cwd, SETTINGS_FILE);
  const start = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const root = findUp(start, SETTINGS_FILE);
  const top = findUp(start, '.git') ?? dirname(start);
  return root !== undefined && (isInside(top, root) || root === cwd) ? root : undefined;
}

/** The generated cluster whose folder a path leads into. The folder does not exist if the cluster has been removed. */
function clusterAt(path: string, root: string): string | undefined {
  const [top, name] = path.split('/');
  if (top !== DIST || name === undefined) return undefined;
  const folder = join(root, DIST, name);
  const files = fileSystemOf(folder);
  return !files.exists(folder) || files.exists(join(folder, 'root')) ? name : undefined;
}

/** Whether `dist/` is one of the paths, or lies below one. */
const reachesDist = (paths: readonly string[], root: string): boolean =>
  paths.some((path) => path !== STDIN && isInside(resolve(root, path), join(root, DIST)));

/** Whether the user's paths lead to generated clusters, as `.` does. Then they need not hold any other root. */
export const namesClusters = ({ generated, paths, cwd }: Scope): boolean =>
  generated !== undefined && (generated.only !== undefined || reachesDist(paths, cwd));

/** Whether a path leads into a cluster that the scope loads as a generated one. `root` is the folder of `stowage.yaml`. */
export const leadsIntoCluster = ({ generated, cwd }: Scope, path: string, root = cwd): boolean =>
  generated !== undefined && clusterAt(toPosix(relative(root, resolve(root, path))), root) !== undefined;

/**
 * Without paths, the scope is everything in `stowage.yaml`. If that has neither roots nor clusters, or does not exist,
 * the scope is the whole folder. `formerRoots` are added to the roots of `stowage.yaml`.
 */
export async function scopeOf(
  named: readonly string[],
  cwd: string,
  flags: LoadFlags,
  formerRoots: readonly string[] = [],
): Promise<Scope> {
  const root = settingsFolderFor(named, cwd);
  const baseScope = {
    cwd,
    paths: named,
    hasAllRoots: false,
    facts: factsOfRoots({}, flags),
    waivers: [],
    findings: [],
  };
  const wholeFolder = { paths: ['.'], hasAllRoots: true, isDefault: true };
  if (root === undefined) {
    if (named.length > 0) return baseScope;
    const top = findUp(cwd, '.git');
    return { ...baseScope, ...wholeFolder, isSubfolder: top !== undefined && top !== resolve(cwd) };
  }

  const tree = new WorkingTree(root);
  const loaded = loadSettings(tree);
  const { settings } = loaded;
  const ownUrl = settings && !isOnlyReviewed(settings) ? settings.repo.url : undefined;
  const generates = (): boolean =>
    ownUrl !== undefined && (settings?.entry !== undefined || listClusterFiles(tree).length > 0);
  const hasPaths = named.length > 0;
  const paths = (hasPaths ? named : unique([...(settings?.roots ?? []), ...formerRoots])).map((path) =>
    path === STDIN ? path : toPosix(relative(root, resolve(hasPaths ? cwd : root, path))) || '.',
  );
  // A path into dist/ stands for the cluster that it leads to.
  const byHand = paths.filter((path) => path !== DIST && clusterAt(path, root) === undefined);

  let scope: Scope = baseScope;
  if (hasPaths) {
    const only = reachesDist(paths, root) ? undefined : paths.flatMap((path) => clusterAt(path, root) ?? []);
    if (only?.length !== 0 && generates())
      scope = { ...baseScope, cwd: root, paths: byHand, generated: { only, overrides: flags } };
  } else if (settings?.roots && !generates()) {
    scope = { ...baseScope, cwd: root, paths, hasAllRoots: true };
  } else if (settings && !generates() && (ownUrl === undefined || !existsSync(join(root, DIST)))) {
    scope = { ...baseScope, cwd: root, ...wholeFolder };
  } else {
    const isNarrowed = flags.cluster !== undefined && byHand.length > 0;
    const generated = { only: flags.cluster };
    scope = { ...baseScope, cwd: root, paths: isNarrowed ? [] : byHand, generated, hasAllRoots: !isNarrowed };
  }
  if (scope.paths.length === 0) return scope;

  const { drivers, findings } = await readDrivers(settings, tree);
  const relocated = <T extends Location>(place: T): T => ({
    ...place,
    file: place.file && toPosix(relative(scope.cwd, join(root, place.file))),
  });
  return {
    ...scope,
    facts: {
      ...factsOfRoots(defaultsOf(loaded, tree), flags, drivers),
      plugins: settings?.plugins,
      destinations: unlessEmpty(settings?.destinations),
    },
    ownUrl,
    waivers: loaded.waivers.map((waiver) => ({
      ...waiver,
      subject: { ...waiver.subject, locate: (at) => relocated(waiver.subject.locate(at)) },
    })),
    findings: [...loaded.findings, ...findings].map(relocated),
  };
}

/** The scope for one cluster: the generated cluster of that name, or else the roots that have it as a destination. */
export async function scopeOfCluster(
  name: string | undefined,
  paths: readonly string[],
  cwd: string,
  flags: LoadFlags,
): Promise<Scope> {
  const scope = await scopeOf(paths, cwd, flags);
  const hasFolder = name !== undefined && existsSync(join(scope.cwd, DIST, name, 'root'));
  if (!scope.generated || (scope.paths.length > 0 && !hasFolder)) return { ...scope, generated: undefined };
  const only = name === undefined ? scope.generated.only : [name];
  if (only?.length !== 1)
    throw new Failure('No cluster is named.', 'Name one: stowage status CLUSTER --context NAME');
  return { ...scope, paths: [], generated: { only } };
}

/** Returns a function that tests whether a file below one of the paths must not be treated as a root. */
export function ignoredFiles(scope: Scope, root: string): ReadOptions['ignores'] {
  return (path) => isChartTemplate(path) || leadsIntoCluster(scope, path, root);
}

const ONLY_SUBFOLDER =
  'Only this subfolder was searched. To cover the whole repository, run this at its top.';

export function nothingToFollow(
  { paths, isDefault, isSubfolder }: Scope,
  [first]: readonly Unchecked[],
): Failure {
  const why = first ? ` ${first.file ?? first.target}: ${first.reason}` : '';
  if (isDefault)
    return new Failure(
      `There is no cluster file and no Application in this folder.${why}`,
      isSubfolder
        ? ONLY_SUBFOLDER
        : 'Name the files or folders that hold your Applications, or run `stowage init` to start a repository.',
    );
  return new Failure(
    `There is no Application in ${paths.join(', ')}.${why}`,
    'Name the files or folders that hold them.',
  );
}

/** The sentences that say which roots were found, and where, if the user has not named any. */
export function describeRoots({ isDefault, isSubfolder }: Scope, roots: readonly string[] = []): string[] {
  if (!isDefault || roots.length === 0) return [];
  return [`Found the roots in ${listed(roots, 5)}.`, ...(isSubfolder ? [ONLY_SUBFOLDER] : [])];
}
