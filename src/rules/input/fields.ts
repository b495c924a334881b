import { isArgocdObject } from '../../../core/argocd/application';
import { formatPath, getOwn, isList, isMap, unique, type Path } from '../../../core/data';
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

const SOURCE = 'chart directory helm kustomize name path plugin ref repoURL tagPrefix targetRevision';
const HELM =
  'apiVersions fileParameters ignoreMissingValueFiles kubeVersion namespace parameters passCredentials releaseName ' +
  'skipCrds skipSchemaValidation skipTests valueFiles values valuesObject version';

/** The fields of each kind, by the path of the map that has them. A test compares Argo CD's with its CRDs. */
export const FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  Application: {
    '': 'apiVersion kind metadata operation spec status',
    spec: 'destination ignoreDifferences info project revisionHistoryLimit source sourceHydrator sources syncPolicy',
    'spec.destination': 'name namespace server',
    'spec.source': SOURCE,
    'spec.source.helm': HELM,
    'spec.sources': SOURCE,
    'spec.sources.helm': HELM,
    'spec.syncPolicy': 'automated managedNamespaceMetadata retry syncOptions',
    'spec.syncPolicy.automated': 'allowEmpty enabled prune selfHeal',
    'spec.syncPolicy.retry': 'backoff limit refresh',
  },
  ApplicationSet: {
    spec:
      'applyNestedSelectors generators goTemplate goTemplateOptions ignoreApplicationDifferences preservedFields ' +
      'strategy syncPolicy template templatePatch',
    'spec.generators':
      'clusterDecisionResource clusters git list matrix merge plugin pullRequest scmProvider selector',
  },
  AppProject: {
    spec:
      'clusterResourceBlacklist clusterResourceWhitelist description destinationServiceAccounts destinations ' +
      'namespaceResourceBlacklist namespaceResourceWhitelist orphanedResources permitOnlyProjectScopedClusters roles ' +
      'signatureKeys sourceIntegrity sourceNamespaces sourceRepos syncWindows',
  },
  StorageClass: {
    '': 'allowVolumeExpansion allowedTopologies apiVersion kind metadata mountOptions parameters provisioner reclaimPolicy volumeBindingMode',
  },
};

/** The API server drops an unknown field. A class with the typo `reclaimpolicy: Retain` deletes its volumes. */
export function unknownFields(subject: Resource): Observation[] {
  if (!isArgocdObject(subject.object) && !isStorageClass(subject)) return [];
  const places = getOwn(FIELDS, subject.kind);
  const visit = (value: unknown, path: Path): Observation[] => {
    if (isList(value)) return value.flatMap((item, index) => visit(item, [...path, index]));
    if (!isMap(value)) return [];
    const known = getOwn(places, path.filter((step) => typeof step === 'string').join('.'))?.split(' ');
    if (!known && path.length > 0) return [];
    return Object.entries(value).flatMap(([key, item]) => {
      const at = [...path, key];
      if (!known || known.includes(key) || /^(x-|\$)/.test(key)) return visit(item, at);
      const match = nearest(key, known, 2);
      const message = `${formatPath(at)} is no field of its kind, so it has no effect.`;
      const hint = match ? `Did you mean ${match}?` : 'Check its place and its spelling.';
      // A key that resembles no field may be newer than this list.
      return { subject, at, severity: match ? 'error' : 'warning', message, hint };
    });
  };
  return visit(subject.object, []);
}

export const unknownKey = defineRule('unknown-key', 'input', {
  why: 'An unknown key in a cluster file, an Application, an ApplicationSet, an AppProject or a StorageClass has no effect, and is most often a misspelling of one that matters.',
  fix: 'Use the suggested key. A key that only holds anchors starts with `x-`.',
  cluster: ({ written }) => written.flatMap(unknownFields),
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
  if (isClass(subject) && !subject.provisioner) {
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
  why: 'A value is missing, has the wrong type or form, or does not fit with its neighbours.',
  fix: 'The finding says what is allowed.',
  cluster: ({ written, storageClasses }) => [
    ...written.flatMap((resource) => [...invalidWrittenFields(resource)]),
    ...storageClasses.flatMap((storageClass) => [...invalidClassFields(storageClass)]),
  ],
});
