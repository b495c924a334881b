import type { StringMap } from '../../../core/kubernetes/object';
import { labelSelector, selects } from '../../../core/kubernetes/selectors';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import * as read from '../../../core/read';
import type { Connection, Peer } from '../../../systems/common/access';

const policyPeer = read.shape({
  podSelector: labelSelector,
  namespaceSelector: labelSelector,
  ipBlock: read.anything,
});
/** A port that is absent, or given by name, reads as 0. */
const port = read.shape({ port: read.number, endPort: read.number, protocol: read.or(read.text, 'TCP') });
const rule = read.shape({ from: read.list(policyPeer), to: read.list(policyPeer), ports: read.list(port) });
const policySpec = read.shape({
  podSelector: labelSelector,
  policyTypes: read.texts,
  ingress: read.list(rule),
  egress: read.list(rule),
});
const specOf = read.once(({ object }: Resource) => policySpec(object.spec));

export const isNetworkPolicy = ({ kind, object }: Resource): boolean =>
  kind === 'NetworkPolicy' && object.apiVersion.startsWith('networking.k8s.io/');

/** Whether the policy restricts one direction of the pods with these labels. */
export function isolates(policy: Resource, labels: StringMap, { direction }: Connection): boolean {
  const { podSelector, policyTypes, egress } = specOf(policy);
  const implied = egress.length > 0 ? ['Ingress', 'Egress'] : ['Ingress'];
  const types = policyTypes.length > 0 ? policyTypes : implied;
  return types.includes(direction) && (!podSelector || selects(podSelector, labels));
}

/** Git shows no addresses, so any `ipBlock` is taken to hold the nodes and the API server. */
function admits(listed: ReturnType<typeof policyPeer>, peer: Peer, namespaceLabels: StringMap): boolean {
  const { podSelector, namespaceSelector, ipBlock } = listed;
  if (ipBlock) return !peer.labels || /\/0$/.test(read.text(read.map(ipBlock).cidr));
  if (!peer.labels) return false;
  // Git shows neither the namespace of such a peer, nor all its labels.
  if (peer.isElsewhere) return namespaceSelector !== undefined;
  return (
    (!namespaceSelector || selects(namespaceSelector, namespaceLabels)) &&
    (!podSelector || selects(podSelector, peer.labels))
  );
}

function opensPort({ ports: listed }: ReturnType<typeof rule>, { ports }: Connection): boolean {
  if (listed.length === 0 || ports.length === 0) return true;
  return listed.some(
    ({ port: first, endPort, protocol }) =>
      protocol === 'TCP' &&
      (first === 0 || ports.some((number) => number >= first && number <= (endPort || first))),
  );
}

/** Policies add up: a connection is refused only if some policy isolates the pods, and none admits it. */
export function refuses(
  cluster: Cluster,
  namespace: string,
  labels: StringMap,
  connection: Connection,
): boolean {
  const isolating = cluster
    .ofKind('NetworkPolicy')
    .filter(
      (policy) =>
        isNetworkPolicy(policy) && policy.namespace === namespace && isolates(policy, labels, connection),
    );
  if (isolating.length === 0) return false;
  const declared = cluster.ofKind('Namespace').find(({ name }) => name === namespace);
  const namespaceLabels = {
    ...read.textMap(declared?.object.metadata.labels),
    'kubernetes.io/metadata.name': namespace,
  };
  const isIngress = connection.direction === 'Ingress';
  return !isolating
    .flatMap((policy) => specOf(policy)[isIngress ? 'ingress' : 'egress'])
    .some((allowed) => {
      const peers = isIngress ? allowed.from : allowed.to;
      const hasPeer =
        peers.length === 0 || peers.some((peer) => admits(peer, connection.peer, namespaceLabels));
      return hasPeer && opensPort(allowed, connection);
    });
}
