import { findPath, forEachScalar, formatPath, mergeValues, valueAt, type Path } from '../../../core/data';
import type { Release, RenderedRelease } from '../../../core/model/release';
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

function describeNull(subject: Release, values: unknown, effect: string, hint: string): Observation[] {
  const path = findPath(values, (scalar) => scalar === null);
  if (!path) return [];
  return [{ subject, at: ['values', ...path], message: `${formatPath(path)} is null, ${effect}`, hint }];
}

/** The generator tells why it writes these values as a string, since a cluster file has no say in that. */
export function nullsWrittenAsText(release: Release): Observation[] {
  const effect = 'so the values go out as a helm.values string instead of valuesObject.';
  return describeNull(
    release,
    release.values,
    effect,
    'Nothing to do: in valuesObject the null could get lost.',
  );
}

function nullsInValuesObject(release: Release): Observation[] {
  const effect = 'and a client-side apply strips nulls from valuesObject.';
  const hint = 'Apply the Application server-side, or move its values into the helm.values string.';
  return describeNull(release, release.source.helm.valuesObject, effect, hint);
}

export const nullValues: Rule = {
  id: 'null-values',
  stage: 'synth',
  severity: 'info',
  why: 'A client-side apply strips nulls from `valuesObject`. For that reason `synth` writes values that hold a null as a `helm.values` string.',
  fix: 'Apply the Application server-side, or use `helm.values`. A cluster file needs no change.',
  cluster: ({ releases }) => releases.flatMap(nullsInValuesObject),
};
