import { hookOf } from '../../../core/argocd/hooks';
import { withIgnoredFields } from '../../../core/argocd/ignored';
import { findPath, sameData } from '../../../core/data';
import type { Severity } from '../../../core/finding';
import { holdsVolumes } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isWorkload, RANDOM, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { instancesOf, type Instance } from '../containers/instance';
import { sharesApplicationWithData } from '../data/data-at-risk';
import { claimSetsOf } from '../data/reclaim';
import { encryptedWith, entriesOf, isEncryptionKey, keepsData, purposeOf, readingsOf } from './uses';

interface UnstableValue {
  readonly key: string;
  /** The environment variables that are set from this value. */
  readonly variables: readonly string[];
  readonly readers: readonly Instance[];
}

const isRandom = (value: unknown): boolean => typeof value === 'string' && value.includes(RANDOM);

/** Under RespectIgnoreDifferences, an ignored entry keeps its value from the first sync. */
function overwrittenKeys({ object, namespace, owner }: Resource): string[] {
  const entries = entriesOf(object);
  const keys = Object.keys(entries).filter((key) => isRandom(entries[key]));
  if (keys.length === 0 || !owner) return keys;
  const liveData = Object.fromEntries(keys.map((key) => [key, '']));
  const applied = withIgnoredFields({ ...object, data: liveData }, object, namespace, owner.object);
  return keys.filter((key) => isRandom(entriesOf(applied)[key]));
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
    const readings = readingsOf(resource, cluster).filter(
      (reading) => reading.key === undefined || reading.key === key,
    );
    const variables = readings.flatMap(({ variable }) => variable ?? []);
    return { key, variables, readers: readings.map(({ instance }) => instance) };
  });
}

/** Finds a custom resource that has claims and refers to the Secret in its spec. */
function customResourceUsing({ kind, name, namespace }: Resource, cluster: Cluster): Resource | undefined {
  const refersToSecret = ({ object }: Resource): boolean =>
    findPath(object.spec, (scalar) => scalar === name)?.some((step) => /secret/i.test(String(step))) ?? false;
  if (kind !== 'Secret') return undefined;
  return cluster.resources.find(
    (user) => user.namespace === namespace && claimSetsOf(user, cluster).length > 0 && refersToSecret(user),
  );
}

function harmOf(value: UnstableValue, holder: Resource, cluster: Cluster): [Severity, string] | undefined {
  const { key, variables, readers } = value;
  const encrypted = encryptedWith(holder, cluster);
  if (encrypted)
    return ['error', `The volumes of ${encrypted.target} need the old value, and can never be opened again.`];
  const purpose = purposeOf(key, `${holder.name} ${key}`, ...variables);
  if (purpose === undefined) return undefined;
  const statefulReaders = readers.filter(keepsData);
  if (isEncryptionKey(purpose)) {
    const harm = readers[0]
      ? `What ${readers[0].workload.target} has encrypted with the old value can never be read again.`
      : 'Data that was encrypted with the old value can never be read again.';
    if (purpose === 'storage-key' || statefulReaders.length > 0 || sharesApplicationWithData(holder, cluster))
      return ['error', harm];
    return ['warning', `Git does not show whether any persistent data is encrypted with it. ${harm}`];
  }
  const database = statefulReaders.find(({ program }) => program?.passwords === 'stored');
  if (database && purpose === 'password') {
    const harm = `${database.program?.name} in ${database.workload.target} keeps the first password with its data, so the data stays and its clients are locked out.`;
    return ['error', harm];
  }
  const unknownReader = statefulReaders.find(({ program }) => !program?.passwords);
  const user = unknownReader?.workload ?? customResourceUsing(holder, cluster);
  if (!user) return undefined;
  const harm = `If ${user.target} stores the first value with its data or encrypts with it, that data becomes inaccessible. Git does not show whether it does.`;
  return ['warning', harm];
}

/** An object gets one finding, for the worst of its values. */
function observe(subject: Resource, cluster: Cluster): Observation | [] {
  const observations = unstableValues(subject, cluster).flatMap((value) => {
    const [severity, harm] = harmOf(value, subject, cluster) ?? [];
    const message = `${value.key} of ${subject.target} is new at every render, and each sync overwrites it. Helm's lookup function cannot read the existing value under Argo CD. ${harm}`;
    const hint =
      "Keep the value in a Secret of your own, and refer to that Secret in the chart's values. If the chart already runs, copy the value that is in use.";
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
    if (!resource.hasUnstableIdentity) return [];
    const holdsData = holdsVolumes(resource.object);
    if (!holdsData && hookOf(resource.object)) return [];
    const message = `The identity of ${resource.target} depends on the time, a random value or the commit. Each time Argo CD renders the chart, it treats this as a new object${holdsData ? ', which starts empty' : ''}.`;
    const hint =
      "Give it a fixed name through the chart's values. If it already runs, use the name that it has in the cluster now: under any other name, the existing object is pruned.";
    return { subject: resource, message, hint };
  });
}

/** Whether the change makes Argo CD sync an Application whose random values have not been applied again so far. */
function startsSync({ owner }: Resource, comparison: Comparison): boolean {
  const { before, after } = comparison.pairOf(owner);
  if (!before || !after || !isApplication(before) || !isApplication(after)) return true;
  // Self-healing syncs whenever the cached render expires, which it does daily.
  if (before.automated?.selfHeal) return false;
  if (comparison.transition.isSyncing(after)) return true;
  // A new source is rendered anew, and automated sync acts on the random values that then differ.
  const [oldSources, newSources] = [before, after].map(({ sources }) =>
    sources.map(({ written }) => written),
  );
  const { automated } = after;
  return (
    automated !== undefined && (automated.selfHeal || !before.automated || !sameData(oldSources, newSources))
  );
}

/** An error that the base had too stays one only if this change starts the sync that does the harm. */
function blamedOnChange(
  observations: readonly Observation[],
  comparison: Comparison,
  observeOld: (resource: Resource) => Observation[],
  isSetOff: (resource: Resource) => boolean,
): Observation[] {
  return observations.map((observation) => {
    const subject = observation.subject as Resource;
    const { before } = comparison.pairOf(subject);
    const isOld = before && observeOld(before).some(({ severity }) => severity !== 'warning');
    if (!isOld || isSetOff(subject)) return observation;
    const message = `${observation.message} That was so before this change.`;
    return { ...observation, severity: 'warning', message };
  });
}

export const unstableSecret = defineRule('unstable-secret', 'check', {
  why: "A chart generates a new database password or encryption key at every render, but the stored data still needs the first value. Helm's `lookup` does not help, because it cannot read the cluster under Argo CD. It is a warning if Git does not show that the data depends on the value. In `diff` it is an error when the change brings the random value or starts the sync that replaces it, and a warning when nothing syncs or self-healing has been replacing it all along.",
  fix: "Bring a Secret of your own, through the chart's `existingSecret` or the like. Or list the Secret's `/data` under `ignoreDifferences`, with the sync option `RespectIgnoreDifferences=true`.",
  cluster: unstableSecrets,
  change: (comparison) =>
    blamedOnChange(
      unstableSecrets(comparison.after),
      comparison,
      (old) => [observe(old, comparison.before)].flat(),
      (holder) => startsSync(holder, comparison),
    ),
});

export const unstableName = defineRule('unstable-name', 'check', {
  why: "An object's name, namespace or presence depends on the time or on a random value. For an object that holds data, a dependence on `$ARGOCD_APP_REVISION` counts too. Argo CD renders a chart again at least daily, prunes the old object and creates another: a claim then starts empty. In `diff`, such a name that the base had too is an error only if the object holds data and the change starts a sync.",
  fix: "Set the name in the chart's values, or switch the object off and bring your own.",
  cluster: ({ resources }) => unstableObjects(resources),
  change(comparison) {
    const { after, transition } = comparison;
    const observations = unstableObjects(after.resources.filter((resource) => !after.isContext(resource)));
    const replacesData = (resource: Resource): boolean =>
      holdsVolumes(resource.object) &&
      (startsSync(resource, comparison) ||
        (resource.owner !== undefined && transition.isSyncing(resource.owner)));
    return blamedOnChange(observations, comparison, (old) => unstableObjects([old]), replacesData);
  },
});
