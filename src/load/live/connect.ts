import { isLocal } from '../../../core/argocd/names';
import { Failure } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/model/facts';
import { KubeApi } from './api';
import { findContext } from './kubeconfig';

export interface AccessOptions {
  readonly context: string;
  readonly argocdContext?: string;
  readonly kubeconfig?: string;
}

/** The cluster that gets the storage, and the one that runs Argo CD. Most often they are the same. */
export interface Clusters {
  readonly destination: KubeApi;
  readonly argocd: KubeApi;
}

export async function connect(
  facts: ClusterFacts,
  { context, argocdContext, kubeconfig }: AccessOptions,
  signal?: AbortSignal,
): Promise<Clusters> {
  const isRemote = !isLocal(facts.argocd.destination);
  if (isRemote && argocdContext === undefined) {
    throw new Failure(
      `The Argo CD of ${facts.name} runs in another cluster, as its argocd.destination says.`,
      'Name the context of that cluster with --argocd-context.',
    );
  }
  const target = findContext(kubeconfig, context);
  const home = argocdContext === undefined ? target : findContext(kubeconfig, argocdContext);
  if (!isRemote && home.server !== target.server) {
    throw new Failure(
      `${facts.name} has the destination in-cluster, so the Argo CD of ${home.name} would install the drivers there and not in ${target.name}.`,
      'Leave out --argocd-context, or set argocd.destination in the cluster file.',
    );
  }
  const destination = await KubeApi.open(target, signal);
  return { destination, argocd: home.name === target.name ? destination : await KubeApi.open(home, signal) };
}
