import { basename, resolve } from 'node:path';
import { groupBy } from '../../../core/data';
import { fileSubject, finding, withoutLine, type Finding, type Subject } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import type { Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { count, listed } from '../../../core/text';
import { isWritten } from '../../load/manifests/documents';
import { NO_OBJECT } from '../../load/manifests/read';
import { readText } from '../../load/tree/files';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import type { LoadedInput } from './load';

/* The findings for what does not go into the cluster file. */

const KEEP_MANIFEST = 'Keep its manifest where it is.';

/** The keys with which Kustomize changes the objects that it lists. */
const TRANSFORMS =
  /^(patches\w*|name(Prefix|Suffix)|common\w+|labels|replacements|transformers|components|helmCharts):/m;

/** A finding whose message opens with its subject, as in "StorageClass nas has no provisioner." */
export function findingAbout(rule: Rule, subject: Subject, predicate: string, hint: string): Finding {
  return finding(rule, subject, { message: `${subject.target.replace('/', ' ')} ${predicate}`, hint });
}

/** For what a cluster file should hold, and cannot. */
export function cannotAdopt(subject: Subject, predicate: string, hint = KEEP_MANIFEST): Finding {
  return findingAbout(ADOPT_RULES['not-adopted'], subject, predicate, hint);
}

/** For what is not Stowage's to own. */
export function leave(subject: Subject, predicate: string, hint = KEEP_MANIFEST): Finding {
  return findingAbout(ADOPT_RULES['left-in-place'], subject, predicate, hint);
}

/** One finding for each file that has objects of kinds that `adopt` does not read. */
export function otherKinds(resources: readonly Resource[]): Finding[] {
  return Array.from(groupBy(resources.filter(isWritten), ({ file }) => file).values(), (objects) => {
    const [first] = objects;
    const subject = objects.length === 1 ? first : fileSubject(first.file, '', first.locate([]).line);
    const message = `A cluster file has no place for ${listed(objects.map(({ target }) => target))}.`;
    return finding(ADOPT_RULES['left-in-place'], subject, { message, hint: KEEP_MANIFEST });
  });
}

function unappliedKustomization(file: string, cwd: string): Finding[] {
  if (!/^kustomization\.ya?ml$/.test(basename(file))) return [];
  const [, key] = TRANSFORMS.exec(readText(resolve(cwd, file), LIMITS.manifestBytes)) ?? [];
  const message = `The kustomization has ${key}, which adopt does not apply: what runs may differ from the files.`;
  const hint = 'Pipe in what `kubectl kustomize` builds instead.';
  return key
    ? [finding(ADOPT_RULES['adoption-difference'], fileSubject(file), { severity: 'warning', message, hint })]
    : [];
}

/** The files that gave no object, so that none is passed over in silence. */
export function unreadFiles({ skipped, unrelated }: LoadedInput, cwd: string): Finding[] {
  const findings: Finding[] = [];
  const others = [...unrelated];
  for (const { file = '', line, reason } of skipped) {
    const detail = { message: reason, hint: 'Nothing of it is adopted.' };
    if (reason === NO_OBJECT) others.push(file);
    else findings.push(finding(ADOPT_RULES['not-adopted'], fileSubject(file, '', line), detail));
  }
  if (others.length === 0) return findings;
  const all = finding(ADOPT_RULES['left-in-place'], withoutLine({ cluster: '', target: 'File/*' }), {
    message: `No Application, project, class or namespace is in ${count(others.length, 'file')}: ${listed(others)}.`,
    hint: 'Keep those that something else still reads.',
  });
  return [...findings, ...others.flatMap((file) => unappliedKustomization(file, cwd)), all];
}
