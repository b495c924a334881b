import { ungranted, type Grant } from '../../../core/kubernetes/rbac';

/** One job of a storage driver. */
export interface DriverTask {
  /** Matches the images that do it. */
  readonly images: RegExp;
  readonly needs: readonly Grant[];
  /** What it does to a volume, such as `attached`. */
  readonly action: string;
}

function grants(verbs: string, resource: string, group = ''): Grant[] {
  return verbs.split(' ').map((verb) => ({ verb, group, resource, name: '*' }));
}

const STORAGE = 'storage.k8s.io';

/** Making and attaching volumes. */
export const MAIN_TASKS: readonly DriverTask[] = [
  {
    images: /provisioner|longhorn-manager/,
    needs: [
      ...grants('list watch create delete', 'persistentvolumes'),
      ...grants('list watch', 'persistentvolumeclaims'),
      ...grants('list watch', 'storageclasses', STORAGE),
    ],
    action: 'made or removed',
  },
  {
    images: /attacher|longhorn-manager/,
    needs: [
      ...grants('list watch', 'persistentvolumes'),
      ...grants('list watch patch', 'volumeattachments', STORAGE),
      ...grants('patch', 'volumeattachments/status', STORAGE),
    ],
    action: 'attached',
  },
];

export const DRIVER_TASKS: readonly DriverTask[] = [
  ...MAIN_TASKS,
  {
    images: /(csi|external)-resizer/,
    needs: [
      ...grants('list watch patch', 'persistentvolumes'),
      ...grants('patch', 'persistentvolumeclaims/status'),
    ],
    action: 'grown',
  },
  {
    images: /(csi|external)-snapshotter|snapshot-controller/,
    needs: grants('list watch', 'volumesnapshotcontents', 'snapshot.storage.k8s.io'),
    action: 'snapshotted',
  },
];

/** What some duties need that was granted before and no longer is. */
export function lostNeeds(
  duties: readonly DriverTask[],
  before: readonly Grant[],
  after: readonly Grant[],
): Grant[] {
  const lacking = ungranted(
    duties.flatMap(({ needs }) => needs),
    after,
  );
  return lacking.filter((grant) => ungranted([grant], before).length === 0);
}

/** Whether these rights are those of a driver: nothing else makes or attaches volumes. */
export function servesVolumes(held: readonly Grant[]): boolean {
  const signs = [...grants('create', 'persistentvolumes'), ...grants('patch', 'volumeattachments', STORAGE)];
  return (
    ungranted(
      signs,
      held.filter(({ resource }) => resource !== '*'),
    ).length < signs.length
  );
}
