import type { ClusterFacts } from '../../core/model/facts';
import type { Drivers } from '../drivers';
import type { ClusterConfig } from '../props/cluster';
import { planComponents, type ComponentPlan } from './components';
import { clusterFacts } from './facts';
import { planNamespaces, type NamespacePlan } from './namespaces';

/** Every decision about a cluster, made before any object exists. */
export interface ClusterPlan {
  readonly config: ClusterConfig;
  readonly facts: ClusterFacts;
  readonly components: readonly ComponentPlan[];
  readonly namespaces: readonly NamespacePlan[];
}

export function planCluster(name: string, config: ClusterConfig, drivers?: Drivers): ClusterPlan {
  const facts = clusterFacts(name, config, drivers);
  const components = planComponents(config, facts);
  return { config, facts, components, namespaces: planNamespaces(config, components, facts) };
}
