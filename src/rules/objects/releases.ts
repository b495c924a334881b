import { driverOf } from '../../../charts/drivers/lookup';
import type { Cluster } from '../../../core/cluster';
import { findPath, formatPath, valueAt, type Path } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { valuesPath } from '../../../core/release';
import { isPinned } from '../../../core/versions';
import { legacyFinding } from '../legacy';

export function floatingVersions({ releases }: Cluster): Finding[] {
  return releases
    .filter(
      ({ revision, address, localChart }) => !isPinned(revision, address.path !== undefined) && !localChart,
    )
    .map((release) =>
      legacyFinding('floating-version', release, {
        at: ['version'],
        message: `${JSON.stringify(release.revision)} is not one exact version, so ${release.chartName} can change unreviewed.`,
        hint: `Write a version such as 1.2.3${release.address.path === undefined ? '' : ', or a 40-digit commit'}.`,
      }),
    );
}

export function driverPitfalls({ releases }: Cluster): Finding[] {
  return releases
    .filter(({ obstacle, chartValueFiles }) => obstacle === undefined && chartValueFiles.length === 0)
    .flatMap((release) =>
      (driverOf(release)?.chart?.pitfalls?.(release.installation) ?? []).map((pitfall) => {
        const [section, ...path] = pitfall.at;
        return legacyFinding(pitfall.rule, release, {
          ...pitfall,
          at: section === 'values' ? valuesPath(release, path) : pitfall.at,
        });
      }),
    );
}

export function nullValues({ releases }: Cluster): Finding[] {
  return releases.flatMap((release) => {
    const at = firstNull(release.values);
    const isGenerated = release.application.folder !== undefined;
    if (at === undefined || !(isGenerated || firstNull(valueAt(release.source, 'helm.valuesObject'))))
      return [];
    const name = formatPath(at);
    const detail = isGenerated
      ? {
          message: `${name} is null, so the values go out as a helm.values string instead of valuesObject.`,
          hint: 'Nothing to do: in valuesObject the null could get lost.',
        }
      : {
          message: `${name} is null, and a client-side apply strips nulls from valuesObject.`,
          hint: 'Apply the Application server-side, or move its values into the helm.values string.',
        };
    return [legacyFinding('null-values', release, { ...detail, at: ['values', ...at] })];
  });
}

function firstNull(values: unknown): Path | undefined {
  return findPath(values, (scalar) => scalar === null);
}
