import { unique, type Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import {
  isApplication,
  isSnapshotClass,
  isStorageClass,
  type ClassResource,
  type Resource,
} from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { suggestion } from '../../../core/suggest';

type Fault = [at: Path, message: string, hint: string];

const MAX_PARAMETERS = 512;
/** Of a class's parameters, and of any object's annotations. */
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

function* faultsOfClass(storageClass: ClassResource): Generator<Fault> {
  for (const [key, allowed] of CHOICES) {
    if (storageClass[key] && !allowed.some((choice) => choice === storageClass[key]))
      yield [
        [key],
        `The API server refuses ${storageClass[key]} for ${key}.`,
        suggestion(storageClass[key], allowed),
      ];
  }
  // As written, since the typed parameters are all text.
  const parameters = Object.entries(read.map(storageClass.object.parameters));
  for (const [key, value] of parameters) {
    const at = ['parameters', key];
    if (typeof value !== 'string' && value !== null)
      yield [at, `The parameter ${key} is not a string, which the API server refuses.`, 'Quote it.'];
    if (key === '') yield [at, 'A parameter has no name.', 'Name it.'];
  }
  const limit = `A class takes at most ${MAX_PARAMETERS} parameters and ${MAX_BYTES} bytes of them.`;
  if (parameters.length > MAX_PARAMETERS || isTooLarge(storageClass.parameters))
    yield [['parameters'], limit, 'Remove some.'];
}

function* faultsOfWritten(resource: Resource): Generator<Fault> {
  if (isTooLarge(resource.object.metadata.annotations))
    yield [['annotations'], `An object takes at most ${MAX_BYTES} bytes of annotations.`, 'Shorten them.'];
  const hint = "Set provisioner to the driver's name, on the class or on its component.";
  if ((isStorageClass(resource) || isSnapshotClass(resource)) && !resource.provisioner)
    yield [[], 'The class has no provisioner.', hint];
  for (const [index, { matchLabelExpressions: all }] of isStorageClass(resource)
    ? resource.allowedTopologies.entries()
    : []) {
    if (unique(all, ({ key }) => key).length < all.length)
      yield [
        ['allowedTopologies', index],
        'A topology term names one node label twice.',
        'Join their values.',
      ];
  }
  for (const { at, written } of isApplication(resource) ? resource.sources : []) {
    if (typeof written.targetRevision === 'number')
      yield [
        [...at, 'targetRevision'],
        'targetRevision is a number, which the API server refuses.',
        'Quote it.',
      ];
  }
}

function observe(subject: Subject, faults: Iterable<Fault>): Observation[] {
  return Array.from(faults, ([at, message, hint]) => ({ subject, at, message, hint }));
}

export function misspeltKind(subject: Resource): Observation[] {
  const meant = SPELLINGS.get(subject.kind.toLowerCase()) ?? subject.kind;
  if (meant === subject.kind) return [];
  return [
    { subject, at: ['kind'], message: `There is no kind ${subject.kind}.`, hint: `Did you mean ${meant}?` },
  ];
}

export const invalidValue: Rule = {
  id: 'invalid-value',
  stage: 'input',
  severity: 'error',
  why: 'A value is missing, has the wrong type or form, or does not fit with its neighbours.',
  fix: 'The finding says what is allowed.',
  cluster: ({ written, storageClasses }) => [
    ...written.flatMap((resource) => [
      ...misspeltKind(resource),
      ...observe(resource, faultsOfWritten(resource)),
    ]),
    ...storageClasses.flatMap((storageClass) => observe(storageClass, faultsOfClass(storageClass))),
  ],
};
