import type { Data, Path } from './data';
import type { Driver, Installation } from '../charts/drivers/driver';
import type { KubeObject } from './kubernetes/object';
import type { Folder } from '../charts/objects/folders';
import type { ComponentPlan } from '../charts/plan/components';
import type { ClusterFacts } from '../charts/plan/facts';
import type { ChartAddress } from '../charts/plan/release';
import type { Subject } from './finding';

/** An object, generated, written by hand or rendered by a chart, with the way back to the user's input. */
export interface Resource extends Subject {
  readonly object: KubeObject;
  /** For a generated object: its folder in `dist/`, and the component that it belongs to. */
  readonly folder?: Folder;
  readonly component?: ComponentPlan;
  /** For a rendered object: the release whose chart made it. */
  readonly renderedBy?: Release;
  readonly hasUnstableIdentity?: boolean;
  /** Once it is placed: where it really goes, and the Application that syncs it. */
  readonly namespace?: string;
  readonly owner?: Resource;
}

/** One Helm source of an Application. */
export interface Release extends Subject {
  readonly application: Resource;
  /** The entry of `spec.source` or `spec.sources`. */
  readonly source: Data;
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
  /** Why the release cannot be rendered as Argo CD would. */
  readonly obstacle?: string;
  /** Whether the obstacle would stop Argo CD too. */
  readonly isBroken?: boolean;
  readonly driver?: Driver;
  /** For a wrapper chart: the key that the driver's values lie under. */
  readonly valuesKey?: string;
  readonly installation: Installation;
}

/** What rules look at. */
export interface Cluster {
  readonly facts: ClusterFacts;
  readonly resources: readonly Resource[];
  readonly releases: readonly Release[];
  /** False for somebody's manifests, where what is missing may well exist elsewhere. */
  readonly isComplete: boolean;
}

export function ofKind(resources: readonly Resource[], kind: string): Resource[] {
  return resources.filter(({ object }) => object.kind === kind);
}

/** Where a path into the driver's own values lies in the release's. */
export function valuesPath({ valuesKey }: Release, path: Path): Path {
  return ['values', ...(valuesKey === undefined ? [] : [valuesKey]), ...path];
}

export function chartNameOf({ repo, chart, path = '' }: ChartAddress): string {
  const segments = `${repo.replace(/\.git\/?$/, '')}/${chart ?? path}`.split(/[/:]/);
  return segments.findLast((segment) => segment !== '' && segment !== '.') ?? '';
}

/** The name, without a prefix, of the Application that syncs a folder of `dist/`. */
export function applicationOfFolder(folder: Folder | undefined): string {
  return `storage-${folder === 'apps' ? 'root' : folder}`;
}
