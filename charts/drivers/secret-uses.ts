/* The Secrets that a driver is told to read, by its values, its classes and its volumes. */
import { getOwn, isMap, mapAt, textAt, unique, valueAt, type Path } from '../../core/data';
import type { StringMap } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { SecretUse } from '../../core/model/live-cluster';
import { valuesPath, type Release } from '../../core/model/release';
import { isClass, isVolume, type Resource } from '../../core/model/resource';
import { driverOf } from './lookup';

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

export function secretsOfRelease(release: Release): SecretUse[] {
  const { installation, namespace } = release;
  const known = driverOf(release)?.chart?.secrets?.(installation.values) ?? [];
  return [
    ...known.map((secret) => ({ subject: release, at: [], namespace, ...secret })),
    ...namedInValues(release, installation.values, []),
  ];
}

function usesOfClass(subject: Resource & { readonly parameters: StringMap }): SecretUse[] {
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

/** Such as `spec.csi.nodeStageSecretRef`, or `spec.cephfs.secretRef`. */
function usesOfVolume(subject: Resource): SecretUse[] {
  return Object.keys(mapAt(subject.object, 'spec')).flatMap((source) =>
    Object.entries(mapAt(subject.object, ['spec', source])).flatMap(([field, reference]) => {
      const name = /secretRef$/i.test(field) && textAt(reference, 'name');
      const namespace = textAt(reference, 'namespace') ?? '';
      return name ? { subject, at: ['spec', source, field], namespace, name } : [];
    }),
  );
}

/** The Secrets of a class or a volume. A name or a namespace may be a template, such as `${pvc.name}`. */
export function secretsOfStorage(resource: Resource): SecretUse[] {
  if (isClass(resource)) return usesOfClass(resource);
  return isVolume(resource) ? usesOfVolume(resource) : [];
}

export function secretUses({ releases, resources }: Cluster): SecretUse[] {
  const uses = [...releases.flatMap(secretsOfRelease), ...resources.filter(isClass).flatMap(usesOfClass)];
  return unique(uses, ({ subject, namespace, name, key }) =>
    [subject.target, namespace, name, key].join(' '),
  );
}
