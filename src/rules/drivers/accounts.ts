import { groupBy } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import { asBinding, grantsOf, isRole, qualifiedSubject, type Grant } from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';

/** Such as `rook-ceph/rook-ceph-osd`. */
export const accountId = ({ namespace, name }: Pick<Resource, 'namespace' | 'name'>): string =>
  `${namespace}/${name}`;

export interface Rights {
  /** Its bindings, and those of their roles that Git has. */
  readonly sources: readonly Resource[];
  readonly hasRoles: boolean;
  readonly grants: readonly Grant[];
  /** The roles that it is bound to, and whose rules Git does not have. */
  readonly unseenRoles: readonly string[];
}

/** The service accounts on one side of a change, and what they may do. */
export class Accounts {
  public readonly byId: ReadonlyMap<string, Resource>;
  private readonly roles: ReadonlyMap<string, Resource>;
  private readonly bindings: ReadonlyMap<string, readonly { readonly binding: Resource }[]>;

  private constructor(resources: readonly Resource[]) {
    this.byId = new Map(
      resources
        .filter(({ kind }) => kind === 'ServiceAccount')
        .map((resource) => [accountId(resource), resource]),
    );
    this.roles = new Map(
      resources.filter(({ object }) => isRole(object)).map((resource) => [roleId(resource), resource]),
    );
    const bound = resources
      .filter(({ kind }) => /^(Cluster)?RoleBinding$/.test(kind))
      .flatMap((binding) => asBinding(binding.object).subjects.map((subject) => ({ binding, subject })));
    this.bindings = groupBy(bound, ({ binding, subject }) => qualifiedSubject(subject, binding.namespace));
  }

  public static before({ before }: Comparison): Accounts {
    return new Accounts(before.resources);
  }

  /** With what leaves Git and stays in the cluster, and what could not be compared. */
  public static after(comparison: Comparison): Accounts {
    const staying = comparison.before.resources.filter((resource) => {
      const pair = comparison.pairOf(resource);
      return !pair.before || (!pair.after && !isDestroyed(comparison.fateOf(pair)));
    });
    return new Accounts([...staying, ...comparison.after.resources]);
  }

  public named(pattern: RegExp): Resource[] {
    return [...this.byId.values()].filter(({ name }) => pattern.test(name));
  }

  public hasRole(id: string): boolean {
    return this.roles.has(id);
  }

  public rightsOf(id: string): Rights {
    const bindings = (this.bindings.get(`ServiceAccount ${id}`) ?? []).map(({ binding }) => binding);
    const named = bindings.map(({ object, namespace }) => {
      const { role } = asBinding(object);
      return role.startsWith('Role/') ? `${role} in ${namespace}` : role;
    });
    const roles = named.flatMap((one) => this.roles.get(one) ?? []);
    const isSeen = (one: string): boolean =>
      this.hasRole(one) && !this.roles.get(one)?.object.aggregationRule;
    // Volumes are in no namespace, so only what a ClusterRoleBinding grants serves them.
    const granted = named.filter((_, index) => bindings[index]?.kind === 'ClusterRoleBinding');
    return {
      sources: [...bindings, ...roles],
      hasRoles: roles.length > 0,
      grants: roles
        .filter((role) => granted.includes(roleId(role)))
        .flatMap(({ object }) => grantsOf(object)),
      unseenRoles: named.filter((one) => !isSeen(one)),
    };
  }
}

function roleId({ kind, name, namespace }: Resource): string {
  return kind === 'Role' ? `Role/${name} in ${namespace}` : `ClusterRole/${name}`;
}
