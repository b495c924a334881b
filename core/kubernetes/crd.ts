import { isMap, withValue } from '../data';
import * as read from '../read';
import type { ApiScope } from './builtin-apis';
import type { GroupKind, KubeObject } from './object';
import { asSchema, type CrdSchema } from './schema';

const spec = read.shape({
  group: read.text,
  scope: read.text,
  names: read.shape({ kind: read.text }),
  versions: read.list(
    read.shape({
      name: read.text,
      served: read.or(read.flag, true),
      storage: read.flag,
      schema: read.map,
      subresources: read.map,
    }),
  ),
});

export interface Crd {
  readonly defines: GroupKind;
  readonly scope: ApiScope;
  readonly versions: ReturnType<typeof spec>['versions'];
  /** Each `group/version` and `group/version/Kind` that it serves. */
  readonly apis: readonly string[];
}

export const asCrd = read.once((object: KubeObject): Crd => {
  const {
    group,
    scope,
    names: { kind },
    versions,
  } = spec(object.spec);
  const served = versions.filter((version) => version.served).map(({ name }) => `${group}/${name}`);
  return {
    defines: { group, kind },
    scope: scope === 'Cluster' ? 'cluster' : 'namespaced',
    versions,
    apis: served.flatMap((version) => [version, `${version}/${kind}`]),
  };
});

/** The schema that a CRD has for an object's version, if it has one. */
export function schemaFor(crd: KubeObject, { apiVersion }: KubeObject): CrdSchema | undefined {
  const { defines, versions } = asCrd(crd);
  const version = versions.find(({ name }) => `${defines.group}/${name}` === apiVersion);
  const written = version?.schema.openAPIV3Schema;
  if (!isMap(written)) return undefined;
  // A status that is a subresource is the operator's, and what is applied to it is ignored.
  const anything = { 'x-kubernetes-preserve-unknown-fields': true };
  const root = version?.subresources.status ? withValue(written, 'properties.status', anything) : written;
  const schema = asSchema(root);
  const required = schema.required.filter((key) => root === written || key !== 'status');
  return { ...schema, required, isResource: true };
}
