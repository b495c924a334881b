import { listAt, mapAt, textAt, valueAt, type Path } from '../data';
import type { KubeObject } from './object';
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
