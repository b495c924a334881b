import { formatPath, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { labelSelector, type LabelSelector } from '../../../core/kubernetes/selectors';

/** A selector that asks for something, or undefined. Throws an InputError where the controller refuses it. */
export function selectorOf(value: unknown, path: Path): LabelSelector {
  const selector = labelSelector(value);
  if (!selector) return undefined;
  for (const [index, { operator, values }] of selector.matchExpressions.entries()) {
    const allowed = values.length > 0 ? ['In', 'NotIn'] : ['Exists', 'DoesNotExist'];
    if (allowed.includes(operator)) continue;
    throw new InputError(
      `${formatPath([...path, 'selector', 'matchExpressions', index])} has the operator ${operator || '""'} with ${values.length > 0 ? 'values' : 'no values'}.`,
      'Use In or NotIn with values, or Exists or DoesNotExist without.',
    );
  }
  return selector.matchExpressions.length + Object.keys(selector.matchLabels).length > 0
    ? selector
    : undefined;
}
