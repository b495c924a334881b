import { isLive } from '../../../core/argocd/tracking';
import { forEachScalar, listAt, mapAt, textsAt, unlessEmpty, valueAt } from '../../../core/data';
import { fileSubject, type Finding } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { listed } from '../../../core/text';
import type { WrittenResource } from '../../load/manifests/documents';
import { legacyFinding } from '../../rules/legacy';
import type { Adoption } from './converge';
import { describe, lacking, type Difference } from './differences';
import { chartClasses, staysInChart } from './makers';
import { notAdopted } from './notes';
import type { OwnApplication } from './own-objects';
import { compare, type Comparison } from './proof';
import { PROJECT_LISTS } from './views';

/* What differs after adoption, though the proof holds. */

/** A right that is gained, or something that is lost. */
function deservesWarning({ path: [key], before, after }: Difference): boolean {
  if (key === 'labels') return true;
  return PROJECT_LISTS.includes(String(key))
    ? lacking(after, before).length > 0
    : lacking(before, after).length > 0;
}

function sentence(difference: Difference): string {
  const [key] = difference.path;
  const gloss =
    key === 'values'
      ? ", which is the chart's default"
      : key === 'destination'
        ? ', which is the same cluster'
        : '';
  const text = describe(difference);
  return text && text + gloss;
}

/** The ways in which a release's values were written, that Stowage writes as one `valuesObject`. */
function mergedForms({ source }: Release): string[] {
  const helm = mapAt(source, 'helm');
  return [
    ...textsAt(helm, 'valueFiles'),
    ...(helm.values && !helm.valuesObject ? ['helm.values'] : []),
    ...(listAt(helm, 'parameters').length > 0 ? ['helm.parameters'] : []),
  ];
}

function rewritten(
  release: Release,
  output: WrittenResource | undefined,
): { info: string[]; warning: string[] } {
  const { source, application } = release;
  const staysText = valueAt(output?.object, 'spec.source.helm.values') !== undefined;
  const forms = mergedForms(release).filter((form) => form !== 'helm.values' || !staysText);
  let hasNull = false;
  forEachScalar(mapAt(source, 'helm.valuesObject'), (scalar) => (hasNull ||= scalar === null));
  const isOverruled = valueAt(source, 'helm.values') && valueAt(source, 'helm.valuesObject');
  return {
    info: [
      ...(listAt(application.object, 'spec.sources').length > 0
        ? ['spec.sources becomes one spec.source']
        : []),
      ...(forms.length > 0 ? [`the values of ${listed(forms)} now lie in the cluster file`] : []),
    ],
    warning: [
      ...(isOverruled ? ['helm.values is dropped, as valuesObject has always replaced it'] : []),
      ...(hasNull && !isLive(application.object)
        ? ['the nulls in valuesObject now reach Helm, where a client-side apply may have stripped them']
        : []),
    ],
  };
}

function report(
  { input, release, incidental, unread }: Comparison,
  output: WrittenResource | undefined,
): Finding[] {
  const { info = [], warning = [] } = release ? rewritten(release, output) : {};
  const lost = unlessEmpty(unread) ? [`no cluster file has a place for ${listed(unread)}`] : [];
  const lines = [...lost, ...warning, ...incidental.map(sentence), ...info].filter(Boolean);
  if (lines.length === 0) return [];
  const isWarning = lost.length + warning.length > 0 || incidental.some(deservesWarning);
  const hint =
    info.length > 0
      ? 'After the first sync, see that the old fields are gone from the live Application: they can outrank the new.'
      : isWarning
        ? 'Make sure that nothing relies on it before the first sync.'
        : 'Nothing to do.';
  const message = lines.map((line) => `${line}.`).join('\n');
  return [
    legacyFinding('adoption-difference', input, { message, hint, severity: isWarning ? 'warning' : 'info' }),
  ];
}

export function remainingDifferences(
  { comparisons, generated }: Adoption,
  own: readonly OwnApplication[],
): Finding[] {
  const regenerated = own.flatMap(({ resource }) => {
    const output = generated.get(resource.target);
    if (output) return report(compare(resource, output), output);
    return notAdopted(resource, 'The cluster file has nothing for it to sync, so the root would remove it.');
  });
  return [...comparisons.flatMap((one) => report(one, generated.get(one.input.target))), ...regenerated];
}

/** Classes that stay in their chart, and that the input does not show. */
export function classesInCharts({ draft }: Adoption, everything: readonly WrittenResource[]): Finding[] {
  return draft.components.flatMap(({ release }) =>
    chartClasses(release)
      .filter((target) => !everything.some((one) => one.target === target))
      .map((target) => staysInChart({ ...release, target }, `The chart of ${release.target} makes it.`)),
  );
}

/** What the repository's defaults would have added to the cluster. */
export function switchedOffDefaults({ config }: Adoption, file: string): Finding[] {
  const keys = ['components', 'namespaces'].flatMap((section) =>
    Object.entries(mapAt(config, section)).flatMap(([name, value]) =>
      value === null ? `${section}.${name}` : [],
    ),
  );
  if (keys.length === 0) return [];
  const message = `The defaults of stowage.yaml have ${listed(keys)}, which the input lacks, so the file sets each to null.`;
  return [
    legacyFinding('adoption-difference', fileSubject(file), {
      message,
      hint: 'Remove a null to add it to the cluster.',
    }),
  ];
}
