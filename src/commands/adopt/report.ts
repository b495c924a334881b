import { basename, resolve } from 'node:path';
import { isLive } from '../../../core/argocd/tracking';
import { findPath, getOwn, groupBy, isList, mapAt } from '../../../core/data';
import type { Difference } from '../../../core/differences';
import { fileSubject, withoutLine, type Finding } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import type { Release } from '../../../core/model/release';
import { count, listed } from '../../../core/text';
import { isWritten } from '../../load/manifests/documents';
import { NO_OBJECT } from '../../load/manifests/read';
import { readText } from '../../load/tree/files';
import { missingFrom } from './cluster-file';
import { PROJECT_RIGHTS } from './effective-form';
import { chartClasses, madeByChart } from './exclusions';
import { cannotAdopt, KEEP_MANIFEST, report } from './findings';
import type { Input } from './input';
import { describeDifference, type Adoption, type ComparedObject } from './prove';
import { hasAdoptableKind, type Selection } from './select';

/* Reports what the cluster file leaves out of the input, and what it changes. */

/** With these keys, Kustomize changes the objects that it lists. */
const TRANSFORMS =
  /^(patches\w*|name(Prefix|Suffix)|common\w+|labels|replacements|transformers|components|helmCharts):/m;

const WHY_HARMLESS = { values: ", which is the chart's default", destination: ', which is the same cluster' };

const HINTS = {
  info: 'Nothing to do.',
  warning: 'Make sure that nothing relies on it before the first sync.',
  rewritten:
    'After the first sync, remove the old fields from the live Application: they can outrank the new.',
};

/** Gives one finding for each file that has objects of kinds that `adopt` does not take. */
function otherKindFindings({ resources }: Input): Finding[] {
  const others = resources.filter(isWritten).filter((resource) => !hasAdoptableKind(resource));
  return Array.from(groupBy(others, ({ file }) => file).values(), (objects) => {
    const [first] = objects;
    const subject = objects.length === 1 ? first : fileSubject(first.file, '', first.locate([]).line);
    const message = `A cluster file has no place for ${listed(objects.map(({ target }) => target))}.`;
    return report('left-in-place', subject, { message, hint: KEEP_MANIFEST });
  });
}

function kustomizationFindings(file: string, cwd: string): Finding[] {
  if (!/^kustomization\.ya?ml$/.test(basename(file))) return [];
  const [, key] = TRANSFORMS.exec(readText(resolve(cwd, file), LIMITS.manifestBytes)) ?? [];
  const message = `The kustomization has ${key}, which adopt does not apply: what runs may differ from the files.`;
  const hint = 'Pipe in what `kubectl kustomize` builds instead.';
  if (key === undefined) return [];
  return [report('adoption-difference', fileSubject(file), { severity: 'warning', message, hint })];
}

/** Lists the files that gave no object, so that none is skipped silently. */
function unusedFileFindings({ loaded: { unchecked, unrelated }, options: { cwd } }: Input): Finding[] {
  const findings: Finding[] = [];
  const others = [...unrelated];
  for (const { file = '', line, reason } of unchecked) {
    const detail = { message: reason, hint: 'Nothing of it is adopted.' };
    if (reason === NO_OBJECT) others.push(file);
    else findings.push(report('not-adopted', fileSubject(file, '', line), detail));
  }
  if (others.length === 0) return findings;
  const summary = report('left-in-place', withoutLine({ cluster: '', target: 'File/*' }), {
    message: `No Application, project, class or namespace is in ${count(others.length, 'file')}: ${listed(others)}.`,
    hint: 'Keep the files that something else still reads.',
  });
  return [...findings, ...others.flatMap((file) => kustomizationFindings(file, cwd)), summary];
}

export function leftBehind({ input, findings }: Selection, adoption: Adoption): Finding[] {
  return [...unusedFileFindings(input), ...otherKindFindings(input), ...findings, ...adoption.findings];
}

function isReordering({ before, after }: Difference): boolean {
  const changed = [...missingFrom(before, after), ...missingFrom(after, before)];
  return isList(before) && isList(after) && changed.length === 0;
}

/** Whether a project gains a right, a label changes, or a list loses an item. */
function deservesWarning({ path: [key], before, after }: Difference): boolean {
  if (PROJECT_RIGHTS.includes(String(key))) return missingFrom(after, before).length > 0;
  return key === 'labels' || missingFrom(before, after).length > 0;
}

/** Stowage writes one source with one `valuesObject`. This says what that means for an Application's values. */
function rewrittenValues(
  { source, application }: Release,
  output?: Release,
): Record<'infos' | 'warnings', string[]> {
  const { valueFiles, values, valuesObject, parameters } = source.helm;
  const forms = [...valueFiles];
  if (values && !valuesObject && !output?.source.helm.values) forms.push('helm.values');
  if (parameters.length > 0) forms.push('helm.parameters');
  const infos = source.at.includes('sources') ? ['spec.sources becomes one spec.source'] : [];
  if (forms.length > 0) infos.push(`the values of ${listed(forms)} now lie in the cluster file`);
  const warnings =
    values && valuesObject ? ['helm.values is dropped, as valuesObject has always replaced it'] : [];
  if (findPath(valuesObject, (scalar) => scalar === null) && !isLive(application.object))
    warnings.push('the nulls in valuesObject now reach Helm; a client-side apply may have stripped them');
  return { infos, warnings };
}

function changesOf(compared: ComparedObject): Finding[] {
  const { input, release, generatedRelease, incidental, dropped, mismatches } = compared;
  // After the proof, the only mismatch left is one of Stowage's own Applications that is not generated.
  if (mismatches.length > 0)
    return [cannotAdopt(input, 'would have nothing to sync, so the root would remove it.')];
  const { infos = [], warnings = [] } = release ? rewrittenValues(release, generatedRelease) : {};
  if (dropped.length > 0) warnings.unshift(`no cluster file has a place for ${listed(dropped)}`);
  const changes = incidental
    .filter((change) => !isReordering(change))
    .map((change) => describeDifference(change) + (getOwn(WHY_HARMLESS, String(change.path[0])) ?? ''));
  const message = [...warnings, ...changes, ...infos].map((line) => `${line}.`).join('\n');
  const severity = warnings.length > 0 || incidental.some(deservesWarning) ? 'warning' : 'info';
  const hint = HINTS[infos.length > 0 ? 'rewritten' : severity];
  return message ? [report('adoption-difference', input, { message, hint, severity })] : [];
}

/** Lists what the repository's defaults would have added to the cluster. */
function cancelledDefaultFindings({ config }: Adoption, file: string): Finding[] {
  const keys = ['components', 'namespaces'].flatMap((section) =>
    Object.entries(mapAt(config, section)).flatMap(([name, value]) => (value ? [] : `${section}.${name}`)),
  );
  const message = `The defaults of stowage.yaml have ${listed(keys)}, which the input lacks, so the file sets each to null.`;
  const hint = 'Remove a null to add it to the cluster.';
  return keys.length > 0 ? [report('adoption-difference', fileSubject(file), { message, hint })] : [];
}

export function adoptionDifferences(adoption: Adoption, input: Input, file: string): Finding[] {
  // These classes stay in their chart, and the input does not show them.
  const inCharts = adoption.components.flatMap(({ release }) =>
    chartClasses(release)
      .filter((target) => !input.resources.some((resource) => resource.target === target))
      .map((target) => madeByChart({ ...release, target }, release)),
  );
  return [...inCharts, ...adoption.compared.flatMap(changesOf), ...cancelledDefaultFindings(adoption, file)];
}
