import { getOwn, startsWith, valueAt } from '../../data';
import { isBefore } from '../../versions';
import { knownScope } from '../builtin-apis';
import { asStored, type CrdSchema } from '../crd';
import { groupKindOf, type KubeObject } from '../object';
import { schemaMismatches, type SchemaMismatch } from '../schema-mismatches';
import { checkBinding, checkConfigMap, checkRole, checkSecret } from './config';
import type { PodContext } from './containers';
import { Field } from './field';
import { checkMetadata, checkSelector } from './labels';
import { checkIngress, checkNetworkPolicy, checkService } from './network';
import { checkPodSpec } from './pods';
import { applicationSpecSchema, builtinSchemaFor, isArgocdApi, metadataSchema } from './schemas';
import { checkClaimSpec, checkPersistentVolume, checkStorageClass } from './storage';
import * as workloads from './workloads';

/** How an object reaches the API server. */
export interface ApiRequest {
  readonly isServerSide: boolean;
  /** The version of the cluster, if the user states it. Otherwise what the newest release accepts is accepted. */
  readonly kubernetes?: string;
}

function checkAutoscaler(autoscaler: Field): void {
  const spec = autoscaler.at('spec').require();
  spec.at('maxReplicas').isWithin(spec.at('minReplicas').number || 1);
}

function checkDisruptionBudget(budget: Field): void {
  const [least, most] = [budget.at('spec', 'minAvailable'), budget.at('spec', 'maxUnavailable')];
  [least, most].forEach(workloads.checkPodCount);
  if (least.isSet) most.forbid('beside minAvailable');
  checkSelector(budget.at('spec', 'selector'));
}

/** What the API server checks beyond the schema, by kind. */
const CHECKS: Readonly<Record<string, (object: Field, isBefore: PodContext['isBefore']) => void>> = {
  ClusterRole: checkRole,
  ClusterRoleBinding: checkBinding,
  ConfigMap: checkConfigMap,
  CronJob: workloads.checkCronJob,
  DaemonSet: workloads.checkDaemonSet,
  Deployment: workloads.checkDeployment,
  HorizontalPodAutoscaler: checkAutoscaler,
  Ingress: checkIngress,
  Job: workloads.checkJob,
  Namespace: (namespace) => namespace.at('metadata', 'name').hasForm('namespace'),
  NetworkPolicy: checkNetworkPolicy,
  PersistentVolume: checkPersistentVolume,
  PersistentVolumeClaim: (claim) => checkClaimSpec(claim.at('spec')),
  Pod: (pod, isOlder) => checkPodSpec(pod.at('spec'), isOlder),
  PodDisruptionBudget: checkDisruptionBudget,
  ReplicaSet: workloads.checkReplicaSet,
  Role: checkRole,
  RoleBinding: checkBinding,
  Secret: checkSecret,
  Service: checkService,
  StatefulSet: workloads.checkStatefulSet,
  StorageClass: checkStorageClass,
};

/** The kinds whose names are DNS subdomains, or stricter. Roles and some others take almost any name. */
const DNS_NAMED =
  /^(App|ConfigMap|CronJob|DaemonSet|Deployment|Horizontal|Ingress|Job|NetworkPolicy|Persistent|Pod$|ReplicaSet|Secret|ServiceAccount|StorageClass)/;

/** The kinds whose finalizers need a domain and a slash. Argo CD's finalizer has none, and is only for its own kinds. */
const STRICT_FINALIZERS =
  /^(ConfigMap|DaemonSet|Deployment|Job|Namespace|Persistent|Secret|Service$|StatefulSet|StorageClass)/;

function checkFinalizer(finalizer: Field): void {
  if (!/\/|^(kubernetes|orphan|foregroundDeletion)$/.test(finalizer.text))
    finalizer.refuseValue('is no finalizer for a built-in kind', 'Remove it, or write it as domain/name.');
}

/** More mismatches in one object would tell the reader nothing new. */
const MAX_MISMATCHES = 100;
const TEMPLATE_SPEC = ['spec', 'template', 'spec'];

function brokenRules(
  object: KubeObject,
  schema: CrdSchema | undefined,
  kubernetes?: string,
): SchemaMismatch[] {
  const refusals: SchemaMismatch[] = [];
  // Of Argo CD's kinds only the metadata is checked here, which is stored as it is written.
  const root = new Field(schema && !isArgocdApi(object) ? asStored(schema, object) : object, [], refusals);
  const metadata = root.at('metadata');
  checkMetadata(metadata);
  if (!schema) return refusals;
  metadata.at('name').require();
  if (DNS_NAMED.test(object.kind)) metadata.at('name').hasForm('object');
  if (STRICT_FINALIZERS.test(object.kind)) metadata.at('finalizers').items.forEach(checkFinalizer);
  if (knownScope(groupKindOf(object)) === 'namespaced') metadata.at('namespace').hasForm('namespace');
  getOwn(CHECKS, object.kind)?.(root, (release) => isBefore(kubernetes, release));
  // Argo CD makes the name of such an object.
  return metadata.at('generateName').isSet
    ? refusals.filter(({ path }) => !startsWith(path, ['metadata', 'name']))
    : refusals;
}

/**
 * What the API server would drop from an object or refuse it for, as far as no CRD from Git is needed to tell: all of a
 * built-in kind, an Application or an AppProject, the template of an ApplicationSet, and the metadata of any other kind.
 */
export function apiMismatches(
  object: KubeObject,
  { isServerSide, kubernetes }: ApiRequest,
): SchemaMismatch[] {
  const schema = builtinSchemaFor(object);
  const isBuiltin = schema !== undefined && !isArgocdApi(object);
  const isSet = isArgocdApi(object) && object.kind === 'ApplicationSet';
  const template = isSet && valueAt(object, TEMPLATE_SPEC);
  const mismatches = [
    ...(schema ? schemaMismatches(schema, object, isServerSide, isBuiltin) : []),
    ...(isBuiltin
      ? []
      : schemaMismatches(metadataSchema(), object.metadata, isServerSide, true, ['metadata'])),
    ...(template
      ? schemaMismatches(applicationSpecSchema(), template, isServerSide, false, TEMPLATE_SPEC)
      : []),
  ]
    // If there are too many, those that refuse the object are kept.
    .sort((a, b) => Number(a.kind === 'dropped') - Number(b.kind === 'dropped'))
    .slice(0, MAX_MISMATCHES);
  // A field that is missing or has the wrong type breaks other rules too, which adds nothing.
  const refused = mismatches.filter(({ isUnknown }) => !isUnknown).map(({ path }) => path);
  for (const broken of brokenRules(object, schema, kubernetes).slice(0, MAX_MISMATCHES)) {
    if (refused.some((path) => startsWith(broken.path, path))) continue;
    mismatches.push({ ...broken, isRule: true });
    if (broken.kind === 'missing') refused.push(broken.path);
  }
  return mismatches;
}
