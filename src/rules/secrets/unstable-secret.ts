import { withIgnoredFields } from '../../../core/argocd/ignored';
import type { Detail } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { isWorkload, RANDOM, type Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import { instancesOf, type Instance } from '../containers/instance';
import { isKey, purposeOf } from './names';
import { encryptedWith, entriesOf, isBesideData, keepsData, operatedUser, readingsOf } from './uses';

/** A value that differs from render to render. */
interface Unstable {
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

function unstableValues(resource: Resource, cluster: Cluster): Unstable[] {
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

type Harm = Pick<Detail, 'severity' | 'message'>;

function harmOf({ key, variables, readers }: Unstable, holder: Resource, cluster: Cluster): Harm | undefined {
  const purpose = purposeOf(key, `${holder.name} ${key}`, ...variables);
  const [keepers, encrypted] = [readers.filter(keepsData), encryptedWith(holder, cluster)];
  if (encrypted)
    return {
      message: `The volumes of ${encrypted.target} are encrypted with the old one, and can never be opened again.`,
    };
  if (isKey(purpose)) {
    const isSure = purpose === 'storage-key' || keepers.length > 0 || isBesideData(holder, cluster);
    const user = readers[0] ? `${readers[0].workload.target} has` : 'has been';
    return isSure
      ? { message: `What ${user} encrypted with the old one can never be read again.` }
      : {
          severity: 'warning',
          message:
            'If anything that lasts is encrypted with it, which Git does not tell, that can never be read again.',
        };
  }
  if (purpose === undefined) return undefined;
  const storing = keepers.find(({ program }) => program?.passwords === 'stored');
  if (storing && purpose === 'password')
    return {
      message: `${storing.program?.name} in ${storing.workload.target} keeps the first password with its data, so the data stays and its clients are locked out.`,
    };
  const user = keepers.find(({ program }) => !program?.passwords)?.workload ?? operatedUser(holder, cluster);
  return (
    user && {
      severity: 'warning',
      message: `If ${user.target} keeps the first one with its data or encrypts with it, which Git does not tell, that data is then out of reach.`,
    }
  );
}

function observe(holder: Resource, cluster: Cluster): Observation[] {
  const harms = unstableValues(holder, cluster).flatMap((value) => {
    const harm = harmOf(value, holder, cluster);
    return harm ? { ...harm, key: value.key } : [];
  });
  const worst = harms.find(({ severity }) => severity === undefined) ?? harms[0];
  if (!worst) return [];
  return [
    {
      subject: holder,
      at: ['values'],
      severity: worst.severity,
      message: `${worst.key} of ${holder.target} is new at every render, and each sync overwrites it: under Argo CD, lookup finds nothing. ${worst.message}`,
      hint: "Keep the value in a Secret of your own, and name that in the chart's values. If the chart already runs, copy the value that is in use.",
    },
  ];
}

const observeAll = (cluster: Cluster): Observation[] =>
  cluster.resources.flatMap((resource) =>
    resource.renderedBy && !cluster.isContext(resource) ? observe(resource, cluster) : [],
  );

export const unstableSecret: Rule = {
  id: 'unstable-secret',
  stage: 'check',
  severity: 'error',
  why: "A chart makes a database's password or an encryption key anew at every render, while the data keeps the first. Helm's `lookup` does not help, as it finds nothing under Argo CD. It is a warning where Git does not tell that the data depends on the value. `diff` reports this too.",
  fix: "Bring a Secret of your own, through the chart's `existingSecret` or the like. Or list the Secret's `/data` under `ignoreDifferences`, with the sync option `RespectIgnoreDifferences=true`.",
  cluster: observeAll,
  change: ({ after }) => observeAll(after),
};
