import { driverOf } from '../../../charts/drivers/lookup';
import { formatPath, groupBy, isMap, type Path } from '../../../core/data';
import { unchecked, type Detail, type Unchecked } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import type { Release, RenderedRelease } from '../../../core/model/release';
import type { Observation, Rule } from '../../../core/model/rule';
import { nearest } from '../../../core/suggest';
import { listed } from '../../../core/text';

interface Diagnosis extends Pick<Detail, 'severity' | 'hint'> {
  /** Dead values with the same cause make one finding. */
  readonly cause: string;
}

function diagnose(path: Path, { release, keys }: RenderedRelease): Diagnosis {
  const { valuesKey, installation } = release;
  const inner = valuesKey === undefined ? path : path[0] === valuesKey ? path.slice(1) : [];
  const pitfall = driverOf(release)?.chart?.deadValueCause?.(inner, installation.values);
  if (pitfall !== undefined) return { hint: pitfall, cause: pitfall };
  const isInList = path.some((step) => typeof step === 'number');
  if (isInList) {
    const key = String(path.at(-1));
    const meant = nearest(key, [...keys.names], 2);
    const hint = meant ? `Did you mean ${meant}?` : `The chart reads no key ${key}. Remove it.`;
    return { hint, cause: `item ${key}` };
  }
  if (keys.knows(path)) {
    const feature = formatPath(path.slice(0, path.length > 2 ? 2 : 1));
    const hint =
      'The chart knows the key, but does not use it with these values. Switch its feature on, or remove it.';
    return { severity: 'warning', hint, cause: `known ${feature}` };
  }
  const [cause, meant] = [formatPath(path.slice(0, keys.knownDepth(path) + 1)), keys.suggest(path)];
  const hint = meant ? `Did you mean ${formatPath(meant)}?` : `The chart has no key ${cause}. Remove it.`;
  return { hint, cause };
}

const UNSTABLE_RENDER = 'Two renders of the same values differ in length, so dead values cannot be found.';

function probedValues(rendered: RenderedRelease): (Observation | Unchecked)[] {
  const { release: subject, deadValues = [] } = rendered;
  if (deadValues === 'unknown') return [unchecked(subject, UNSTABLE_RENDER)];
  const firstSyncValues = driverOf(subject)?.chart?.firstSyncValues ?? [];
  const isForFirstSync = (path: Path): boolean =>
    firstSyncValues.some((key) => `.${path.join('.')}`.endsWith(`.${key}`));
  const diagnoses = deadValues
    .filter((path) => !isForFirstSync(path))
    .map((path) => ({ path, ...diagnose(path, rendered) }));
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

export const deadValue: Rule = {
  id: 'dead-value',
  stage: 'check',
  severity: 'error',
  why: "The chart renders the same when the value is removed and when it is changed, so the value does nothing. It is an error when the chart does not know the key, or for a driver's known pitfall. Otherwise, as for a key of a feature that is switched off, it is a warning.",
  fix: 'Use the suggested key, switch the feature on, or remove the value.',
  cluster: ({ rendered, releases }) => [
    ...rendered.flatMap(probedValues),
    ...rendered.flatMap(untriedValues),
    ...releases.flatMap(shadowedValues),
  ],
};
