import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { Finding, Location, Waiver } from '../../../core/finding';
import { configureCluster } from '../config/cluster';
import { clusterFromText, listClusterFiles } from '../config/cluster-files';
import { findRoot } from '../config/repository';
import { isOnlyReviewed, loadSettings, SETTINGS_FILE } from '../config/settings';
import { STDIN } from '../manifests/read';
import { findUp, isInside, toPosix } from '../tree/files';
import { WorkingTree } from '../tree/working-tree';
import type { SourceOptions } from '.';

/** What a command follows, by the user's paths or by `roots`, with what `stowage.yaml` adds. */
export interface Scope {
  /** They start at `cwd`, as the names in findings do. */
  readonly paths: readonly string[];
  readonly cwd: string;
  readonly options: Partial<SourceOptions>;
  readonly waivers: readonly Waiver[];
  readonly findings: readonly Finding[];
  /** Whether the paths are the `roots`, so that a waiver that nothing needs is unused. */
  readonly isWhole: boolean;
  /** Whether the repository also has clusters of its own. */
  readonly generates: boolean;
}

function fromSettings(root: string, cwd: string): Omit<Scope, 'cwd' | 'isWhole'> {
  const tree = new WorkingTree(root);
  const { settings, defaults, waivers, findings } = loadSettings(tree);
  const moved = <T extends Location>(location: T): T => ({
    ...location,
    file: location.file && toPosix(relative(cwd, join(root, location.file))),
  });
  const { kubernetes, apiVersions, distribution, kubeletDir, argocd } = configureCluster(
    clusterFromText('roots', SETTINGS_FILE, ''),
    defaults,
    tree,
  ).config;
  const hasRepo = settings !== undefined && !isOnlyReviewed(settings);
  return {
    paths: settings?.roots ?? [],
    options: {
      kubeVersion: kubernetes,
      apiVersions,
      distribution,
      kubeletDir,
      argocdVersion: argocd?.version,
      ownUrl: hasRepo ? settings.repo.url : undefined,
    },
    waivers: waivers.map((waiver) => ({
      ...waiver,
      subject: { ...waiver.subject, locate: (at) => moved(waiver.subject.locate(at)) },
    })),
    findings: findings.map(moved),
    generates: hasRepo && (settings.entry !== undefined || listClusterFiles(tree).length > 0),
  };
}

/** Without paths, those of `roots`. Undefined when there are none either. Throws a Failure without `stowage.yaml`. */
export function scopeOf(paths: readonly string[], cwd: string): Scope | undefined {
  if (paths.length === 0) {
    const root = findRoot(cwd);
    if (loadSettings(new WorkingTree(root)).settings?.roots === undefined) return undefined;
    return { ...fromSettings(root, root), cwd: root, isWhole: true };
  }
  const start = resolve(cwd, paths.find((path) => path !== STDIN) ?? '.');
  const [root, top] = [findUp(start, SETTINGS_FILE), findUp(start, '.git') ?? dirname(start)];
  const isOurs = root !== undefined && (isInside(top, root) || root === cwd);
  const settings = isOurs ? fromSettings(root, cwd) : { options: {}, waivers: [], findings: [] };
  return { ...settings, paths, cwd, isWhole: false, generates: false };
}

/** The roots of a generated repository. */
export function scopeOfDist(cwd: string): Scope {
  const root = findRoot(cwd);
  const clusters = existsSync(join(root, 'dist')) ? readdirSync(join(root, 'dist')) : [];
  const paths = clusters.map((name) => `dist/${name}/root`).filter((path) => existsSync(join(root, path)));
  return {
    ...fromSettings(root, root),
    paths: paths.length > 0 ? paths : ['dist'],
    cwd: root,
    isWhole: false,
    generates: false,
  };
}
