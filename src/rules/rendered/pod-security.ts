import type { Cluster } from '../../../core/cluster';
import { mapsAt, textAt, textsAt, valueAt } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { POD_SECURITY } from '../../../core/kubernetes/object';
import { workloadsOf, type Workload } from '../../../core/kubernetes/workload';
import { legacyFinding } from '../legacy';

const BASELINE_CAPABILITIES =
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(
    ' ',
  );
const RESTRICTED_VOLUMES =
  'name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret'.split(' ');

/** What a pod does that the level forbids, among the controls that storage charts run into. */
export function violations(
  { pod, containers }: Pick<Workload, 'pod' | 'containers'>,
  level: string,
): string[] {
  const settings = (path: string): unknown[] =>
    containers.map(
      (container) => valueAt(container, `securityContext.${path}`) ?? valueAt(pod, `securityContext.${path}`),
    );
  const added = containers.flatMap((container) => textsAt(container, 'securityContext.capabilities.add'));
  const volumes = mapsAt(pod, 'volumes');
  const baseline = {
    'privileged containers': settings('privileged').includes(true),
    'host namespaces': [pod.hostNetwork, pod.hostPID, pod.hostIPC].includes(true),
    'hostPath volumes': volumes.some(({ hostPath }) => hostPath),
    'host ports': containers
      .flatMap((container) => mapsAt(container, 'ports'))
      .some(({ hostPort }) => hostPort),
    'added capabilities': added.some(
      (name) => !(level === 'baseline' ? BASELINE_CAPABILITIES : ['NET_BIND_SERVICE']).includes(name),
    ),
    'unconfined profiles': [...settings('seccompProfile.type'), ...settings('appArmorProfile.type')].includes(
      'Unconfined',
    ),
  };
  const restricted = {
    'other volume types': volumes
      .flatMap(Object.keys)
      .some((key) => !RESTRICTED_VOLUMES.includes(key) && key !== 'hostPath'),
    'privilege escalation': settings('allowPrivilegeEscalation').some((value) => value !== false),
    'running as root':
      settings('runAsNonRoot').some((value) => value !== true) || settings('runAsUser').includes(0),
    'no seccomp profile': settings('seccompProfile.type').includes(undefined),
    'undropped capabilities': containers.some(
      (container) => !textsAt(container, 'securityContext.capabilities.drop').includes('ALL'),
    ),
  };
  const controls =
    level === 'baseline' ? baseline : level === 'restricted' ? { ...baseline, ...restricted } : {};
  return Object.entries(controls).flatMap(([name, isViolated]) => (isViolated ? [name] : []));
}

/** `isSure` is false for the cluster's default on a namespace whose labels are set elsewhere. */
function levelOf(
  namespace: string,
  { resources, facts }: Cluster,
): { readonly level?: string; readonly isSure: boolean } {
  const declared = resources
    .filter(({ kind }) => kind === 'Namespace')
    .filter(({ object }) => object.metadata.name === namespace);
  const labels = [
    ...declared.map(({ object }) => object.metadata.labels),
    ...resources
      .filter(({ kind }) => kind === 'Application')
      .filter(({ object }) => textAt(object, 'spec.destination.namespace') === namespace)
      .map(({ object }) => valueAt(object, 'spec.syncPolicy.managedNamespaceMetadata.labels')),
  ];
  const level = labels.map((one) => textAt(one, [POD_SECURITY])).find(Boolean);
  return {
    level: level ?? (namespace === 'kube-system' ? undefined : facts.podSecurity),
    isSure: level !== undefined || declared.length > 0,
  };
}

export function podSecurity(model: Cluster): Finding[] {
  return workloadsOf(model.resources).flatMap((workload) => {
    const { resource, namespace } = workload;
    const { level = 'privileged', isSure } = levelOf(namespace, model);
    const broken = violations(workload, level);
    if (broken.length === 0) return [];
    return legacyFinding('pod-security', resource, {
      at: ['namespace'],
      severity: isSure ? 'error' : 'warning',
      message: `The namespace ${namespace} enforces ${level}${isSure ? '' : ' unless it has a label of its own'}, which forbids ${broken.join(', ')}. No pod would be created.`,
      hint: `Give the namespace the label ${POD_SECURITY}: ${violations(workload, 'baseline').length > 0 ? 'privileged' : 'baseline'}.`,
    });
  });
}
