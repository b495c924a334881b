import { posix } from 'node:path';
import { manifests } from '../../../charts/drivers/generic';
import type { ComponentConfig } from '../../../charts/props/component';
import { compareText, unique, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { unreadableFile, type Finding } from '../../../core/finding';
import { isKubeObject } from '../../../core/kubernetes/object';
import { LIMITS } from '../../../core/limits';
import type { Tree } from '../tree/tree';
import { follow, lineAt, toData, type Node } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import type { Layer } from './layers';
import type { ConfigFinding } from './validate';
import picomatch from 'picomatch';

interface Reading {
  readonly files: Tree;
  readonly problems: ConfigFinding[];
  readonly findings: Finding[];
  readonly layers: Layer[];
}

const INCOMPLETE = {
  message: 'The object lacks an apiVersion, a kind or a name.',
  hint: 'Add what it lacks.',
};

function filesMatching(pattern: string, tree: Tree): string[] {
  const normal = posix.normalize(pattern);
  const { base, isGlob } = picomatch.scan(normal);
  if (!isGlob) return [normal];
  // What Stowage writes is not its input.
  return tree
    .below(base || '.')
    .filter((path) => !path.startsWith('dist/'))
    .filter((path) => picomatch(normal)(path))
    .sort(compareText);
}

/** Finds the fields of one object, which lies at `mount` in the configuration. */
function objectLayer(file: string, text: string, node: Node, mount: Path): Layer {
  return {
    find(path) {
      if (mount.some((step, index) => path[index] !== step)) return { depth: -1 };
      const { offset, depth } = follow(node, path.slice(mount.length));
      return { file, line: lineAt(text, offset), depth: mount.length + depth };
    },
  };
}

/** A component of manifests, with the objects of its `files` after its own. */
export function withObjects(name: string, component: ComponentConfig, reading: Reading): ComponentConfig {
  if (component.type !== manifests.type) return component;
  const { files: tree, problems, findings, layers } = reading;
  const at = ['components', name];
  const known = problems.length + findings.length;
  const objects: Data[] = [...(component.objects ?? [])];
  const found = (component.files ?? []).flatMap((pattern, index) => {
    const files = filesMatching(pattern, tree);
    if (files.length === 0)
      problems.push({
        rule: 'unreadable-file',
        at: [...at, 'files', index],
        message: `No file matches ${pattern}.`,
        hint: 'Paths start at the folder of stowage.yaml.',
      });
    return files.map((file) => ({ file, index }));
  });
  for (const { file, index } of unique(found, (one) => one.file)) {
    try {
      const text = tree.read(file, LIMITS.manifestBytes);
      for (const node of parseYaml(text).filter((one) => toData(one) !== null)) {
        layers.push(objectLayer(file, text, node, [...at, 'objects', objects.length]));
        objects.push(toData(node) as Data);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error.line !== undefined) findings.push(unreadableFile(file, error));
      else
        problems.push({
          rule: 'unreadable-file',
          at: [...at, 'files', index],
          message: `files names ${file}. ${error.message}`,
          hint: error.hint,
        });
    }
  }
  for (const [index, object] of objects.entries())
    if (!isKubeObject(object))
      problems.push({ rule: 'invalid-value', at: [...at, 'objects', index], ...INCOMPLETE });
  if (objects.length === 0 && known === problems.length + findings.length)
    problems.push({
      rule: 'invalid-value',
      at,
      message: `${name} has no object.`,
      hint: 'Add files or objects, or remove the component.',
    });
  return { ...component, objects: objects.filter(isKubeObject) };
}
