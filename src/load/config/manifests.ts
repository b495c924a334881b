import { posix } from 'node:path';
import picomatch from 'picomatch';
import { manifests } from '../../../charts/drivers/generic';
import type { ComponentConfig } from '../../../charts/props/component';
import { compareText, unique, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { unreadableFile, type Finding } from '../../../core/finding';
import { isKubeObject } from '../../../core/kubernetes/object';
import { LIMITS } from '../../../core/limits';
import type { Tree } from '../tree/tree';
import { toData } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { fileLayer, type Layer } from './layers';
import { invalidValue, type ConfigFinding } from './validate';

interface ManifestContext {
  readonly files: Tree;
  readonly problems: ConfigFinding[];
  readonly findings: Finding[];
  readonly layers: Layer[];
}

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

/** Adds the objects in the `files` of a manifests component after those in its `objects`. */
export function withObjects(
  name: string,
  component: ComponentConfig,
  context: ManifestContext,
): ComponentConfig {
  if (component.type !== manifests.type) return component;
  const { files: tree, problems, findings, layers } = context;
  const at = ['components', name];
  const countBefore = problems.length + findings.length;
  const objects: Data[] = [...(component.objects ?? [])];
  const unreadable = (index: number, message: string, hint: string): void => {
    problems.push({ rule: 'unreadable-file', at: [...at, 'files', index], message, hint });
  };
  const matches = (component.files ?? []).flatMap((pattern, index) => {
    const files = filesMatching(pattern, tree);
    if (files.length === 0)
      unreadable(index, `No file matches ${pattern}.`, 'Paths start at the folder of stowage.yaml.');
    return files.map((file) => ({ file, index }));
  });
  for (const { file, index } of unique(matches, (match) => match.file)) {
    try {
      const text = tree.read(file, LIMITS.manifestBytes);
      for (const node of parseYaml(text)) {
        layers.push(fileLayer(file, text, node, [...at, 'objects', objects.length], true));
        objects.push(toData(node) as Data);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error.line !== undefined) findings.push(unreadableFile(file, error));
      else unreadable(index, `files names ${file}. ${error.message}`, error.hint);
    }
  }
  for (const [index, object] of objects.entries()) {
    const message = 'The object lacks an apiVersion, a kind or a name.';
    if (!isKubeObject(object))
      problems.push(invalidValue([...at, 'objects', index], message, 'Add what it lacks.'));
  }
  if (objects.length === 0 && countBefore === problems.length + findings.length)
    problems.push(
      invalidValue(at, `${name} has no object.`, 'Add files or objects, or remove the component.'),
    );
  return { ...component, objects: objects.filter(isKubeObject) };
}
