import type { ClusterPlan } from '../../../charts/plan';
import type { ComponentConfig } from '../../../charts/props/component';
import { fill, type Filled } from '../../../charts/props/fields';
import { repoProps } from '../../../charts/props/settings';
import type { Cluster } from '../../../core/cluster';
import { hasErrors, type Subject } from '../../../core/finding';
import { livesWithArgocd, type Resource } from '../../../core/resource';
import { load } from '../../load/config/repository';
import { WorkingTree } from '../../load/files';
import type { GeneratedCluster } from '../../load/generated/cluster';
import type { GeneratedFile } from '../../load/generated/files';
import { compareWithDist, staleFindings } from '../../load/generated/staleness';
import type { Verdict } from '../../rules/waivers';
import { judge, synthesize, type Synthesis } from '../synth/synthesize';

/** One cluster as `dist/` has it. */
export interface Desired extends Pick<Cluster, 'facts' | 'resources' | 'releases'> {
  readonly plan: ClusterPlan;
  readonly root: string;
  readonly repo: Filled<typeof repoProps>;
  readonly files: readonly GeneratedFile[];
  readonly synthesis: Synthesis;
}

/** Gives a verdict instead when the input has errors, or `dist/` is not what the input makes. */
export async function loadDesired(root: string, name: string): Promise<Desired | Verdict> {
  const repository = await load(new WorkingTree(root));
  const clusters: GeneratedCluster[] = [];
  const synthesis = synthesize(repository, { only: [name], onCluster: (one) => clusters.push(one) });
  const [cluster] = clusters;
  const verdict = judge(synthesis);
  if (cluster === undefined || hasErrors(verdict.findings)) return verdict;
  const stale = staleFindings(compareWithDist(root, synthesis));
  if (stale.length > 0) return judge(synthesis, stale);
  const repo = fill(repoProps, repository.settings.repo);
  const { facts, resources, releases } = cluster.cluster;
  return { facts, resources, releases, plan: cluster.plan, root, repo, files: cluster.files, synthesis };
}

/** An Application that Stowage generates, as opposed to one among a user's extras. */
export function isApplication(resource: Resource): boolean {
  return livesWithArgocd(resource) && resource.object.kind === 'Application';
}

/** What the cluster file says of an object's component. */
export function configOf({ plan }: Desired, { component }: Resource): ComponentConfig | undefined {
  return plan.components.find(({ name }) => name === component?.name)?.config;
}

/** The name of the Application that syncs an object. */
export function syncedBy({ facts }: Desired, { folder }: Pick<Resource, 'folder'>): string {
  return `${facts.argocd.namePrefix}storage-${folder === 'apps' ? 'root' : folder}`;
}

/** For what is in the cluster and has no place in the input. */
export function liveSubject({ facts }: Desired, target = `Cluster/${facts.name}`): Subject {
  return { cluster: facts.name, target, locate: () => ({}) };
}
