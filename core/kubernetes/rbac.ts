import { groupBy, unique } from '../data';
import * as read from '../read';
import type { KubeObject } from './object';

/** One verb on one resource. `name` is `*` for all objects of the resource. */
export interface Grant {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly name: string;
}

export function isRole({ kind }: KubeObject): boolean {
  return kind === 'Role' || kind === 'ClusterRole';
}

const rules = read.list(
  read.shape({
    apiGroups: read.texts,
    resources: read.texts,
    resourceNames: read.texts,
    nonResourceURLs: read.texts,
    verbs: read.texts,
  }),
);

export function grantsOf(role: KubeObject): Grant[] {
  return rules(role.rules).flatMap((rule) => {
    const names = rule.resourceNames;
    const resources = [
      ...rule.apiGroups.flatMap((group) => rule.resources.map((resource) => ({ group, resource }))),
      ...rule.nonResourceURLs.map((resource) => ({ group: '', resource })),
    ];
    return resources.flatMap((resource) =>
      (names.length > 0 ? names : ['*']).flatMap((name) =>
        rule.verbs.map((verb) => ({ ...resource, name, verb })),
      ),
    );
  });
}

/** Whether a role allows the verb on the resource, in any API group and for any name. */
export function allows(role: KubeObject, verb: string, resource: string): boolean {
  const has = (list: readonly string[], entry: string): boolean => list.includes(entry) || list.includes('*');
  return rules(role.rules).some(({ verbs, resources }) => has(verbs, verb) && has(resources, resource));
}

export function ungranted(grants: readonly Grant[], held: readonly Grant[]): Grant[] {
  const keys = ['verb', 'group', 'resource', 'name'] as const;
  return grants.filter(
    (grant) => !held.some((other) => keys.every((key) => other[key] === '*' || other[key] === grant[key])),
  );
}

/** Describes grants by resource, as in `get, list secrets`. */
export function describeGrants(grants: readonly Grant[]): string[] {
  const resourceOf = ({ group, resource, name }: Grant): string =>
    `${resource}${group && `.${group}`}${name === '*' ? '' : ` named ${name}`}`;
  const verbsOf = (group: readonly Grant[]): string => unique(group.map(({ verb }) => verb)).join(', ');
  return Array.from(groupBy(grants, resourceOf), ([resource, group]) => `${verbsOf(group)} ${resource}`);
}

const binding = read.shape({
  roleRef: read.shape({ kind: read.text, name: read.text }),
  subjects: read.list(read.shape({ kind: read.text, namespace: read.text, name: read.text })),
});

/** A binding's role, as in `ClusterRole/view`, and its subjects, as in `ServiceAccount nfs/controller`. */
export function asBinding(object: KubeObject): { role: string; subjects: string[] } {
  const { roleRef, subjects } = binding(object);
  return {
    role: `${roleRef.kind}/${roleRef.name}`,
    subjects: subjects.map(({ kind, namespace, name }) => `${kind} ${namespace && `${namespace}/`}${name}`),
  };
}

/** Adds the binding's namespace to a ServiceAccount subject that sets no namespace. */
export function qualifiedSubject(subject: string, namespace: string | undefined): string {
  return subject.replace(/^ServiceAccount (?!.*\/)/, `$&${namespace}/`);
}

/** Two API groups serve the same Events, so a grant in either group also applies to the other group. */
export function withAliases(grants: readonly Grant[]): Grant[] {
  const groups = ['', 'events.k8s.io'];
  return grants.flatMap((grant) =>
    grant.resource === 'events' && groups.includes(grant.group)
      ? groups.map((group) => ({ ...grant, group }))
      : grant,
  );
}
