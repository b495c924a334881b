import { CHART_NAME, installationOfChart, installationOfObject } from '../argocd/installation';
import { isLocal } from '../argocd/names';
import type { Project } from '../argocd/project';
import type { Requirement } from '../argocd/requirements';
import { settingsOf, withDefaultTracking, type ArgocdSettings } from '../argocd/settings';
import { groupBy } from '../data';
import { knownScope, type ApiScope } from '../kubernetes/builtin-apis';
import { groupKindOf } from '../kubernetes/object';
import type { SnapshotClass } from '../kubernetes/storage-class';
import { once } from '../read';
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
  namespaceOf,
  type ApplicationResource,
  type ClaimResource,
  type ClassResource,
  type Resource,
  type WorkloadResource,
} from './resource';
import type { UncheckedInput } from './unchecked-input';

export type RequiredSetting = Requirement & { readonly subject: Resource };

const isArgocdChart = ({ chartName, isInflated, localChart }: Release): boolean =>
  chartName === CHART_NAME && !isInflated && localChart === undefined;

/** The settings that a cluster shows itself, for a model whose loader has not looked for them. */
function ownSettings({ facts: { argocd }, resources, releases }: Cluster): ArgocdSettings {
  const installations = [
    // The argo-cd chart is read from its values, whether or not it is rendered.
    ...resources
      .filter(({ renderedBy }) => !renderedBy || !isArgocdChart(renderedBy))
      .flatMap(({ object }) => installationOfObject(object) ?? []),
    ...releases
      .filter(isArgocdChart)
      .map(({ values, revision, namespace }) =>
        installationOfChart(values, { version: revision, namespace }),
      ),
  ].filter(({ namespace }) => (namespace ?? argocd.namespace) === argocd.namespace);
  const settings = settingsOf(isLocal(argocd.destination) ? installations : []);
  return argocd.isVersionStated ? { ...settings, version: argocd.version } : settings;
}

export interface ClusterParts {
  readonly facts: ClusterFacts;
  /** The objects that are in files, generated or written by hand, as opposed to rendered by a chart. */
  readonly written: readonly Resource[];
  readonly releases: readonly Release[];
  /** A release has a render only if the command needed one. */
  readonly renders?: readonly Render[];
  /** The releases among `renders` that a change does not affect. They are rendered only to judge the affected releases. */
  readonly context?: readonly Release[];
  /** What could not be read, with the reason. */
  readonly uncheckedInputs?: readonly UncheckedInput[];
  /** What the Applications of its Argo CD need of the settings, also those that sync to other clusters. */
  readonly requirements?: readonly RequiredSetting[];
  /** Whether these are all the objects of the cluster. If not, an object that is missing here may still exist there. */
  readonly isComplete: boolean;
  /** Set if some of its Applications were not loaded, because the change does not reach them. */
  readonly isPartlyLoaded?: boolean;
}

/** Everything that Argo CD would deploy to one cluster. Every command works on this model. */
export class Cluster implements ClusterParts {
  public readonly facts: ClusterFacts;
  public readonly releases: readonly Release[];
  public readonly renders: readonly Render[];
  public readonly context: readonly Release[];
  public readonly uncheckedInputs: readonly UncheckedInput[];
  public readonly requirements: readonly RequiredSetting[];
  public readonly isComplete: boolean;
  public readonly isPartlyLoaded: boolean;
  public readonly written: readonly Resource[];
  /** `written`, followed by the objects that the charts render. Each has its effective namespace. */
  public readonly resources: readonly Resource[];
  public readonly rendered: readonly RenderedRelease[];
  public readonly applications: readonly ApplicationResource[];
  public readonly projects: readonly (Resource & Project)[];
  public readonly workloads: readonly WorkloadResource[];
  public readonly storageClasses: readonly ClassResource[];
  public readonly snapshotClasses: readonly (Resource & SnapshotClass)[];
  public readonly claims: readonly ClaimResource[];
  private readonly scopes: ReadonlyMap<string, ApiScope>;
  private byKind?: ReadonlyMap<string, readonly Resource[]>;
  private knownSettings?: ArgocdSettings;

  public constructor(private readonly parts: ClusterParts) {
    ({ facts: this.facts, releases: this.releases, isComplete: this.isComplete } = parts);
    this.renders = parts.renders ?? [];
    this.rendered = this.renders.filter((render) => render.state === 'rendered');
    this.uncheckedInputs = parts.uncheckedInputs ?? [];
    this.isPartlyLoaded = parts.isPartlyLoaded ?? false;
    this.context = parts.context ?? [];
    this.requirements = parts.requirements ?? [];
    const unplaced = [...parts.written, ...this.rendered.flatMap(({ resources }) => resources)];
    this.scopes = new Map(
      unplaced.filter(isCrd).map(({ defines, scope }) => [`${defines.group}/${defines.kind}`, scope]),
    );
    const place: (resource: Resource) => Resource = once((resource) => {
      const namespace =
        this.scopeOf(resource) === 'cluster' ? undefined : namespaceOf(resource.object, resource.owner);
      const owner = resource.owner && (place(resource.owner) as ApplicationResource);
      if (resource.generatedBy) return { ...resource, namespace, generatedBy: place(resource.generatedBy) };
      return namespace === resource.namespace && owner === resource.owner
        ? resource
        : { ...resource, namespace, owner };
    });
    this.resources = unplaced.map(place);
    this.written = this.resources.slice(0, parts.written.length);
    this.applications = this.resources.filter(isApplication);
    this.projects = this.resources.filter(isProject);
    this.workloads = this.resources.filter(isWorkload);
    this.storageClasses = this.resources.filter(isStorageClass);
    this.snapshotClasses = this.resources.filter(isSnapshotClass);
    this.claims = this.resources.filter(isClaim);
  }

  /** The settings of the Argo CD that syncs to this cluster. */
  public get settings(): ArgocdSettings {
    if (this.knownSettings) return this.knownSettings;
    const { settings = ownSettings(this), version } = this.facts.argocd;
    return (this.knownSettings = withDefaultTracking(settings, settings.version ?? version));
  }

  public ofKind(kind: string): readonly Resource[] {
    this.byKind ??= groupBy(this.resources, (resource) => resource.kind);
    return this.byKind.get(kind) ?? [];
  }

  /** Undefined for a custom kind whose CRD is not in the model. */
  public scopeOf({ object }: Resource): ApiScope | undefined {
    const { group, kind } = groupKindOf(object);
    const stated = object.metadata.namespace ? 'namespaced' : undefined;
    return knownScope({ group, kind }) ?? this.scopes.get(`${group}/${kind}`) ?? stated;
  }

  /** Whether the object's release is unaffected by the change, and is rendered only as context for the affected releases. */
  public isContext({ renderedBy }: Resource): boolean {
    return renderedBy !== undefined && this.context.includes(renderedBy);
  }

  public with(changes: Partial<ClusterParts>): Cluster {
    return new Cluster({ ...this.parts, ...changes });
  }
}
