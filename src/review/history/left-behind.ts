import { isArgocdObject } from '../../../core/argocd/application';
import { fate } from '../../../core/fate';
import { isDestroyed } from '../../../core/fate/outcome';
import { fateInCascade } from '../../../core/fate/removing';
import { identityOf, Transition } from '../../../core/fate/transition';
import { unchecked, type Unchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import type { ApplicationNode } from '../../load/sources/application-node';
import { riskToLeftover, type Leftover } from '../../rules/data/leftover-deleted';
import { shortId } from './commits';
import type { History, PastState, RenderedState } from './history';
import { dataThatLeft, stepsWithData, type Step } from './past-data';

/* An object that left Git and stayed still bears the mark of its Application, which can delete it at any later time. */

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

/** Follows each object with data from the commit that took it out of Git to the base. */
function leftoversAfter(steps: readonly Step[]): Leftover[] {
  let leftovers: Leftover[] = [];
  for (const [index, { state: to, commit }] of steps.entries()) {
    const from = steps[index - 1]?.state;
    const inGit = new Set(to.state === 'rendered' ? to.objects.map(identityOf) : []);
    leftovers = leftovers.filter(({ resource }) => !inGit.has(identityOf(resource)));
    if (from?.state !== 'rendered') continue;
    const leaving = dataThatLeft(from, to).map((resource) => ({
      resource,
      commit: commit?.id ?? '',
      isCertain: true,
    }));
    leftovers = [...leftovers, ...leaving].flatMap((leftover) => {
      const answer = outlives(leftover.resource, from, to);
      return answer === 'no' ? [] : { ...leftover, isCertain: leftover.isCertain && answer === 'yes' };
    });
  }
  return leftovers;
}

/** Whether another Application synced the object when it left, or does so at the base. It then bears that one's mark. */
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

/** What the change does to the data that an Application has left behind. `seen` are the targets that history shows it had. */
export async function risksToLeftovers(
  node: ApplicationNode,
  application: ApplicationResource,
  comparison: Comparison,
  history: History,
): Promise<{ results: (Risk | Unchecked)[]; seen: string[] }> {
  const { steps, whyIncomplete } = await stepsWithData(node, history);
  const results: (Risk | Unchecked)[] = [];
  for (const leftover of leftoversAfter(steps)) {
    const risk = riskToLeftover({ ...leftover, commit: shortId(leftover.commit) }, application, comparison);
    if (risk && !(await wasTakenOver(leftover, history))) results.push(risk);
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
