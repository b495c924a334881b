import { isLocal } from '../../core/argocd/names';
import type { Cluster } from '../../core/cluster';
import type { Finding } from '../../core/finding';
import { legacyFinding } from './legacy';

/** Clusters with a remote destination share one Argo CD, where names and destinations must differ. */
export class SharedArgocd {
  private readonly owners = new Map<string, string>();

  /** Takes note of a cluster, and reports its first clash with an earlier one. */
  public add({ facts, resources }: Cluster): Finding[] {
    const { destination, namespace } = facts.argocd;
    const root = resources.find(({ folder }) => folder === 'root');
    if (isLocal(destination) || root === undefined) return [];
    const claims = [
      `the destination ${destination.name ?? destination.server}`,
      ...resources
        .filter(({ folder }) => folder === 'root' || folder === 'apps')
        .map(({ object }) => `the ${object.kind} ${object.metadata.name}`),
    ].map((claim) => `${claim} of the Argo CD in ${namespace}`);
    const taken = claims.find((claim) => (this.owners.get(claim) ?? facts.name) !== facts.name);
    const message = `The clusters ${this.owners.get(taken ?? '')} and ${facts.name} both claim ${taken}.`;
    for (const claim of claims) this.owners.set(claim, facts.name);
    const hint = 'Give each cluster its own argocd.destination and argocd.namePrefix.';
    return taken === undefined ? [] : [legacyFinding('duplicate-name', root, { message, hint })];
  }
}
