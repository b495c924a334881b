import { formatPath, isList, isMap, own, type Path } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Resource } from '../../../core/resource';
import { nearest } from '../../../core/suggest';
import { legacyFinding } from '../legacy';

const SOURCE = 'chart directory helm kustomize name path plugin ref repoURL tagPrefix targetRevision';
const HELM =
  'apiVersions fileParameters ignoreMissingValueFiles kubeVersion namespace parameters passCredentials releaseName ' +
  'skipCrds skipSchemaValidation skipTests valueFiles values valuesObject version';

/** The fields of each kind, by the place that has them. The tests hold Argo CD's against its CRDs. */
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

/** In an object that somebody wrote. The API server drops such a field: with `reclaimpolicy: Retain`, a class deletes. */
export function unknownFields(resource: Resource): Finding[] {
  const places = own(FIELDS, resource.object.kind);
  const visit = (value: unknown, path: Path): Finding[] => {
    if (isList(value)) return value.flatMap((item, index) => visit(item, [...path, index]));
    const known = own(places, path.filter((step) => typeof step === 'string').join('.'))?.split(' ');
    if (!isMap(value) || (!known && path.length > 0)) return [];
    return Object.entries(value).flatMap(([key, item]) => {
      if (!known || known.includes(key) || /^(x-|\$)/.test(key)) return visit(item, [...path, key]);
      const [at, match] = [[...path, key], nearest(key, known, 2)];
      return legacyFinding('unknown-key', resource, {
        at,
        // One that resembles none may be newer than this list.
        severity: match ? 'error' : 'warning',
        message: `${formatPath(at)} is no field of its kind, so it has no effect.`,
        hint: match ? `Did you mean ${match}?` : 'Check its place and its spelling.',
      });
    });
  };
  return visit(resource.object, []);
}
