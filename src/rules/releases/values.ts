import { driverOf } from '../../../charts/drivers/lookup';
import {
  findPath,
  forEachScalar,
  formatPath,
  groupBy,
  isMap,
  mergeValues,
  valueAt,
  type Path,
} from '../../../core/data';
import { unchecked, type Detail, type Unchecked } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, RenderedRelease } from '../../../core/model/release';
import { defineRule, type Observation } from '../../../core/model/rule';
import { suggestsSecret } from '../../../core/harmless';
import { placeAt } from '../../../core/place';
import { nearest } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { mayBeForOtherReader } from './shared-values';
import { pitfallOf } from './value-pitfall';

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
    const isHidden = suggestsSecret(placeAt(values, path).key);
    return {
      subject: release,
      at: ['values', ...path],
      severity: valueAt(release.values, path) === undefined ? 'warning' : 'error',
      faults: [path],
      message: `${formatPath(path)} comes out ${isHidden ? 'in exponent form' : `as ${place.text}`} in ${place.target}.`,
      hint: isHidden ? 'Quote it.' : `Quote it: "${number}".`,
    };
  });
}

function firstNull(subject: Release, values: unknown, effect: string, hint: string): Observation | [] {
  const path = findPath(values, (scalar) => scalar === null);
  if (!path) return [];
  return { subject, at: ['values', ...path], message: `${formatPath(path)} is null, ${effect}`, hint };
}

/** Explains why the generator writes these values as a string. A cluster file cannot choose that. */
export function nullsWrittenAsText(release: Release): Observation | [] {
  const effect = 'so the values go out as a helm.values string instead of valuesObject.';
  return firstNull(
    release,
    release.values,
    effect,
    'Nothing to do: in valuesObject the null could get lost.',
  );
}

function nullsInValuesObject(release: Release): Observation | [] {
  const effect = 'and a client-side apply strips nulls from valuesObject.';
  const hint = 'Apply the Application server-side, or move its values into the helm.values string.';
  return firstNull(release, release.source.helm.valuesObject, effect, hint);
}

export const nullValues = defineRule('null-values', 'synth', {
  severity: 'info',
  why: 'A client-side apply strips nulls from `valuesObject`. For that reason `synth` writes values that hold a null as a `helm.values` string.',
  fix: 'Apply the Application server-side, or use `helm.values`. A cluster file needs no change.',
  cluster: ({ releases }) => releases.flatMap(nullsInValuesObject),
});

interface Diagnosis extends Pick<Detail, 'severity' | 'hint'> {
  /** Values that have no effect for the same cause share one finding. */
  readonly cause: string;
}

function diagnose(path: Path, rendered: RenderedRelease, cluster: Cluster): Diagnosis {
  const { release, keys } = rendered;
  const pitfall = pitfallOf(path, release);
  if (pitfall !== undefined) return { hint: pitfall, cause: pitfall };
  // No key of such a chart can be misspelt, and none can put data elsewhere.
  if (!release.application.component && !keys.takesValues(path) && !rendered.formerKeys?.takesValues(path))
    return {
      severity: 'warning',
      hint: 'The chart reads no values at all. Remove them.',
      cause: 'no values',
    };
  const isInList = path.some((step) => typeof step === 'number');
  if (isInList) {
    const key = String(path.at(-1));
    const meant = nearest(key, [...keys.names], 2);
    const hint = meant ? `Did you mean ${meant}?` : `The chart reads no key ${key}. Remove it.`;
    const isShared = !meant && mayBeForOtherReader(rendered, path, cluster);
    return { severity: isShared ? 'warning' : 'error', hint, cause: `item ${key}` };
  }
  if (keys.knows(path)) {
    const feature = formatPath(path.slice(0, path.length > 2 ? 2 : 1));
    const hint =
      'The chart knows the key, but does not use it with these values. Switch its feature on, or remove it.';
    return { severity: 'warning', hint, cause: `known ${feature}` };
  }
  const [cause, meant] = [formatPath(path.slice(0, keys.knownDepth(path) + 1)), keys.suggest(path)];
  if (mayBeForOtherReader(rendered, path, cluster)) {
    const hint = `The chart has no key ${cause}. Remove it, unless something else reads it from this file.`;
    return { severity: 'warning', hint, cause: `shared ${cause}` };
  }
  const hint = meant ? `Did you mean ${formatPath(meant)}?` : `The chart has no key ${cause}. Remove it.`;
  return { hint, cause };
}

const UNSTABLE_RENDER = 'Two renders of the same values differ in length, so dead values cannot be found.';

function probedValues(rendered: RenderedRelease, cluster: Cluster): (Observation | Unchecked)[] {
  const { release: subject, deadValues = [] } = rendered;
  if (deadValues === 'unknown') return [unchecked(subject, UNSTABLE_RENDER)];
  const firstSyncValues = driverOf(subject)?.chart?.firstSyncValues ?? [];
  const isForFirstSync = (path: Path): boolean =>
    firstSyncValues.some((key) => `.${path.join('.')}`.endsWith(`.${key}`));
  const diagnoses = deadValues
    .filter((path) => !isForFirstSync(path))
    .map((path) => ({ path, ...diagnose(path, rendered, cluster) }));
  return [...groupBy(diagnoses, ({ cause }) => cause).values()].map((group) => {
    const [{ path, severity, hint }] = group;
    const names = group.map((diagnosis) => formatPath(diagnosis.path));
    const message = `${listed(names, 4)} ${group.length === 1 ? 'has' : 'have'} no effect on ${subject.chartName} ${subject.revision}.`;
    return { subject, at: ['values', ...path], severity, message, hint };
  });
}

function untriedValues({ release, untriedSwitches }: RenderedRelease): Unchecked | [] {
  const reason = `Only ${LIMITS.probedSwitches} of its switches were tried for an effect, and ${untriedSwitches} that the chart knows were not.`;
  return untriedSwitches ? unchecked(release, reason) : [];
}

/** Argo CD does not merge `values` and `valuesObject`. */
function shadowedValues(subject: Release): Observation[] {
  const { values, valuesObject } = subject.source.helm;
  if (!isMap(valuesObject) || typeof values !== 'string' || !/^[ \t]*[^\s#]/m.test(values)) return [];
  const message = 'helm.values has no effect, because valuesObject replaces it wholly.';
  return [{ subject, at: ['values'], message, hint: 'Move its values into valuesObject.' }];
}

export const exponentNumber = defineRule('exponent-number', 'check', {
  why: "Helm reads numbers in values as floats, and a template prints one of a million or more as `1e+06`. It is a warning when the number is one of the chart's defaults.",
  fix: 'Quote the number.',
  cluster: ({ rendered }) => rendered.flatMap(exponentNumbers),
});

export const deadValue = defineRule('dead-value', 'check', {
  why: "The chart renders the same when the value is removed and when it is changed, so the value does nothing. It is an error when the chart does not know the key, or for a driver's known pitfall. It is a warning for a key of a feature that is switched off, and for a hand-written Application whose chart reads no values at all. It is also a warning for a key in one of an Application's `valueFiles`, which other tools may read, unless that key is a near miss of one that the chart has, is at the wrong depth, or was read by the chart before the change.",
  fix: 'Use the suggested key, switch the feature on, or remove the value.',
  cluster: (cluster) => [
    ...cluster.rendered.flatMap((rendered) => probedValues(rendered, cluster)),
    ...cluster.rendered.flatMap(untriedValues),
    ...cluster.releases.flatMap(shadowedValues),
  ],
});
