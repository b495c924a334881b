import { isLive } from '../../../core/argocd/tracking';
import { canonical, findPath, formatPath, isList, mapAt, getOwn } from '../../../core/data';
import { Masker, type Difference } from '../../../core/differences';
import { fileSubject, finding, type Finding } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import { listed } from '../../../core/text';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import { PROJECT_RIGHTS } from './effective-form';
import type { Input } from './input';
import { cannotAdopt } from './left-behind';
import { chartClasses, madeByChart } from './objections';
import type { Adoption, ComparedObject } from './proof';

/* The wording of a difference between the input and what the cluster file makes of it. */

/** The items of one list that another does not have. */
export function lacking(items: unknown, others: unknown): unknown[] {
  const known = isList(others) ? others.map(canonical) : [];
  return isList(items) ? items.filter((item) => !known.includes(canonical(item))) : [];
}

function isReordering({ before, after }: Difference): boolean {
  return (
    isList(before) && isList(after) && lacking(before, after).length + lacking(after, before).length === 0
  );
}

/** Such as `sync-options gains Prune=false`. */
export function describeDifference({ path, before, after }: Difference): string {
  const name = formatPath(path);
  const show = (value: unknown): string => new Masker().show(value, path);
  if (after === undefined) return `${name} is lost`;
  if (!isList(before) || !isList(after))
    return `${name} goes from ${before === undefined ? 'unset' : show(before)} to ${show(after)}`;
  const parts = Object.entries({ gains: lacking(after, before), loses: lacking(before, after) })
    .filter(([, items]) => items.length > 0)
    .map(([verb, items]) => `${verb} ${items.map(show).join(', ')}`);
  return `${name} ${parts.join(' and ') || 'changes its order'}`;
}

const GLOSSES: Readonly<Record<string, string>> = {
  values: ", which is the chart's default",
  destination: ', which is the same cluster',
};

const HINTS = {
  info: 'Nothing to do.',
  warning: 'Make sure that nothing relies on it before the first sync.',
  rewritten:
    'After the first sync, remove the old fields from the live Application: they can outrank the new.',
};

/** A right that is gained, or something that is lost. */
function deservesWarning({ path: [key], before, after }: Difference): boolean {
  const items = PROJECT_RIGHTS.includes(String(key)) ? lacking(after, before) : lacking(before, after);
  return key === 'labels' || items.length > 0;
}

/** What it means that Stowage writes one source with one `valuesObject`: the infos, and the warnings. */
function rewrittenValues({ source, application }: Release, output?: Release): [string[], string[]] {
  const { valueFiles, values, valuesObject, parameters } = source.helm;

  const forms = [...valueFiles];
  if (values && !valuesObject && !output?.source.helm.values) forms.push('helm.values');
  if (parameters.length > 0) forms.push('helm.parameters');
  const [info, warning]: [string[], string[]] = [[], []];
  if (source.at.includes('sources')) info.push('spec.sources becomes one spec.source');
  if (forms.length > 0) info.push(`the values of ${listed(forms)} now lie in the cluster file`);
  if (values && valuesObject) warning.push('helm.values is dropped, as valuesObject has always replaced it');
  if (findPath(valuesObject, (scalar) => scalar === null) && !isLive(application.object))
    warning.push('the nulls in valuesObject now reach Helm; a client-side apply may have stripped them');
  return [info, warning];
}

export function changesOf(compared: ComparedObject): Finding[] {
  const { input, release, generatedRelease, incidental, dropped, faults } = compared;
  // Only one of Stowage's own Applications can still have a fault: that it is not generated.
  if (faults.length > 0)
    return [cannotAdopt(input, 'would have nothing to sync, so the root would remove it.')];
  const [info, warning] = release ? rewrittenValues(release, generatedRelease) : [[], []];
  if (dropped.length > 0) warning.unshift(`no cluster file has a place for ${listed(dropped)}`);
  const changed = incidental
    .filter((difference) => !isReordering(difference))
    .map(
      (difference) => describeDifference(difference) + (getOwn(GLOSSES, String(difference.path[0])) ?? ''),
    );
  const message = [...warning, ...changed, ...info].map((line) => `${line}.`).join('\n');
  const severity = warning.length > 0 || incidental.some(deservesWarning) ? 'warning' : 'info';
  const hint = HINTS[info.length > 0 ? 'rewritten' : severity];
  return message ? [finding(ADOPT_RULES['adoption-difference'], input, { message, hint, severity })] : [];
}

/** Classes that stay in their chart, and that the input does not show. */
export function classesInCharts({ components }: Adoption, input: Input): Finding[] {
  return components.flatMap(({ release }) =>
    chartClasses(release)
      .filter((target) => !input.resources.some((resource) => resource.target === target))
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
  return keys.length > 0
    ? [finding(ADOPT_RULES['adoption-difference'], fileSubject(file), { message, hint })]
    : [];
}
