import type { Cluster, Release } from '../../../core/cluster';
import type { Outcome } from '../../../core/finding';
import { builtinClassConflicts, classPitfalls, defaultClasses } from '../objects/classes';
import { hostPortClashes } from './host-ports';
import { kubeletMismatches } from './kubelet';
import { multipleOwners } from './owners';
import { podSecurity } from './pod-security';
import { projectDenials } from './projects';
import { missingProvisioners } from './provisioners';
import { unappliableObjects } from './unsyncable';

/** The rules on a whole cluster. `model` holds what the charts rendered, after the objects that it had before. */
export function renderedFindings(model: Cluster, unrendered: readonly Release[]): Outcome[] {
  const fromCharts = { ...model, resources: model.resources.filter(({ renderedBy }) => renderedBy) };
  return [
    ...projectDenials(model),
    ...unappliableObjects(model),
    ...hostPortClashes(model),
    ...missingProvisioners(model, unrendered),
    ...defaultClasses(model, ({ renderedBy }) => renderedBy),
    ...classPitfalls(fromCharts),
    ...builtinClassConflicts(fromCharts),
    ...multipleOwners(model),
    ...kubeletMismatches(model),
    ...podSecurity(model),
  ];
}
