import { isArgocdObject } from '../../../core/argocd/application';
import { unique } from '../../../core/data';
import { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import { isProject, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { ApplicationNode } from './application-node';

/** All that one Argo CD syncs. */
export class ArgocdInstance {
  /** `loose` is what the input has beside Applications, with nothing to show who applies it. */
  public constructor(
    public readonly roots: readonly ApplicationNode[],
    public readonly loose: readonly Resource[] = [],
    public readonly unread: readonly UncheckedInput[] = [],
  ) {}

  /** What two roots both reach counts once. */
  public get nodes(): ApplicationNode[] {
    const all = this.roots.flatMap((root) => root.all);
    const firsts = new Map(all.toReversed().map((node) => [node.key, node]));
    return all.filter((node) => this.roots.includes(node) || firsts.get(node.key) === node);
  }

  /** Where the loose objects go: with one destination, that is where they are meant to. */
  public get home(): string {
    const [only = '', other] = unique(
      this.nodes.filter(({ isSet }) => !isSet).map(({ resource }) => resource.cluster),
      String,
    );
    return other === undefined ? only : '';
  }

  public get clusterNames(): string[] {
    return unique(['', ...this.nodes.map(({ resource }) => resource.cluster)], String);
  }

  /**
   * One destination. It also has the Applications and projects for the others, since they decide what happens to its
   * own. `isEmpty` picks branches whose content is left out.
   */
  public clusterOf(
    name: string,
    facts: ClusterFacts,
    isEmpty: (branch: ApplicationNode) => boolean = () => false,
  ): Cluster {
    const branches = this.nodes.filter(({ parent }) => !parent?.lineage.some(isEmpty));
    const here = branches.filter(({ resource }) => resource.cluster === name);
    const homes = new Set(['', name, ...here.flatMap(({ lineage }) => lineage.map(({ home }) => home))]);
    const isSeen = (resource: Resource, home: string): boolean =>
      isArgocdObject(resource.object) ? homes.has(home) : home === name;
    const filled = branches.filter((branch) => !isEmpty(branch));
    const { home } = this;
    const written = [
      ...this.loose
        .filter((resource) => isProject(resource) || home === name)
        .map((resource) => ({ ...resource, cluster: isProject(resource) ? '' : home })),
      ...filled.flatMap(({ resource, resources }) =>
        resources.filter((one) => isSeen(one, resource.cluster)),
      ),
      ...branches.filter((branch) => homes.has(branch.home)).map(({ resource }) => resource),
    ];
    return new Cluster({
      facts: { ...facts, name },
      written,
      releases: here.filter((node) => !isEmpty(node)).flatMap(({ releases }) => releases),
      uncheckedInputs: [
        ...(name === '' ? this.unread : []),
        ...here.flatMap(({ uncheckedInputs }) => uncheckedInputs),
      ],
      isComplete: false,
    });
  }
}
