import { fill } from '../../../charts/props/fields';
import type { Filled } from '../../../charts/props/fields';
import { repoProps } from '../../../charts/props/settings';
import { openRepository } from '../../load/config/repository';
import { applicationOfFolder } from '../../../core/cluster';
import type { Cluster, Resource } from '../../../core/cluster';
import { compareWithDist, staleFindings } from '../../load/generated/staleness';
import type { GeneratedFile } from '../../load/generated/files';
import { judge, synthesize } from '../synth/synthesize';
import type { Synthesis, SynthesizedCluster } from '../synth/synthesize';
import { hasErrors } from '../../../core/finding';
import type { Subject } from '../../../core/finding';
import type { Verdict } from '../../rules/waivers';
import { livesWithArgocd } from '../../load/live/connect';

/** One cluster as `dist/` has it. */
export interface Desired extends Cluster {
  readonly root: string;
  readonly repo: Filled<typeof repoProps>;
  readonly files: readonly GeneratedFile[];
  readonly synthesis: Synthesis;
}

/** Gives a verdict instead when the input has errors, or `dist/` is not what the input makes. */
export async function loadDesired(root: string, name: string): Promise<Desired | Verdict> {
  const repository = await openRepository(root);
  const clusters: SynthesizedCluster[] = [];
  const synthesis = synthesize(repository, { only: [name], onCluster: (one) => clusters.push(one) });
  const [cluster] = clusters;
  const verdict = judge(synthesis);
  if (cluster === undefined || hasErrors(verdict.findings)) return verdict;
  const stale = staleFindings(compareWithDist(root, synthesis));
  if (stale.length > 0) return judge(synthesis, stale);
  const repo = fill(repoProps, repository.settings.repo);
  return { ...cluster.model, root, repo, files: cluster.files, synthesis };
}

/** An Application that Stowage generates, as opposed to one among a user's extras. */
export function isApplication(resource: Resource): boolean {
  return livesWithArgocd(resource) && resource.object.kind === 'Application';
}

/** The name of the Application that syncs an object. */
export function syncedBy({ facts }: Cluster, { folder }: Pick<Resource, 'folder'>): string {
  return `${facts.argocd.namePrefix}${applicationOfFolder(folder)}`;
}

/** For what is in the cluster and has no place in the input. */
export function liveSubject({ facts }: Cluster, target = `Cluster/${facts.name}`): Subject {
  return { cluster: facts.name, target, locate: () => ({}) };
}
