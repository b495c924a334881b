import { unique } from '../data';
import { withoutTrailingSlash } from '../text';
import type { Container, PodTemplate } from './workload';

/** The kubelet directory that a host path implies, if any. Unrelated folders are named kubelet, pods and plugins too. */
function kubeletDirIn(path: string): string | undefined {
  const clean = withoutTrailingSlash(path.replace(/\/+/g, '/'));
  const match =
    /^(\/.*)\/plugins_registry$/.exec(clean) ??
    /^(\/(?!etc\/|usr\/|var\/log\/|(.*\/)?s?bin\/)(.*\/)?kubelet)(\/(plugins|pods)(\/.*)?)?$/.exec(clean);
  return match?.[1];
}

/** The flag by which the registrar of a CSI node plugin tells the kubelet where its socket is. */
export function registrationFlag({ args, env }: Container): string | undefined {
  const valueOf = (name: string): string => env.find((variable) => variable.name === name)?.value ?? '';
  const flag = args.find((arg) => arg.startsWith('--kubelet-registration-path'));
  return flag?.replace(/\$\((\w+)\)/g, (_, name: string) => valueOf(name));
}

/** The kubelet directories that a DaemonSet assumes, going by its host paths and its registration flag. */
export function presumedKubeletDirs({ kind, pod, containers }: PodTemplate & { kind: string }): string[] {
  if (kind !== 'DaemonSet') return [];
  const hostPaths = pod.volumes.flatMap(({ hostPath }) => kubeletDirIn(hostPath?.path ?? '') ?? []);
  const sockets = containers.flatMap(
    (container) =>
      /^[^=]*=(\/.*?)(?<!\/)\/+(csi-)?plugins\//.exec(registrationFlag(container) ?? '')?.[1] ?? [],
  );
  return unique([...hostPaths, ...sockets]);
}
