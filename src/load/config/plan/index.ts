import type { ClusterPlan } from '../../../../charts/plan';
import type { Finding } from '../../../../core/finding';
import { problemFindings, type ConfiguredCluster } from '../cluster';
import { combinations } from './combinations';
import { conflicts, kubeletDirs } from './conflicts';
import { dependencies } from './dependencies';

/** The rules about what a cluster file says, where the objects no longer show it. */
export function planFindings(plan: ClusterPlan, { layers, dropped }: ConfiguredCluster): Finding[] {
  const problems = [
    ...combinations(plan),
    ...conflicts(plan),
    ...kubeletDirs(plan),
    ...dependencies(plan, dropped),
  ];
  return problemFindings(plan.facts.name, layers, problems);
}
