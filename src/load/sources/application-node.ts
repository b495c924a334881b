import { isLocal } from '../../../core/argocd/names';
import type { ArgocdSettings } from '../../../core/argocd/settings';
import type { Release } from '../../../core/model/release';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { GitSource } from './git-source';
import type { ResolvedSource } from './resolved-source';

/** Where Argo CD usually runs. It is assumed for an Application that gets no namespace from anywhere. */
export const USUAL_NAMESPACE = 'argocd';

/** Identifies an Application or a set within one Argo CD. `home` is the cluster that the object itself is in. */
export function keyOf(resource: Resource, home: string): string {
  return [home, statedNamespaceOf(resource) ?? USUAL_NAMESPACE, resource.target].join(' ');
}

function statedNamespaceOf({ object, owner, generatedBy }: Resource): string | undefined {
  return object.metadata.namespace || (owner ?? generatedBy?.owner)?.destinationNamespace || undefined;
}

export function destinationOf(resource: Resource, home: string): string {
  if (!isApplication(resource) || isLocal(resource.destination)) return home;
  return resource.destination.name ?? resource.destination.server ?? home;
}

/** An Application or an ApplicationSet, with the objects and the child Applications that it creates. */
export class ApplicationNode {
  public readonly key: string;
  public readonly depth: number;
  /** Every node below the same root, by its key. */
  public readonly family: Map<string, ApplicationNode>;
  public sources: readonly ResolvedSource[] = [];
  /** What it reads from Git. For a set, this is known once the set is loaded. */
  public readonly gitSources: GitSource[] = [];
  public isLoaded = false;
  /** For a root: the settings of its Argo CD, once they have been looked for. */
  public rootSettings?: ArgocdSettings;
  public readonly children: ApplicationNode[] = [];
  /** The objects that it syncs, other than its children and what its charts render. */
  public readonly resources: Resource[] = [];
  public releases: readonly Release[] = [];
  public readonly uncheckedInputs: UncheckedInput[] = [];

  /** `home` is the cluster that the object itself is in. `resource.cluster` is the one that it syncs to. */
  public constructor(
    public readonly resource: Resource,
    public readonly home: string,
    public readonly parent?: ApplicationNode,
  ) {
    this.key = keyOf(resource, home);
    this.depth = (parent?.depth ?? 0) + 1;
    this.family = parent?.family ?? new Map<string, ApplicationNode>();
    this.family.set(this.key, this);
    parent?.children.push(this);
  }

  /** The namespace of the object itself, if Git shows it. A set makes its Applications in its own namespace. */
  public get namespace(): string | undefined {
    return this.parent?.isSet ? this.parent.namespace : statedNamespaceOf(this.resource);
  }

  /** Undefined for an Application in another cluster than its root, as another Argo CD runs it. */
  public get settings(): ArgocdSettings | undefined {
    const root = this.lineage.at(-1);
    return root?.home === this.home ? root.rootSettings : undefined;
  }

  /** How Argo CD names an Application outside its own namespace, if both namespaces are known. */
  public get instanceName(): string | undefined {
    const [namespace, ofArgocd] = [this.namespace, this.settings?.namespace];
    return namespace && ofArgocd && namespace !== ofArgocd ? `${namespace}_${this.resource.name}` : undefined;
  }

  /** What its objects depend on, of the settings. */
  public get buildVariant(): string {
    return this.sources.map((source) => source.isBuiltAsBefore58?.() === true).join();
  }

  public get isSet(): boolean {
    return !isApplication(this.resource);
  }

  /** Whether every source is a Helm chart, so that its releases are known before it is loaded. */
  public get hasOnlyCharts(): boolean {
    return this.sources.every(({ type }) => type === 'helm');
  }

  public get lineage(): ApplicationNode[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  /** This node and its descendants, each before its children. */
  public get all(): ApplicationNode[] {
    return [this, ...this.children.flatMap((child) => child.all)];
  }

  /** The unchecked inputs that hide some of its own objects. */
  public get uncheckedSources(): UncheckedInput[] {
    return this.uncheckedInputs.filter(
      ({ subject, isOnlyListed }) => subject.target === this.resource.target && !isOnlyListed,
    );
  }

  public reads(path: string): boolean {
    return this.sources.some((source) => source.reads(path));
  }
}
