import type { Unchecked } from '../../core/finding';
import { once } from '../../core/read';
import type { Report } from '../commands/report';
import { byCause, type Cause } from './digest/causes';
import { foldAlike, foldClusters, inReadingOrder, type Folded } from './fold';

export interface Shown {
  readonly findings: readonly Folded[];
  readonly waived: readonly Folded<Report['waived'][number]>[];
  readonly skipped: readonly Folded<Unchecked>[];
  /** The same as `skipped`, grouped by why. */
  readonly causes: readonly Cause<Folded<Unchecked>>[];
}

/** What every format but JSON lists, and what the tally counts. */
export const shownOf = once((report: Omit<Report, 'summary'>): Shown => {
  const skipped = foldClusters(report.skipped ?? [], report);
  return {
    findings: foldAlike(foldClusters(inReadingOrder(report.findings), report)),
    waived: foldClusters(inReadingOrder(report.waived), report),
    skipped,
    causes: byCause(skipped),
  };
});
