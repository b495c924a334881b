import { findPath, mapAt, textAt, type Data } from '../../../core/data';
import { matchesGlob } from '../../../core/glob';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import { isStorageClass, isVolume, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { dataMountsOf, instancesOf, isDisposable, isJob, type Instance } from '../containers/instance';
import { claimSetsOf } from '../data/operated';
import { dataAtRiskOf } from '../data/data-at-risk';

/** A container that reads a Secret or a ConfigMap. */
export interface Reading {
  readonly instance: Instance;
  readonly kind: string;
  readonly name: string;
  /** Undefined where it gets every entry. */
  readonly key?: string;
  readonly variable?: string;
}

/** What a Secret or a ConfigMap holds, or what a controller is told to put into one. */
export function entriesOf(object: KubeObject): Data {
  return {
    ...mapAt(object, 'data'),
    ...mapAt(object, 'stringData'),
    ...mapAt(object, 'spec.encryptedData'),
  };
}

function readingsBy(instance: Instance): Reading[] {
  const { container, workload } = instance;
  const volumes = workload.pod.volumes.filter((volume) =>
    container.volumeMounts.some(({ name }) => name === volume.name),
  );
  const projections = volumes.flatMap(({ projected }) => projected.sources);
  const whole = (kind: string, names: (string | undefined)[]): Reading[] =>
    names.flatMap((name) => (name ? { instance, kind, name } : []));
  return [
    ...container.env.flatMap(({ name: variable, valueFrom: { secretKeyRef, configMapKeyRef } }) => {
      const [kind, reference] = [secretKeyRef ? 'Secret' : 'ConfigMap', secretKeyRef ?? configMapKeyRef];
      return reference ? { instance, kind, name: reference.name, key: reference.key, variable } : [];
    }),
    ...whole('Secret', [
      ...container.envFrom.map(({ secretRef }) => secretRef?.name),
      ...volumes.map(({ secret }) => secret?.secretName),
      ...projections.map(({ secret }) => secret?.name),
    ]),
    ...whole(
      'ConfigMap',
      container.envFrom.map(({ configMapRef }) => configMapRef?.name),
    ),
  ];
}

const readingsIn = once((cluster: Cluster): Reading[] =>
  cluster.workloads.flatMap((workload) => instancesOf(workload, cluster)).flatMap(readingsBy),
);

type Named = Pick<Resource, 'kind' | 'name' | 'namespace'>;

export function readingsOf({ kind, name, namespace }: Named, cluster: Cluster): Reading[] {
  return readingsIn(cluster).filter(
    (reading) =>
      reading.kind === kind && reading.name === name && reading.instance.workload.namespace === namespace,
  );
}

/** Whether it writes to a volume that outlasts the pod. */
export function keepsData(instance: Instance): boolean {
  return !isJob(instance.workload) && dataMountsOf(instance).some((mount) => !isDisposable(mount));
}

/** Whether something of the same Application holds data, as a database beside its client does. */
export function isBesideData({ owner }: Resource, cluster: Cluster): boolean {
  return cluster.resources.some(
    (resource) =>
      resource.owner?.target === owner?.target &&
      !/^(Namespace|CustomResourceDefinition)$/.test(resource.kind) &&
      dataAtRiskOf(resource, cluster)?.holdsData,
  );
}

/** A custom resource with claims that names a Secret. */
export function operatedUser({ kind, name, namespace }: Named, cluster: Cluster): Resource | undefined {
  const namesIt = ({ object }: Resource): boolean =>
    findPath(object.spec, (scalar) => scalar === name)?.some((step) => /secret/i.test(String(step))) ?? false;
  return kind === 'Secret'
    ? cluster.resources.find(
        (resource) =>
          resource.namespace === namespace && claimSetsOf(resource, cluster).length > 0 && namesIt(resource),
      )
    : undefined;
}

const encrypts = (parameters: StringMap): boolean =>
  Object.entries(parameters).some(
    ([key, value]) => /(encrypt(ed|ion)|luks|^secure)$/i.test(key) && value === 'true',
  );

/** The Secrets that a driver gets as it opens a volume, if that is an encrypted one. */
function keySecretsOf(resource: Resource): (string | undefined)[][] {
  if (isStorageClass(resource) && encrypts(resource.parameters))
    return ['stage', 'publish'].map((step) =>
      ['namespace', 'name'].map(
        (part) => resource.parameters[`csi.storage.k8s.io/node-${step}-secret-${part}`],
      ),
    );
  if (isVolume(resource) && encrypts(resource.attributes))
    return ['Stage', 'Publish'].map((step) =>
      ['namespace', 'name'].map((part) => textAt(resource.object, `spec.csi.node${step}SecretRef.${part}`)),
    );
  return [];
}

/** A class or a volume that is encrypted with a Secret. A class may name one for each claim, as in `${pvc.name}`. */
export function encryptedWith({ kind, name, namespace = '' }: Named, cluster: Cluster): Resource | undefined {
  const fits = (template: string | undefined, text: string): boolean =>
    template !== undefined && matchesGlob(template.replace(/\$\{[^${}]*\}/g, '*'), text);
  const isFor = (resource: Resource, template = ''): boolean =>
    template.replace(/\$\{[^${}]*\}/g, '') !== '' ||
    cluster.claims.some(
      (claim) => claim.name === name && claim.namespace === namespace && claim.className === resource.name,
    );
  return kind === 'Secret'
    ? cluster.resources.find((resource) =>
        keySecretsOf(resource).some(
          ([space, secret]) => fits(space, namespace) && fits(secret, name) && isFor(resource, secret),
        ),
      )
    : undefined;
}
