import { textAt } from './data';
import { asApplication } from './argocd/application';
import { knownScope } from './kubernetes/builtin-apis';
import type { Scope } from './kubernetes/builtin-apis';
import { groupKindOf, KINDS } from './kubernetes/object';
import type { KubeObject } from './kubernetes/object';
import { applicationOfFolder, ofKind } from './cluster';
import type { Resource } from './cluster';

/** Undefined for a custom kind whose CRD is nowhere to be seen. */
export function scopeOf(object: KubeObject, resources: readonly Resource[]): Scope | undefined {
  const { group, kind } = groupKindOf(object);
  const known = knownScope({ group, kind });
  if (known) return known;
  const crd = ofKind(resources, KINDS.crd.kind).find(
    (one) => textAt(one.object, 'spec.group') === group && textAt(one.object, 'spec.names.kind') === kind,
  );
  if (crd) return textAt(crd.object, 'spec.scope') === 'Cluster' ? 'cluster' : 'namespaced';
  return object.metadata.namespace ? 'namespaced' : undefined;
}

/** Where a namespaced object ends up. */
export function namespaceOf({ object, renderedBy }: Resource): string {
  return object.metadata.namespace || renderedBy?.namespace || 'default';
}

/** Equal for manifests that are one object in the cluster. `manifests` supplies the CRDs. */
export function identityOf(resource: Resource, resources: readonly Resource[]): string {
  const { object } = resource;
  const namespace = scopeOf(object, resources) === 'cluster' ? '' : namespaceOf(resource);
  return [groupKindOf(object).group, object.kind, namespace, object.metadata.name].join('/');
}

/** Gives each object its owner and its real namespace. */
export function placeAll(resources: readonly Resource[]): Resource[] {
  const applications = new Map(
    ofKind(resources, 'Application')
      .filter(({ folder }) => folder === 'root' || folder === 'apps')
      .map((one) => [one.target, one]),
  );
  const crds = ofKind(resources, KINDS.crd.kind);
  const placed = new Map<Resource, Resource>();
  const place = (resource: Resource): Resource => {
    const { object, folder, renderedBy } = resource;
    if (placed.has(resource)) return placed.get(resource) as Resource;
    const parent = renderedBy?.application ?? applications.get(`Application/${applicationOfFolder(folder)}`);
    const owner = parent && parent !== resource ? place(parent) : undefined;
    const fallback = (owner && asApplication(owner.object).namespace) || 'default';
    const namespace = scopeOf(object, crds) === 'cluster' ? undefined : object.metadata.namespace || fallback;
    return placed.set(resource, { ...resource, owner, namespace }).get(resource) as Resource;
  };
  return resources.map(place);
}
