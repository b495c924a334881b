import { getOwn } from '../data';
import * as read from '../read';
import type { StringMap } from './object';

export const requirement = read.shape({ key: read.text, operator: read.text, values: read.texts });

/** An empty selector matches everything. An absent selector matches nothing. */
export const labelSelector = read.optional(
  read.shape({ matchLabels: read.textMap, matchExpressions: read.list(requirement) }),
);

export type Requirement = ReturnType<typeof requirement>;
export type LabelSelector = ReturnType<typeof labelSelector>;

export function meets({ key, operator, values }: Requirement, labels: StringMap): boolean {
  const actual = getOwn(labels, key);
  const isListed = actual !== undefined && values.includes(actual);
  const results = {
    In: isListed,
    NotIn: !isListed,
    Exists: actual !== undefined,
    DoesNotExist: actual === undefined,
    Gt: Number(actual) > Number(values[0]),
    Lt: Number(actual) < Number(values[0]),
  };
  return getOwn(results, operator) ?? false;
}

export function hasAll(required: StringMap, labels: StringMap): boolean {
  return Object.entries(required).every(([key, value]) => getOwn(labels, key) === value);
}

export function selects(selector: LabelSelector, labels: StringMap): boolean {
  if (!selector) return false;
  const { matchLabels, matchExpressions } = selector;
  return hasAll(matchLabels, labels) && matchExpressions.every((expression) => meets(expression, labels));
}
