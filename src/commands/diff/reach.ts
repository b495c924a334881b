import { sameData } from '../../../core/data';
import { latest, pairUp, type Pair } from '../../../core/fate/transition';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import { ArgocdInstance } from '../../load/sources/argocd-instance';
import type { EditIndex } from './edit-index';
import type { Revisions } from './revisions';
import { mayGoWhileInGit } from '../../../core/fate';
import type { ApplicationLoader } from '../../load/sources/application-loader';

/** Each Argo CD of the base with the one of the working tree that shares most with it. */
export function pairInstallations({ before, after }: Revisions): Required<Pair<ArgocdInstance>>[] {
  const marksOf = ({ nodes, loose }: ArgocdInstance): string[] =>
    [...nodes.map(({ resource }) => resource), ...loose].flatMap((resource) => [
      resource.target,
      `${resource.target} ${resource.locate([]).file}`,
    ]);
  const likeness = before.instances.flatMap((old) => {
    const marks = new Set(marksOf(old));
    return after.instances.map((fresh) => ({
      old,
      fresh,
      shared: marksOf(fresh).filter((one) => marks.has(one)).length,
    }));
  });
  const heirs = new Map<ArgocdInstance, ArgocdInstance>();
  for (const { old, fresh } of likeness.toSorted((a, b) => b.shared - a.shared))
    if (!heirs.has(old) && ![...heirs.values()].includes(fresh)) heirs.set(old, fresh);
  return [
    ...before.instances.map((old) => ({ before: old, after: heirs.get(old) ?? new ArgocdInstance([]) })),
    ...after.instances
      .filter((installation) => ![...heirs.values()].includes(installation))
      .map((installation) => ({ before: new ArgocdInstance([]), after: installation })),
  ];
}

const projectsOf = ({ loose, nodes }: ArgocdInstance): Resource[] =>
  [...loose, ...nodes.flatMap(({ resources }) => resources)].filter(isProject);

/** Which Applications of one Argo CD a change can reach. */
export class Reach {
  public constructor(
    public readonly installations: Required<Pair<ArgocdInstance>>,
    private readonly followers: Required<Pair<ApplicationLoader>>,
    private readonly edits: EditIndex,
  ) {}

  public get pairs(): Pair<ApplicationNode>[] {
    return pairUp(this.installations.before.nodes, this.installations.after.nodes, ({ key }) => key);
  }

  public get reached(): Pair<ApplicationNode>[] {
    const projects = pairUp(
      projectsOf(this.installations.before),
      projectsOf(this.installations.after),
      ({ name }) => name,
    );
    const changed = projects.filter((pair) => !sameData(pair.before?.object.spec, pair.after?.object.spec));
    const names = changed.map((pair) => latest(pair).name);
    const isReached = (pair: Pair<ApplicationNode>): boolean => {
      const { before, after } = pair;
      if (!before || !after || !sameData(before.resource.object, after.resource.object)) return true;
      const hasNewRights = isApplication(after.resource) && names.includes(after.resource.project);
      const hasNewOwner =
        before.lineage.map(({ key }) => key).join() !== after.lineage.map(({ key }) => key).join();
      const mayGo = after.lineage.some(({ resource }) => mayGoWhileInGit(resource.object));
      const isNewlyBlind = before.isLoaded && after.gaps.length > before.gaps.length;
      return (
        hasNewRights ||
        hasNewOwner ||
        mayGo ||
        isNewlyBlind ||
        [before, after].some((node) => this.edits.touches(node))
      );
    };
    return this.pairs.filter(isReached);
  }

  /** Loads what is reached, or all. Whatever one side loads, the other does too. */
  public async load(all = false): Promise<void> {
    const { installations, followers } = this;
    for (let hasGrown = true; hasGrown;) {
      const loaded = this.pairs.filter(({ before, after }) => before?.isLoaded === true || after?.isLoaded);
      const keys = new Set([...this.reached, ...loaded].map((pair) => latest(pair).key));
      const isWanted = ({ key }: ApplicationNode): boolean => all || keys.has(key);
      // The base goes first, as it tells the other side where each Application was.
      const before = await followers.before.grow(installations.before.roots, isWanted);
      hasGrown = (await followers.after.grow(installations.after.roots, isWanted)) || before;
    }
  }
}
