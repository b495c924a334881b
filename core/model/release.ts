import type { Source } from '../argocd/application';
import type { Data, Path } from '../data';
import type { Failure } from '../errors';
import type { Subject } from '../finding';
import type { ApplicationResource, Resource } from './resource';

/** A chart's address as an Application gives it: a name in a repository or registry, or a path. */
export interface ChartAddress {
  readonly repo: string;
  readonly chart?: string;
  readonly path?: string;
}

/** An installed driver, generated or written by hand. */
export interface Installation {
  /** The values of the driver's own chart: inside any wrapper key, without the chart's defaults. */
  readonly values: Data;
  readonly releaseName: string;
  readonly namespace: string;
  /** The version of the driver's own chart, when it is known. */
  readonly version?: string;
  readonly fromGit?: boolean;
}

/** One Helm source of an Application. */
export interface Release extends Subject {
  readonly application: ApplicationResource;
  readonly source: Source;
  readonly address: ChartAddress;
  readonly revision: string;
  /** The chart's name, or for a chart in Git the last segment of its path. */
  readonly chartName: string;
  readonly releaseName: string;
  readonly namespace: string;
  /** Everything that the user hands to the chart, merged in Argo CD's order. */
  readonly values: Data;
  /** Values files that lie in the chart's own repository. They go under `values`. */
  readonly chartValueFiles: readonly string[];
  /** Parameters that Helm reads as integers, where a values file would give floats. */
  readonly integerParameters: readonly { readonly name: string; readonly path: Path }[];
  /** The chart's folder, when it lies in the same checkout as the Application. */
  readonly localChart?: string;
  /** The top of that checkout, which no link or dependency of the chart may leave. */
  readonly localTop?: string;
  /** For an umbrella chart: its values.yaml without what it hands to its dependencies, as that is in `values`. */
  readonly chartDefaults?: Data;
  /** For an umbrella chart: the same release with only the values that the Application gives. */
  readonly withoutChartValues?: () => Release | undefined;
  /** For one of a kustomization's `helmCharts`. Kustomize makes its objects, and Helm is asked only about its values. */
  readonly isInflated?: boolean;
  /** Whether the Applications and projects that it renders are among what is written, to be followed from there. */
  readonly isFollowed?: boolean;
  /** Whether it reads a file of the repository under review. */
  readonly reads?: (path: string) => boolean;
  /** A folder that takes the place of `--charts` for it. */
  readonly suppliedFrom?: string;
  /** Why the release cannot be rendered as Argo CD would, and whether that would stop Argo CD too. */
  readonly uncheckedReason?: string;
  readonly isBroken?: boolean;
  /** The upstream chart that it installs. */
  readonly knownChart?: string;
  /** The driver of `knownChart`. Read it with `driverOf` from charts/drivers, which has its type. */
  readonly driver?: object;
  /** For a wrapper chart: the key that the driver's values lie under. */
  readonly valuesKey?: string;
  readonly installation: Installation;
}

/** What a chart says about its keys, read without rendering it. */
export interface ChartKeys {
  readonly defaults: Data;
  /** Every word that it may use as a key, at whatever place. */
  readonly names: ReadonlySet<string>;
  /** The version of the chart and of each chart in it, by name. */
  readonly versions: ReadonlyMap<string, string>;
  knows(path: Path): boolean;
  /** How many steps of `path` it knows. */
  knownDepth(path: Path): number;
  /** The real key that `path` was most likely meant to be. */
  suggest(path: Path): Path | undefined;
}

export interface RenderedRelease {
  readonly state: 'rendered';
  readonly release: Release;
  readonly resources: readonly Resource[];
  /** `stale` is the cached copy of a chart that was to be fetched again, and could not be. */
  readonly chart: {
    readonly digest: string;
    readonly origin: 'published' | 'cache' | 'stale' | 'archive' | 'folder';
  };
  readonly keys: ChartKeys;
  /** The numbers in exponent form that its objects hold as text. */
  readonly exponents: () => { readonly text: string; readonly target: string }[];
  /** Values that change nothing, once they have been looked for. `unknown` when the output varies too much to tell. */
  readonly deadValues?: readonly Path[] | 'unknown';
  /** How many switches were past the limit for that search. */
  readonly untriedSwitches?: number;
}

/** `failed` would fail under Argo CD too. `skipped` says nothing about the release; `failure` blames this machine. */
export type Render =
  | RenderedRelease
  | {
      readonly state: 'failed' | 'skipped';
      readonly release: Release;
      readonly reason: string;
      readonly failure?: Failure;
    };

/** Where a path into the driver's own values lies in the release's. */
export function valuesPath({ valuesKey }: Release, path: Path): Path {
  return ['values', ...(valuesKey === undefined ? [] : [valuesKey]), ...path];
}

export function chartNameOf({ repo, chart, path = '' }: ChartAddress): string {
  const segments = `${repo.replace(/\.git\/?$/, '')}/${chart ?? path}`.split(/[/:]/);
  return segments.findLast((segment) => segment !== '' && segment !== '.') ?? '';
}

/** Values that could not be read may say anything, so no verdict rests on the others alone. */
export function hasAllValues({ uncheckedReason, chartValueFiles }: Release): boolean {
  return uncheckedReason === undefined && chartValueFiles.length === 0;
}
