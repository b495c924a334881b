import { kubeletKeyOf } from '../../../charts/drivers/driver';
import { driverOf } from '../../../charts/drivers/lookup';
import { IN_CLUSTER, isLocal, type Destination } from '../../../core/argocd/names';
import { canonical, groupBy, sameData, textAt, unique, valueAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { DEFAULT_KUBELET_DIR, type ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isStorageClass, type ApplicationResource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { atLeast } from '../../../core/versions';
import { compact, omit, pickBy } from './cluster-file';
import type { Input } from './input';

/* Chooses the cluster that the file is for, and reads its facts from the input. */

/** Where the cluster's Applications live, what they deploy to, and how their names start. */
export type Placement = Omit<ClusterFacts['argocd'], 'version'>;

interface ChosenCluster extends Pick<Input, 'stowageApplications'> {
  readonly placement: Placement;
  /** Its `clusterKey`, or undefined when no Application sets a destination. */
  readonly key?: string;
  readonly isHere: (application: ApplicationResource) => boolean;
}

/** Identifies a cluster. Except for the in-cluster destination, only Argo CD knows which name goes with which URL. */
export function clusterKey(destination: Destination): string {
  if (isLocal(destination)) return IN_CLUSTER.name;
  return destination.server?.replace(/\/$/, '') ?? destination.name ?? '';
}

export const isTemplate = (text: string): boolean => /\{\{|\$\{/.test(text);

/** No component can have one of Stowage's own names, or a name that a cluster file ignores. */
export const isReserved = (name: string): boolean => /^(default$|storage-|x-)/.test(name);

const asDestination = (text: string): Destination =>
  text.includes('://') ? { server: text } : { name: text };
const defaultPrefix = (name: string, target: Destination): string => (isLocal(target) ? '' : `${name}-`);

function commonest<T>(items: readonly T[]): T | undefined {
  return [...groupBy(items, canonical).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function chooseKey(applications: readonly ApplicationResource[], chosen?: string): string | undefined {
  const written = unique(applications.map(({ destination }) => clusterKey(destination)));
  const keys = written.filter((key) => key !== '' && !isTemplate(key));
  if (chosen !== undefined) {
    const key = clusterKey(asDestination(chosen));
    if (keys.length === 0 || keys.includes(key)) return key;
    throw new Failure(`No Application to adopt has the destination ${chosen}.`, suggestion(chosen, keys));
  }
  if (keys.length <= 1) return keys[0];
  throw new Failure(
    `The input has Applications for ${keys.length} destinations: ${keys.join(', ')}.`,
    'A cluster file is for one cluster. Choose it with --destination, and name only the classes and namespaces that it has.',
  );
}

/** `deploying` are the Applications that deploy a chart or a class. Throws a Failure when the user has to choose. */
export function chooseCluster(deploying: ApplicationResource[], input: Input): ChosenCluster {
  const { name: cluster, argocd } = input.facts;
  // The root always deploys to Argo CD's own cluster, so it says nothing about the destination.
  const children = input.stowageApplications.filter(({ role }) => role !== 'root');
  const applications = [...deploying, ...children];
  const key = chooseKey(applications, input.options.destination);
  const isHere = ({ destination }: ApplicationResource): boolean => clusterKey(destination) === key;
  const here = applications.filter(isHere);
  const prefixes = children.filter(isHere).map(({ prefix }) => prefix);
  const isAlone = applications.every(isHere);
  const stowages = input.stowageApplications.filter(({ prefix }) => isAlone || prefixes.includes(prefix));
  const roots = stowages.filter(({ role }) => role === 'root');
  const paths = unique(roots.map(({ sources }) => sources[0]?.path));
  if (paths.length > 1)
    throw new Failure(`The input holds several clusters: ${paths.join(', ')}.`, 'Name the folder of one.');

  const fallback = key === undefined ? (roots[0] ?? argocd).destination : asDestination(key);
  const destination = commonest(here.map((application) => application.destination)) ?? fallback;
  const namespaces = [...here, ...stowages].flatMap(
    ({ object }) => textAt(object.metadata, 'namespace') || [],
  );
  // The usual prefix is kept where the names have it already. Any other prefix would rename them.
  const usual = argocd.namePrefix || defaultPrefix(cluster, destination);
  const hasUsual = here.every(({ name }) => name.startsWith(usual) && !isReserved(name.slice(usual.length)));
  const namePrefix = stowages[0]?.prefix ?? (hasUsual ? usual : '');
  const placement = { namespace: commonest(namespaces) ?? argocd.namespace, destination, namePrefix };
  return { key, isHere, placement, stowageApplications: unique(stowages, ({ role }) => role) };
}

/** The kubelet directory, if all drivers that need it are given the same directory. */
function sharedKubeletDir(releases: readonly Release[]): string | undefined {
  const directories = releases.flatMap((release) => {
    const { version, values } = release.installation;
    const key = kubeletKeyOf(driverOf(release)?.chart, version);
    return key ? [atLeast(version, key.since) ? textAt(values, key.path) : undefined] : [];
  });
  const [directory = '', ...others] = unique(directories);
  const isShared = others.length === 0 && /^\/.*[^/]$/.test(directory);
  return isShared && directory !== DEFAULT_KUBELET_DIR ? directory : undefined;
}

/** The assumed facts, corrected by what the input shows. */
export function observedFacts(input: Input, releases: Release[], placement: Placement): ClusterFacts {
  const { facts, resources } = input;
  const builtinClasses = facts.builtinClasses.map((builtin) => {
    const actual = resources.filter(isStorageClass).find(({ name }) => name === builtin.name);
    const isChanged = actual && actual.isDefault !== (builtin.default ?? false);
    return isChanged ? { ...builtin, default: !builtin.default } : builtin;
  });
  const kubeletDir = sharedKubeletDir(releases) ?? facts.kubeletDir;
  return { ...facts, kubeletDir, builtinClasses, argocd: { ...facts.argocd, ...placement } };
}

/** The keys of the cluster file that turn `assumed` into `facts`. `inheritedPrefix` comes from `defaults`. */
export function factsConfig(facts: ClusterFacts, assumed: ClusterFacts, inheritedPrefix?: string): Data {
  const changed = (after: object, before: object): Data =>
    pickBy({ ...after }, (value, key) => !sameData(value, valueAt(before, [key])));
  const namePrefix = inheritedPrefix ?? defaultPrefix(facts.name, facts.argocd.destination);
  const argocd = changed(facts.argocd, { ...assumed.argocd, namePrefix });
  return compact({ ...omit(changed(facts, assumed), 'argocd'), argocd }) ?? {};
}
