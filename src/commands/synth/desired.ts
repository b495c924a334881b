import type { ComponentConfig } from '../../../charts/props/component';
import { fill, type Filled } from '../../../core/fields';
import { repoProps } from '../../../charts/props/settings';
import { hasErrors } from '../../../core/finding';
import type { Resource } from '../../../core/model/resource';
import { load } from '../../load/config/repository';
import { livesWithArgocd, type GeneratedFile } from '../../generate/files';
import type { KubeApi } from '../../load/live/api';
import type { Clusters } from '../../load/live/connect';
import type { GeneratedCluster } from '../../generate/generate';
import { compareWithDist, staleFindings } from '../../generate/staleness';
import { WorkingTree } from '../../load/tree/working-tree';
import type { Verdict } from '../../rules/waivers';
import { judge, synthesize, type Synthesis } from '../../generate/synthesize';

/** An object of the cluster, with the file below `dist/` that holds it. */
export type Manifest = Resource & Pick<GeneratedFile, 'path' | 'text' | 'folder'>;

/** One cluster as `dist/` has it. */
export interface Desired extends Pick<GeneratedCluster, 'cluster' | 'plan'> {
  readonly manifests: readonly Manifest[];
  readonly root: string;
  readonly repo: Filled<typeof repoProps>;
  readonly synthesis: Synthesis;
}

/** Gives a verdict instead when the input has errors, or `dist/` is not what the input makes. */
export async function loadDesired(root: string, name: string): Promise<Desired | Verdict> {
  const repository = await load(new WorkingTree(root));
  const clusters: GeneratedCluster[] = [];
  const synthesis = synthesize(repository, { only: [name], onCluster: (one) => clusters.push(one) });
  const [generated] = clusters;
  const verdict = judge(synthesis);
  if (generated === undefined || hasErrors(verdict.findings)) return verdict;
  const stale = staleFindings(compareWithDist(root, synthesis));
  if (stale.length > 0) return judge(synthesis, stale);
  const { cluster, plan, files } = generated;
  // Only the cluster's own resources have their owner.
  const placed = new Map(cluster.written.map((resource) => [resource.object, resource]));
  const manifests = files.map(({ path, text, folder, resource }) => ({
    ...resource,
    ...placed.get(resource.object),
    path,
    text,
    folder,
  }));
  return { cluster, plan, manifests, root, repo: fill(repoProps, repository.settings.repo), synthesis };
}

/** What the cluster file says of an object's component. */
export function configOf({ plan }: Desired, { component }: Resource): ComponentConfig | undefined {
  return plan.components.find(({ name }) => name === component?.name)?.config;
}

/** The cluster that an object belongs in. */
export function homeOf(clusters: Clusters, manifest: Manifest): KubeApi {
  return livesWithArgocd(manifest) ? clusters.argocd : clusters.destination;
}
