import { formatPath, isList, isMap, getOwn, type Path } from '../../../core/data';
import { isApplication, isProject, isStorageClass, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { nearest } from '../../../core/suggest';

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

/** The API server drops such a field: with `reclaimpolicy: Retain`, a class deletes. */
export function unknownFields(subject: Resource): Observation[] {
  if (!isApplication(subject) && !isProject(subject) && !isStorageClass(subject)) return [];
  const places = getOwn(FIELDS, subject.kind);
  const visit = (value: unknown, path: Path): Observation[] => {
    if (isList(value)) return value.flatMap((item, index) => visit(item, [...path, index]));
    const known = getOwn(places, path.filter((step) => typeof step === 'string').join('.'))?.split(' ');
    if (!isMap(value) || (!known && path.length > 0)) return [];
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
  why: 'An unknown key in a cluster file, an Application, an AppProject or a StorageClass has no effect, and is most often a misspelling of one that matters.',
  fix: 'Use the suggested key. A key that only holds anchors starts with `x-`.',
  cluster: ({ written }) => written.flatMap(unknownFields),
});
