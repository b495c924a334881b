import type { ClusterPlan } from '../../../../charts/plan';
import { problemFindings } from '../cluster';
import type { LoadedCluster } from '../cluster';
import type { Finding } from '../../../../core/finding';
import { combinations } from './combinations';
import { conflicts, kubeletDirs } from './conflicts';
import { dependencies } from './dependencies';

/** The rules about what a cluster file says, where the objects no longer show it. */
export function planFindings(plan: ClusterPlan, { layers, dropped }: LoadedCluster): Finding[] {
  const problems = [
    ...combinations(plan),
    ...conflicts(plan),
    ...kubeletDirs(plan),
    ...dependencies(plan, dropped),
  ];
  return problemFindings(plan.facts.name, layers, problems);
}
