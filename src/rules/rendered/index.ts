import type { Cluster } from '../../../core/cluster';
import type { Finding, Skipped } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { builtinClassConflicts, classPitfalls, defaultClasses } from '../objects/classes';
import { kubeletMismatches } from './kubelet';
import { multipleOwners } from './owners';
import { projectDenials } from './projects';
import { missingProvisioners } from './provisioners';

/** The rules on a whole cluster. `model` holds what the charts rendered, after the objects that it had before. */
export function renderedFindings(model: Cluster, unrendered: readonly Release[]): (Finding | Skipped)[] {
  const fromCharts = model.with({ written: [] });
  return [
    ...projectDenials(model),
    ...missingProvisioners(model, unrendered),
    ...defaultClasses(model, ({ renderedBy }) => renderedBy),
    ...classPitfalls(fromCharts),
    ...builtinClassConflicts(fromCharts),
    ...multipleOwners(model),
    ...kubeletMismatches(model),
  ];
}
