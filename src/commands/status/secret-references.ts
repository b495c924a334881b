import { driverOf } from '../../../charts/drivers/lookup';
import { isMap, own, textAt, valueAt, type Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import { parametersOf } from '../../../core/kubernetes/storage-class';
import { valuesPath, type Release } from '../../../core/release';
import type { Resource } from '../../../core/resource';
import type { Desired } from '../live/desired';
import { isClass } from '../live/differences';

export interface SecretUse {
  readonly subject: Subject;
  readonly at: Path;
  readonly namespace: string;
  readonly name: string;
  readonly key?: string;
}

const EXISTING = /^existingSecret(Name)?$/;
const KUBERNETES_REFERENCE = /^(secretKeyRef|secretRef)$/;

/** What the user's values name outright, outside any part that they turn off. */
function namedInValues(release: Release, value: unknown, path: Path): SecretUse[] {
  if (typeof value !== 'object' || value === null || valueAt(value, 'enabled') === false) return [];
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    // A driver that knows its Secrets also knows when the chart passes over this one.
    const isExisting = EXISTING.test(key) && driverOf(release)?.chart?.secrets === undefined;
    if (!isExisting && !(KUBERNETES_REFERENCE.test(key) && isMap(item)))
      return namedInValues(release, item, here);
    const name = typeof item === 'string' ? item : textAt(item, 'name');
    const isOff = valueAt(item, 'optional') === true || valueAt(item, 'enabled') === false;
    // With `create`, the chart makes the Secret or names it as it likes.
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

function usesOfClass(subject: Resource): SecretUse[] {
  const parameters = parametersOf(subject.object);
  return Object.entries(parameters).flatMap(([parameter, value]): SecretUse[] => {
    const at = ['parameters', parameter];
    if (parameter === 'fileSystemIdSecretRef') {
      const [namespace, name, key] = value.split('/');
      return namespace && name ? [{ subject, at, namespace, name, key }] : [];
    }
    if (!/^csi\.storage\.k8s\.io\/.*-secret-name$/.test(parameter)) return [];
    return [{ subject, at, namespace: own(parameters, `${parameter}space`) ?? '', name: value }];
  });
}

export function secretUses({ resources, releases }: Desired): SecretUse[] {
  return [
    ...releases.flatMap(usesOfRelease),
    ...resources.filter(({ object }) => isClass(object)).flatMap(usesOfClass),
  ];
}
