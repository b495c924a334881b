import { driverOf } from '../../../charts/drivers/lookup';
import { formatPath, groupBy, isMap, textAt, valueAt, type Path } from '../../../core/data';
import type { Detail, Finding } from '../../../core/finding';
import type { Release, RenderedRelease } from '../../../core/release';
import { nearest } from '../../../core/suggest';
import { isInList } from '../../load/helm/list-items';
import { legacyFinding } from '../legacy';

interface Diagnosis extends Pick<Detail, 'severity' | 'hint'> {
  readonly path: Path;
  /** Dead values with one cause are one finding. */
  readonly cause: string;
}

function diagnose(path: Path, { release, keys }: RenderedRelease): Diagnosis {
  const { valuesKey, installation } = release;
  const inner = valuesKey === undefined ? path : path[0] === valuesKey ? path.slice(1) : [];
  const pitfall = driverOf(release)?.chart?.deadValueCause?.(inner, installation.values);
  if (pitfall !== undefined) return { path, severity: 'error', hint: pitfall, cause: pitfall };
  if (isInList(path)) {
    const key = String(path.at(-1));
    const meant = nearest(key, [...keys.names], 2);
    const hint = meant ? `Did you mean ${meant}?` : `The chart reads no key ${key}. Remove it.`;
    return { path, severity: 'error', hint, cause: `item ${key}` };
  }
  if (keys.knows(path)) {
    const hint =
      'The chart knows the key, but does not use it with these values. Switch its feature on, or remove it.';
    return {
      path,
      severity: 'warning',
      hint,
      cause: `known ${formatPath(path.slice(0, Math.max(1, Math.min(2, path.length - 1))))}`,
    };
  }
  const unknown = formatPath(path.slice(0, keys.knownDepth(path) + 1));
  const meant = keys.suggest(path);
  return {
    path,
    severity: 'error',
    hint: meant ? `Did you mean ${formatPath(meant)}?` : `The chart has no key ${unknown}. Remove it.`,
    cause: unknown,
  };
}

/** Turns the values that a probe found dead into findings. */
export function deadValues(rendered: RenderedRelease, paths: readonly Path[]): Finding[] {
  const { release } = rendered;
  const diagnoses = paths.map((path) => diagnose(path, rendered));
  return [...groupBy(diagnoses, ({ cause }) => cause).values()].map((group) => {
    const [{ path, severity, hint }] = group;
    const names = group
      .slice(0, 4)
      .map((one) => formatPath(one.path))
      .join(', ');
    const subject =
      group.length === 1
        ? `${names} has`
        : `${names}${group.length > 4 ? ` and ${group.length - 4} more` : ''} have`;
    const message = `${subject} no effect on ${release.chartName} ${release.revision}.`;
    return legacyFinding('dead-value', release, { at: ['values', ...path], severity, message, hint });
  });
}

/** Argo CD does not merge the two. */
export function shadowedValues(release: Release): Finding[] {
  if (
    !isMap(valueAt(release.source, 'helm.valuesObject')) ||
    !/^[ \t]*[^\s#]/m.test(textAt(release.source, 'helm.values') ?? '')
  )
    return [];
  const message = 'helm.values has no effect, because valuesObject replaces it wholly.';
  return [
    legacyFinding('dead-value', release, {
      at: ['values'],
      message,
      hint: 'Move its values into valuesObject.',
    }),
  ];
}
