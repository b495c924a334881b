import { firstMerge } from '../../../core/advice';
import { fate } from '../../../core/fate';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { latest, type Pair } from '../../../core/fate/transition';
import { withoutLine } from '../../../core/finding';
import { registrationFlag } from '../../../core/kubernetes/kubelet';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isWorkload, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { deleteHooksThatRun, dataAtRiskOf } from './data-at-risk';
import { isStorageRelease } from '../drivers/setups';

function removedRelease({ before, after }: Pair<Release>, comparison: Comparison): Risk[] {
  const { before: owner, after: successor } = comparison.pairOf(before?.application);
  if (!before || !owner || (after && owner.name === successor?.name)) return [];
  if (!comparison.before.isComplete && !isStorageRelease(before, comparison.before)) return [];
  const { name, cascades } = before.application;
  // A workload stands for the driver, since its chart may not be rendered.
  const object = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: '' } };
  const outcome = fate({ before: { object, namespace: before.namespace, owner } }, comparison.transition);
  const lost = comparison.objects
    .filter(
      (pair) =>
        pair.before?.renderedBy === before &&
        dataAtRiskOf(pair.before) &&
        isDestroyed(comparison.fateOf(pair)),
    )
    .map((pair) => latest(pair).target);
  const hasHook = deleteHooksThatRun(comparison).some(({ renderedBy }) => renderedBy === before);
  const ifKept = hasHook
    ? 'Its delete hook runs first, and may remove it.'
    : `It keeps running, and ${after ? 'the new Application takes it over' : 'nothing manages it'}.`;
  const ifLost = `Its volumes may no longer mount${lost.length > 0 ? `, and it is deleted with ${lost.join(', ')}` : ''}.`;
  const event = after
    ? `is renamed to ${after.application.name}`
    : successor
      ? `loses the chart ${before.chartName}`
      : 'is removed or renamed';
  return [
    {
      subject: after ?? withoutLine(before),
      states: [[name, before.address, before.revision, cascades], after?.application.name, lost],
      message: `The Application ${name} ${event}. Its driver ${outcome && describeOutcome(outcome)}. ${isDestroyed(outcome) ? ifLost : ifKept}`,
      hint: `${cascades ? `To keep its objects, ${firstMerge('turns its cascade off')}. ` : ''}${after ? 'Under the same releaseName and namespace it stays the same driver. Waive this to confirm the rename.' : 'Move its volumes before it goes. For a rename, keep releaseName and namespace, and waive this.'}`,
    },
  ];
}

/** The half of a CSI driver that a pod is, told by its sidecar. Pods for another system are another half. */
function partOf(resource: Resource | undefined): string | undefined {
  if (!resource || !isWorkload(resource) || resource.replicas === 0) return undefined;
  const { containers, pod } = resource;
  if (containers.some(registrationFlag))
    return `${pod.nodeSelector['kubernetes.io/os'] ?? 'linux'} node plugin`;
  return containers.some(({ image }) => image.includes('provisioner')) ? 'provisioner' : undefined;
}

function removedPart(pair: Pair<Resource>, comparison: Comparison): Risk[] {
  const { before } = pair;
  const [part, owner] = [partOf(before), comparison.pairOf(before?.owner).after];
  if (!before || !part || !owner) return [];
  const remains = comparison.objects.some(
    ({ after }) => after?.renderedBy?.target === before.renderedBy?.target && partOf(after) === part,
  );
  if (remains || comparison.fateOf(pair)?.fate === 'orphaned') return [];
  return [
    {
      subject: { ...before, locate: () => owner.locate(['values']) },
      states: [part, undefined],
      message: `The driver's ${part} is switched off, so ${part === 'provisioner' ? 'no volume can be made or removed' : 'no volume can be mounted there'}.`,
      hint: 'Keep its pods while the driver has volumes.',
    },
  ];
}

export const driverRemoved: Rule = {
  id: 'driver-removed',
  stage: 'diff',
  severity: 'error',
  why: "A component's Application is removed or renamed. Its driver is orphaned, or with `cascade` deleted. So is a chart's provisioner or node plugin that is switched off.",
  fix: 'Move its volumes first, and remove it without `cascade`.',
  change: (comparison) => [
    ...comparison.releases.flatMap((pair) => removedRelease(pair, comparison)),
    ...comparison.objects.flatMap((pair) => removedPart(pair, comparison)),
  ],
};
