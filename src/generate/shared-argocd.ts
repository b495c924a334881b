import { isLocal } from '../../core/argocd/names';
import { finding, type Finding } from '../../core/finding';
import { livesWithArgocd } from './files';
import type { GeneratedCluster } from './generate';
import { duplicateName } from '../rules/input/names';

/** Clusters with a remote destination share one Argo CD, where names and destinations must differ. */
export class SharedArgocd {
  private readonly owners = new Map<string, string>();

  /** Takes note of a cluster, and reports its first clash with an earlier one. */
  public add({ plan: { facts }, files }: GeneratedCluster): Finding[] {
    const { destination, namespace } = facts.argocd;
    const root = files.find(
      ({ folder, resource }) => folder === 'root' && resource.kind === 'Application',
    )?.resource;
    if (isLocal(destination) || root === undefined) return [];
    const claims = [
      `the destination ${destination.name ?? destination.server}`,
      ...files.filter(livesWithArgocd).map(({ resource: { kind, name } }) => `the ${kind} ${name}`),
    ].map((claim) => `${claim} of the Argo CD in ${namespace}`);
    const taken = claims.find((claim) => (this.owners.get(claim) ?? facts.name) !== facts.name);
    const message = `The clusters ${this.owners.get(taken ?? '')} and ${facts.name} both claim ${taken}.`;
    for (const claim of claims) this.owners.set(claim, facts.name);
    const hint = 'Give each cluster its own argocd.destination and argocd.namePrefix.';
    return taken === undefined ? [] : [finding(duplicateName, root, { message, hint })];
  }
}
