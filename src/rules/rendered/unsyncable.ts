import { DATA_KINDS } from '../../../core/kubernetes/object';
import { hookOf } from '../../../core/argocd/hooks';
import { applyObstacle } from '../../../core/fate/applying';
import { describeOutcome } from '../../../core/fate/outcome';
import type { Outcome } from '../../../core/fate/outcome';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster, Resource } from '../../../core/cluster';
import { placeAll } from '../../../core/placement';
import { finding } from '../../../core/finding';
import type { Detail, Finding } from '../../../core/finding';

/** What `check` and `diff` both say of an object that Argo CD cannot apply. */
export function refusal({ target }: Resource, outcome: Outcome): Detail {
  const hints: Partial<Record<Outcome['cause'], string>> = {
    'too-large':
      "Add ServerSideApply=true to its Application's sync options: sync: { options: [ServerSideApply=true] }.",
    'force-with-server-side':
      'Give the object the sync option ServerSideApply=false, and keep that after Force=true has gone.',
    'replace-refused': 'Remove Replace=true. With Force=true beside it, the object would be deleted.',
    'would-empty': 'Remove the Application instead, or set sync.automated.allowEmpty.',
  };
  return { message: `${target} ${describeOutcome(outcome)}.`, hint: hints[outcome.cause] ?? '' };
}

export function unappliableObjects({ resources }: Cluster): Finding[] {
  return placeAll(resources).flatMap((placed) => {
    const outcome = placed.owner && hookOf(placed.object)?.runsAtSync !== false && applyObstacle(placed);
    return outcome ? finding('sync-refused', placed, refusal(placed, outcome)) : [];
  });
}

/** A hook with a new name for each run is a known idiom, and harmless unless it holds data. */
export function unstableNames(resources: readonly Resource[]): Finding[] {
  const holdsData = ({ object }: Resource): boolean =>
    DATA_KINDS.includes(object.kind) || asStatefulSet(object)?.hasClaims === true;
  return resources
    .filter((one) => one.hasUnstableIdentity && (holdsData(one) || !hookOf(one.object)))
    .map((one) =>
      finding('unstable-name', one, {
        message: `The identity of ${one.target} depends on the clock or on chance. Whenever Argo CD renders the chart anew, it takes this for another object${holdsData(one) ? ', which starts empty' : ''}.`,
        hint: "Give it a fixed name through the chart's values, or switch it off and bring your own.",
      }),
    );
}
