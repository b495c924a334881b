import { isArgocd } from '../../../core/argocd/application';
import type { ArgocdSettings } from '../../../core/argocd/settings';
import { sameData } from '../../../core/data';
import { LIMITS } from '../../../core/limits';
import { isApplication, type Resource } from '../../../core/model/resource';
import { isBefore } from '../../../core/versions';
import { shownParameters } from '../appsets/cluster-secrets';
import type { Snapshot } from '../tree/snapshot';
import { hasHelm4 } from '../yaml/values-file';
import { ApplicationNode, destinationOf, keyOf } from './application-node';
import { uncheckedFluxObject } from './flux';
import { sourceKey } from './git-source';
import { loadSource } from './load-source';
import {
  isClusterSecret,
  type ApplicationsOfSet,
  type ClustersOfSet,
  type SourceContent,
} from './resolved-source';
import type { Renderers, RootSet } from './root-set';
import { setSource } from './set';
import { resolveSources } from './source';
import { destinationSecrets, missingSource, standInNotices, standInOf } from './stand-ins';

export const isApplicationOrSet = ({ object }: Resource): boolean =>
  isArgocd(object, 'Application') || isArgocd(object, 'ApplicationSet');

/** What the loader of a change's base has found. It is passed to the loader of the head, so that the two agree. */
export interface BaseKnowledge {
  /** The cluster that an Application synced to. A moved Application is compared in the cluster that it leaves. */
  readonly clusterOf?: (key: string) => string | undefined;
  readonly clusterSecrets?: readonly Resource[];
  readonly setClusters?: readonly ClustersOfSet[];
  readonly setApplications?: readonly ApplicationsOfSet[];
}

/** Follows Applications and ApplicationSets through one revision of a repository, as far as it is asked to. */
export class ApplicationLoader {
  public readonly clusterSecrets: Resource[] = [];
  public readonly setClusters: ClustersOfSet[] = [];
  public readonly setApplications: ApplicationsOfSet[] = [];
  private readonly nodes = new Map<Resource, ApplicationNode>();

  public constructor(
    public readonly rootSet: RootSet,
    public readonly renderers: Renderers,
    public readonly base: BaseKnowledge = {},
  ) {}

  public async snapshotOf(
    url: string,
    revision: string,
    paths: readonly string[],
    reader?: Resource,
  ): Promise<Snapshot | undefined> {
    const { repositories, branchFiles, tree } = this.rootSet;
    const files = await repositories.findLocal(url, revision, paths);
    if (!reader) return files === 'reviewed' ? tree() : files;
    const source = { url, revision, paths, isBranch: files === 'reviewed' };
    const known = this.nodes.get(reader)?.gitSources;
    if (!known?.some((other) => sameData(other, source))) known?.push(source);
    return files === 'reviewed' ? (branchFiles?.get(sourceKey(reader, source)) ?? tree()) : files;
  }

  public settingsOf(application?: Resource): ArgocdSettings {
    const { settings = {}, isVersionStated, version } = this.rootSet.facts.argocd;
    const found = (application && this.nodes.get(application)?.settings) ?? settings;
    return isVersionStated ? { ...found, version } : found;
  }

  /** Builds the objects of a loaded node again, for other settings. Its Applications stay as they are. */
  public async rebuild({ resource, sources, resources }: ApplicationNode): Promise<void> {
    const contents = await Promise.all(sources.map((source) => loadSource(resource, source, this.rootSet)));
    if (!isApplication(resource) || contents.some((content) => !content.resources && !content.releases))
      return;
    const built = lastOfEach(contents)
      .filter((object) => !isApplicationOrSet(object))
      .map((object) => ({ ...object, owner: resource, cluster: resource.cluster }));
    resources.splice(0, resources.length, ...resources.filter(isApplicationOrSet), ...built);
  }

  /** Adds a node whose sources are resolved, and not yet loaded. */
  public async add(declared: Resource, parent?: ApplicationNode): Promise<ApplicationNode> {
    const { name } = this.rootSet.facts;
    const home = parent?.resource.cluster ?? name;
    const standIn = standInOf(declared, parent?.resource);
    const cluster =
      name ||
      (this.base.clusterOf?.(keyOf(declared, home)) ?? standIn?.cluster ?? destinationOf(declared, home));
    const resource = { ...declared, cluster, standIn, namedServer: this.serverNamedBy(declared) };
    const node = new ApplicationNode(resource, home, parent);
    this.nodes.set(resource, node);
    await this.resolve(node);
    return node;
  }

  /** What `resolve` takes from the settings for a node: its name, and how the values files of its charts are read. */
  public readingOf({ resource, sources, instanceName }: ApplicationNode): string {
    const { version } = this.settingsOf(resource);
    const hasChart = sources.some(({ type }) => type === 'helm');
    return [instanceName, hasChart && hasHelm4(version), hasChart && isBefore(version, '3.4')].join();
  }

  /** Resolves the sources of a node that is not loaded, under the settings that are known by now. */
  public async resolve(node: ApplicationNode): Promise<void> {
    const { resource, instanceName } = node;
    const { standIn } = resource;
    if (instanceName !== undefined) Object.assign(resource, { instanceName });
    if (standIn?.missingPath !== undefined) node.sources = [missingSource(resource, standIn.missingPath)];
    else
      node.sources = isApplication(resource)
        ? await resolveSources(resource, this)
        : [setSource(resource, this)];
    node.releases = node.hasOnlyCharts ? node.sources.flatMap(({ releases = [] }) => releases) : [];
  }

  /** Loads the wanted nodes, and every node that may hold more Applications. False if no node was left to load. */
  public async load(
    roots: readonly ApplicationNode[],
    isWanted: (node: ApplicationNode) => boolean,
  ): Promise<boolean> {
    const isDue = (node: ApplicationNode): boolean =>
      !node.isLoaded && (node.sources.some((source) => source.mayHoldApplications) || isWanted(node));
    for (let hasLoaded = false; ; hasLoaded = true) {
      const pending = roots.flatMap((root) => root.all).filter(isDue);
      if (pending.length === 0) return hasLoaded;
      // Sets come last, because any Application may bring the Secret of a cluster that a set selects.
      const applications = pending.filter(({ isSet }) => !isSet);
      const batch = applications.length > 0 ? applications : pending;
      const contents = await Promise.all(
        batch.map((node) =>
          Promise.all(node.sources.map((source) => loadSource(node.resource, source, this.rootSet))),
        ),
      );
      for (const [index, node] of batch.entries()) await this.fill(node, contents[index] ?? []);
    }
  }

  private serverNamedBy(resource: Resource): string | undefined {
    const name = isApplication(resource) ? resource.destination.name : undefined;
    if (name === undefined) return undefined;
    return [...this.clusterSecrets, ...destinationSecrets(this.rootSet), ...(this.base.clusterSecrets ?? [])]
      .map(({ object }) => shownParameters(object))
      .find((cluster) => cluster.name === name)?.server;
  }

  private async fill(node: ApplicationNode, contents: readonly SourceContent[]): Promise<void> {
    node.isLoaded = true;
    node.releases = contents.flatMap(({ releases = [] }) => releases);
    node.uncheckedInputs.push(...contents.flatMap(({ uncheckedInputs = [] }) => uncheckedInputs));
    node.uncheckedInputs.push(...standInNotices(node.resource));
    const { cluster } = node.resource;
    const origin = isApplication(node.resource) ? { owner: node.resource } : { generatedBy: node.resource };
    const resources = lastOfEach(contents).map((resource) => ({ ...resource, ...origin, cluster }));
    this.clusterSecrets.push(
      ...resources.filter(isClusterSecret),
      ...contents
        .flatMap(({ clusterSecrets = [] }) => clusterSecrets)
        .map((secret) => ({ ...secret, ...origin })),
    );
    // If an Application has the same child twice, Argo CD applies the last copy.
    const lastCopies = new Map(
      resources.filter(isApplicationOrSet).map((child) => [keyOf(child, cluster), child]),
    );
    for (const resource of resources) {
      node.uncheckedInputs.push(...uncheckedFluxObject(resource, this.rootSet.repositories.checkout));
      const isChild =
        isApplicationOrSet(resource) && (node.isSet || lastCopies.get(keyOf(resource, cluster)) === resource);
      if (isChild) await this.addChild(resource, node);
      else node.resources.push(resource);
    }
  }

  private async addChild(child: Resource, parent: ApplicationNode): Promise<void> {
    const known = parent.family.get(keyOf(child, parent.resource.cluster));
    const leaveUnchecked = (reason: string): void =>
      void parent.uncheckedInputs.push({ subject: child, reason, reads: (path) => parent.reads(path) });
    if (known && parent.lineage.includes(known)) {
      if (!known.parent) Object.assign(known.resource, { syncsItself: true });
      if (!sameData(known.resource.object.spec, child.object.spec))
        leaveUnchecked(`${child.target} syncs a copy of itself with another spec, which is not followed.`);
    } else if (known) {
      parent.resources.push({ ...child, cluster: known.resource.cluster });
    } else if (parent.depth >= LIMITS.applicationDepth) {
      leaveUnchecked(`Applications are followed only ${LIMITS.applicationDepth} deep.`);
    } else if (parent.family.size >= LIMITS.applications) {
      leaveUnchecked(`Only ${LIMITS.applications} Applications are followed from one root.`);
    } else {
      await this.add(child, parent);
    }
  }
}

/** If several sources of an Application have the same object, Argo CD applies the last source's copy. */
function lastOfEach(contents: readonly SourceContent[]): Resource[] {
  const idOf = ({ target, object }: Resource): string => `${target} ${object.metadata.namespace}`;
  return contents.flatMap(({ resources = [] }, index) => {
    const later = new Set(contents.slice(index + 1).flatMap((content) => content.resources?.map(idOf) ?? []));
    return later.size === 0 ? resources : resources.filter((resource) => !later.has(idOf(resource)));
  });
}
