import { mapAt, mapsAt, textsAt, valueAt, type Data } from '../data';
import { meets, REQUIRED, selects } from './selectors';
import type { Workload } from './workload';

/* Which pods the scheduler can put on one node. */

/** Whether `one` has a required anti-affinity against the pods of `other`, which may be itself. */
export function repels(one: Workload, other: Workload): boolean {
  return mapsAt(one.pod, `affinity.podAntiAffinity.${REQUIRED}`).some((term) => {
    const namespaces = textsAt(term, 'namespaces');
    const reaches =
      term.namespaceSelector ||
      (namespaces.length > 0 ? namespaces : [one.namespace]).includes(other.namespace);
    return reaches && selects(term.labelSelector, other.labels);
  });
}

/** A hard spread over hosts keeps replicas apart for as long as there are enough of them. */
export function isSpread({ pod, labels }: Workload): boolean {
  return mapsAt(pod, 'topologySpreadConstraints').some(
    (one) =>
      one.whenUnsatisfiable === 'DoNotSchedule' &&
      one.maxSkew === 1 &&
      selects(valueAt(one, 'labelSelector'), labels),
  );
}

/** A node must meet all the expressions of one alternative. */
function alternatives({ pod }: Workload): Data[][] {
  const selected = Object.entries(mapAt(pod, 'nodeSelector')).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [String(value)],
  }));
  const terms = mapsAt(pod, `affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`);
  return (terms.length > 0 ? terms : [{}]).map((term) => [...selected, ...mapsAt(term, 'matchExpressions')]);
}

function isSatisfiable(expressions: readonly Data[]): boolean {
  return expressions.every(({ key }) => {
    const onKey = expressions.filter((one) => one.key === key);
    // No label, each that is named, and two that are not: one above and one below any number.
    const candidates = [
      undefined,
      'Infinity',
      '-Infinity',
      ...onKey.flatMap((one) => textsAt(one, 'values')),
    ];
    return candidates.some((label) => onKey.every((one) => meets(one, { [String(key)]: label })));
  });
}

export function canShareNode(a: Workload, b: Workload): boolean {
  const fitsBoth = alternatives(a).some((left) =>
    alternatives(b).some((right) => isSatisfiable([...left, ...right])),
  );
  return fitsBoth && !repels(a, b) && !repels(b, a);
}

/** The labels of the user's own that a workload's nodes must have. Only the cluster knows which nodes have two of them. */
export function poolLabels(workload: Workload): string[] {
  const positive = alternatives(workload)
    .flat()
    .filter(({ operator }) => operator === 'In' || operator === 'Exists');
  return positive
    .map(({ key }) => String(key))
    .filter((key) => !/^(beta\.)?kubernetes\.io\/(os|arch)$/.test(key));
}
