import { isLive } from '../../../core/argocd/tracking';
import type { Cluster } from '../../../core/cluster';
import { findPath, mapAt, own } from '../../../core/data';
import type { Difference } from '../../../core/differences';
import { fileSubject, finding, type Finding } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { listed } from '../../../core/text';
import { adoptionDifference } from '../../rules/adoption/adoption-difference';
import { describeDifference, isReordering, lacking } from './differences';
import { PROJECT_RIGHTS } from './effective-form';
import type { Input } from './input';
import { cannotAdopt } from './left-behind';
import { chartClasses, madeByChart } from './objections';
import { compareObject, counterpart, type Adoption, type ComparedObject } from './proof';
import type { Selection } from './selection';

/* What differs after adoption, though the proof holds. */

const GLOSSES: Readonly<Record<string, string>> = {
  values: ", which is the chart's default",
  destination: ', which is the same cluster',
};

/** A right that is gained, or something that is lost. */
function deservesWarning({ path: [key], before, after }: Difference): boolean {
  const items = PROJECT_RIGHTS.includes(String(key)) ? lacking(after, before) : lacking(before, after);
  return key === 'labels' || items.length > 0;
}

/** What it means that Stowage writes one source with one `valuesObject`. */
function rewrittenValues(
  { source, application }: Release,
  generated: Cluster,
): Record<'info' | 'warning', string[]> {
  const { valueFiles, values, valuesObject, parameters } = source.helm;
  const staysText = generated.applications.some(
    ({ name, sources }) => name === application.name && sources[0]?.helm.values,
  );
  const forms = [...valueFiles];
  if (values && !valuesObject && !staysText) forms.push('helm.values');
  if (parameters.length > 0) forms.push('helm.parameters');
  const [info, warning]: [string[], string[]] = [[], []];
  if (source.at.includes('sources')) info.push('spec.sources becomes one spec.source');
  if (forms.length > 0) info.push(`the values of ${listed(forms)} now lie in the cluster file`);
  if (values && valuesObject) warning.push('helm.values is dropped, as valuesObject has always replaced it');
  if (findPath(valuesObject, (scalar) => scalar === null) && !isLive(application.object))
    warning.push(
      'the nulls in valuesObject now reach Helm, where a client-side apply may have stripped them',
    );
  return { info, warning };
}

function changesOf({ input, release, incidental, dropped }: ComparedObject, generated: Cluster): Finding[] {
  const { info = [], warning = [] } = release ? rewrittenValues(release, generated) : {};
  if (dropped.length > 0) warning.unshift(`no cluster file has a place for ${listed(dropped)}`);
  const changed = incidental
    .filter((one) => !isReordering(one))
    .map((one) => describeDifference(one) + (own(GLOSSES, String(one.path[0])) ?? ''));
  const message = [...warning, ...changed, ...info].map((line) => `${line}.`).join('\n');
  const severity = warning.length > 0 || incidental.some(deservesWarning) ? 'warning' : 'info';
  let hint =
    severity === 'warning' ? 'Make sure that nothing relies on it before the first sync.' : 'Nothing to do.';
  if (info.length > 0)
    hint =
      'After the first sync, see that the old fields are gone from the live Application: they can outrank the new.';
  return message ? [finding(adoptionDifference, input, { message, hint, severity })] : [];
}

export function objectChanges({ compared, generated }: Adoption, selection: Selection): Finding[] {
  const ofStowage = selection.stowageApplications.flatMap((one) =>
    counterpart(one, generated)
      ? changesOf(compareObject(one, generated), generated)
      : cannotAdopt(one, 'has nothing to sync in the cluster file, so the root would remove it.'),
  );
  return [...compared.flatMap((one) => changesOf(one, generated)), ...ofStowage];
}

/** Classes that stay in their chart, and that the input does not show. */
export function classesInCharts({ components }: Adoption, { cluster }: Input): Finding[] {
  return components.flatMap(({ release }) =>
    chartClasses(release)
      .filter((target) => !cluster.written.some((one) => one.target === target))
      .map((target) => madeByChart({ ...release, target }, release)),
  );
}

/** What the repository's defaults would have added to the cluster. */
export function switchedOffDefaults({ config }: Adoption, file: string): Finding[] {
  const keys = ['components', 'namespaces'].flatMap((section) =>
    Object.entries(mapAt(config, section)).flatMap(([name, value]) => (value ? [] : `${section}.${name}`)),
  );
  const message = `The defaults of stowage.yaml have ${listed(keys)}, which the input lacks, so the file sets each to null.`;
  const hint = 'Remove a null to add it to the cluster.';
  return keys.length > 0 ? [finding(adoptionDifference, fileSubject(file), { message, hint })] : [];
}
