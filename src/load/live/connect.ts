import { isLocal } from '../../../core/argocd/names';
import { Failure } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/model/facts';

import { KubeApi } from './api';
import { Connection } from './connection';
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
  options: AccessOptions,
  signal?: AbortSignal,
): Promise<Clusters> {
  const { context, argocdContext, kubeconfig } = options;
  const isRemote = !isLocal(facts.argocd.destination);
  if (isRemote && argocdContext === undefined) {
    throw new Failure(
      `The Argo CD of ${facts.name} runs in another cluster, as its argocd.destination says.`,
      'Name the context of that cluster with --argocd-context.',
    );
  }
  const near = findContext(kubeconfig, context);
  const far = argocdContext === undefined ? near : findContext(kubeconfig, argocdContext);
  if (!isRemote && far.server !== near.server) {
    throw new Failure(
      `${facts.name} has the destination in-cluster, so the Argo CD of ${far.name} would install the drivers there and not in ${near.name}.`,
      'Leave out --argocd-context, or set argocd.destination in the cluster file.',
    );
  }
  const destination = await new KubeApi(new Connection(near), signal).probe();
  const argocd =
    far.name === near.name ? destination : await new KubeApi(new Connection(far), signal).probe();
  return { destination, argocd };
}
