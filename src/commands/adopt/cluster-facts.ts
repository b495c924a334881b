import { driverOf } from '../../../charts/drivers/lookup';
import type { Application } from '../../../core/argocd/application';
import { IN_CLUSTER, isLocal, type Destination } from '../../../core/argocd/names';
import { canonical, groupBy, sameData, textAt, unique, valueAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { DEFAULT_KUBELET_DIR, type ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isStorageClass, type ApplicationResource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { atLeast } from '../../../core/versions';
import { omit, stated } from './cluster-file';
import type { Input, StowageApplication } from './input';
import { kubeletKeyOf } from '../../../charts/drivers/driver';

/* Which cluster the file is for, and what the input tells of it. */

/** Where the cluster's Applications live, what they deploy to, and how their names start. */
export type Placement = Omit<ClusterFacts['argocd'], 'version'>;

/** One text for one cluster. Only Argo CD knows which name goes with which URL, the built-in cluster aside. */
export function clusterKey(destination: Destination): string {
  if (isLocal(destination)) return IN_CLUSTER.name;
  return destination.server?.replace(/\/$/, '') ?? destination.name ?? '';
}

export const isTemplate = (text: string): boolean => /\{\{|\$\{/.test(text);

/** Names that no component can have: Stowage's own, and those that a cluster file ignores. */
export const isReserved = (name: string): boolean => /^(default$|storage-|x-)/.test(name);

const asDestination = (text: string): Destination =>
  text.includes('://') ? { server: text } : { name: text };
const defaultPrefix = (name: string, destination: Destination): string =>
  isLocal(destination) ? '' : `${name}-`;

function commonest<T>(items: readonly T[]): T | undefined {
  return [...groupBy(items, canonical).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function chooseKey(applications: readonly Application[], wanted?: string): string | undefined {
  const all = unique(applications.map(({ destination }) => clusterKey(destination)));
  const keys = all.filter((key) => key !== '' && !isTemplate(key));
  if (wanted !== undefined) {
    const key = clusterKey(asDestination(wanted));
    if (keys.length === 0 || keys.includes(key)) return key;
    throw new Failure(`No Application to adopt has the destination ${wanted}.`, suggestion(wanted, keys));
  }
  if (keys.length <= 1) return keys[0];
  throw new Failure(
    `The input has Applications for ${keys.length} destinations: ${keys.join(', ')}.`,
    'A cluster file is for one. Choose it with --destination, and name only the classes and namespaces that it has.',
  );
}

interface Choice {
  readonly placement: Placement;
  readonly stowageApplications: readonly StowageApplication[];
  /** Undefined when no Application tells. */
  readonly key?: string;
}

/** `deploying` deploy a chart or a class. Throws a Failure when the cluster is the user's to choose. */
export function chooseCluster(
  deploying: ApplicationResource[],
  input: Input,
  { name: cluster, argocd }: ClusterFacts,
  wanted?: string,
): Choice {
  const stowages = input.stowageApplications;
  // The root always deploys to Argo CD's own cluster, so it says nothing about the destination.
  const children = stowages.filter(({ role }) => role !== 'root');
  const all = [...deploying, ...children];
  const key = chooseKey(all, wanted);
  const here = all.filter(({ destination }) => clusterKey(destination) === key);
  const prefixes = children.filter((child) => here.includes(child)).map(({ prefix }) => prefix);
  const own = stowages.filter((stowage) => here.length === all.length || prefixes.includes(stowage.prefix));
  const roots = own.filter(({ role }) => role === 'root');
  const paths = unique(roots.map(({ sources }) => sources[0]?.path));
  if (paths.length > 1)
    throw new Failure(`The input holds several clusters: ${paths.join(', ')}.`, 'Name the folder of one.');

  const fallback = key === undefined ? (roots[0] ?? argocd).destination : asDestination(key);
  const destination = commonest(here.map((application) => application.destination)) ?? fallback;
  const homes = [...here, ...own].flatMap(({ object }) => textAt(object.metadata, 'namespace') || []);
  // The usual prefix is kept where the names have it already. Any other would rename them.
  const usual = argocd.namePrefix || defaultPrefix(cluster, destination);
  const hasUsual = here.every(({ name }) => name.startsWith(usual) && !isReserved(name.slice(usual.length)));
  const namePrefix = own[0]?.prefix ?? (hasUsual ? usual : '');
  const placement = { namespace: commonest(homes) ?? argocd.namespace, destination, namePrefix };
  return { key, placement, stowageApplications: unique(own, ({ role }) => role) };
}

/** The kubelet directory, where every driver that takes one is given the same. */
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

export function observedFacts(
  input: Input,
  facts: ClusterFacts,
  releases: Release[],
  placement: Placement,
): ClusterFacts {
  const builtinClasses = facts.builtinClasses.map((builtin) => {
    const found = input.resources.filter(isStorageClass).find(({ name }) => name === builtin.name);
    const isChanged = found && found.isDefault !== (builtin.default ?? false);
    return isChanged ? { ...builtin, default: !builtin.default } : builtin;
  });
  const kubeletDir = sharedKubeletDir(releases) ?? facts.kubeletDir;
  return { ...facts, kubeletDir, builtinClasses, argocd: { ...facts.argocd, ...placement } };
}

/** The keys of the cluster file that lead from `assumed` to `facts`. `givenPrefix` is that of the defaults. */
export function factsConfig(facts: ClusterFacts, assumed: ClusterFacts, givenPrefix?: string): Data {
  const changed = (now: object, before: object): Data =>
    Object.fromEntries(
      Object.entries(now).filter(([key, value]) => !sameData(value, valueAt(before, [key]))),
    );
  const namePrefix = givenPrefix ?? defaultPrefix(facts.name, facts.argocd.destination);
  const argocd = changed(facts.argocd, { ...assumed.argocd, namePrefix });
  return stated({ ...omit(changed(facts, assumed), 'argocd'), argocd }) ?? {};
}
