import { driverOf } from '../../../charts/drivers/lookup';
import { getOwn, groupBy, isMap, mapAt, textAt, unique, valueAt, type Path } from '../../../core/data';
import { unchecked } from '../../../core/finding';
import type { StorageClass } from '../../../core/kubernetes/storage-class';
import type { Cluster } from '../../../core/model/cluster';
import type { LiveSecret, SecretUse } from '../../../core/model/live-cluster';
import { valuesPath, type Release } from '../../../core/model/release';
import { isClass, type Resource } from '../../../core/model/resource';
import { reference, SECRET } from './api';
import type { ClusterReader } from './reader';

const EXISTING = /^existingSecret(Name)?$/;
const KUBERNETES_REFERENCE = /^(secretKeyRef|secretRef)$/;

/** The Secrets that the user's values refer to, except in a section that is disabled. */
function namedInValues(release: Release, value: unknown, path: Path): SecretUse[] {
  if (typeof value !== 'object' || value === null || valueAt(value, 'enabled') === false) return [];
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    // If the driver lists its Secrets, that list decides, because it knows when the chart ignores `existingSecret`.
    const isExisting = EXISTING.test(key) && driverOf(release)?.chart?.secrets === undefined;
    if (!isExisting && !(KUBERNETES_REFERENCE.test(key) && isMap(item)))
      return namedInValues(release, item, here);
    const name = typeof item === 'string' ? item : textAt(item, 'name');
    const isOff = valueAt(item, 'optional') === true || valueAt(item, 'enabled') === false;
    // With `create`, the chart creates the Secret or chooses its name.
    if (!name || isOff || valueAt(value, 'create') === true) return [];
    const namespace = textAt(item, 'namespace') || release.namespace;
    return { subject: release, at: valuesPath(release, here), namespace, name, key: textAt(item, 'key') };
  });
}

function usesOfRelease(release: Release): SecretUse[] {
  const { installation, namespace } = release;
  const known = driverOf(release)?.chart?.secrets?.(installation.values) ?? [];
  return [
    ...known.map((secret) => ({ subject: release, at: [], namespace, ...secret })),
    ...namedInValues(release, installation.values, []),
  ];
}

function usesOfClass(subject: Resource & Pick<StorageClass, 'parameters'>): SecretUse[] {
  const { parameters } = subject;
  return Object.entries(parameters).flatMap(([parameter, value]): SecretUse[] => {
    const at = ['parameters', parameter];
    if (parameter === 'fileSystemIdSecretRef') {
      const [namespace, name, key] = value.split('/');
      return namespace && name ? [{ subject, at, namespace, name, key }] : [];
    }
    if (!/^csi\.storage\.k8s\.io\/.*-secret-name$/.test(parameter)) return [];
    return [{ subject, at, namespace: getOwn(parameters, `${parameter}space`) ?? '', name: value }];
  });
}

export function secretUses({ releases, resources }: Cluster): SecretUse[] {
  const uses = [...releases.flatMap(usesOfRelease), ...resources.filter(isClass).flatMap(usesOfClass)];
  return unique(uses, ({ subject, namespace, name, key }) =>
    [subject.target, namespace, name, key].join(' '),
  );
}

/** No value of a Secret gets past this function. */
export async function readSecrets(reader: ClusterReader): Promise<LiveSecret[]> {
  const secrets: LiveSecret[] = [];
  for (const [id, uses] of groupBy(secretUses(reader.desired), (use) => `${use.namespace}/${use.name}`)) {
    const [{ subject, name, namespace }] = uses;
    if (namespace === '' || /\$\{|\{\{/.test(id)) {
      const reason = `The Secret ${id}: its name or namespace is not known before it is used.`;
      reader.unchecked.push(unchecked(subject, reason));
      continue;
    }
    const request = reader.api.get(reference(SECRET, name, namespace)).then((secret) => {
      const data = mapAt(secret, 'data');
      secrets.push({ id, uses, keys: secret && Object.keys(data).filter((key) => data[key]) });
    });
    await reader.unlessForbidden(`The Secret ${id}`, request, subject);
  }
  return secrets;
}
