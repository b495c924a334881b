import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import type { Resource } from '../../../core/model/resource';
import { USUAL_NAMESPACE } from './application-node';

/** Undefined if Git does not show it, as for a file that is applied by hand, or a placeholder that a plugin fills in. */
function shownNamespaceOf({ object, owner }: Resource): string | undefined {
  const namespace = object.metadata.namespace || owner?.destinationNamespace || '';
  return NAME_FORMS.namespace.test(namespace) ? namespace : undefined;
}

function lineageOf(resource: Resource): Resource[] {
  const parent = resource.owner ?? resource.generatedBy;
  return [resource, ...(parent ? lineageOf(parent) : [])];
}

/**
 * Returns a test for whether a cluster Secret is in the namespace of the Argo CD that runs a set, as it reads no others.
 * That is the set's namespace, unless Argo CD takes sets from any namespace. So the namespaces of the Applications above
 * the set are candidates too, and the first that has a Secret is taken. `secrets` are those of the base, then those of the head.
 */
export function isReadFor(
  set: Resource,
  secrets: readonly (readonly Resource[])[],
): (secret: Resource) => boolean {
  const own = shownNamespaceOf(set);
  const above = set.owner ? lineageOf(set.owner).map(shownNamespaceOf) : [USUAL_NAMESPACE];
  const candidates = [own, ...above];
  const namespace = secrets
    .map((side) => side.flatMap((secret) => shownNamespaceOf(secret) ?? []))
    .map((used) => candidates.find((name) => name && used.includes(name)) ?? (own ? undefined : used[0]))
    .find(Boolean);
  return (secret) => [undefined, namespace].includes(shownNamespaceOf(secret));
}
