import { driversOf } from '../../../charts/drivers/lookup';
import { COMPARE_OPTIONS } from '../../../core/argocd/names';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { mapsAt } from '../../../core/data';
import { matchesGlob } from '../../../core/glob';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import {
  isApplication,
  isClass,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';
import { HEADER } from '../../generate/files';
import { isWritten } from '../../load/manifests/documents';
import { STDIN } from '../../load/manifests/read';
import { releasesOf } from '../../load/manifests/releases';
import type { ApplicationNode } from '../../load/sources/application-node';
import { extractDrivers, isStorageChart, type Extraction } from './extraction';
import { manifestKey, type LoadedInput } from './load';

/** One of the `storage-*` Applications, where the input is a `dist/<cluster>` or a cluster that syncs one. */
interface StowageApplication extends ApplicationResource {
  readonly role: string;
  readonly prefix: string;
}

/** The project and the path have to match too, since people also name their own Applications `storage-classes`. */
function asStowageApplication(application: ApplicationResource): StowageApplication[] {
  const { name, project, sources } = application;
  const [, prefix = '', role] = /^(.*)storage-(root|namespaces|extras|classes)$/.exec(name) ?? [];
  const path = new RegExp(`(^|/)dist/[^/]+${role === 'root' ? '' : `/${role}`}$`);
  return role && project === name && path.test(sources[0]?.path ?? '')
    ? [{ ...application, role, prefix }]
    : [];
}

/** Whether Stowage wrote the object. If so, the cluster file has to generate it exactly as it is. */
export function isGenerated(resource: Resource): boolean {
  const owner = trackerNameOf(resource.object) ?? '';
  const isKept = annotationOf(resource.object, COMPARE_OPTIONS)?.includes('IgnoreExtraneous') ?? false;
  return (
    (isWritten(resource) && resource.text.replace(/^---\n/, '').startsWith(HEADER)) ||
    owner.endsWith('storage-root') ||
    (isKept && /storage-(classes|namespaces)$/.test(owner))
  );
}

/** Whether the object's tracking mark, or the Application's status, says that the Application has the object. */
export function tracks(application: Resource, { object, kind, name }: Resource): boolean {
  return (
    trackerNameOf(object) === application.name ||
    mapsAt(application.object, 'status.resources').some((item) => item.kind === kind && item.name === name)
  );
}

/** The objects that `adopt` considers: those in the paths, and the drivers and classes that they lead to. */
export class Input {
  public readonly resources: readonly Resource[];
  public readonly releases: Release[] = [];
  public readonly extractions: Extraction[] = [];
  public readonly stowageApplications: readonly StowageApplication[];
  /** Every Application that was followed, also those that are not among `resources`. */
  public readonly applications: readonly ApplicationResource[];
  private readonly nodes: ReadonlyMap<KubeObject, ApplicationNode>;

  /**
   * `facts` are those of the flags and the repository's defaults. `only` are the globs of `--only`, which also select
   * Applications that the paths merely lead to.
   */
  public constructor(
    public readonly loaded: LoadedInput,
    public readonly facts: ClusterFacts,
    only: readonly string[] = [],
  ) {
    const drivers = driversOf(facts);
    this.nodes = new Map(loaded.nodes.map((node) => [node.resource.object, node]));
    this.applications = loaded.nodes.map(({ resource }) => resource).filter(isApplication);
    const named = new Set(loaded.resources.map(({ target }) => target));
    // What Argo CD makes of a manifest replaces the manifest, in the same position.
    const replacements = new Map<string, Resource[]>();
    const replace = (manifest: Resource, resources: Resource[]): void => {
      const key = manifestKey(manifest);
      replacements.set(key, [...(replacements.get(key) ?? []), ...resources]);
    };
    for (const { resource, sources, resources } of loaded.nodes) {
      if (!isApplication(resource)) continue;
      const charts = sources.flatMap(({ releases = [] }) => releases).filter(({ isInflated }) => !isInflated);
      const extractions = extractDrivers(sources, loaded.checkout.snapshot, drivers);
      const isWanted =
        named.has(resource.target) ||
        only.some((glob) => matchesGlob(glob, resource.name)) ||
        charts.some(({ knownChart = '' }) => isStorageChart(knownChart, drivers));
      if (extractions.length > 0) {
        const applications = extractions.map(({ application }) => application);
        replace(resource, applications);
        this.extractions.push(...extractions);
        this.releases.push(...applications.flatMap((application) => releasesOf(application, drivers)));
      } else if (isWanted) {
        replace(resource, [resource]);
        // A source that cannot be resolved may still say that it is a chart.
        const releases = charts.length > 0 ? charts : releasesOf(resource, drivers);
        this.releases.push(...releases.map((release) => release.withoutChartValues?.() ?? release));
      }
      for (const child of resources) if (isClass(child) && !child.renderedBy) replace(child, [child]);
    }
    const inPaths = loaded.resources.flatMap(
      (resource) => replacements.get(manifestKey(resource)) ?? resource,
    );
    this.resources = [...new Set([...inPaths, ...[...replacements.values()].flat()])];
    this.stowageApplications = this.resources.filter(isApplication).flatMap(asStowageApplication);
  }

  /** Whether it is one of Stowage's `storage-*` Applications, or the project of one. */
  public belongsToStowage({ kind, name }: Resource): boolean {
    return kind.startsWith('App') && this.stowageApplications.some((known) => known.name === name);
  }

  public releaseOf({ object }: Resource): Release | undefined {
    return this.releases.find(({ application }) => application.object === object);
  }

  /** The path of the object's file in the checkout. An object that was piped in or built has none. */
  public pathOf(resource: Resource): string | undefined {
    const hasFile = isWritten(resource) && resource.file !== STDIN;
    return hasFile ? this.loaded.checkout.pathOf(resource.file) : undefined;
  }

  /** Whether the Application makes the object, tracks it or reads its file. */
  public syncs(application: Resource, resource: Resource): boolean {
    if (resource.owner?.object === application.object || tracks(application, resource)) return true;
    const path = this.pathOf(resource);
    return path !== undefined && this.nodes.get(application.object)?.reads(path) === true;
  }

  public applicationsSyncing(resource: Resource): ApplicationResource[] {
    return this.applications.filter((application) => this.syncs(application, resource));
  }
}
