import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import { HIDDEN } from '../../../core/text';
import { toYaml } from '../../../core/yaml-text';
import type { ApplicationNode } from '../../load/sources/application-node';

/** What an Application syncs, or what an ApplicationSet generates. */
export function objectsOf(
  { resources, children, releases }: ApplicationNode,
  clusters: readonly Cluster[],
): KubeObject[] {
  const rendered = clusters
    .flatMap((cluster) => cluster.rendered)
    .filter(({ release }) => releases.includes(release));
  return [
    ...children.map(({ resource }) => resource),
    ...resources,
    ...rendered.flatMap((render) => render.resources),
  ].map(({ object }) => object);
}

function withoutSecretData(object: KubeObject): KubeObject {
  if (object.kind !== 'Secret') return object;
  const hidden = ['data', 'stringData']
    .filter((key) => object[key])
    .map(
      (key) =>
        [key, Object.fromEntries(Object.keys(mapAt(object, key)).map((name) => [name, HIDDEN]))] as const,
    );
  return { ...object, ...Object.fromEntries(hidden) };
}

/** One file for each Application that has objects. A name that is taken gets a number. */
export function writeObjects(
  folder: string,
  nodes: readonly ApplicationNode[],
  clusters: readonly Cluster[],
): string[] {
  const files: string[] = [];
  mkdirSync(folder, { recursive: true });
  for (const node of nodes) {
    const objects = objectsOf(node, clusters);
    if (objects.length === 0) continue;
    const stem = `${node.resource.name.replace(/[^\w.-]|^\./g, '_').slice(0, 200)}${node.isSet ? '.set' : ''}`;
    let file = `${stem}.yaml`;
    for (let number = 2; files.includes(file); number += 1) file = `${stem}.${number}.yaml`;
    files.push(file);
    writeFileSync(
      join(folder, file),
      objects.map((object) => `---\n${toYaml(withoutSecretData(object))}`).join(''),
    );
  }
  return files;
}
