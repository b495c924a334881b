import { shortfallOf } from '../../core/argocd/requirements';
import { sameData } from '../../core/data';
import { mayGoWhileInGit } from '../../core/fate';
import { latest, pairUp, type Pair } from '../../core/fate/transition';
import { isApplication, isProject, type Resource } from '../../core/model/resource';
import { hasSeveralDocuments } from '../load/helm/helm-input';
import type { ApplicationNode } from '../load/sources/application-node';
import { ArgocdInstance } from '../load/sources/argocd-instance';
import type { ApplicationGraph } from '../load/sources/discovery';
import { requirementsOf } from '../load/sources/requirements';
import { hasHelm4 } from '../load/yaml/values-file';
import type { ChangedFileIndex } from './review';

export type Graphs = Required<Pair<ApplicationGraph>>;

/** Pairs each Argo CD instance of the base with the instance of the working tree that shares most objects with it. */
export function pairInstances({ before, after }: Graphs): Required<Pair<ArgocdInstance>>[] {
  // An object counts twice if it is also in the same file.
  const marksOf = ({ nodes, unowned }: ArgocdInstance): string[] =>
    [...nodes.map(({ resource }) => resource), ...unowned].flatMap((resource) => [
      resource.target,
      `${resource.target} ${resource.locate([]).file}`,
    ]);
  const hasChoice = before.instances.length > 1 || after.instances.length > 1;
  const candidates = before.instances.flatMap((old) => {
    const marks = new Set(hasChoice ? marksOf(old) : []);
    return after.instances.map((current) => ({
      before: old,
      after: current,
      shared: hasChoice ? marksOf(current).filter((mark) => marks.has(mark)).length : 0,
    }));
  });
  const successors = new Map<ArgocdInstance, ArgocdInstance>();
  const isTaken = (instance: ArgocdInstance): boolean => [...successors.values()].includes(instance);
  for (const pair of candidates.sort((a, b) => b.shared - a.shared))
    if (!successors.has(pair.before) && !isTaken(pair.after)) successors.set(pair.before, pair.after);
  return [
    ...before.instances.map((old) => ({
      before: old,
      after: successors.get(old) ?? new ArgocdInstance(after.loader),
    })),
    ...after.instances
      .filter((instance) => !isTaken(instance))
      .map((added) => ({ before: new ArgocdInstance(before.loader), after: added })),
  ];
}

const projectsOf = ({ unowned, nodes }: ArgocdInstance): Resource[] =>
  [...unowned, ...nodes.flatMap(({ resources }) => resources)].filter(isProject);

const isPlainFolder = ({ sources }: ApplicationNode): boolean =>
  sources.every(({ type, folder }) => type === 'directory' && folder !== undefined);

/** The inputs of an Application's charts, apart from its spec and the files that it reads. */
function renderInputsOf({ sources }: ApplicationNode, { loader, argocd }: ArgocdInstance): unknown {
  const { kubernetes, apiVersions } = loader.rootSet.facts;
  return sources
    .flatMap(({ releases = [] }) => releases)
    .map(({ suppliedFrom, uncheckedReason, input }) => [
      kubernetes,
      apiVersions,
      suppliedFrom,
      uncheckedReason,
      input?.files.length,
      hasSeveralDocuments(input) && hasHelm4(argocd.version),
    ]);
}

/** What Argo CD's settings do to an Application: how it is built, and which of its requirements they certainly do not meet. */
function effectsOfSettings(node: ApplicationNode): unknown {
  const unmet = requirementsOf(node).filter(
    (requirement) => shortfallOf(requirement, node.settings ?? {})?.isCertain,
  );
  return [node.buildVariant, node.instanceName, unmet.map(({ value }) => value)];
}

/** The Applications of one Argo CD before and after a change, and which of them the change can affect. */
export class AffectedApplications {
  /** Every Application and set, affected or not. `load` keeps this and `affected` current. */
  public pairs: Pair<ApplicationNode>[] = [];
  public affected: Pair<ApplicationNode>[] = [];

  public constructor(
    public readonly instances: Required<Pair<ArgocdInstance>>,
    public readonly changedFiles: ChangedFileIndex,
    public readonly render: boolean,
  ) {}

  /**
   * Loads the affected Applications, and all others or those that a test picks, on both sides alike. A model of the whole cluster also gets all plain
   * manifests, because they are cheap to load.
   */
  public async load(which: 'affected' | 'all' | ((node: ApplicationNode) => boolean)): Promise<void> {
    const { before, after } = this.instances;
    const { isComplete } = after.loader.rootSet;
    for (let hasLoaded = true; hasLoaded;) {
      this.pairs = pairUp(before.nodes, after.nodes, ({ key }) => key);
      this.affected = this.findAffected();
      const loaded = this.pairs.filter((pair) => pair.before?.isLoaded === true || pair.after?.isLoaded);
      const keys = new Set([...this.affected, ...loaded].map((pair) => latest(pair).key));
      const isWanted = (node: ApplicationNode): boolean =>
        (which === 'all' ||
          (which !== 'affected' && which(node)) ||
          keys.has(node.key) ||
          (isComplete && isPlainFolder(node))) &&
        (this.render || !node.hasOnlyCharts);
      // The base is loaded first, because the working tree needs to know which cluster each Application was in.
      const hasLoadedBase = await before.loader.load(before.roots, isWanted);
      hasLoaded = (await after.loader.load(after.roots, isWanted)) || hasLoadedBase;
    }
  }

  private findAffected(): Pair<ApplicationNode>[] {
    const { instances } = this;
    const changedProjects = new Set(
      pairUp(projectsOf(instances.before), projectsOf(instances.after), ({ name }) => name)
        .filter(({ before, after }) => !sameData(before?.object.spec, after?.object.spec))
        .map((pair) => latest(pair).name),
    );
    const hasNewSettings = !sameData(instances.before.argocd.settings, instances.after.argocd.settings);
    const ownersOf = ({ lineage }: ApplicationNode): string => lineage.map(({ key }) => key).join();
    return this.pairs.filter(
      ({ before, after }) =>
        !before ||
        !after ||
        !sameData(before.resource.object, after.resource.object) ||
        after.resource.partialUpdate !== undefined ||
        (isApplication(after.resource) && changedProjects.has(after.resource.project)) ||
        ownersOf(before) !== ownersOf(after) ||
        after.lineage.some(({ resource }) => mayGoWhileInGit(resource.object)) ||
        (before.isLoaded && after.uncheckedSources.length > before.uncheckedSources.length) ||
        !sameData(renderInputsOf(before, instances.before), renderInputsOf(after, instances.after)) ||
        (hasNewSettings && !sameData(effectsOfSettings(before), effectsOfSettings(after))) ||
        this.changedFiles.touches(before) ||
        this.changedFiles.touches(after),
    );
  }
}
