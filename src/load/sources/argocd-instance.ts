import { isArgocdObject } from '../../../core/argocd/application';
import type { ArgocdSettings } from '../../../core/argocd/settings';
import { groupBy, sameData, unique } from '../../../core/data';
import { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import { isProject, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { throughLast } from '../../../core/text';
import type { ApplicationLoader } from './application-loader';
import type { ApplicationNode } from './application-node';
import { requirementsOf } from './requirements';

type NodeTest = (node: ApplicationNode) => boolean;

/** Everything that one Argo CD syncs, at one revision of the repository. */
export class ArgocdInstance {
  /** The files that its settings come from, and that no Application syncs. */
  public settingsFiles: readonly string[] = [];
  private settings?: ArgocdSettings;

  /** `unowned` are the objects among the root files that no Application syncs, such as projects applied by hand. */
  public constructor(
    public readonly loader: ApplicationLoader,
    public roots: readonly ApplicationNode[] = [],
    public readonly unowned: readonly Resource[] = [],
    public readonly uncheckedInputs: UncheckedInput[] = [],
  ) {}

  /** Every Application and set. A node that two roots lead to is listed once. */
  public get nodes(): ApplicationNode[] {
    const nodes = this.roots.flatMap((root) => root.all);
    const firstByKey = new Map(nodes.toReversed().map((node) => [node.key, node]));
    return nodes.filter((node) => !node.parent || firstByKey.get(node.key) === node);
  }

  /** The facts of its Argo CD. A version that the user states wins over the one that the repository shows. */
  public get argocd(): ClusterFacts['argocd'] {
    const { argocd } = this.loader.rootSet.facts;
    if (!this.settings) return argocd;
    const version = argocd.isVersionStated ? argocd.version : this.settings.version;
    return { ...argocd, version: version ?? argocd.version, settings: { ...this.settings, version } };
  }

  /** Takes on the settings that were found, and reads again what was read without them and depends on them. */
  public async adopt(settings: ArgocdSettings): Promise<void> {
    const variants = this.nodes
      .filter(({ isLoaded }) => isLoaded)
      .map((node) => [node, node.buildVariant] as const);
    const readings = this.nodes
      .filter(({ isLoaded }) => !isLoaded)
      .map((node) => [node, this.loader.readingOf(node)] as const);
    this.settings = settings;
    for (const root of this.roots) root.rootSettings = this.argocd.settings;
    for (const [node, variant] of variants)
      if (node.buildVariant !== variant) await this.loader.rebuild(node);
    for (const [node, reading] of readings)
      if (this.loader.readingOf(node) !== reading) await this.loader.resolve(node);
  }

  public get home(): string {
    return this.loader.rootSet.facts.name;
  }

  /** The cluster that the unowned objects are meant for. If all Applications sync to one cluster, this is that cluster. */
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
   * decide what happens to its objects. It leaves out the objects of a node that `isLeftEmpty` picks, and a node that `isLeftOut` picks with its descendants.
   */
  public clusterOf(
    name: string,
    isLeftEmpty: NodeTest = () => false,
    isLeftOut: NodeTest = () => false,
  ): Cluster {
    const { facts, isComplete } = this.loader.rootSet;
    const nodes = this.nodes.filter(({ lineage }) => !lineage.some(isLeftOut));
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
    // Applications that lie in another cluster are run by an Argo CD there, whose settings are not known.
    const isOwn = ({ home }: ApplicationNode): boolean => home === this.home;
    const isRunByOther = name !== this.home && !syncingHere.every(isOwn);
    const argocd = isRunByOther ? { ...facts.argocd, settings: this.loader.settingsOf() } : this.argocd;
    return new Cluster({
      facts: { ...facts, name, argocd },
      requirements: nodes
        .filter((node) => isOwn(node) !== isRunByOther)
        .flatMap((node) =>
          requirementsOf(node).map((requirement) => ({ ...requirement, subject: node.resource })),
        ),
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

/* Manifests that are written by hand may be for several clusters. Judged as one cluster, they would seem to clash. */

const fileOf = (resource: Resource): string => resource.builtFrom ?? resource.locate([]).file ?? '';
const folderOf = (resource: Resource): string => throughLast(fileOf(resource), '/');
const idOf = ({ target, object }: Resource): string => `${target}/${object.metadata.namespace}`;

/** Several folders of one cluster may each declare the namespace or the project that they need. */
const mayRepeat = ({ kind }: Resource): boolean => kind === 'Namespace' || kind === 'AppProject';

/** Splits by folder, from the top down, until no two folders of a group declare the same object. */
function splitByFolder(resources: readonly Resource[], depth = 1): (readonly Resource[])[] {
  const hasClash = [...groupBy(resources, idOf).values()].some(
    (copies) => !mayRepeat(copies[0]) && unique(copies, folderOf).length > 1,
  );
  if (!hasClash) return [resources];
  const groups = groupBy(resources, (resource) => folderOf(resource).split('/', depth).join('/'));
  return [...groups.values()].flatMap((group) => splitByFolder(group, depth + 1));
}

/** If two files of a folder declare the same Application, each is probably for another cluster. */
function splitRepeatedApplications(resources: readonly Resource[]): (readonly Resource[])[] {
  const isRepeat = (resource: Resource): boolean =>
    resource.kind === 'Application' &&
    fileOf(resources.find((other) => idOf(other) === idOf(resource)) ?? resource) !== fileOf(resource);
  const repeats = resources.filter(isRepeat);
  return [resources.filter((resource) => !repeats.includes(resource)), ...groupBy(repeats, fileOf).values()];
}

/** Splits objects into groups that are each probably one cluster. A project that is declared once is in every group. */
function probableClusters(resources: readonly Resource[]): Resource[][] {
  const projects = resources.filter(({ kind }) => kind === 'AppProject');
  const byTarget = groupBy(projects, ({ target }) => target);
  const shared = [...byTarget.values()].filter((copies) => copies.length === 1).flat();
  return splitByFolder(resources)
    .flatMap(splitRepeatedApplications)
    .map((group) => unique([...group, ...shared], (item) => (mayRepeat(item) ? idOf(item) : item)));
}

/** Roots that create different Applications of the same name must belong to different Argo CDs. */
function groupByInstance(roots: readonly ApplicationNode[]): ApplicationNode[][] {
  const clash = (a: ApplicationNode, b: ApplicationNode): boolean =>
    [...b.family].some(([key, node]) => {
      const namesake = a.family.get(key);
      const areBothRoots = node === b && namesake === a;
      return namesake && !areBothRoots && !sameData(namesake.resource.object, node.resource.object);
    });
  const groups: ApplicationNode[][] = [[]];
  for (const root of roots) {
    const group = groups.find((members) => !members.some((member) => clash(member, root)));
    if (group) group.push(root);
    else groups.push([root]);
  }
  return groups;
}

/** Splits the roots and the unowned objects into the Argo CDs that they probably belong to. */
export function instancesOf(
  loader: ApplicationLoader,
  roots: readonly ApplicationNode[],
  unowned: readonly Resource[],
): ArgocdInstance[] {
  const byResource = new Map(roots.map((root) => [root.resource, root]));
  return probableClusters([...byResource.keys(), ...unowned]).flatMap((resources) => {
    const others = resources.filter((resource) => !byResource.has(resource));
    const groups = groupByInstance(resources.flatMap((resource) => byResource.get(resource) ?? []));
    const projects = others.filter(isProject);
    return groups.map((group, index) => new ArgocdInstance(loader, group, index === 0 ? others : projects));
  });
}
