import { isArgocdObject } from '../../../core/argocd/application';
import { fate } from '../../../core/fate';
import { isDestroyed } from '../../../core/fate/outcome';
import { fateInCascade } from '../../../core/fate/removing';
import { identityOf, Transition } from '../../../core/fate/transition';
import { unchecked, withoutLine, type Unchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import type { ApplicationNode } from '../../load/sources/application-node';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import { riskToLeftover, type Leftover } from '../../rules/data/leftover-deleted';
import { shortId } from './commits';
import type { History, PastState, RenderedState } from './history';
import { dataThatLeft, stepsWithData, type Step } from './past-data';

/*
 * An object that left Git and stayed in the cluster keeps its Application's tracking mark, so that Application can
 * still delete it.
 */

const applicationOf = ({ cluster, node }: RenderedState): ApplicationResource | undefined =>
  cluster.applications.find(({ object }) => object === node.resource.object);

/** Whether an object that is no longer in Git outlives a step. It is `maybe` if that is up to a sync by hand. */
function outlives(leftover: Resource, from: RenderedState, to: PastState): 'yes' | 'no' | 'maybe' {
  const owner = applicationOf(from);
  if (!owner) return 'maybe';
  const live = { ...leftover, owner };
  const { argocd, kubernetes } = from.cluster.facts;
  const objectsOf = ({ cluster, objects }: RenderedState): Resource[] => [
    ...cluster.resources.filter(({ object }) => isArgocdObject(object)),
    ...objects,
  ];
  const after = to.state === 'rendered' ? objectsOf(to) : [];
  const transition = new Transition([...objectsOf(from), live], after, {
    argocd: argocd.version,
    kubernetes,
  });
  if (to.state !== 'rendered') return isDestroyed(fateInCascade(live, owner, transition)) ? 'no' : 'yes';
  const outcome = fate({ before: live }, transition);
  if (isDestroyed(outcome)) return applicationOf(to)?.automated ? 'no' : 'maybe';
  return outcome?.cause === 'other-cluster' ? 'no' : 'yes';
}

/** `lastState` is the last state of its Application that had it. */
type Tracked = Leftover & { readonly lastState: RenderedState };

/** Follows each object with data from the commit that took it out of Git to the base. */
function leftoversAfter(steps: readonly Step[]): Tracked[] {
  let leftovers: Tracked[] = [];
  for (const [index, { state: to, commit, followsUnseenPruning }] of steps.entries()) {
    const from = steps[index - 1]?.state;
    const inGit = new Set(to.state === 'rendered' ? to.objects.map(identityOf) : []);
    leftovers = leftovers.filter(({ resource }) => !inGit.has(identityOf(resource)));
    if (from?.state !== 'rendered') continue;
    const departure = { commit: commit?.id ?? '', isCertain: true, lastState: from };
    const leaving = dataThatLeft(from, to).map((resource) => ({ ...departure, resource }));
    leftovers = [...leftovers, ...leaving].flatMap((leftover) => {
      const answer = outlives(leftover.resource, from, to);
      const isCertain = leftover.isCertain && answer === 'yes' && !followsUnseenPruning;
      return answer === 'no' ? [] : { ...leftover, isCertain };
    });
  }
  return leftovers;
}

/** The object itself, or for an Application or a set that was left behind, the data that it had then. */
async function dataOf(leftover: Tracked, history: History): Promise<(Leftover | Unchecked)[]> {
  const { resource, lastState } = leftover;
  const child = lastState.node.children.find((node) => node.resource.object === resource.object);
  if (!child) return [leftover];
  const data: (Leftover | Unchecked)[] = [];
  for (const node of child.all.filter(({ isSet }) => !isSet)) {
    const state = await history.stateAt(lastState.commit, node);
    if (state.state !== 'rendered') {
      const reason = `It left Git in commit ${shortId(leftover.commit)} and may still run. Its objects are not known, as it does not render at the commit before.`;
      data.push(unchecked(withoutLine(node.resource), reason));
      continue;
    }
    const objects = state.objects.filter((object) => dataAtRiskOf(object, state.cluster)?.holdsData);
    data.push(...objects.map((object) => ({ ...leftover, resource: object })));
  }
  return data;
}

/**
 * Whether another Application synced the object when it left, or does so at the base. It then has that Application's
 * tracking mark.
 */
async function wasTakenOver({ resource, commit }: Leftover, history: History): Promise<boolean> {
  const { commits } = await history.log;
  const { files = [] } = commits.find(({ id }) => id === commit) ?? {};
  const isLikely = (node: ApplicationNode): boolean =>
    files.some((path) => node.reads(path)) ||
    ('destinationNamespace' in node.resource &&
      node.resource.destinationNamespace === (resource.namespace ?? resource.name));
  const isSame = (other: Resource): boolean =>
    other.cluster === resource.cluster && identityOf(other) === identityOf(resource);
  for (const id of [commit, commits[0]?.id ?? commit])
    if ((await history.objectsNamed(resource.name, id, isLikely)).some(isSame)) return true;
  return false;
}

/** Puts the Application of the base in the place of its earlier version, above an object and its owners. */
function withAncestor<T extends Resource>(
  resource: T,
  earlier: Resource | undefined,
  application: ApplicationResource,
): T {
  const { owner, generatedBy } = resource;
  if (generatedBy) return { ...resource, generatedBy: withAncestor(generatedBy, earlier, application) };
  if (!owner) return resource;
  return {
    ...resource,
    owner: owner.object === earlier?.object ? application : withAncestor(owner, earlier, application),
  };
}

/** What the change does to the data that an Application has left behind. `seen` are the targets that history shows it had. */
export async function risksToLeftovers(
  node: ApplicationNode,
  application: ApplicationResource,
  comparison: Comparison,
  history: History,
): Promise<{ results: (Risk | Unchecked)[]; seen: string[] }> {
  const { steps, whyIncomplete } = await stepsWithData(node, history);
  const results: (Risk | Unchecked)[] = [];
  for (const tracked of leftoversAfter(steps)) {
    const tracker = tracked.resource.owner;
    for (const leftover of await dataOf(tracked, history)) {
      if (!('resource' in leftover)) {
        results.push(leftover);
        continue;
      }
      const resource = withAncestor(leftover.resource, tracker, application);
      const risk = riskToLeftover(
        { ...leftover, resource, commit: shortId(leftover.commit) },
        application,
        comparison,
      );
      if (risk && !(await wasTakenOver(leftover, history))) results.push(risk);
    }
  }
  if (whyIncomplete)
    results.push(
      unchecked(
        application,
        `The change would delete data that it has left behind, and its history was not fully searched for that. ${whyIncomplete}`,
      ),
    );
  const seen = steps.flatMap(({ state }) =>
    state.state === 'rendered' ? state.objects.map(({ target }) => target) : [],
  );
  return { results, seen };
}
