import { driverOf } from '../../../charts/drivers/lookup';
import { secretsOfRelease, secretsOfStorage } from '../../../charts/drivers/secret-uses';
import { isArgocdObject } from '../../../core/argocd/application';
import { isSynced } from '../../../core/argocd/hooks';
import { CREATE_NAMESPACE } from '../../../core/argocd/names';
import { findPath, mapsAt, textAt, textsAt, toPath, unique } from '../../../core/data';
import { isGlob } from '../../../core/glob';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, SYSTEM_NAMESPACES } from '../../../core/kubernetes/object';
import { allows } from '../../../core/kubernetes/rbac';
import type { Cluster } from '../../../core/model/cluster';
import type { SecretUse } from '../../../core/model/live-cluster';
import { hasAllValues, valuesPath, type Release } from '../../../core/model/release';
import { isVolume, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { listed } from '../../../core/text';
import { objectsProvidedBy } from '../../../systems';
import { claimSetsOf, undeclaredClasses } from '../data/reclaim';
import { volumeRequestsOf } from '../data/volume-requests';
import { isStorageRelease } from '../drivers/setups';
import type { Reference, ReferenceKind } from './reference';
import { unrenderedApplications } from './unseen';

const from = (subject: Resource): Pick<Reference, 'subject' | 'owner' | 'at'> => ({
  subject,
  owner: subject.owner,
  at: subject.renderedBy ? ['values'] : ['spec'],
});

const customResourcesIn = once(({ resources }: Cluster) =>
  resources.filter(({ object }) => knownScope(groupKindOf(object)) === undefined && !isArgocdObject(object)),
);

/** Operators name a claim after its resource, and add a number or one of a few endings. */
const OPERATOR_ENDING = /-\d+(-|$)|-(pvc|pgdata|pgwal|repo\d)$/;

export const CLAIMS: ReferenceKind = {
  kind: 'PersistentVolumeClaim',
  effect: 'the pod stays Pending',
  advice: () => 'Add the claim, or correct its name.',
  supersededBy: ['backend-changed', 'mount-changed'],
  references: ({ workloads }) =>
    workloads.filter(isSynced).flatMap((workload) => {
      const { object, pod, target, namespace } = workload;
      // A claim template takes the place of the pod's volume of the same name.
      const templates = mapsAt(object, 'spec.volumeClaimTemplates').map((item) =>
        textAt(item, 'metadata.name'),
      );
      return pod.volumes
        .filter((volume) => !templates.includes(volume.name))
        .flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? [])
        .map((name) => ({ ...from(workload), phrase: `${target} mounts the claim`, name, namespace }));
    }),
  mayBeMade: ({ name, namespace }, cluster) =>
    OPERATOR_ENDING.test(name) &&
    customResourcesIn(cluster).some(
      (resource) =>
        resource.namespace === namespace &&
        `-${name}-`.includes(`-${resource.name}-`) &&
        claimSetsOf(resource, cluster).length > 0,
    ),
};

export const VOLUMES: ReferenceKind = {
  kind: 'PersistentVolume',
  effect: 'the claim stays Pending',
  advice: () => 'Add the volume, or correct volumeName.',
  references: ({ claims }) =>
    claims.filter(isSynced).map((claim) => ({
      ...from(claim),
      phrase: `${claim.target} names the volume`,
      name: claim.volumeName,
    })),
  // A provisioner names a volume after the uid of its claim.
  mayBeMade: ({ name }) => /-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(name),
};

/** Whether Git shows every class. An unrendered source or an operator may create classes that Git does not show. */
export function holdsAllClasses(cluster: Cluster): boolean {
  return (
    cluster.isComplete &&
    cluster.uncheckedInputs.length === 0 &&
    cluster.rendered.length === cluster.releases.length &&
    !cluster.ofKind('ClusterRole').some(({ object }) => allows(object, 'create', 'storageclasses'))
  );
}

/**
 * A role for all resources, such as Argo CD's, is no sign of creating classes. Those that a known driver creates are
 * already known.
 */
const makesUnknownClasses = ({ object, renderedBy }: Resource): boolean =>
  !driverOf(renderedBy) &&
  allows(object, 'create', 'storageclasses') &&
  mapsAt(object, 'rules').some((rule) => textsAt(rule, 'resources').includes('storageclasses'));

export const CLASSES: ReferenceKind = {
  kind: 'StorageClass',
  effect: 'the claim stays Pending',
  advice(_reference, targets) {
    const names = unique(targets.map(({ name }) => name));
    return `Add the class, or list it under builtinClasses.${names.length > 0 ? ` There are: ${listed(names)}.` : ''}`;
  },
  references: (cluster) =>
    volumeRequestsOf(cluster)
      .filter(({ isStatic }) => !isStatic)
      .map(({ subject, label, className }) => ({
        ...from(subject),
        phrase: `${label} names the class`,
        name: className,
      })),
  // A claim that can bind an existing volume needs no class, whatever class it asks for.
  moreTargets: (cluster) => [
    ...undeclaredClasses(cluster).map(({ name }) => ({ name })),
    ...cluster.resources
      .filter(isVolume)
      .flatMap((provider) => (provider.className ? { name: provider.className, provider } : [])),
  ],
  // Elsewhere, classes most often come with the cluster.
  isExpected: (_reference, { isComplete }) => isComplete,
  isExhaustive: holdsAllClasses,
  mayBeHidden: (cluster) =>
    unrenderedApplications(cluster).length > 0 || cluster.ofKind('ClusterRole').some(makesUnknownClasses),
};

function secretsInValues(release: Release): SecretUse[] {
  const { installation, namespace } = release;
  const optional = (driverOf(release)?.system?.storage?.optionalSecrets ?? []).map((key) => ({
    subject: release,
    at: valuesPath(release, toPath(key)),
    namespace,
    name: textAt(installation.values, key) ?? '',
  }));
  return [...secretsOfRelease(release), ...optional];
}

function asReference(use: SecretUse, owner: ApplicationResource | undefined): Reference {
  return { ...use, owner, phrase: `${use.subject.target} names the Secret` };
}

export const SECRETS: ReferenceKind = {
  kind: 'Secret',
  effect: 'the driver cannot do what needs it, such as creating or mounting a volume',
  advice: () => 'Add what creates the Secret, or correct its name and namespace.',
  references: (cluster) => [
    ...cluster.resources.flatMap((resource) =>
      secretsOfStorage(resource).map((use) => asReference(use, resource.owner)),
    ),
    ...cluster.releases
      .filter((release) => hasAllValues(release) && isStorageRelease(release, cluster))
      .flatMap((release) => secretsInValues(release).map((use) => asReference(use, release.application))),
  ],
  // An unknown controller, or a policy, may create a Secret that its resource is named after or mentions.
  mayBeMade: ({ name, namespace, subject }, cluster) =>
    customResourcesIn(cluster).some(
      (resource) =>
        (resource.namespace === namespace || resource.kind.startsWith('Cluster')) &&
        resource !== subject &&
        !resource.kind.endsWith('Class') &&
        (resource.name === name || findPath(resource.object.spec, (value) => value === name) !== undefined) &&
        objectsProvidedBy(resource.object).length === 0,
    ),
  // Many repositories keep no Secrets in Git. Those that charts and operators create for themselves are no sign that
  // this one does.
  isExpected: (_reference, _cluster, targets) =>
    targets.some(
      ({ provider, name }) =>
        !isGlob(name) &&
        provider?.kind.endsWith('Secret') === true &&
        (provider.kind !== 'Secret' || !provider.renderedBy),
    ),
};

const applicationsOf = ({ applications, facts }: Cluster): ApplicationResource[] =>
  applications.filter(({ cluster }) => cluster === facts.name);

export const NAMESPACES: ReferenceKind = {
  kind: 'Namespace',
  effect: 'the sync fails',
  advice: ({ name, owner }) =>
    name === owner?.destinationNamespace
      ? `Add ${CREATE_NAMESPACE} to its syncOptions, or add the Namespace.`
      : `Add the Namespace. ${CREATE_NAMESPACE} creates only the namespace of the destination.`,
  references: (cluster) =>
    cluster.resources.flatMap((resource) => {
      const { owner, namespace: name = '', target } = resource;
      if (owner?.cluster !== cluster.facts.name || cluster.scopeOf(resource) !== 'namespaced') return [];
      const phrase = `${owner.target} syncs ${target} into the namespace`;
      const at = name === owner.destinationNamespace ? ['namespace'] : [];
      return isSynced(resource) ? { subject: owner, owner, at, phrase, name } : [];
    }),
  moreTargets: (cluster) => [
    ...[...SYSTEM_NAMESPACES, 'openshift', 'openshift-*', cluster.facts.argocd.namespace].map((name) => ({
      name,
    })),
    // Argo CD runs where its Applications are.
    ...cluster.applications
      .flatMap(({ object }) => object.metadata.namespace ?? [])
      .map((name) => ({ name })),
    ...applicationsOf(cluster)
      .filter(({ syncOptions }) => syncOptions.includes(CREATE_NAMESPACE))
      .map(({ destinationNamespace: name }) => ({ name })),
  ],
  isImplied: ({ name }, base) =>
    applicationsOf(base).some(({ destinationNamespace }) => destinationNamespace === name),
  // A cluster file has a Namespace for each destination, unless it says that something else makes it.
  isExpected: ({ name }, cluster) =>
    !cluster.isComplete ||
    !applicationsOf(cluster).some(({ destinationNamespace }) => destinationNamespace === name),
};

export const REFERENCE_KINDS = [CLAIMS, VOLUMES, CLASSES, SECRETS, NAMESPACES];
