import { groupBy } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import {
  asBinding,
  grantsOf,
  isRole,
  qualifiedSubject,
  ungranted,
  type Grant,
} from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { SYSTEMS } from '../../../systems';

/** Such as `rook-ceph/rook-ceph-osd`. */
export const accountId = ({ namespace, name }: Pick<Resource, 'namespace' | 'name'>): string =>
  `${namespace}/${name}`;

export interface Rights {
  /** The account's bindings, and their roles as far as Git has them. */
  readonly sources: readonly Resource[];
  readonly hasRoles: boolean;
  readonly grants: readonly Grant[];
  /** The roles that the account is bound to but that Git does not have. */
  readonly unseenRoles: readonly string[];
}

class Accounts {
  public readonly byId: ReadonlyMap<string, Resource>;
  private readonly roles: ReadonlyMap<string, Resource>;
  private readonly bindings: ReadonlyMap<string, readonly { readonly binding: Resource }[]>;

  public constructor(resources: readonly Resource[]) {
    const accounts = resources.filter(({ kind }) => kind === 'ServiceAccount');
    this.byId = new Map(accounts.map((account) => [accountId(account), account]));
    const roles = resources.filter(({ object }) => isRole(object));
    this.roles = new Map(roles.map((role) => [roleId(`${role.kind}/${role.name}`, role.namespace), role]));
    const bound = resources
      .filter(({ kind }) => /^(Cluster)?RoleBinding$/.test(kind))
      .flatMap((binding) => asBinding(binding.object).subjects.map((subject) => ({ binding, subject })));
    this.bindings = groupBy(bound, ({ binding, subject }) => qualifiedSubject(subject, binding.namespace));
  }

  public named(pattern: RegExp): Resource[] {
    return [...this.byId.values()].filter(({ name }) => pattern.test(name));
  }

  public hasRole(id: string): boolean {
    return this.roles.has(id);
  }

  public rightsOf(id: string): Rights {
    const bindings = (this.bindings.get(`ServiceAccount ${id}`) ?? []).map(({ binding }) => binding);
    const named = bindings.map(boundRoleId);
    const roles = named.flatMap((role) => this.roles.get(role) ?? []);
    const isSeen = (role: string): boolean =>
      this.hasRole(role) && !this.roles.get(role)?.object.aggregationRule;
    // PersistentVolumes are cluster-scoped, so only the rights from a ClusterRoleBinding apply to them.
    const granted = bindings.filter(({ kind }) => kind === 'ClusterRoleBinding').map(boundRoleId);
    return {
      sources: [...bindings, ...roles],
      hasRoles: roles.length > 0,
      grants: granted.flatMap((id) => this.roles.get(id) ?? []).flatMap(({ object }) => grantsOf(object)),
      unseenRoles: named.filter((role) => !isSeen(role)),
    };
  }
}

/** The accounts after the change include objects that leave Git but stay live, and objects that were not compared. */
export const accountsOf = once((comparison: Comparison) => {
  const { before, after } = comparison;
  const staying = before.resources.filter((resource) => {
    const pair = comparison.pairOf(resource);
    return !pair.before || (!pair.after && !isDestroyed(comparison.fateOf(pair)));
  });
  const newAccounts = new Accounts([...staying, ...after.resources]);
  return { oldAccounts: new Accounts(before.resources), newAccounts };
});

/** A Role is known only in its namespace. `role` is such as `Role/reader`. */
const roleId = (role: string, namespace?: string): string =>
  role.startsWith('Role/') ? `${role} in ${namespace}` : role;
const boundRoleId = ({ object, namespace }: Resource): string => roleId(asBinding(object).role, namespace);

export interface DriverTask {
  /** These match the images that perform the task. */
  readonly images: readonly RegExp[];
  readonly needs: readonly Grant[];
  /** What it does to a volume, such as `attached`. */
  readonly action: string;
}

function grants(verbs: string, resource: string, group = ''): Grant[] {
  return verbs.split(' ').map((verb) => ({ verb, group, resource, name: '*' }));
}

const STORAGE = 'storage.k8s.io';
const MANAGER_IMAGES = SYSTEMS.flatMap(({ storage }) => storage?.managerImages ?? []);

/** The tasks of every driver: to create volumes and to attach them. */
export const MAIN_TASKS: readonly DriverTask[] = [
  {
    images: [/provisioner/, ...MANAGER_IMAGES],
    needs: [
      ...grants('list watch create delete', 'persistentvolumes'),
      ...grants('list watch', 'persistentvolumeclaims'),
      ...grants('list watch', 'storageclasses', STORAGE),
    ],
    action: 'made or removed',
  },
  {
    images: [/attacher/, ...MANAGER_IMAGES],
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
    images: [/(csi|external)-resizer/],
    needs: [
      ...grants('list watch patch', 'persistentvolumes'),
      ...grants('patch', 'persistentvolumeclaims/status'),
    ],
    action: 'grown',
  },
  {
    images: [/(csi|external)-snapshotter|snapshot-controller/],
    needs: grants('list watch', 'volumesnapshotcontents', 'snapshot.storage.k8s.io'),
    action: 'snapshotted',
  },
];

/** Whether these are a driver's rights. Only a driver creates or attaches volumes. */
export function servesVolumes(held: readonly Grant[]): boolean {
  const signs = [...grants('create', 'persistentvolumes'), ...grants('patch', 'volumeattachments', STORAGE)];
  const explicit = held.filter(({ resource }) => resource !== '*');
  return ungranted(signs, explicit).length < signs.length;
}
