import { textAt } from '../../charts/data';
import { asApplication } from '../../core/argocd/application';
import { knownScope } from '../../charts/kubernetes/builtin-apis';
import type { Scope } from '../../charts/kubernetes/builtin-apis';
import { groupKindOf, KINDS } from '../../charts/kubernetes/object';
import type { KubeObject } from '../../charts/kubernetes/object';
import { applicationOfFolder, ofKind } from './cluster';
import type { Manifest } from './cluster';

/** Undefined for a custom kind whose CRD is nowhere to be seen. */
export function scopeOf(object: KubeObject, manifests: readonly Manifest[]): Scope | undefined {
  const { group, kind } = groupKindOf(object);
  const known = knownScope({ group, kind });
  if (known) return known;
  const crd = ofKind(manifests, KINDS.crd.kind).find(
    (one) => textAt(one.object, 'spec.group') === group && textAt(one.object, 'spec.names.kind') === kind,
  );
  if (crd) return textAt(crd.object, 'spec.scope') === 'Cluster' ? 'cluster' : 'namespaced';
  return object.metadata.namespace ? 'namespaced' : undefined;
}

/** Where a namespaced object ends up. */
export function namespaceOf({ object, renderedBy }: Manifest): string {
  return object.metadata.namespace || renderedBy?.namespace || 'default';
}

/** Equal for manifests that are one object in the cluster. `manifests` supplies the CRDs. */
export function identityOf(manifest: Manifest, manifests: readonly Manifest[]): string {
  const { object } = manifest;
  const namespace = scopeOf(object, manifests) === 'cluster' ? '' : namespaceOf(manifest);
  return [groupKindOf(object).group, object.kind, namespace, object.metadata.name].join('/');
}

/** Gives each object its owner and its real namespace. */
export function placeAll(manifests: readonly Manifest[]): Manifest[] {
  const applications = new Map(
    ofKind(manifests, 'Application')
      .filter(({ folder }) => folder === 'root' || folder === 'apps')
      .map((one) => [one.target, one]),
  );
  const crds = ofKind(manifests, KINDS.crd.kind);
  const placed = new Map<Manifest, Manifest>();
  const place = (manifest: Manifest): Manifest => {
    const { object, folder, renderedBy } = manifest;
    if (placed.has(manifest)) return placed.get(manifest) as Manifest;
    const parent = renderedBy?.application ?? applications.get(`Application/${applicationOfFolder(folder)}`);
    const owner = parent && parent !== manifest ? place(parent) : undefined;
    const fallback = (owner && asApplication(owner.object).namespace) || 'default';
    const namespace = scopeOf(object, crds) === 'cluster' ? undefined : object.metadata.namespace || fallback;
    return placed.set(manifest, { ...manifest, owner, namespace }).get(manifest) as Manifest;
  };
  return manifests.map(place);
}
