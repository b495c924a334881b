import { posix } from 'node:path';
import { cached } from '../../../core/data';
import { FETCH_ALL, MissingFile } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, Render } from '../../../core/model/release';
import { isProject, type Resource } from '../../../core/model/resource';
import { isBelow } from '../../load/manifests/source-files';
import { ApplicationLoader } from '../../load/sources/application-loader';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import { discoverApplications, type ApplicationGraph } from '../../load/sources/discovery';
import { nodesOf } from '../../load/sources/rendering';
import { commitLogOf, shortId, type Commit, type CommitLog } from './commits';
import { markTypos } from './mistyped-revisions';

/** An Application or a set as one commit had it. */
export interface RenderedState {
  readonly state: 'rendered';
  readonly commit: string;
  readonly node: ApplicationNode;
  /** Its objects, with the Applications and projects that decide what happens to them. */
  readonly cluster: Cluster;
  readonly objects: readonly Resource[];
}

/** `broken` means that Argo CD could not render it either, and so synced nothing of that commit. */
export type PastState =
  | RenderedState
  | { readonly state: 'absent' | 'broken'; readonly commit: string; readonly node?: ApplicationNode }
  | { readonly state: 'unknown'; readonly reason: string; readonly node?: undefined };

export const unknown = (reason: string): PastState => ({ state: 'unknown', reason });

export const TOO_MANY_STATES = `Only ${LIMITS.pastStates} earlier states of an Application are rendered.`;

export const isBroken = (node: ApplicationNode, renders: readonly Render[] = []): boolean =>
  node.uncheckedSources.some((input) => input.isBroken) ||
  renders.some(({ state, release }) => state === 'failed' && node.releases.includes(release));

/**
 * What the Applications of one Argo CD were before the base. Nothing is read until it is asked for, and whatever
 * cannot be read becomes an `unknown` state with its reason.
 */
export class History {
  /** The error messages of sources whose revision is a typo. Such sources are broken at every commit. */
  public readonly typos: string[] = [];
  private readonly graphs = new Map<string, Promise<ApplicationGraph | string>>();
  private readonly readers = new Map<string, ApplicationNode[]>();
  private nodesOfBase?: ApplicationNode[];

  public constructor(
    private readonly base: ArgocdInstance,
    private readonly review: { readonly top: string; readonly commit: string },
    private readonly rendersCharts: boolean,
  ) {}

  public get log(): Promise<CommitLog> {
    return commitLogOf(this.review);
  }

  /** Tells which files can alter an Application: those that it reads, and those that its spec and its project come from. */
  public inputsOf(node: ApplicationNode): (path: string) => boolean {
    const others = this.base.nodes.filter(
      ({ key }) => !node.lineage.some((ancestor) => ancestor.key === key),
    );
    const projects = [...this.base.unowned, ...this.base.nodes.flatMap(({ resources }) => resources)]
      .filter(isProject)
      .filter(({ name }) => 'project' in node.resource && name === node.resource.project);
    const specs = [...node.lineage.map(({ resource }) => resource), ...projects];
    const { checkout } = this.base.loader.rootSet.repositories;
    const rootBuilds = specs.flatMap(({ builtFrom }) => (builtFrom ? checkout.pathOf(builtFrom) : []));
    const specFiles = new Set([...specs.map((resource) => this.fileOf(resource)), ...rootBuilds]);
    const otherSpecFiles = new Set(others.map(({ resource }) => this.fileOf(resource)));
    // A chart, a kustomization or a generator may take a part of the spec from any file that it reads.
    const builders = node.lineage
      .slice(1)
      .flatMap(({ sources }) => sources.filter(({ type }) => type !== 'directory'));
    const feedsSpec = (path: string): boolean =>
      (builders.some((source) => source.reads(path)) ||
        rootBuilds.some((file) => isBelow(posix.dirname(file), path))) &&
      !otherSpecFiles.has(path) &&
      this.readersOf(path).every((reader) => node.lineage.some(({ key }) => key === reader.key));
    const known = new Map<string, boolean>();
    return (path) => cached(known, path, () => specFiles.has(path) || node.reads(path) || feedsSpec(path));
  }

  /** The state that an Application of the base had before a commit of the log. */
  public async stateBefore(change: Commit, node: ApplicationNode): Promise<PastState> {
    const { commits, whyIncomplete } = await this.log;
    const parent = commits[commits.indexOf(change) + 1];
    if (parent) return this.stateAt(parent.id, node);
    return whyIncomplete ? unknown(whyIncomplete) : { state: 'absent', commit: '' };
  }

  /** The earlier states of an Application, newest first. The last one is `absent` or `unknown`. */
  public async *statesOf(node: ApplicationNode): AsyncGenerator<PastState> {
    const { commits, whyIncomplete } = await this.log;
    const inputs = [this.inputsOf(node)];
    for (const commit of commits) {
      if (!commit.files.some((path) => inputs.some((isInput) => isInput(path)))) continue;
      const state =
        inputs.length > LIMITS.pastStates ? unknown(TOO_MANY_STATES) : await this.stateBefore(commit, node);
      yield state;
      if (state.state === 'absent' || state.state === 'unknown') return;
      inputs.push(this.inputsOf(state.node ?? node));
    }
    yield unknown(whyIncomplete ?? 'No commit shows where the Application came from.');
  }

  public async stateAt(commit: string, node: ApplicationNode): Promise<PastState> {
    const graph = await this.graphAt(commit);
    if (typeof graph === 'string') return unknown(graph);
    const past = this.counterpartOf(node, graph);
    if (past) return this.render(past, graph, commit);
    const parents = node.lineage.slice(1).flatMap((parent) => this.counterpartOf(parent, graph) ?? []);
    if (parents.some((parent) => isBroken(parent))) return { state: 'broken', commit };
    const specFiles = node.lineage.map(({ resource }) => this.fileOf(resource));
    const [hiding] = [
      ...parents.flatMap(({ uncheckedSources }) => uncheckedSources),
      ...[...(graph.files.uncheckedInputs ?? []), ...graph.unusableFiles].filter(
        ({ reads, mayReadAnyFile }) => mayReadAnyFile === true || specFiles.some((path) => reads?.(path)),
      ),
    ];
    return hiding ? unknown(`At commit ${shortId(commit)}: ${hiding.reason}`) : { state: 'absent', commit };
  }

  /**
   * The objects that a commit had under a name, in any Application. Only likely Applications are rendered: those that
   * read a file with that name in it, and those that `isLikely` picks.
   */
  public async objectsNamed(
    name: string,
    commit: string,
    isLikely: (node: ApplicationNode) => boolean,
  ): Promise<Resource[]> {
    const graph = await this.graphAt(commit);
    if (typeof graph === 'string') return [];
    const files = await (await this.log).filesWith(name, commit);
    const likely = nodesOf([graph]).filter(
      (node) => !node.isSet && (isLikely(node) || files.some((path) => node.reads(path))),
    );
    const objects: Resource[] = [];
    for (const node of likely) {
      const state = await this.render(node, graph, commit);
      if (state.state === 'rendered') objects.push(...state.objects.filter((object) => object.name === name));
    }
    return objects;
  }

  public fileOf(resource: Resource): string {
    return this.base.loader.rootSet.repositories.checkout.pathOf(resource.locate([]).file ?? '');
  }

  private readersOf(path: string): ApplicationNode[] {
    const nodes = (this.nodesOfBase ??= this.base.nodes);
    return cached(this.readers, path, () => nodes.filter((node) => node.reads(path)));
  }

  /** The Applications of a commit, or the reason why they are not known. */
  private async graphAt(commit: string): Promise<ApplicationGraph | string> {
    const { rootSet, renderers } = this.base.loader;
    if (!rootSet.atCommit) return 'These roots have no history.';
    if (!this.graphs.has(commit) && this.graphs.size >= LIMITS.pastCommits)
      return `Only ${LIMITS.pastCommits} earlier commits are loaded for one Argo CD.`;
    const { atCommit } = rootSet;
    const discover = async (): Promise<ApplicationGraph> =>
      discoverApplications(new ApplicationLoader(await atCommit(commit), renderers));
    return cached(this.graphs, commit, () => discover().catch((error: unknown) => unreadable(commit, error)));
  }

  /** Several Argo CDs of one repository may each have an Application of this name. The files tell them apart. */
  private counterpartOf(node: ApplicationNode, graph: ApplicationGraph): ApplicationNode | undefined {
    const namesakes = nodesOf([graph]).filter(({ key }) => key === node.key);
    const filesOf = ({ lineage }: ApplicationNode): string[] =>
      lineage.map(({ resource }) => this.fileOf(resource));
    const [first, second] = namesakes;
    return (
      namesakes.find((other) => filesOf(other).at(-1) === filesOf(node).at(-1)) ??
      namesakes.find((other) => filesOf(other)[0] === filesOf(node)[0]) ??
      (second && first?.resource.cluster !== node.resource.cluster ? undefined : first)
    );
  }

  private async render(node: ApplicationNode, graph: ApplicationGraph, commit: string): Promise<PastState> {
    const { loader, instances } = graph;
    if (!this.rendersCharts && node.hasOnlyCharts) return unknown('Charts are not rendered (--no-render).');
    let renders: Render[];
    try {
      await loader.load([node], (other) => other === node);
      const releases = node.releases.filter(({ isInflated }) => !isInflated);
      renders = await Promise.all(releases.map((release) => renderAlone(release, loader)));
    } catch (error) {
      return unknown(unreadable(commit, error));
    }
    markTypos(node, this.typos);
    if (isBroken(node, renders)) return { state: 'broken', commit, node };
    const [unread] = [...node.uncheckedSources, ...renders.filter((render) => render.state !== 'rendered')];
    if (unread) return unknown(`At commit ${shortId(commit)}: ${unread.failure?.message ?? unread.reason}`);
    const instance = instances.find(({ nodes }) => nodes.includes(node)) ?? this.base;
    const cluster = instance.clusterOf(node.resource.cluster).with({ renders });
    const objects = cluster.resources.filter(({ owner }) => owner?.object === node.resource.object);
    return { state: 'rendered', commit, node, cluster, objects };
  }
}

const unreadable = (commit: string, error: unknown): string =>
  error instanceof MissingFile
    ? error.message
    : `Commit ${shortId(commit)} cannot be read from this clone. Run \`${FETCH_ALL}\`.`;

/** The other Applications are not loaded, so a chart that fails is given the CRDs that it asks for. */
async function renderAlone(release: Release, { renderers, rootSet }: ApplicationLoader): Promise<Render> {
  const { releases } = renderers.helm;
  const render = await releases.render(release, rootSet.facts, []);
  const apis = render.state === 'failed' ? await releases.apisAskedBy(release) : [];
  return apis.length > 0 ? releases.render(release, rootSet.facts, apis) : render;
}
