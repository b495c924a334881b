import { secretsOfStorage } from '../../../charts/drivers/secret-uses';
import { mapAt, type Data } from '../../../core/data';
import { matchesGlob } from '../../../core/glob';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import type { SecretUse } from '../../../core/model/live-cluster';
import { isStorageClass, isVolume, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { dataMountsOf, instancesOf, isDisposable, isJob, type Instance } from '../containers/instance';

/** Puts a name in lower case, and removes its separators and an ending such as `_FILE`. */
const normalize = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .replace(/(file|txt)$/, '');

/** These secrets protect data in transit, and can be replaced at any time. */
const TRANSIENT = /cookie|session|token|jwt|gossip|transport|tls|ssl|ssh|csrf|webhook/;
const STORAGE_KEY =
  /(cryptokeyvalue|encryptionpassphrase|luks(key|passphrase)|masterpassphrase|(restic|kopia|borg|repository)pass(word|phrase))$/;
const ENCRYPTION_KEY =
  /((encrypt|encryption|crypto?|cipher|unseal|fernet|kms)(secret|master)?(key|pass|password|secret)|passphrase|dbkeybase)$/;
const MAYBE_KEY = /((secret|app|master)key(base)?|salt|pepper)$/;
/** An htpasswd file holds hashes, whose salt differs at each render while the password stays. */
const PASSWORD = /(pass|(?<!ht)passwd|password|pwd)$/;

/**
 * A `storage-key` encrypts volumes or backups, and an `encryption-key` whatever a program keeps. A `maybe-key` only
 * signs in some programs, and encrypts in others.
 */
export type Purpose = 'storage-key' | 'encryption-key' | 'password' | 'maybe-key';

/** Infers a value's purpose from its names, such as its key and a variable. The most serious purpose wins. */
export function purposeOf(...spellings: string[]): Purpose | undefined {
  const names = spellings.map(normalize);
  const lasting = names.filter((name) => !TRANSIENT.test(name));
  if (names.some((name) => STORAGE_KEY.test(name))) return 'storage-key';
  if (lasting.some((name) => ENCRYPTION_KEY.test(name))) return 'encryption-key';
  if (lasting.some((name) => PASSWORD.test(name))) return 'password';
  return lasting.some((name) => MAYBE_KEY.test(name)) ? 'maybe-key' : undefined;
}

export const isEncryptionKey = (purpose: Purpose | undefined): boolean =>
  purpose === 'storage-key' || purpose === 'encryption-key';

interface SecretReading {
  readonly instance: Instance;
  readonly kind: string;
  readonly name: string;
  /** Undefined if the container reads every entry. */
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

function readingsBy(instance: Instance): SecretReading[] {
  const { container, workload } = instance;
  const volumes = workload.pod.volumes.filter((volume) =>
    container.volumeMounts.some(({ name }) => name === volume.name),
  );
  const wholeSecrets = [
    ...container.envFrom.map(({ secretRef }) => secretRef?.name),
    ...volumes.flatMap(({ secret, projected }) => [
      secret?.secretName,
      ...projected.sources.map((source) => source.secret?.name),
    ]),
  ];
  return [
    ...container.env.flatMap(({ name: variable, valueFrom: { secretKeyRef, configMapKeyRef } }) => {
      const kind = secretKeyRef ? 'Secret' : 'ConfigMap';
      const reference = secretKeyRef ?? configMapKeyRef;
      return reference ? { instance, kind, name: reference.name, key: reference.key, variable } : [];
    }),
    ...wholeSecrets.flatMap((name) => (name ? { instance, kind: 'Secret', name } : [])),
    ...container.envFrom.flatMap(({ configMapRef: map }) =>
      map?.name ? { instance, kind: 'ConfigMap', name: map.name } : [],
    ),
  ];
}

const readingsIn = once((cluster: Cluster): SecretReading[] =>
  cluster.workloads.flatMap((workload) => instancesOf(workload, cluster)).flatMap(readingsBy),
);

type Named = Pick<Resource, 'kind' | 'name' | 'namespace'>;

export function readingsOf({ kind, name, namespace }: Named, cluster: Cluster): SecretReading[] {
  return readingsIn(cluster).filter(
    (reading) =>
      reading.kind === kind && reading.name === name && reading.instance.workload.namespace === namespace,
  );
}

/** Whether the container writes to a volume that outlasts its pod. */
export function keepsData(instance: Instance): boolean {
  return !isJob(instance.workload) && dataMountsOf(instance).some((mount) => !isDisposable(mount));
}

const encrypts = (parameters: StringMap): boolean =>
  Object.entries(parameters).some(
    ([key, value]) => /(encrypt(ed|ion)|luks|^secure)$/i.test(key) && value === 'true',
  );

/** The Secrets that a driver uses to open an encrypted volume. */
function keySecretsOf(resource: Resource): SecretUse[] {
  const isEncrypted =
    (isStorageClass(resource) && encrypts(resource.parameters)) ||
    (isVolume(resource) && encrypts(resource.attributes));
  const opensVolume = ({ at }: SecretUse): boolean => /node-?(stage|publish)/i.test(String(at.at(-1)));
  return isEncrypted ? secretsOfStorage(resource).filter(opensVolume) : [];
}

/** A class may refer to a different Secret for each claim, as in `${pvc.name}`. */
const PLACEHOLDERS = /\$\{[^${}]*\}/g;

/** Finds a class or a volume that is encrypted with the Secret. */
export function encryptedWith({ kind, name, namespace = '' }: Named, cluster: Cluster): Resource | undefined {
  if (kind !== 'Secret') return undefined;
  const fits = (template: string, text: string): boolean =>
    matchesGlob(template.replace(PLACEHOLDERS, '*'), text);
  // A name that is only a placeholder would fit every Secret, so a claim of that class must have this name.
  const isMeant = (template: string, { name: className }: Resource): boolean =>
    template.replace(PLACEHOLDERS, '') !== '' ||
    cluster.claims.some(
      (claim) => claim.name === name && claim.namespace === namespace && claim.className === className,
    );
  return cluster.resources.find((resource) =>
    keySecretsOf(resource).some(
      (use) => fits(use.namespace, namespace) && fits(use.name, name) && isMeant(use.name, resource),
    ),
  );
}
