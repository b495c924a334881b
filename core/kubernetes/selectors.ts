import { mapAt, mapsAt, own, textsAt, type Data } from '../data';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

/** Whether labels meet one entry of `matchExpressions`. */
export function meets(requirement: Data, labels: Data): boolean {
  const actual = own(labels, String(requirement.key));
  const values = textsAt(requirement, 'values');
  const isListed = typeof actual === 'string' && values.includes(actual);
  const results: Readonly<Record<string, boolean>> = {
    In: isListed,
    NotIn: !isListed,
    Exists: actual !== undefined,
    DoesNotExist: actual === undefined,
    Gt: Number(actual) > Number(values[0]),
    Lt: Number(actual) < Number(values[0]),
  };
  return own(results, String(requirement.operator)) ?? false;
}

export function hasAll(wanted: Data, labels: Data): boolean {
  return Object.entries(wanted).every(([key, value]) => own(labels, key) === value);
}

export function selects(selector: unknown, labels: Data): boolean {
  if (selector === undefined || selector === null) return false;
  return (
    hasAll(mapAt(selector, 'matchLabels'), labels) &&
    mapsAt(selector, 'matchExpressions').every((one) => meets(one, labels))
  );
}
