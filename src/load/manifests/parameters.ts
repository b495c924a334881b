import { atOtherCommit } from '../../../core/argocd/variables';
import { isList, valueAt, withValue, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { HelmInput } from '../../../core/model/release';

/* An Application's `helm.parameters`, which Argo CD hands to Helm as `--set`. */

/** Helm's own limit. */
const MAX_INDEX = 65_536;

/** `a.b[0].c\.d` is the path a, b, 0, c.d. */
export function parameterPath(name: string): Path {
  return (name.match(/(\\.|[^.[\\])+|\[\d+\]/g) ?? []).map((step) =>
    step.startsWith('[') ? Number(step.slice(1, -1)) : step.replace(/\\(.)/g, '$1'),
  );
}

/** Converts a string as `--set` does: to a boolean, a null or an integer of up to 64 bits. Other strings stay. */
function typed(text: string): unknown {
  const lowerCase = text.toLowerCase();
  if (lowerCase === 'true' || lowerCase === 'false') return lowerCase === 'true';
  if (lowerCase === 'null') return null;
  if (!/^(0|[1-9]\d*|[-+]\d+)$/.test(text) || BigInt(text) >= 2n ** 63n) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

/** A value in braces, such as `{a,b}`, is a list. A backslash escapes the character after it. */
export function parameterValue(text: string, forceString: boolean): unknown {
  const scalar = (item: string): unknown => {
    const unescaped = item.replace(/\\(.?)/gs, '$1');
    return forceString ? unescaped : typed(unescaped);
  };
  const [, items] = /^\{(.*)\}$/s.exec(text) ?? [];
  return items?.split(/(?<!\\),/).map(scalar) ?? scalar(text);
}

/** Sets a value, and pads the lists on its path with nulls, as Helm does. Throws an InputError. */
export function withParameter(values: Data, path: Path, value: unknown): Data {
  let result = values;
  path.forEach((step, depth) => {
    if (typeof step !== 'number') return;
    if (step > MAX_INDEX)
      throw new InputError(`A parameter has a list index above ${MAX_INDEX}.`, 'Helm refuses that too.');
    const present = valueAt(result, path.slice(0, depth));
    const items = isList(present) ? present : [];
    const length = Math.max(items.length, step + 1);
    const padded = Array.from({ length }, (_, index) => items[index] ?? null);
    result = withValue(result, path.slice(0, depth), padded);
  });
  return withValue(result, path, value);
}

/** Swaps the placeholder for the commit id. Only the named parameters change, as other values may hold zeros too. */
export function withOtherCommit({ files, parameters }: HelmInput, names: readonly string[]): HelmInput {
  return {
    files,
    parameters: parameters.map((parameter) =>
      names.includes(parameter.name) ? { ...parameter, value: atOtherCommit(parameter.value) } : parameter,
    ),
  };
}

/** Argo CD escapes each comma that is not escaped yet, unless the value is a list in braces. */
export function withEscapedCommas(value: string): string {
  return value.startsWith('{') && value.endsWith('}') ? value : value.replace(/(?<!\\),/g, '\\,');
}
