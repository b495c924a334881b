import { posix } from 'node:path';
import { compareText, listAt, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Tree } from '../tree/tree';
import { parseMap } from '../yaml/parse';
import type { ClusterSource } from './cluster';
import { invalidValue, located, unreadableItem, type ConfigFinding } from './findings';
import { fileLayer, toConfig } from './layers';

const YAML_SUFFIX = /\.ya?ml$/i;

/** A cluster whose name is known, and whose file is read only when it is needed. */
export interface ClusterHandle {
  readonly name: string;
  readonly file: string;
  /** Throws an InputError. */
  read(): ClusterSource;
}

export function clusterFromText(name: string, file: string, text: string): ClusterSource {
  const node = parseMap(text);
  const isBlank = node.entries.size === 0 && !text.split('\n').some((line) => /^[^#]*\{/.test(line));
  return { name, file, isBlank, data: toConfig(node) as Data, layer: fileLayer(file, text, node) };
}

/** The YAML files directly in `clusters/`, except for hidden ones, which editors leave behind. */
export function listClusterFiles(files: Tree): ClusterHandle[] {
  return files
    .list('clusters')
    .filter((entry) => YAML_SUFFIX.test(entry) && !entry.startsWith('.'))
    .sort(compareText)
    .map((entry) => {
      const [name, file] = [entry.replace(YAML_SUFFIX, ''), `clusters/${entry}`];
      return { name, file, read: () => clusterFromText(name, file, files.read(file)) };
    });
}

/** The files that a cluster extends, the lowest first. A file that two others extend counts once, where it first occurs. */
export function extendedLayers(cluster: ClusterSource, files: Tree, findings: Finding[]): ClusterSource[] {
  const layers: ClusterSource[] = [];
  const visit = ({ data, layer }: ClusterSource, chain: readonly string[]): void => {
    const mistakes: ConfigFinding[] = [];
    for (const [index, entry] of listAt(data, 'extends').entries()) {
      if (typeof entry !== 'string') continue;
      const file = posix.normalize(entry);
      const at = ['extends', index];
      if (chain.includes(file)) {
        const message = `The layers extend each other: ${[...chain.slice(chain.indexOf(file)), file].join(' → ')}.`;
        mistakes.push(invalidValue(at, message, 'Remove one of these entries.'));
        continue;
      }
      if (layers.some((known) => known.file === file)) continue;
      try {
        const next = clusterFromText(cluster.name, file, files.read(file));
        visit(next, [...chain, file]);
        layers.push(next);
      } catch (error) {
        mistakes.push(unreadableItem(at, file, error, cluster.name));
      }
    }
    findings.push(...located(cluster.name, [layer], mistakes));
  };
  visit(cluster, [cluster.file]);
  return layers;
}
