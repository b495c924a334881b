import type { Project } from '../argocd/project';
import type { Skipped } from '../finding';
import { knownScope, type Scope } from '../kubernetes/builtin-apis';
import { groupKindOf } from '../kubernetes/object';
import type { SnapshotClass } from '../kubernetes/storage-class';
import type { Claim } from '../kubernetes/volume';
import type { ClusterFacts } from './facts';
import type { Release, Render, RenderedRelease } from './release';
import {
  isApplication,
  isClaim,
  isCrd,
  isProject,
  isSnapshotClass,
  isStorageClass,
  isWorkload,
  type ApplicationResource,
  type ClassResource,
  type Resource,
  type WorkloadResource,
} from './resource';

export interface ClusterParts {
  readonly facts: ClusterFacts;
  /** What is in files, generated or written by hand. */
  readonly written: readonly Resource[];
  readonly releases: readonly Release[];
  /** Only of the releases that somebody needed rendered. */
  readonly renders?: readonly Render[];
  /** What could not be read, with the reason. */
  readonly unread?: readonly Skipped[];
  /** False for somebody's manifests, where what is missing may well exist elsewhere. */
  readonly isComplete: boolean;
}

/** All that Argo CD would put into one cluster. Every command looks at this. */
export class Cluster implements ClusterParts {
  public readonly facts: ClusterFacts;
  public readonly releases: readonly Release[];
  public readonly renders: readonly Render[];
  public readonly unread: readonly Skipped[];
  public readonly isComplete: boolean;
  public readonly written: readonly Resource[];
  /** `written`, and then what the charts render. Each has its real namespace. */
  public readonly resources: readonly Resource[];
  private readonly scopes: ReadonlyMap<string, Scope>;

  public constructor(private readonly parts: ClusterParts) {
    ({ facts: this.facts, releases: this.releases, isComplete: this.isComplete } = parts);
    this.renders = parts.renders ?? [];
    this.unread = parts.unread ?? [];
    const all = [...parts.written, ...this.rendered.flatMap(({ resources }) => resources)];
    this.scopes = new Map(
      all.filter(isCrd).map(({ defines, scope }) => [`${defines.group}/${defines.kind}`, scope]),
    );
    const placed = new Map<Resource, Resource>();
    const place = <T extends Resource>(one: T): T => {
      if (!placed.has(one)) {
        const namespace = one.object.metadata.namespace || one.owner?.destinationNamespace || 'default';
        placed.set(one, {
          ...one,
          namespace: this.scopeOf(one) === 'cluster' ? undefined : namespace,
          owner: one.owner && place(one.owner),
        });
      }
      return placed.get(one) as T;
    };
    this.resources = all.map(place);
    this.written = this.resources.slice(0, parts.written.length);
  }

  public get applications(): ApplicationResource[] {
    return this.resources.filter(isApplication);
  }

  public get projects(): (Resource & Project)[] {
    return this.resources.filter(isProject);
  }

  public get workloads(): WorkloadResource[] {
    return this.resources.filter(isWorkload);
  }

  public get storageClasses(): ClassResource[] {
    return this.resources.filter(isStorageClass);
  }

  public get snapshotClasses(): (Resource & SnapshotClass)[] {
    return this.resources.filter(isSnapshotClass);
  }

  public get claims(): (Resource & Claim)[] {
    return this.resources.filter(isClaim);
  }

  public get rendered(): RenderedRelease[] {
    return this.renders.filter((one) => one.state === 'rendered');
  }

  public ofKind(kind: string): Resource[] {
    return this.resources.filter((one) => one.kind === kind);
  }

  /** Undefined for a custom kind whose CRD is nowhere to be seen. */
  public scopeOf({ object }: Resource): Scope | undefined {
    const { group, kind } = groupKindOf(object);
    const stated = object.metadata.namespace ? 'namespaced' : undefined;
    return knownScope({ group, kind }) ?? this.scopes.get(`${group}/${kind}`) ?? stated;
  }

  public with(changes: Partial<ClusterParts>): Cluster {
    return new Cluster({ ...this.parts, ...changes });
  }
}
