import { formatPath, isList, isMap, getOwn, put, unique, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { readEmbedded } from './list';

function merged(lower: unknown, upper: unknown, path: Path): unknown {
  const isMaps = isMap(lower) && isMap(upper);
  const isLists = isList(lower) && isList(upper);
  if ((isMaps || isLists) && path.at(-2) === 'valuesObject') {
    throw new InputError(
      `The templatePatch and the template both set ${formatPath(path)}, and Argo CD cannot merge maps or lists there.`,
      'Set that key in only one of them.',
    );
  }
  if (isLists && path.join('.') === 'metadata.finalizers') return unique([...upper, ...lower]);
  if (!isMap(upper)) return upper;
  const directive = getOwn(upper, '$patch');
  if (directive === 'delete') return isMap(lower) ? {} : undefined;
  const result: Record<string, unknown> = isMap(lower) && directive !== 'replace' ? { ...lower } : {};
  for (const [key, value] of Object.entries(upper)) {
    const next = key === '$patch' ? undefined : merged(getOwn(result, key), value, [...path, key]);
    if (next === null || next === undefined) Reflect.deleteProperty(result, key);
    else put(result, key, next);
  }
  return result;
}

/** A strategic merge: null removes a key, and every list but the finalizers is replaced. */
export function patched(application: Data, text: string): Data {
  const patch = readEmbedded('the filled-in templatePatch', () => text) ?? {};
  if (isMap(patch)) return merged(application, patch, []) as Data;
  throw new InputError('The templatePatch does not give a map.', 'Start it with metadata: or spec:.');
}
