import { mapsAt, textAt, textsAt, unique } from '../data';
import { withoutTrailingSlash } from '../text';
import type { Workload } from './workload';

/** The kubelet directory that a host path presumes. Other things are called kubelet, pods and plugins too. */
function presumedBy(path: string): string | undefined {
  const clean = withoutTrailingSlash(path.replace(/\/+/g, '/'));
  const match =
    /^(\/.*)\/plugins_registry$/.exec(clean) ??
    /^(\/(?!etc\/|usr\/|var\/log\/|(.*\/)?s?bin\/)(.*\/)?kubelet)(\/(plugins|pods)(\/.*)?)?$/.exec(clean);
  return match?.[1];
}

/** Where a node pod takes the kubelet to be. */
export function presumedKubeletDirs({ resource, pod, containers }: Workload): string[] {
  if (resource.object.kind !== 'DaemonSet') return [];
  const hostPaths = mapsAt(pod, 'volumes').flatMap(
    (volume) => presumedBy(textAt(volume, 'hostPath.path') ?? '') ?? [],
  );
  const sockets = containers.flatMap((container) => {
    const flag =
      textsAt(container, 'args').find((arg) => arg.startsWith('--kubelet-registration-path=')) ?? '';
    const variable = (name: string): string =>
      textAt(
        mapsAt(container, 'env').find((one) => one.name === name),
        'value',
      ) ?? '';
    return (
      /^[^=]*=(\/.*?)(?<!\/)\/+(csi-)?plugins\//.exec(
        flag.replace(/\$\((\w+)\)/g, (_, name: string) => variable(name)),
      )?.[1] ?? []
    );
  });
  return unique([...hostPaths, ...sockets]);
}
