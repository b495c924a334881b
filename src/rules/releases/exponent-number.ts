import { forEachScalar, formatPath, mergeValues, valueAt, type Path } from '../../../core/data';
import type { RenderedRelease } from '../../../core/model/release';
import type { Observation, Rule } from '../../../core/model/rule';
import { isSecret } from '../../../core/secrets';

const asGoPrints = (number: number): string => number.toExponential().replace(/e\+(\d)$/, 'e+0$1');

function exponentNumbers({ release, keys, exponents }: RenderedRelease): Observation[] {
  const values = mergeValues(keys.defaults, release.values);
  const large: [Path, number | bigint][] = [];
  forEachScalar(values, (scalar, path) => {
    if ((typeof scalar === 'number' || typeof scalar === 'bigint') && Math.abs(Number(scalar)) >= 1e6)
      large.push([[...path], scalar]);
  });
  const printed = large.length > 0 ? exponents() : [];
  return large.flatMap(([path, number]) => {
    const place = printed.find(({ text }) => text === asGoPrints(Math.abs(Number(number))));
    if (place === undefined) return [];
    const isHidden = isSecret(values, path, Number(number));
    return {
      subject: release,
      at: ['values', ...path],
      severity: valueAt(release.values, path) === undefined ? 'warning' : 'error',
      message: `${formatPath(path)} comes out ${isHidden ? 'in exponent form' : `as ${place.text}`} in ${place.target}.`,
      hint: isHidden ? 'Quote it.' : `Quote it: "${number}".`,
    };
  });
}

export const exponentNumber: Rule = {
  id: 'exponent-number',
  stage: 'check',
  severity: 'error',
  why: "Helm reads numbers in values as floats, and a template prints one of a million or more as `1e+06`. It is a warning when the number is one of the chart's defaults.",
  fix: 'Quote the number.',
  cluster: ({ rendered }) => rendered.flatMap(exponentNumbers),
};
