import { compareText, type Data } from '../../../core/data';
import type { Tree } from '../tree/tree';
import { parseMap } from '../yaml/parse';
import type { ClusterSource } from './cluster';
import { fileLayer, toConfig } from './layers';

const YAML_SUFFIX = /\.ya?ml$/i;

/** A cluster that is known by name, and read only when it is its turn. */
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

/** The YAML files directly in `clusters/`. Hidden ones are editors' and systems' leftovers. */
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
