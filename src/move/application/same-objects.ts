import { createHash } from 'node:crypto';
import { isArgocdObject } from '../../../core/argocd/application';
import type { LiveApplication } from '../../../core/argocd/live-application';
import { COMPARE_OPTIONS, SYNC_OPTIONS } from '../../../core/argocd/names';
import { canonical, getOwn, mapAt, unlessEmpty, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { objectsOf, type Subject } from './subject';

const labelOf = (kind: string, group: string, namespace: string | undefined, name: string): string =>
  `${kind}${group && `.${group}`} ${namespace ? `${namespace}/` : ''}${name}`;

/** The digest leaves out the guards, which the move adds, and a Secret's values, which could be guessed from it. */
function digestOf({ object, kind }: Resource): string {
  const annotations = Object.entries(object.metadata.annotations ?? {}).filter(
    ([key]) => key !== SYNC_OPTIONS && key !== COMPARE_OPTIONS,
  );
  const metadata = { ...object.metadata, annotations: unlessEmpty(Object.fromEntries(annotations)) };
  const content =
    kind === 'Secret'
      ? { keys: Object.keys({ ...mapAt(object, 'data'), ...mapAt(object, 'stringData') }) }
      : object;
  return createHash('sha256')
    .update(canonical({ ...content, metadata }))
    .digest('hex')
    .slice(0, 12);
}

/** Covers the Application's objects, and those that its component has in other Applications, such as its classes. */
export function digestsOf({ application, desired }: Subject): Data {
  const name = application.component?.name;
  const ofComponent = desired.resources.filter(
    ({ component, object }) => name !== undefined && component?.name === name && !isArgocdObject(object),
  );
  const entries = [...objectsOf(application, desired), ...ofComponent]
    .filter(({ hasUnstableIdentity }) => !hasUnstableIdentity)
    .map((resource): [string, string] => {
      const { kind, namespace, object } = resource;
      return [labelOf(kind, groupKindOf(object).group, namespace, resource.name), digestOf(resource)];
    });
  return Object.fromEntries(entries);
}

function otherObjects({ from, to }: Subject, differences: readonly string[]): Failure {
  return new Failure(
    `Under the name ${to}, the Application does not have the same objects as under ${from}. ${differences.join(' ')}`,
    `Do not merge this. \`stowage diff\` shows the fields. Set whatever follows the name to the value that it had under ${from}, keep other changes out of the rename, and run the command again.`,
  );
}

/** Throws unless the working tree renders what the old name did. */
export function requireSameObjects(subject: Subject, before: Data): void {
  const after = digestsOf(subject);
  const labels = Object.keys({ ...before, ...after });
  const differences = Object.entries({
    'It would lose': labels.filter((label) => !getOwn(after, label)),
    'It would add': labels.filter((label) => !getOwn(before, label)),
    'It would change': labels.filter(
      (label) => before[label] && after[label] && before[label] !== after[label],
    ),
  }).flatMap(([effect, affected]) => (affected.length > 0 ? `${effect} ${listed(affected)}.` : []));
  if (differences.length > 0) throw otherObjects(subject, differences);
}

/**
 * Compares the objects when a rename was begun by hand. This also keeps the move from deleting an Application that is
 * merely missing from Git.
 */
export function requireSuccessor(subject: Subject, { resources }: LiveApplication): void {
  const after = digestsOf(subject);
  const lost = resources
    .filter(({ kind, group, name }) => !getOwn(after, labelOf(kind, group, undefined, name)))
    .map(({ kind, group, namespace, name }) => labelOf(kind, group, namespace, name))
    .filter((label) => !getOwn(after, label));
  if (resources.length === 0) throw otherObjects(subject, [`In the cluster, ${subject.from} has no object.`]);
  if (lost.length > 0) throw otherObjects(subject, [`It would lose ${listed(lost)}.`]);
}
