import { isArgocd } from '../../../core/argocd/application';
import { sameData } from '../../../core/data';
import { LIMITS } from '../../../core/limits';
import type { ClusterFacts } from '../../../core/model/facts';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { ClusterRenderer } from '../helm/cluster-renderer';
import type { Kustomizer } from '../kustomize/kustomizer';
import type { Snapshot } from '../tree/snapshot';
import { ApplicationNode, clusterNameOf, keyOf } from './application-node';
import { isClusterSecret } from './cluster-secrets';
import { unreadOfFlux } from './other-tools';
import { uncheckedInputOf, type Content, type ResolvedSource } from './resolved-source';
import type { Repositories } from './repositories';
import { setPart } from './set';
import { partsOf } from './source';

/** What both sides of a change share. */
export interface Surroundings {
  readonly repositories: Repositories;
  readonly facts: ClusterFacts;
  readonly renderer: ClusterRenderer;
  readonly kustomizer: Kustomizer;
}

export const isBranching = ({ object }: Resource): boolean =>
  isArgocd(object, 'Application') || isArgocd(object, 'ApplicationSet');

/** Follows Applications and ApplicationSets through one revision of a repository, as far as it is asked to. */
export class ApplicationLoader {
  public readonly clusterSecrets: Resource[] = [];

  /** With `clusterOf`, an Application that moves is still compared with itself, in the cluster that it leaves. */
  public constructor(
    public readonly tree: Snapshot,
    public readonly surroundings: Surroundings,
    private readonly clusterOf?: (key: string) => string | undefined,
    private readonly otherSecrets: readonly Resource[] = [],
  ) {}

  public async add(given: Resource, parent?: ApplicationNode): Promise<ApplicationNode> {
    const home = parent?.resource.cluster ?? '';
    const cluster = this.clusterOf?.(keyOf(given, home)) ?? clusterNameOf(given, home);
    const resource = { ...given, cluster };
    const branch = new ApplicationNode(resource, parent);
    const { tree, clusterSecrets, otherSecrets, surroundings } = this;
    const { repositories, renderer } = surroundings;
    branch.sources = isApplication(resource)
      ? await partsOf({ ...surroundings, application: resource }, repositories, tree)
      : [setPart(resource, { tree, repositories, tools: renderer.tools, clusterSecrets, otherSecrets })];
    return branch;
  }

  /** Loads the wanted branches below the roots, and all that may hold more. False if there was none left. */
  public async grow(
    roots: readonly ApplicationNode[],
    isWanted: (branch: ApplicationNode) => boolean,
  ): Promise<boolean> {
    for (let hasGrown = false; ; hasGrown = true) {
      const open = roots
        .flatMap((root) => root.all)
        .filter(
          (node) =>
            !node.isLoaded &&
            (node.sources.some(({ mayHoldApplications }) => mayHoldApplications) || isWanted(node)),
        );
      if (open.length === 0) return hasGrown;
      // Sets come last, as any Application may bring the Secret of a cluster.
      const next = open.some(({ isSet }) => !isSet) ? open.filter(({ isSet }) => !isSet) : open;
      const contents = await Promise.all(
        next.map((branch) => Promise.all(branch.sources.map((part) => load(branch, part)))),
      );
      for (const [index, branch] of next.entries()) await this.take(branch, contents[index] ?? []);
    }
  }

  private async take(branch: ApplicationNode, contents: readonly Content[]): Promise<void> {
    branch.isLoaded = true;
    branch.releases.push(...contents.flatMap(({ releases = [] }) => releases));
    branch.uncheckedInputs.push(...contents.flatMap(({ uncheckedInputs = [] }) => uncheckedInputs));
    const { resource: maker } = branch;
    const origin = isApplication(maker) ? { owner: maker } : { generatedBy: maker };
    const resources = lastOfEach(contents).map((resource) => ({
      ...resource,
      ...origin,
      cluster: maker.cluster,
    }));
    this.clusterSecrets.push(
      ...resources.filter(isClusterSecret),
      ...contents.flatMap((content) => content.clusterSecrets ?? []),
    );
    // Of an Application that another has twice, Argo CD applies the last.
    const lasts = new Map(
      resources.filter(isBranching).map((resource) => [keyOf(resource, maker.cluster), resource]),
    );
    const isApplied = (resource: Resource): boolean =>
      branch.isSet || lasts.get(keyOf(resource, maker.cluster)) === resource;
    for (const resource of resources) {
      branch.uncheckedInputs.push(...unreadOfFlux(resource, this.surroundings.repositories.checkout));
      if (isBranching(resource) && isApplied(resource)) await this.addChild(resource, branch);
      else branch.resources.push(resource);
    }
  }

  private async addChild(child: Resource, parent: ApplicationNode): Promise<void> {
    const known = parent.tree.get(keyOf(child, parent.resource.cluster));
    const refuse = (reason: string): void =>
      void parent.uncheckedInputs.push({ subject: child, reason, reads: (path) => parent.reads(path) });
    if (known && parent.lineage.includes(known)) {
      if (!sameData(known.resource.object.spec, child.object.spec))
        refuse(`${child.target} also syncs another form of itself, which is not followed.`);
    } else if (known) {
      parent.resources.push({ ...child, cluster: known.resource.cluster });
    } else if (parent.depth >= LIMITS.applicationDepth) {
      refuse(`Applications are followed only ${LIMITS.applicationDepth} deep.`);
    } else if (parent.tree.size >= LIMITS.applications) {
      refuse(`Only ${LIMITS.applications} Applications are followed from one root.`);
    } else {
      await this.add(child, parent);
    }
  }
}

async function load({ resource }: ApplicationNode, part: ResolvedSource): Promise<Content> {
  try {
    const content = await part.load();
    return {
      ...content,
      uncheckedInputs: content.uncheckedInputs?.map((unread) => ({
        ...unread,
        reads: unread.reads ?? part.reads,
      })),
    };
  } catch (error) {
    return { uncheckedInputs: [uncheckedInputOf(resource, error, part.reads)] };
  }
}

/** Of an object that several sources of an Application have, Argo CD takes the last. */
function lastOfEach(contents: readonly Content[]): Resource[] {
  const idOf = ({ target, object }: Resource): string => `${target} ${object.metadata.namespace}`;
  return contents.flatMap(({ resources = [] }, index) => {
    const later = new Set(contents.slice(index + 1).flatMap((content) => content.resources?.map(idOf) ?? []));
    return resources.filter((resource) => !later.has(idOf(resource)));
  });
}
