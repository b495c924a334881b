import { groupBy } from '../data';
import type { PodTemplate } from './pod';
import { meets, selects, type Requirement } from './selectors';

/* Which pods the scheduler can put on one node. */

type Scheduled = PodTemplate & { readonly namespace?: string };

/** Whether `one` has a required anti-affinity against the pods of `other`, which may be itself. */
export function repels(podTemplate: Scheduled, other: Scheduled): boolean {
  return podTemplate.pod.affinity.podAntiAffinity.some(({ namespaceSelector, namespaces, labelSelector }) => {
    const reached = namespaces.length > 0 ? namespaces : [podTemplate.namespace];
    const reaches = namespaceSelector !== undefined || reached.some((name) => name === other.namespace);
    return reaches && selects(labelSelector, other.podLabels);
  });
}

/** A hard spread over hosts keeps replicas apart for as long as there are enough of them. */
export function isSpread({ pod, podLabels }: PodTemplate): boolean {
  return pod.topologySpreadConstraints.some(
    ({ whenUnsatisfiable, maxSkew, labelSelector }) =>
      whenUnsatisfiable === 'DoNotSchedule' && maxSkew === 1 && selects(labelSelector, podLabels),
  );
}

/** A node must meet all the requirements of one alternative. */
function alternatives({ pod }: PodTemplate): Requirement[][] {
  const selected = Object.entries(pod.nodeSelector).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const terms = pod.affinity.nodeAffinity.nodeSelectorTerms;
  return terms.length > 0 ? terms.map((term) => [...selected, ...term.matchExpressions]) : [selected];
}

function isSatisfiable(requirements: readonly Requirement[]): boolean {
  return [...groupBy(requirements, ({ key }) => key)].every(([key, onKey]) => {
    // No label, each that is named, and two that are not: one above and one below any number.
    const values = ['Infinity', '-Infinity', ...onKey.flatMap((one) => one.values)];
    const candidates = [{}, ...values.map((value) => ({ [key]: value }))];
    return candidates.some((labels) => onKey.every((one) => meets(one, labels)));
  });
}

export function canShareNode(a: Scheduled, b: Scheduled): boolean {
  const fitsBoth = alternatives(a).some((left) =>
    alternatives(b).some((right) => isSatisfiable([...left, ...right])),
  );
  return fitsBoth && !repels(a, b) && !repels(b, a);
}

/** The labels of the user's own that a workload's nodes must have. Only the cluster knows which nodes have two of them. */
export function poolLabels(template: PodTemplate): string[] {
  return alternatives(template)
    .flat()
    .filter(({ operator }) => operator === 'In' || operator === 'Exists')
    .map(({ key }) => key)
    .filter((key) => !/^(beta\.)?kubernetes\.io\/(os|arch)$/.test(key));
}
