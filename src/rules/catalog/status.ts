import type { RuleDoc } from './rule-doc';

/** What `stowage status` finds in a live cluster. */
export const STATUS_RULES = {
  'missing-object': {
    severity: 'error',
    why: 'An Application or a class of `dist/` is not in the cluster.',
    fix: 'Push `dist/`. On a new cluster, run `stowage apply`.',
  },
  drifted: {
    severity: 'error',
    why: 'An Application or a class in the cluster is not what `dist/` says.',
    fix: 'Push or pull, or undo the change in the cluster. An immutable field of a class needs `recreate: true`.',
  },
  'unhealthy-application': {
    severity: 'error',
    why:
      'The Application is not Synced and Healthy for its present spec. It is a warning while one without automated ' +
      'sync waits for somebody to sync it.',
    fix: "The finding has Argo CD's message.",
  },
  'left-over-class': {
    severity: 'info',
    why: 'Argo CD never deletes a class, so one that has left `dist/` stays, and still takes claims.',
    fix: 'Delete it by hand once nothing uses it.',
  },
  'orphaned-volumes': {
    severity: 'warning',
    why:
      'Volumes name a class that `dist/` no longer has. Without the class they cannot be expanded, and some ' +
      'provisioners cannot delete them.',
    fix: 'Put the class back until the data has moved. A volume cannot change its class.',
  },
  'pending-claims': {
    severity: 'warning',
    why: 'Claims have no volume, so their pods cannot start. Those that only wait for a first pod do not count.',
    fix: '`kubectl describe pvc` shows what the provisioner says.',
  },
  'missing-secret': {
    severity: 'error',
    why: 'A driver or a class refers to a Secret or a key that is not there. The pod does not start, or mounts fail.',
    fix: 'Create the Secret, or correct the reference.',
  },
  'driver-not-registered': {
    severity: 'error',
    why: 'A node that should run the CSI driver has not registered it. No pod there can mount its volumes.',
    fix: "Look at the driver's pod on that node. If every node is affected, check `kubeletDir`.",
  },
  'too-few-nodes': {
    severity: 'error',
    why:
      'A controller has more replicas than there are nodes for it, so some never run. It is a warning when the ' +
      'replicas can share a node.',
    fix: 'Lower the replicas, add nodes, or loosen the selector, affinity or tolerations.',
  },
  'waves-do-not-wait': {
    severity: 'warning',
    why: 'Argo CD has no health check for Applications unless it is given one, so `dependsOn` orders only their creation.',
    fix: 'Add the setting in the finding to the ConfigMap `argocd-cm`.',
  },
  'waves-hold-fixes': {
    severity: 'warning',
    why: 'The health check for Applications has no time limit. While the root waits for an unhealthy child it syncs nothing newer, not even the revert.',
    fix: 'Replace the setting in `argocd-cm` with the one in the finding.',
  },
} as const satisfies Record<string, RuleDoc>;
