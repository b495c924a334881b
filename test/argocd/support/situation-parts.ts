import { mergeValues } from '../../../core/data';
import { workload } from '../../support/charts';
import { minimalCrd } from '../../support/crds';
import type { Situation } from './situation';

export const annotated = (object, annotations) => mergeValues(object, { metadata: { annotations } });
export const option = (object, options) => annotated(object, { 'argocd.argoproj.io/sync-options': options });
export const hook = (object, phase, policy?) =>
  annotated(object, { 'helm.sh/hook': phase, 'helm.sh/hook-delete-policy': policy });
export const labelled = (object) => mergeValues(object, { metadata: { labels: { edited: 'yes' } } });
export const inNamespace = (object, namespace) => mergeValues(object, { metadata: { namespace } });
export const keep = (object) => annotated(object, { 'helm.sh/resource-policy': 'keep' });

const config = (name, data = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const claimSpec = {
  storageClassName: 'host',
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '1Gi' } },
};
export const claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: claimSpec,
};
export const otherMode = mergeValues(claim, { spec: { accessModes: ['ReadWriteMany'] } });
export const storageClass = (parameters) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'SELF' },
  provisioner: 'example.com/none',
  parameters,
});
export const [classA, classB] = [storageClass({ tier: 'a' }), storageClass({ tier: 'b' })];
export const crd = minimalCrd('SELF.example.com', 'v1', 'Pool', 'pools');
export const pool = { apiVersion: 'SELF.example.com/v1', kind: 'Pool', metadata: { name: 'main' } };
export const hugeCrd = mergeValues(crd, {
  spec: {
    versions: [
      mergeValues(crd.spec.versions[0], {
        schema: { openAPIV3Schema: { description: 'x'.repeat(300_000) } },
      }),
    ],
  },
});
export const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'SELF-other' } };
export const elsewhere = inNamespace(option(claim, 'Prune=false,Delete=false'), 'SELF-other');
const RBAC = 'rbac.authorization.k8s.io';
export const role = (name) => ({ apiVersion: `${RBAC}/v1`, kind: 'Role', metadata: { name } });
export const binding = (name) => ({
  ...role('reader'),
  kind: 'RoleBinding',
  roleRef: { apiGroup: RBAC, kind: 'Role', name },
  subjects: [{ kind: 'ServiceAccount', name: 'default' }],
});
export const job = (image) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'task' },
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } } },
});
export const task = job('example/task:1');
export const database = (policy = {}, spec = {}) =>
  workload(
    'StatefulSet',
    'db',
    {},
    {
      serviceName: 'db',
      replicas: 2,
      persistentVolumeClaimRetentionPolicy: policy,
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }],
      ...spec,
    },
  );
export const databaseClaim = { ...claim, metadata: { name: 'data-db-1' } };

export const CASCADE = {
  application: { metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] } },
};
export const SERVER_SIDE = { options: ['ServerSideApply=true'] };
export const automated = (given) => ({ application: { spec: { syncPolicy: { automated: given } } } });
/** A claim takes a moment to go, so that making it again fails at first. */
export const RETRYING = { application: { spec: { syncPolicy: { retry: { limit: 3 } } } } };
export const NO_CLAIMS = {
  project: { namespaceResourceBlacklist: [{ group: '', kind: 'PersistentVolumeClaim' }] },
};

/** Beside the given objects, each side has a ConfigMap that changes, so that a sync takes place. */
export function edit(
  before,
  after,
  both = {},
  afterwards = {},
  watched = [before, after].flat()[0],
): Situation {
  const side = (objects, step, more) => ({
    objects: [objects, config('step', { step })].flat(),
    ...both,
    ...more,
  });
  return { before: side(before, 'before', {}), after: side(after, 'after', afterwards), watched };
}
export const removal = (objects, both?, afterwards?, watched?) =>
  edit(objects, [], both, afterwards, watched);
export const deletion = (objects, both?, watched?) => ({
  ...removal(objects, both, {}, watched),
  after: undefined,
});

export const skipped = (object) => annotated(object, { 'argocd.argoproj.io/hook': 'Skip' });
const withSpec = (object, spec) => mergeValues(object, { spec });
export const grown = (object) => withSpec(object, { resources: { requests: { storage: '2Gi' } } });
export const ownClaim = withSpec(claim, { storageClassName: 'SELF' });
export const hostClass = { ...storageClass(undefined), provisioner: 'kubernetes.io/host-path' };
export const grownDatabase = database(
  {},
  { volumeClaimTemplates: [grown({ metadata: { name: 'data' }, spec: claimSpec })] },
);
export const ignoring = (fields, options = ['RespectIgnoreDifferences=true']) => ({
  options,
  application: { spec: { ignoreDifferences: [{ group: 'apps', kind: 'StatefulSet', ...fields }] } },
});
export const deployment = (strategy?) => workload('Deployment', 'app', {}, { strategy });
export const updated = (updateStrategy?) => database({}, { volumeClaimTemplates: undefined, updateStrategy });
export const service = (clusterIP?) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'app' },
  spec: { clusterIP, ports: [{ port: 80 }] },
});
