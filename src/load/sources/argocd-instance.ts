import { isArgocdObject } from '../../../core/argocd/application';
import { unique } from '../../../core/data';
import { Cluster } from '../../../core/model/cluster';
import { isProject, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { ApplicationLoader } from './application-loader';
import type { ApplicationNode } from './application-node';

/** All that one Argo CD syncs, at one revision of the repository. */
export class ArgocdInstance {
  /** `unowned` are the objects among the root files that no Application syncs, such as projects applied by hand. */
  public constructor(
    public readonly loader: ApplicationLoader,
    public readonly roots: readonly ApplicationNode[] = [],
    public readonly unowned: readonly Resource[] = [],
    public readonly uncheckedInputs: UncheckedInput[] = [],
  ) {}

  /** Every Application and set. One that two roots both lead to is listed once. */
  public get nodes(): ApplicationNode[] {
    const nodes = this.roots.flatMap((root) => root.all);
    const firstByKey = new Map(nodes.toReversed().map((node) => [node.key, node]));
    return nodes.filter((node) => !node.parent || firstByKey.get(node.key) === node);
  }

  /** The name of the cluster that Argo CD runs in. */
  public get home(): string {
    return this.loader.rootSet.facts.name;
  }

  /** The cluster that the unowned objects are meant for. If all Applications sync to one cluster, it is that one. */
  public get clusterOfUnowned(): string {
    const destinations = this.nodes.filter(({ isSet }) => !isSet).map(({ resource }) => resource.cluster);
    const [only = this.home, other] = unique(destinations, String);
    return other === undefined ? only : this.home;
  }

  public get clusterNames(): string[] {
    return unique([this.home, ...this.nodes.map(({ resource }) => resource.cluster)], String);
  }

  /**
   * The model of one destination. It includes the Applications and projects from the clusters above it, because they
   * decide what happens to its objects. The content of a node that `isLeftEmpty` picks is left out.
   */
  public clusterOf(name: string, isLeftEmpty: (node: ApplicationNode) => boolean = () => false): Cluster {
    const { facts, isComplete } = this.loader.rootSet;
    const nodes = this.nodes.filter(({ parent }) => !parent?.lineage.some(isLeftEmpty));
    const syncingHere = nodes.filter(({ resource }) => resource.cluster === name);
    const above = syncingHere.flatMap(({ lineage }) => lineage.map(({ home }) => home));
    const homes = new Set([this.home, name, ...above]);
    const isIncluded = ({ object }: Resource, cluster: string): boolean =>
      isArgocdObject(object) ? homes.has(cluster) : cluster === name;
    const { clusterOfUnowned } = this;
    const written = [
      ...this.unowned
        .filter((resource) => isProject(resource) || clusterOfUnowned === name)
        .map((resource) => ({ ...resource, cluster: isProject(resource) ? this.home : clusterOfUnowned })),
      ...nodes
        .filter((node) => !isLeftEmpty(node))
        .flatMap((node) => node.resources.filter((resource) => isIncluded(resource, node.resource.cluster))),
      ...nodes.filter(({ home }) => homes.has(home)).map(({ resource }) => resource),
    ];
    return new Cluster({
      facts: { ...facts, name },
      written,
      releases: syncingHere.filter((node) => !isLeftEmpty(node)).flatMap(({ releases }) => releases),
      uncheckedInputs: [
        ...(name === this.home ? this.uncheckedInputs : []),
        ...syncingHere.flatMap(({ uncheckedInputs }) => uncheckedInputs),
      ],
      isComplete,
    });
  }
}
