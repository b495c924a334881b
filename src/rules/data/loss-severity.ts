import type { Severity } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { seemsEmpty } from './empty-namespace';
import type { DataAtRisk } from './data-at-risk';

/** The loss of an object is an error, unless a setting keeps its data or it seems to have none. */
export function severityOfLoss(resource: Resource, stakes: DataAtRisk, comparison: Comparison): Severity {
  return stakes.isKept || seemsEmpty(resource, comparison) ? 'warning' : 'error';
}
