import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { COMPARE_OPTIONS } from '../../../core/argocd/names';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { mapsAt } from '../../../core/data';
import { annotationOf } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { HEADER } from '../../generate/files';
import { clusterOfManifests } from '../../load/manifests/clusters';
import { isWritten } from '../../load/manifests/documents';
import { STDIN } from '../../load/manifests/read';
import { isInside } from '../../load/tree/files';
import { pathIn } from '../../load/manifests/source-files';
import type { Discovery } from './discovery';

/** One of the `storage-*` Applications, where the input is a `dist/<cluster>` or a cluster that syncs one. */
export interface StowageApplication extends ApplicationResource {
  readonly role: string;
  readonly prefix: string;
}

/** A name alone does not make one: people call theirs `storage-classes` too. */
function asStowageApplication(application: ApplicationResource): StowageApplication[] {
  const { name, project, sources } = application;
  const [, prefix = '', role] = /^(.*)storage-(root|namespaces|extras|classes)$/.exec(name) ?? [];
  const path = new RegExp(`(^|/)dist/[^/]+${role === 'root' ? '' : `/${role}`}$`);
  return role && project === name && path.test(sources[0]?.path ?? '')
    ? [{ ...application, role, prefix }]
    : [];
}

/** Whether Stowage wrote the object. It then has to come out exactly as it is. */
export function isGenerated(resource: Resource): boolean {
  const owner = trackerNameOf(resource.object) ?? '';
  const isKept = annotationOf(resource.object, COMPARE_OPTIONS)?.includes('IgnoreExtraneous') ?? false;
  return (
    (isWritten(resource) && resource.text.replace(/^---\n/, '').startsWith(HEADER)) ||
    owner.endsWith('storage-root') ||
    (isKept && /storage-(classes|namespaces)$/.test(owner))
  );
}

/** Whether the cluster says that the Application has the object: by its tracking mark, or in the status. */
export function tracks(application: Resource, { object, kind, name }: Resource): boolean {
  return (
    trackerNameOf(object) === application.name ||
    mapsAt(application.object, 'status.resources').some((one) => one.kind === kind && one.name === name)
  );
}

/** All that `adopt` is given, adopted or not. */
export class Input {
  public readonly cluster: Cluster;
  public readonly stowageApplications: readonly StowageApplication[];

  public constructor(
    public readonly discovery: Discovery,
    facts: ClusterFacts,
    private readonly cwd: string,
  ) {
    this.cluster = clusterOfManifests(facts, discovery.resources, discovery.checkout);
    this.stowageApplications = this.cluster.applications.flatMap(asStowageApplication);
  }

  /** Whether it is a `storage-*` Application, or the project of one. */
  public isStowages({ kind, name }: Resource): boolean {
    return (
      kind.startsWith('App') &&
      this.stowageApplications.some((stowageApplication) => stowageApplication.name === name)
    );
  }

  public releaseOf({ object }: Resource): Release | undefined {
    return this.cluster.releases.find(({ application }) => application.object === object);
  }

  /** Undefined for what came through a pipe. */
  public folderOf(resource: Resource): string | undefined {
    return isWritten(resource) && resource.file !== STDIN
      ? dirname(resolve(this.cwd, resource.file))
      : undefined;
  }

  /** The Applications that track the object, or read its file. */
  public applicationsSyncing(resource: Resource): ApplicationResource[] {
    const folder = this.folderOf(resource);
    return this.cluster.applications.filter(
      (application) =>
        tracks(application, resource) ||
        (folder && this.folderTests(application).some((reads) => reads(folder))),
    );
  }

  /** For each source of this checkout, whether it reads a folder. */
  private readonly folderTests = once((application: ApplicationResource) =>
    application.sources.map((source): ((folder: string) => boolean) => {
      const top = this.findSource(application, source);
      if (top === undefined) return () => false;
      const isChart = existsSync(join(top, 'Chart.yaml'));
      const start = isChart ? join(top, 'templates') : top;
      const recurses = isChart || source.directory.recurse || existsSync(join(top, 'kustomization.yaml'));
      return (folder) => folder === start || (recurses && isInside(start, folder));
    }),
  );

  private findSource(application: ApplicationResource, source: Source): string | undefined {
    const snapshot = source.path
      ? this.discovery.checkout.filesOf(application).snapshotOf(source)
      : undefined;
    return snapshot && join(snapshot.root, pathIn(source.path ?? ''));
  }
}
