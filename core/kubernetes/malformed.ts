import { listAt, mapAt, textAt, textsAt, valueAt, type Path } from '../data';
import { NAME_FORMS } from './name-forms';
import type { KubeObject } from './object';
import { bytesOf } from './quantity';
import { podTemplatePath } from './workload';

const itemsOf = (object: KubeObject, list: Path): Path[] =>
  listAt(object, list).map((_, index) => [...list, index]);

const metadataMaps = (at: Path): Path[] => ['labels', 'annotations'].map((key) => [...at, 'metadata', key]);

function environments(object: KubeObject): Path[][] {
  const pod = podTemplatePath(object);
  if (!pod) return [];
  return ['initContainers', 'containers']
    .flatMap((key) => itemsOf(object, [...pod, 'spec', key]))
    .map((container) => itemsOf(object, [...container, 'env']));
}

/**
 * The paths at which a number or a boolean is used where Kubernetes expects a string. Only the places that a chart's values
 * often reach are searched.
 */
export function unquotedFields(object: KubeObject): Path[] {
  const pod = podTemplatePath(object);
  const maps = metadataMaps([]);
  if (pod?.length) maps.push(...metadataMaps(pod));
  if (pod) maps.push([...pod, 'spec', 'nodeSelector']);
  if (object.apiVersion === 'v1' && object.kind === 'ConfigMap') maps.push(['data']);
  return [
    ...maps.flatMap((map) => Object.keys(mapAt(object, map)).map((key) => [...map, key])),
    ...environments(object).flatMap((variables) => variables.map((variable) => [...variable, 'value'])),
  ].filter((path) => ['number', 'bigint', 'boolean'].includes(typeof valueAt(object, path)));
}

export function repeatedVariables(object: KubeObject): string[] {
  return environments(object).flatMap((variables) =>
    variables
      .flatMap((variable) => textAt(object, [...variable, 'name']) ?? [])
      .filter((name, index, names) => names.indexOf(name) < index),
  );
}

const ACCESS_MODES = ['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'];

/** Whether the API server refuses to create a claim, because of its name, its modes or its size. */
export function isInvalidClaim(claim: KubeObject): boolean {
  const accessModes = textsAt(claim, 'spec.accessModes');
  return (
    !NAME_FORMS.object.test(claim.metadata.name) ||
    accessModes.length === 0 ||
    accessModes.some((mode) => !ACCESS_MODES.includes(mode)) ||
    !['Filesystem', 'Block'].includes(textAt(claim, 'spec.volumeMode') ?? 'Filesystem') ||
    !(bytesOf(valueAt(claim, 'spec.resources.requests.storage')) > 0)
  );
}
