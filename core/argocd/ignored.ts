import { pointerSteps, sameData, valueAt, withValue, type Path } from '../data';
import { groupKindOf, type KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { asApplication } from './application';
import { jqPaths } from './jq-paths';

const ignoreDifferences = read.list(
  read.shape({
    group: read.text,
    kind: read.text,
    name: read.text,
    namespace: read.text,
    jsonPointers: read.texts,
    jqPathExpressions: read.texts,
  }),
);

/** Copies the value at the path from the live object into the desired object. */
function withLiveValue(live: KubeObject, desired: KubeObject, path: Path): KubeObject {
  const value = valueAt(live, path);
  return path.length === 0 || sameData(value, valueAt(desired, path))
    ? desired
    : withValue(desired, path, value);
}

/** The fields of an object in which its Application ignores differences. A jq expression that cannot be evaluated names none. */
export function ignoredPaths(
  desired: KubeObject,
  namespace: string | undefined,
  application: KubeObject,
): Path[] {
  const { group, kind } = groupKindOf(desired);
  return ignoreDifferences(valueAt(application, 'spec.ignoreDifferences'))
    .filter((entry) => ['*', group].includes(entry.group) && ['*', kind].includes(entry.kind))
    .filter(
      (entry) =>
        ['', desired.metadata.name].includes(entry.name) && ['', namespace].includes(entry.namespace),
    )
    .flatMap(({ jsonPointers, jqPathExpressions }) => [
      ...jsonPointers.map(pointerSteps),
      ...jqPathExpressions.flatMap((expression) => jqPaths(expression, desired) ?? []),
    ]);
}

/** The desired object, with the live value in each field that its Application ignores. */
export function withLiveFields(
  live: KubeObject,
  desired: KubeObject,
  namespace: string | undefined,
  application: KubeObject,
): KubeObject {
  return ignoredPaths(desired, namespace, application).reduce(
    (object, path) => withLiveValue(live, object, path),
    desired,
  );
}

/** The object that Argo CD applies. Under RespectIgnoreDifferences=true, each ignored field keeps its live value. */
export function withIgnoredFields(
  live: KubeObject,
  desired: KubeObject,
  namespace: string | undefined,
  application: KubeObject,
): KubeObject {
  if (!asApplication(application).syncOptions.includes('RespectIgnoreDifferences=true')) return desired;
  return withLiveFields(live, desired, namespace, application);
}
