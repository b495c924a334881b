import { posix } from 'node:path';
import { compareText, listAt, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { inputFinding, unreadableFile, type Finding } from '../../../core/finding';
import type { Tree } from '../tree/tree';
import { parseMap } from '../yaml/parse';
import type { ClusterSource } from './cluster';
import { fileLayer, locateIn, toConfig, type Layer } from './layers';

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

interface Extending {
  readonly file: string;
  readonly data: Data;
  readonly layer: Layer;
}

/** The layers below a cluster, the lowest first. One that two others extend counts at its first place. */
export function extendedLayers(
  cluster: Extending & { readonly name: string },
  files: Tree,
  findings: Finding[],
): Extending[] {
  const layers: Extending[] = [];
  const visit = ({ data, layer }: Extending, way: readonly string[]): void => {
    const subject = {
      cluster: cluster.name,
      target: `Cluster/${cluster.name}`,
      locate: (at: Parameters<Layer['find']>[0]) => locateIn([layer], at),
    };
    for (const [index, entry] of listAt(data, 'extends').entries()) {
      if (typeof entry !== 'string') continue;
      const [file, at] = [posix.normalize(entry), ['extends', index]];
      if (way.includes(file)) {
        const message = `The layers extend each other: ${[...way.slice(way.indexOf(file)), file].join(' → ')}.`;
        findings.push(
          inputFinding('invalid-value', subject, { at, message, hint: 'Remove one of these entries.' }),
        );
        continue;
      }
      if (layers.some((extending) => extending.file === file)) continue;
      try {
        const text = files.read(file);
        const node = parseMap(text);
        const next = { file, data: toConfig(node) as Data, layer: fileLayer(file, text, node) };
        visit(next, [...way, file]);
        layers.push(next);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const detail = {
          at,
          message: `extends names ${file}. ${error.message}`,
          hint: `${error.hint} Paths start at the folder of stowage.yaml.`,
        };
        findings.push(
          error.line === undefined
            ? inputFinding('unreadable-file', subject, detail)
            : unreadableFile(file, error, cluster.name),
        );
      }
    }
  };
  visit(cluster, [cluster.file]);
  return layers;
}
