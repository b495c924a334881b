import { count } from '../../core/text';
import type { TreeLine } from '../commands/render/run';
import { oneLine, type Colors } from './style';

function lineOf({ name, depth, isSet, cluster, objects, reason }: TreeLine, colors: Colors): string {
  const content = isSet ? `ApplicationSet of ${objects}` : count(objects, 'object');
  const partly = `${content}, and more that is not rendered`;
  const notAtAll = isSet ? 'ApplicationSet, not rendered' : 'not rendered';
  const state = reason === undefined ? colors.dim(content) : colors.yellow(objects > 0 ? partly : notAtAll);
  return `${'  '.repeat(depth)}${oneLine(cluster ? `${name} → ${cluster}` : name)}  ${state}`;
}

export function treeText(tree: readonly TreeLine[], colors: Colors): string {
  return tree.map((line) => lineOf(line, colors)).join('\n');
}
