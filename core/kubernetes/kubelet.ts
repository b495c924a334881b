import { unique } from '../data';
import { withoutTrailingSlash } from '../text';
import type { Container, PodTemplate } from './workload';

/** The kubelet directory that a host path presumes. Other things are called kubelet, pods and plugins too. */
function presumedBy(path: string): string | undefined {
  const clean = withoutTrailingSlash(path.replace(/\/+/g, '/'));
  const match =
    /^(\/.*)\/plugins_registry$/.exec(clean) ??
    /^(\/(?!etc\/|usr\/|var\/log\/|(.*\/)?s?bin\/)(.*\/)?kubelet)(\/(plugins|pods)(\/.*)?)?$/.exec(clean);
  return match?.[1];
}

/** Where the registrar of a CSI node plugin tells the kubelet to find its socket. */
export function registrationFlag({ args, env }: Container): string | undefined {
  return args
    .find((arg) => arg.startsWith('--kubelet-registration-path'))
    ?.replace(/\$\((\w+)\)/g, (_, name: string) => env.find((one) => one.name === name)?.value ?? '');
}

/** Where a node pod takes the kubelet to be. */
export function presumedKubeletDirs({ kind, pod, containers }: PodTemplate & { kind: string }): string[] {
  if (kind !== 'DaemonSet') return [];
  const hostPaths = pod.volumes.flatMap(({ hostPath }) => presumedBy(hostPath?.path ?? '') ?? []);
  const sockets = containers.flatMap(
    (container) =>
      /^[^=]*=(\/.*?)(?<!\/)\/+(csi-)?plugins\//.exec(registrationFlag(container) ?? '')?.[1] ?? [],
  );
  return unique([...hostPaths, ...sockets]);
}
