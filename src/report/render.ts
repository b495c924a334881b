import { count } from '../../core/text';
import type { TreeLine } from '../commands/render/run';
import { printable, type Colors } from './style';

function lineOf({ name, depth, isSet, cluster, objects, reason }: TreeLine, colors: Colors): string {
  const content = isSet ? `ApplicationSet of ${objects}` : count(objects, 'object');
  const gap =
    objects > 0
      ? `${content}, and more that is not rendered`
      : `${isSet ? 'ApplicationSet, ' : ''}not rendered`;
  const label = printable(cluster ? `${name} → ${cluster}` : name).replaceAll('\n', '\\n');
  return `${'  '.repeat(depth)}${label}  ${reason === undefined ? colors.dim(content) : colors.yellow(gap)}`;
}

export function treeText(tree: readonly TreeLine[], colors: Colors): string {
  return tree.map((renderedBranch) => lineOf(renderedBranch, colors)).join('\n');
}
