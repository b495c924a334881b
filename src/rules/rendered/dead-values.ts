import { formatPath, groupBy, isMap, textAt, valueAt } from '../../../core/data';
import type { Path } from '../../../core/data';
import { nearest } from '../../../core/suggest';
import type { RenderedRelease } from '../../load/helm/cluster-renderer';
import { isInList } from '../../load/helm/list-items';
import type { Release } from '../../../core/cluster';
import { finding } from '../../../core/finding';
import type { Detail, Finding } from '../../../core/finding';

interface Diagnosis extends Pick<Detail, 'severity' | 'hint'> {
  readonly path: Path;
  /** Dead values with one cause are one finding. */
  readonly cause: string;
}

function diagnose(path: Path, { release, keys }: RenderedRelease): Diagnosis {
  const { driver, valuesKey, installation } = release;
  const inner = valuesKey === undefined ? path : path[0] === valuesKey ? path.slice(1) : [];
  const pitfall = driver?.chart?.deadValueCause?.(inner, installation.values);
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
    return finding('dead-value', release, { at: ['values', ...path], severity, message, hint });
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
    finding('dead-value', release, { at: ['values'], message, hint: 'Move its values into valuesObject.' }),
  ];
}
