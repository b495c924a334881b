import { getOwn, valueAt, type Data, type Path } from '../data';
import * as read from '../read';
import { groupKindOf, type KubeObject, type StringMap } from './object';
import { labelSelector, requirement } from './selectors';

const reference = read.optional(read.shape({ name: read.text, key: read.text, optional: read.flag }));
const profile = read.optional(read.shape({ type: read.text }));

/** A container inherits from its pod each of these settings that it leaves undefined. */
const securityContext = read.shape({
  privileged: read.optional(read.flag),
  allowPrivilegeEscalation: read.optional(read.flag),
  runAsNonRoot: read.optional(read.flag),
  runAsUser: read.optional(read.number),
  runAsGroup: read.optional(read.number),
  fsGroup: read.optional(read.number),
  seccompProfile: profile,
  appArmorProfile: profile,
  capabilities: read.shape({ add: read.texts, drop: read.texts }),
});

/** A port that is given by name reads as 0. */
const endpoint = read.optional(read.shape({ host: read.text, port: read.number }));
const probe = read.shape({ httpGet: endpoint, tcpSocket: endpoint, grpc: endpoint });

const valueFrom = read.shape({
  secretKeyRef: reference,
  configMapKeyRef: reference,
  fieldRef: read.optional(read.shape({ fieldPath: read.text })),
});

const mount = read.shape({
  name: read.text,
  mountPath: read.text,
  subPath: read.text,
  subPathExpr: read.text,
  readOnly: read.flag,
  mountPropagation: read.text,
});

const container = read.shape({
  name: read.text,
  image: read.text,
  command: read.texts,
  args: read.texts,
  workingDir: read.text,
  env: read.list(read.shape({ name: read.text, value: read.text, valueFrom })),
  envFrom: read.list(read.shape({ prefix: read.text, secretRef: reference, configMapRef: reference })),
  ports: read.list(
    read.shape({ containerPort: read.number, hostPort: read.number, protocol: read.or(read.text, 'TCP') }),
  ),
  livenessProbe: probe,
  readinessProbe: probe,
  startupProbe: probe,
  securityContext,
  volumeMounts: read.list(mount),
  volumeDevices: read.list(read.shape({ name: read.text })),
});

const volumeFields = read.shape({
  name: read.text,
  hostPath: read.optional(read.shape({ path: read.text, type: read.text })),
  nfs: read.optional(read.shape({ server: read.optional(read.text), path: read.optional(read.text) })),
  persistentVolumeClaim: read.optional(read.shape({ claimName: read.optional(read.text) })),
  secret: read.optional(read.shape({ secretName: read.text, optional: read.flag })),
  configMap: reference,
  projected: read.shape({ sources: read.list(read.shape({ secret: reference, configMap: reference })) }),
});

/** A volume of a pod. `types` are its keys other than `name`, such as `emptyDir`. */
export type PodVolume = ReturnType<typeof volumeFields> & {
  readonly types: readonly string[];
  readonly written: Data;
};

export const podVolume: read.Reader<PodVolume> = (value) => ({
  ...volumeFields(value),
  types: Object.keys(read.map(value)).filter((key) => key !== 'name'),
  written: read.map(value),
});

const nodeTerm = read.shape({
  matchExpressions: read.list(requirement),
  matchFields: read.list(requirement),
});

const podTerm = read.shape({
  labelSelector,
  namespaceSelector: labelSelector,
  namespaces: read.texts,
  topologyKey: read.text,
});

/** Reads the required part of an affinity. The preferred part never keeps a pod from a node. */
function required<T>(reader: read.Reader<T>): read.Reader<T> {
  return (value) => reader(read.map(value).requiredDuringSchedulingIgnoredDuringExecution);
}

const pod = read.shape({
  initContainers: read.list(container),
  containers: read.list(container),
  volumes: read.list(podVolume),
  serviceAccountName: read.text,
  serviceAccount: read.text,
  priorityClassName: read.text,
  hostname: read.text,
  hostNetwork: read.flag,
  hostPID: read.flag,
  hostIPC: read.flag,
  securityContext,
  nodeName: read.text,
  nodeSelector: read.textMap,
  affinity: read.shape({
    nodeAffinity: required(read.shape({ nodeSelectorTerms: read.list(nodeTerm) })),
    podAntiAffinity: required(read.list(podTerm)),
  }),
  tolerations: read.list(
    read.shape({ key: read.text, operator: read.text, value: read.text, effect: read.text }),
  ),
  topologySpreadConstraints: read.list(
    read.shape({ maxSkew: read.number, whenUnsatisfiable: read.text, labelSelector }),
  ),
});

export type PodSpec = ReturnType<typeof pod>;
export type Container = ReturnType<typeof container>;
export type NodeTerm = ReturnType<typeof nodeTerm>;

export interface PodTemplate {
  readonly pod: PodSpec;
  readonly podLabels: StringMap;
  /** All its containers, including the init containers. */
  readonly containers: readonly Container[];
}

const template = read.shape({ metadata: read.shape({ labels: read.textMap }), spec: pod });

export const podTemplate: read.Reader<PodTemplate> = (value) => {
  const { metadata, spec } = template(value);
  return { pod: spec, podLabels: metadata.labels, containers: [...spec.initContainers, ...spec.containers] };
};

const TEMPLATES: Readonly<Record<string, readonly [group: string, Path]>> = {
  DaemonSet: ['apps', ['spec', 'template']],
  Deployment: ['apps', ['spec', 'template']],
  ReplicaSet: ['apps', ['spec', 'template']],
  StatefulSet: ['apps', ['spec', 'template']],
  Rollout: ['argoproj.io', ['spec', 'template']],
  Job: ['batch', ['spec', 'template']],
  CronJob: ['batch', ['spec', 'jobTemplate', 'spec', 'template']],
  Pod: ['', []],
};

export function podTemplatePath(object: KubeObject): Path | undefined {
  const [group, path] = getOwn(TEMPLATES, object.kind) ?? [];
  return path && group === groupKindOf(object).group ? path : undefined;
}

const ROLLING_KINDS = ['Deployment', 'DaemonSet', 'StatefulSet', 'Rollout'];

const spec = read.shape({
  replicas: read.or(read.number, 1),
  updateStrategy: read.shape({ type: read.text }),
});

export const asWorkload = read.once((object: KubeObject) => {
  const { replicas, updateStrategy } = spec(object.spec);
  return {
    ...podTemplate(valueAt(object, podTemplatePath(object) ?? ['spec', 'template'])),
    replicas,
    /** Whether a change to the pod template replaces the running pods. */
    rolls: ROLLING_KINDS.includes(object.kind) && updateStrategy.type !== 'OnDelete',
  };
});

/** An object that creates pods. */
export type Workload = Readonly<ReturnType<typeof asWorkload>>;

export function mountedClaims({ pod }: Workload): string[] {
  return pod.volumes.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);
}
