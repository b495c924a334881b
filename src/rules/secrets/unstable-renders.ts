import { hookOf } from '../../../core/argocd/hooks';
import { withIgnoredFields } from '../../../core/argocd/ignored';
import { findPath } from '../../../core/data';
import type { Severity } from '../../../core/finding';
import { holdsVolumes } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import { isWorkload, RANDOM, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { instancesOf, type Instance } from '../containers/instance';
import { claimSetsOf } from '../data/reclaim';
import { encryptedWith, entriesOf, isBesideData, isKey, keepsData, purposeOf, readingsOf } from './uses';

/** A value that differs from render to render. */
interface UnstableValue {
  readonly key: string;
  /** The variables that get it. */
  readonly variables: readonly string[];
  readonly readers: readonly Instance[];
}

const isRandom = (value: unknown): boolean => typeof value === 'string' && value.includes(RANDOM);

/** Under RespectIgnoreDifferences, Argo CD leaves an ignored entry as the first sync made it. */
function overwrittenKeys({ object, namespace, owner }: Resource): string[] {
  const entries = entriesOf(object);
  const keys = Object.keys(entries).filter((key) => isRandom(entries[key]));
  if (keys.length === 0 || !owner) return keys;
  const first = Object.fromEntries(keys.map((key) => [key, '']));
  const sent = withIgnoredFields({ ...object, data: first }, object, namespace, owner.object);
  return keys.filter((key) => isRandom(entriesOf(sent)[key]));
}

function unstableValues(resource: Resource, cluster: Cluster): UnstableValue[] {
  if (isWorkload(resource))
    return resource.containers.flatMap((container) =>
      container.env
        .filter(({ value }) => isRandom(value))
        .map(({ name }) => ({
          key: name,
          variables: [],
          readers: instancesOf(resource, cluster).filter((instance) => instance.container === container),
        })),
    );
  if (resource.kind !== 'Secret' && resource.kind !== 'ConfigMap') return [];
  return overwrittenKeys(resource).map((key) => {
    const readings = readingsOf(resource, cluster).filter((reading) => (reading.key ?? key) === key);
    const variables = readings.flatMap(({ variable }) => variable ?? []);
    return { key, variables, readers: readings.map(({ instance }) => instance) };
  });
}

/** Finds a custom resource that has claims and names the Secret in its spec. */
function operatedUser({ kind, name, namespace }: Resource, cluster: Cluster): Resource | undefined {
  const namesIt = ({ object }: Resource): boolean =>
    findPath(object.spec, (scalar) => scalar === name)?.some((step) => /secret/i.test(String(step))) ?? false;
  if (kind !== 'Secret') return undefined;
  return cluster.resources.find(
    (user) => user.namespace === namespace && claimSetsOf(user, cluster).length > 0 && namesIt(user),
  );
}

function harmOf(value: UnstableValue, holder: Resource, cluster: Cluster): [Severity, string] | undefined {
  const { key, variables, readers } = value;
  const encrypted = encryptedWith(holder, cluster);
  if (encrypted)
    return [
      'error',
      `The volumes of ${encrypted.target} are encrypted with the old one, and can never be opened again.`,
    ];
  const purpose = purposeOf(key, `${holder.name} ${key}`, ...variables);
  if (purpose === undefined) return undefined;
  const keepers = readers.filter(keepsData);
  if (isKey(purpose)) {
    const user = readers[0] ? `${readers[0].workload.target} has` : 'has been';
    if (purpose === 'storage-key' || keepers.length > 0 || isBesideData(holder, cluster))
      return ['error', `What ${user} encrypted with the old one can never be read again.`];
    const harm =
      'If anything that lasts is encrypted with it, which Git does not tell, that can never be read again.';
    return ['warning', harm];
  }
  const database = keepers.find(({ program }) => program?.passwords === 'stored');
  if (database && purpose === 'password') {
    const harm = `${database.program?.name} in ${database.workload.target} keeps the first password with its data, so the data stays and its clients are locked out.`;
    return ['error', harm];
  }
  const user = keepers.find(({ program }) => !program?.passwords)?.workload ?? operatedUser(holder, cluster);
  const harm = `If ${user?.target} keeps the first one with its data or encrypts with it, which Git does not tell, that data is then out of reach.`;
  return user && ['warning', harm];
}

/** An object gets one finding, for the worst of its values. */
function observe(subject: Resource, cluster: Cluster): Observation | [] {
  const observations = unstableValues(subject, cluster).flatMap((value) => {
    const [severity, harm] = harmOf(value, subject, cluster) ?? [];
    const message = `${value.key} of ${subject.target} is new at every render, and each sync overwrites it: under Argo CD, lookup finds nothing. ${harm}`;
    const hint =
      "Keep the value in a Secret of your own, and name that in the chart's values. If the chart already runs, copy the value that is in use.";
    return harm ? { subject, at: ['values'], severity, message, hint } : [];
  });
  return observations.find(({ severity }) => severity === 'error') ?? observations[0] ?? [];
}

const unstableSecrets = (cluster: Cluster): Observation[] =>
  cluster.resources.flatMap((resource) =>
    resource.renderedBy && !cluster.isContext(resource) ? observe(resource, cluster) : [],
  );

/** A hook with a new name for each run is a known idiom, and harmless unless it holds data. */
function unstableObjects(resources: readonly Resource[]): Observation[] {
  return resources.flatMap((resource) => {
    const holdsData = resource.hasUnstableIdentity && holdsVolumes(resource.object);
    if (!resource.hasUnstableIdentity || (!holdsData && hookOf(resource.object))) return [];
    const message = `The identity of ${resource.target} depends on the clock, on chance or on the commit. Whenever Argo CD renders the chart anew, it takes this for another object${holdsData ? ', which starts empty' : ''}.`;
    const hint =
      "Give it a fixed name through the chart's values. If it already runs, use the name that it has in the cluster now: under any other, the old one is pruned.";
    return { subject: resource, message, hint };
  });
}

export const unstableSecret = defineRule('unstable-secret', 'check', {
  why: "A chart makes a database's password or an encryption key anew at every render, while the data keeps the first. Helm's `lookup` does not help, as it finds nothing under Argo CD. It is a warning where Git does not tell that the data depends on the value. `diff` reports this too.",
  fix: "Bring a Secret of your own, through the chart's `existingSecret` or the like. Or list the Secret's `/data` under `ignoreDifferences`, with the sync option `RespectIgnoreDifferences=true`.",
  cluster: unstableSecrets,
  change: ({ after }) => unstableSecrets(after),
});

export const unstableName = defineRule('unstable-name', 'check', {
  why: "An object's name, namespace or presence depends on the clock or on chance, or that of one with data on `$ARGOCD_APP_REVISION`. Argo CD renders a chart anew at least daily, prunes the old object and makes another: a claim then starts empty. `diff` reports this too.",
  fix: "Set the name in the chart's values, or switch the object off and bring your own.",
  cluster: ({ resources }) => unstableObjects(resources),
  change: ({ after }) => unstableObjects(after.resources.filter((resource) => !after.isContext(resource))),
});
