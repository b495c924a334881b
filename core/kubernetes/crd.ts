import * as read from '../read';
import type { Scope } from './builtin-apis';
import type { GroupKind, KubeObject } from './object';

const spec = read.shape({
  group: read.text,
  scope: read.text,
  names: read.shape({ kind: read.text }),
  versions: read.list(
    read.shape({ name: read.text, served: read.or(read.flag, true), storage: read.flag, schema: read.map }),
  ),
});

export interface Crd {
  readonly defines: GroupKind;
  readonly scope: Scope;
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
  const served = versions.filter((one) => one.served).map(({ name }) => `${group}/${name}`);
  return {
    defines: { group, kind },
    scope: scope === 'Cluster' ? 'cluster' : 'namespaced',
    versions,
    apis: served.flatMap((version) => [version, `${version}/${kind}`]),
  };
});
