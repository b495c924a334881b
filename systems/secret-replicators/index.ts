import type { System } from '../common/system';

/** Reflector, kubernetes-replicator and Config Syncer. */
export const secretReplicators: System = {
  copyAnnotations: [
    'reflector.v1.k8s.emberstack.com/reflection-auto-enabled',
    'replicator.v1.mittwald.de/replicate-to',
    'replicator.v1.mittwald.de/replicate-to-matching',
    'kubed.appscode.com/sync',
  ],
};
