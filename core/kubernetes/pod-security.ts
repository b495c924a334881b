import { getOwn } from '../data';
import type { Container, PodTemplate } from './workload';

const BASELINE_CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SETFCAP|SETGID|SETPCAP|SETUID|SYS_CHROOT)$/;
/** This includes `hostPath`, so that it is not reported a second time after the baseline check. */
const RESTRICTED_VOLUMES =
  /^(configMap|csi|downwardAPI|emptyDir|ephemeral|hostPath|image|persistentVolumeClaim|projected|secret)$/;

type Context = Container['securityContext'];

/** What a pod does that a Pod Security level forbids. Only the controls that storage charts often violate are checked. */
export function violations({ pod, containers }: PodTemplate, level: string): string[] {
  const settings = <K extends keyof Context>(key: K): Context[K][] =>
    containers.map(({ securityContext }) => securityContext[key] ?? pod.securityContext[key]);
  const isAllowed = (capability: string): boolean =>
    level === 'baseline' ? BASELINE_CAPABILITIES.test(capability) : capability === 'NET_BIND_SERVICE';
  const profiles = [...settings('seccompProfile'), ...settings('appArmorProfile')];
  const baseline = {
    'privileged containers': settings('privileged').includes(true),
    'host namespaces': pod.hostNetwork || pod.hostPID || pod.hostIPC,
    'hostPath volumes': pod.volumes.some(({ hostPath }) => hostPath),
    'host ports': containers.some(({ ports }) => ports.some(({ hostPort }) => hostPort)),
    'added capabilities': !settings('capabilities').every(({ add }) => add.every(isAllowed)),
    'unconfined profiles': profiles.some((profile) => profile?.type === 'Unconfined'),
  };
  const restricted = {
    'other volume types': pod.volumes.some(
      ({ types }) => !types.every((type) => RESTRICTED_VOLUMES.test(type)),
    ),
    'privilege escalation': settings('allowPrivilegeEscalation').some((value) => value !== false),
    'running as root': !settings('runAsNonRoot').every(Boolean) || settings('runAsUser').includes(0),
    'no seccomp profile': settings('seccompProfile').some((profile) => !profile?.type),
    'undropped capabilities': settings('capabilities').some(({ drop }) => !drop.includes('ALL')),
  };
  const controls = getOwn({ baseline, restricted: { ...baseline, ...restricted } }, level) ?? {};
  return Object.entries(controls).flatMap(([name, isViolated]) => (isViolated ? name : []));
}
