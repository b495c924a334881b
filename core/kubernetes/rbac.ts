import { groupBy, mapsAt, textAt, textsAt } from '../data';
import type { KubeObject } from './object';

/** One verb on one resource. `name` is `*` for all of them. */
export interface Grant {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly name: string;
}

export function isRole({ kind }: KubeObject): boolean {
  return kind === 'Role' || kind === 'ClusterRole';
}

export function grantsOf(role: KubeObject | undefined): Grant[] {
  return mapsAt(role, 'rules').flatMap((rule) => {
    const names = textsAt(rule, 'resourceNames');
    const resources = [
      ...textsAt(rule, 'apiGroups').flatMap((group) =>
        textsAt(rule, 'resources').map((resource) => ({ group, resource })),
      ),
      ...textsAt(rule, 'nonResourceURLs').map((resource) => ({ group: '', resource })),
    ];
    return resources.flatMap((one) =>
      (names.length > 0 ? names : ['*']).flatMap((name) =>
        textsAt(rule, 'verbs').map((verb) => ({ ...one, name, verb })),
      ),
    );
  });
}

/** The grants that `held` does not already cover. */
export function beyond(grants: readonly Grant[], held: readonly Grant[]): Grant[] {
  const keys = ['verb', 'group', 'resource', 'name'] as const;
  return grants.filter(
    (grant) => !held.some((one) => keys.every((key) => one[key] === '*' || one[key] === grant[key])),
  );
}

/** Such as `get, list secrets`. */
export function describeGrants(grants: readonly Grant[]): string[] {
  const byResource = groupBy(
    grants,
    ({ group, resource, name }) =>
      `${resource}${group && `.${group}`}${name === '*' ? '' : ` named ${name}`}`,
  );
  return Array.from(
    byResource,
    ([resource, own]) => `${[...new Set(own.map(({ verb }) => verb))].join(', ')} ${resource}`,
  );
}

export function subjectsOf(binding: KubeObject | undefined): string[] {
  return mapsAt(binding, 'subjects').map(
    (one) =>
      `${textAt(one, 'kind')} ${[textAt(one, 'namespace'), textAt(one, 'name')].filter(Boolean).join('/')}`,
  );
}
