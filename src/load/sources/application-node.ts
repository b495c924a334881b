import { isLocal } from '../../../core/argocd/names';
import type { Release } from '../../../core/model/release';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { ResolvedSource } from './resolved-source';

/** Where Argo CD most often lives, for an object that nothing gives a namespace. */
const USUAL_NAMESPACE = 'argocd';

/** Equal for what is one object to one Argo CD. `home` is the cluster that it lives in. */
export function keyOf({ target, object, owner, generatedBy }: Resource, home: string): string {
  const inherited = (owner ?? generatedBy?.owner)?.destinationNamespace;
  return [home, object.metadata.namespace || inherited || USUAL_NAMESPACE, target].join(' ');
}

/** The cluster that an Application syncs to. The one of the roots has no name. */
export function clusterNameOf(resource: Resource, home: string): string {
  if (!isApplication(resource) || isLocal(resource.destination)) return home;
  return resource.destination.name ?? resource.destination.server ?? home;
}

/** An Application or an ApplicationSet, with all that comes of it. */
export class ApplicationNode {
  public readonly key: string;
  /** The cluster that it lives in. */
  public readonly home: string;
  public readonly depth: number;
  /** All branches of its root, by their keys. */
  public readonly tree: Map<string, ApplicationNode>;
  public sources: readonly ResolvedSource[] = [];
  public isLoaded = false;
  public readonly children: ApplicationNode[] = [];
  /** What it gives beside its children. */
  public readonly resources: Resource[] = [];
  public readonly releases: Release[] = [];
  public readonly uncheckedInputs: UncheckedInput[] = [];

  public constructor(
    public readonly resource: Resource,
    public readonly parent?: ApplicationNode,
  ) {
    this.home = parent?.resource.cluster ?? '';
    this.key = keyOf(resource, this.home);
    this.depth = (parent?.depth ?? 0) + 1;
    this.tree = parent?.tree ?? new Map<string, ApplicationNode>();
    this.tree.set(this.key, this);
    parent?.children.push(this);
  }

  public get isSet(): boolean {
    return !isApplication(this.resource);
  }

  /** Itself and its ancestors, up to the root. */
  public get lineage(): ApplicationNode[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  /** Itself and its descendants, each before its children. */
  public get all(): ApplicationNode[] {
    return [this, ...this.children.flatMap((child) => child.all)];
  }

  /** Why some of its own objects are not known. */
  public get gaps(): UncheckedInput[] {
    return this.uncheckedInputs.filter(
      ({ subject, isOnlyListed }) => subject.target === this.resource.target && !isOnlyListed,
    );
  }

  public reads(path: string): boolean {
    return this.sources.some((part) => part.reads(path));
  }
}
