import { forEachScalar, formatPath, mergeValues, valueAt, type Path } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { RenderedRelease } from '../../../core/release';
import { isSecret } from '../../../core/secrets';
import { legacyFinding } from '../legacy';

const asGoPrints = (number: number): string => number.toExponential().replace(/e\+(\d)$/, 'e+0$1');

export function exponentNumbers({ release, keys, exponents }: RenderedRelease): Finding[] {
  const values = mergeValues(keys.defaults, release.values);
  const large: [Path, number | bigint][] = [];
  forEachScalar(values, (scalar, path) => {
    if ((typeof scalar === 'number' || typeof scalar === 'bigint') && Math.abs(Number(scalar)) >= 1e6)
      large.push([[...path], scalar]);
  });
  const printed = large.length > 0 ? exponents() : [];
  return large.flatMap(([path, number]) => {
    const text = asGoPrints(Math.abs(Number(number)));
    const place = printed.find((one) => one.text === text);
    if (place === undefined) return [];
    const [name, isHidden] = [formatPath(path), isSecret(values, path, Number(number))];
    return legacyFinding('exponent-number', release, {
      at: ['values', ...path],
      severity: valueAt(release.values, path) === undefined ? 'warning' : 'error',
      message: `${name} comes out ${isHidden ? 'in exponent form' : `as ${text}`} in ${place.target}.`,
      hint: isHidden ? 'Quote it.' : `Quote it: "${number}".`,
    });
  });
}
