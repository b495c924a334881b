import { isArgocd } from '../../../core/argocd/application';
import { formatPath, listAt, mapAt, unique, type Path } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import {
  isApplication,
  isClass,
  isStorageClass,
  type ClassResource,
  type Resource,
} from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { nearest, suggestion } from '../../../core/suggest';
import {
  whyMayBeValid,
  hasKeysOfInput,
  holdsAnchors,
  mismatchesOf,
  type ApiMismatch,
} from '../schemas/api-mismatches';

/** The fields of an ApplicationSet's spec and of its generators. */
const SET_FIELDS = (
  'applyNestedSelectors generators goTemplate goTemplateOptions ignoreApplicationDifferences preservedFields ' +
  'strategy syncPolicy template templatePatch'
).split(' ');
const GENERATOR_FIELDS =
  'clusterDecisionResource clusters git list matrix merge plugin pullRequest scmProvider selector'.split(' ');

type UnknownKey = Pick<ApiMismatch, 'path' | 'hint' | 'mayBeNew'>;

function unknownKeysAt(object: KubeObject, path: Path, known: readonly string[]): UnknownKey[] {
  return Object.keys(mapAt(object, path))
    .filter((key) => !known.includes(key))
    .map((key) => {
      const match = nearest(key, known, 2);
      const hint = match ? `Did you mean ${match}?` : 'Check its place and its spelling.';
      return { path: [...path, key], hint, mayBeNew: !match };
    });
}

/** A set's template is judged in the Applications that the set generates. */
function unknownKeysOf({ object }: Resource): UnknownKey[] {
  if (!isArgocd(object, 'ApplicationSet'))
    return mismatchesOf(object, { isServerSide: false }).filter(({ isUnknown }) => isUnknown);
  return [
    ...unknownKeysAt(object, ['spec'], SET_FIELDS),
    ...listAt(object, 'spec.generators').flatMap((_, index) =>
      unknownKeysAt(object, ['spec', 'generators', index], GENERATOR_FIELDS),
    ),
  ];
}

/** The API server drops an unknown field. A class with the typo `reclaimpolicy: Retain` deletes its volumes. */
export function unknownFields(subject: Resource, facts?: ClusterFacts): Observation[] {
  // A server-side apply refuses the field, which is sync-refused.
  if (!hasKeysOfInput(subject) || (applyModeOf(subject).isServerSide && subject.kind !== 'ApplicationSet'))
    return [];
  return unknownKeysOf(subject)
    .filter(({ path }) => !holdsAnchors(path))
    .map((key) => {
      const mayBeValid = facts ? whyMayBeValid(key, subject, facts) : key.mayBeNew;
      const message = `${formatPath(key.path)} is no field of its kind, so it has no effect.`;
      return { subject, at: key.path, severity: mayBeValid ? 'warning' : 'error', message, hint: key.hint };
    });
}

export const unknownKey = defineRule('unknown-key', 'input', {
  why: 'An unknown key in a cluster file, an Application, an ApplicationSet, an AppProject or a StorageClass has no effect, and is most often a misspelling of one that matters.',
  fix: 'Use the suggested key. A key that only holds anchors starts with `x-`.',
  cluster: ({ written, facts }) => written.flatMap((resource) => unknownFields(resource, facts)),
});

const MAX_PARAMETERS = 512;
/** The limit for a class's parameters, and for any object's annotations. */
const MAX_BYTES = 262_144;
const CHOICES = [
  ['reclaimPolicy', ['Retain', 'Delete']],
  ['volumeBindingMode', ['Immediate', 'WaitForFirstConsumer']],
] as const;
const KNOWN_KINDS =
  'Application ApplicationSet AppProject CSIDriver CustomResourceDefinition Namespace StorageClass VolumeSnapshotClass';
const SPELLINGS = new Map(KNOWN_KINDS.split(' ').map((kind) => [kind.toLowerCase(), kind]));

const isTooLarge = (map: unknown): boolean =>
  Buffer.byteLength(Object.entries(read.map(map)).flat().join('')) > MAX_BYTES;

function* invalidClassFields(subject: ClassResource): Generator<Observation> {
  for (const [key, allowed] of CHOICES) {
    const value = subject[key];
    if (!value || allowed.some((choice) => choice === value)) continue;
    const message = `The API server refuses ${value} for ${key}.`;
    yield { subject, at: [key], message, hint: suggestion(value, allowed) };
  }
  // The typed model turns every parameter into a string, so the parameters are read from the raw object.
  const parameters = Object.entries(read.map(subject.object.parameters));
  for (const [key, value] of parameters) {
    const at = ['parameters', key];
    const message = `The parameter ${key} is not a string, which the API server refuses.`;
    if (typeof value !== 'string' && value !== null) yield { subject, at, message, hint: 'Quote it.' };
    if (key === '') yield { subject, at, message: 'A parameter has no name.', hint: 'Name it.' };
  }
  if (parameters.length > MAX_PARAMETERS || isTooLarge(subject.parameters)) {
    const message = `A class takes at most ${MAX_PARAMETERS} parameters and ${MAX_BYTES} bytes of them.`;
    yield { subject, at: ['parameters'], message, hint: 'Remove some.' };
  }
}

function* invalidWrittenFields(subject: Resource): Generator<Observation> {
  yield* misspeltKind(subject);
  if (isTooLarge(subject.object.metadata.annotations)) {
    const message = `An object takes at most ${MAX_BYTES} bytes of annotations.`;
    yield { subject, at: ['annotations'], message, hint: 'Shorten them.' };
  }
  // A server-side apply may only annotate a class that the cluster has, which sync-refused tells apart.
  const mayBePatch = isStorageClass(subject) && !subject.component && applyModeOf(subject).isServerSide;
  if (isClass(subject) && !subject.provisioner && !mayBePatch) {
    const hint = `Set provisioner to the driver's name${subject.component ? ', on the class or on its component' : ''}.`;
    yield { subject, message: 'The class has no provisioner.', hint };
  }
  for (const [index, term] of isStorageClass(subject) ? subject.allowedTopologies.entries() : []) {
    const labels = term.matchLabelExpressions.map(({ key }) => key);
    const message = 'A topology term names one node label twice.';
    if (unique(labels).length < labels.length)
      yield { subject, at: ['allowedTopologies', index], message, hint: 'Join their values.' };
  }
  for (const { at, written } of isApplication(subject) ? subject.sources : []) {
    const message = 'targetRevision is a number, which the API server refuses.';
    if (typeof written.targetRevision === 'number')
      yield { subject, at: [...at, 'targetRevision'], message, hint: 'Quote it.' };
  }
}

export function misspeltKind(subject: Resource): Observation[] {
  const meant = SPELLINGS.get(subject.kind.toLowerCase()) ?? subject.kind;
  if (meant === subject.kind) return [];
  const message = `There is no kind ${subject.kind}.`;
  return [{ subject, at: ['kind'], message, hint: `Did you mean ${meant}?` }];
}

export const invalidValue = defineRule('invalid-value', 'input', {
  why: 'A value is missing, has the wrong type or form, or conflicts with a related value.',
  fix: 'The finding says what is allowed.',
  cluster: ({ written, storageClasses }) => [
    ...written.flatMap((resource) => [...invalidWrittenFields(resource)]),
    ...storageClasses.flatMap((storageClass) => [...invalidClassFields(storageClass)]),
  ],
});
