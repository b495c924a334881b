import { sameData } from '../../../core/data';
import { latest, pairUp, type Pair } from '../../../core/fate/transition';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import type { Branch } from '../../load/sources/branch';
import { Installation } from '../../load/sources/installation';
import type { EditIndex } from './edit-index';
import type { Revisions } from './revisions';
import { mayGoWhileInGit } from '../../../core/fate';
import type { Follower } from '../../load/sources/follower';

/** Each Argo CD of the base with the one of the working tree that shares most with it. */
export function pairInstallations({ before, after }: Revisions): Required<Pair<Installation>>[] {
  const marksOf = ({ branches, loose }: Installation): string[] =>
    [...branches.map(({ resource }) => resource), ...loose].flatMap((resource) => [
      resource.target,
      `${resource.target} ${resource.locate([]).file}`,
    ]);
  const likeness = before.installations.flatMap((old) => {
    const marks = new Set(marksOf(old));
    return after.installations.map((fresh) => ({
      old,
      fresh,
      shared: marksOf(fresh).filter((one) => marks.has(one)).length,
    }));
  });
  const heirs = new Map<Installation, Installation>();
  for (const { old, fresh } of likeness.toSorted((a, b) => b.shared - a.shared))
    if (!heirs.has(old) && ![...heirs.values()].includes(fresh)) heirs.set(old, fresh);
  return [
    ...before.installations.map((old) => ({ before: old, after: heirs.get(old) ?? new Installation([]) })),
    ...after.installations
      .filter((installation) => ![...heirs.values()].includes(installation))
      .map((installation) => ({ before: new Installation([]), after: installation })),
  ];
}

const projectsOf = ({ loose, branches }: Installation): Resource[] =>
  [...loose, ...branches.flatMap(({ resources }) => resources)].filter(isProject);

/** Which Applications of one Argo CD a change can reach. */
export class Reach {
  public constructor(
    public readonly installations: Required<Pair<Installation>>,
    private readonly followers: Required<Pair<Follower>>,
    private readonly edits: EditIndex,
  ) {}

  public get pairs(): Pair<Branch>[] {
    return pairUp(this.installations.before.branches, this.installations.after.branches, ({ key }) => key);
  }

  public get reached(): Pair<Branch>[] {
    const projects = pairUp(
      projectsOf(this.installations.before),
      projectsOf(this.installations.after),
      ({ name }) => name,
    );
    const changed = projects.filter((pair) => !sameData(pair.before?.object.spec, pair.after?.object.spec));
    const names = changed.map((pair) => latest(pair).name);
    const isReached = (pair: Pair<Branch>): boolean => {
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
      const isWanted = ({ key }: Branch): boolean => all || keys.has(key);
      // The base goes first, as it tells the other side where each Application was.
      const before = await followers.before.grow(installations.before.roots, isWanted);
      hasGrown = (await followers.after.grow(installations.after.roots, isWanted)) || before;
    }
  }
}
