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
  /** The values for the driver's own chart, taken from below the key of any wrapper chart, without the chart's defaults. */
  readonly values: Data;
  readonly releaseName: string;
  readonly namespace: string;
  /** The version of the driver's own chart, when it is known. */
  readonly version?: string;
  readonly fromGit?: boolean;
}

/** A values file: its text, data that is to be written as YAML, or the path of a file in the chart. */
export type ValuesInput = { readonly text: string } | { readonly data: Data } | { readonly inChart: string };

/** The values of a release in the form in which Argo CD hands them to Helm. */
export interface HelmInput {
  readonly files: readonly ValuesInput[];
  /** The variables in a `value` are filled in. For `set-file`, it is the content of the file. */
  readonly parameters: readonly {
    readonly flag: 'set' | 'set-string' | 'set-file';
    readonly name: string;
    readonly value: string;
  }[];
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
  /** Stowage's reading of all that the user hands to the chart, merged in Argo CD's order. Rules go by it. */
  readonly values: Data;
  /** What Helm gets. If Kustomize runs Helm, there are only `values`. */
  readonly input?: HelmInput;
  /** Values files that lie in the chart's own repository, and so are not part of `values`. */
  readonly chartValueFiles: readonly string[];
  /** Parameters that Helm reads as integers, where a values file would give floats. */
  readonly integerParameters: readonly { readonly name: string; readonly path: Path }[];
  /** The chart's folder, when it lies in the same checkout as the Application. */
  readonly localChart?: string;
  /** The top of that checkout, which no link or dependency of the chart may leave. */
  readonly localTop?: string;
  /** The values.yaml of an umbrella chart, without the values for its dependencies, which are in `values`. It tells which keys the chart knows. */
  readonly chartDefaults?: Data;
  /** For an umbrella chart: the same release with only the values that the Application gives. */
  readonly withoutChartValues?: () => Release | undefined;
  /** True for an entry of a kustomization's `helmCharts`. Kustomize builds its objects, and Helm only checks its values. */
  readonly isInflated?: boolean;
  /** For such an entry: the `namespace` of the outermost kustomization that has one. */
  readonly kustomizationNamespace?: string;
  /** Whether the loader has already taken the Applications and AppProjects that it renders, and follows them itself. */
  readonly isFollowed?: boolean;
  /** Whether it reads a file of the repository under review. */
  readonly reads?: (path: string) => boolean;
  /** A folder that supplies this release's chart, in place of `--charts`. */
  readonly suppliedFrom?: string;
  /** Why Stowage cannot render the release as Argo CD would. `isBroken` says that Argo CD would fail too. */
  readonly uncheckedReason?: string;
  readonly isBroken?: boolean;
  readonly isPastLimit?: boolean;
  /** Set if a plugin or SOPS may supply what the chart lacks here, and says so. A render that fails is then unchecked. */
  readonly guessNote?: string;
  /** The values files that SOPS has encrypted, from the top of their repository. */
  readonly encryptedFiles?: readonly string[];
  /** The encrypted values of those files, by their paths. */
  readonly ciphertexts?: ReadonlyMap<string, string>;
  /** The upstream chart that the release installs. */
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
  /** Every word that the chart may use as a key, at any depth. */
  readonly names: ReadonlySet<string>;
  /** Those of the `names` that stand in a template or a schema, and not only in the default values. */
  readonly namesRead: ReadonlySet<string>;
  /** The version of the chart and of each chart in it, by name. */
  readonly versions: ReadonlyMap<string, string>;
  knows(path: Path): boolean;
  /** Whether the chart, or the subchart that `path` leads into, reads any value at all. */
  takesValues(path: Path): boolean;
  /** How many steps of `path` the chart knows. */
  knownDepth(path: Path): number;
  /** The real key that `path` was most likely meant to be. */
  suggest(path: Path): Path | undefined;
}

export interface RenderedRelease {
  readonly state: 'rendered';
  readonly release: Release;
  readonly resources: readonly Resource[];
  /** `stale` means that the chart could not be fetched again, so its cached copy was used. */
  readonly chart: {
    readonly digest: string;
    readonly origin: 'published' | 'cache' | 'stale' | 'archive' | 'folder';
  };
  readonly keys: ChartKeys;
  /** The numbers in exponent form that its objects hold as strings. */
  readonly exponents: () => { readonly text: string; readonly target: string }[];
  /** The values that have no effect, once they have been searched for. `unknown` if the output is too random to compare. */
  readonly deadValues?: readonly Path[] | 'unknown';
  /** In `diff`, the keys of the chart that the release had before the change. */
  readonly formerKeys?: ChartKeys;
  /** How many booleans that search left out, because of LIMITS.probedSwitches. */
  readonly untriedSwitches?: number;
  /** At the base of a change: why the working tree's chart was rendered in place of the release's own. */
  readonly whySubstituted?: string;
  /** At the base of a change: true if no data is at stake in what is not known of the release. */
  readonly losesNothing?: boolean;
}

/** `failed` would fail under Argo CD too, and `skipped` is unchecked. `failure` is set if this machine is the cause. */
export type Render =
  | RenderedRelease
  | {
      readonly state: 'failed' | 'skipped';
      readonly release: Release;
      readonly reason: string;
      /** How to repair it, if the cause is not in the values. */
      readonly hint?: string;
      readonly failure?: Failure;
      readonly isPastLimit?: boolean;
      readonly losesNothing?: RenderedRelease['losesNothing'];
    };

/** Turns a path in the driver's own values into the path in the release, which may wrap the driver's chart. */
export function valuesPath({ valuesKey }: Release, path: Path): Path {
  return ['values', ...(valuesKey === undefined ? [] : [valuesKey]), ...path];
}

export function chartNameOf({ repo, chart, path = '' }: ChartAddress): string {
  const segments = `${repo.replace(/\.git\/?$/, '')}/${chart ?? path}`.split(/[/:]/);
  return segments.findLast((segment) => segment !== '' && segment !== '.') ?? '';
}

/** Whether all the values are known. A rule must not judge by a part of them, as the rest may override it. */
export function hasAllValues({ uncheckedReason, chartValueFiles }: Release): boolean {
  return uncheckedReason === undefined && chartValueFiles.length === 0;
}
