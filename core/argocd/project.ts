import { matchesGlob } from '../glob';
import type { GroupKind, KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { IN_CLUSTER, type Destination } from './names';
import { isGuessed, STAND_IN, type StandInMark } from './stand-in';

/* What an AppProject permits, by Argo CD's own rules of matching. */

const kinds = read.list(read.shape({ group: read.text, kind: read.text, name: read.text }));

const spec = read.shape({
  sourceRepos: read.texts,
  destinations: read.list(read.shape({ name: read.text, server: read.text, namespace: read.text })),
  clusterResourceWhitelist: kinds,
  clusterResourceBlacklist: kinds,
  namespaceResourceWhitelist: read.optional(kinds),
  namespaceResourceBlacklist: kinds,
});

export type Project = ReturnType<typeof spec> & { readonly name: string };

export const asProject = read.once((object: KubeObject): Project => ({
  ...spec(object.spec),
  name: object.metadata.name,
}));

/** A repository's URL as Argo CD compares it. A trailing slash stays, because it makes a difference to Argo CD. */
export function normalizeRepo(url: string): string {
  const lowerCaseUrl = url
    .trim()
    .toLowerCase()
    .replace(/\.git$/, '');
  return /^[^/@]+@[^/]+:/.test(lowerCaseUrl) && !lowerCaseUrl.includes('://')
    ? lowerCaseUrl.replace(':', '/')
    : lowerCaseUrl.replace(/^ssh:\/\//, '');
}

const isDenial = (pattern: string): boolean => pattern.startsWith('!');

/** `!pattern` matches whatever `pattern` does not. */
function matches(pattern: string, text: string, options?: { stopAtSlash: boolean }): boolean {
  return isDenial(pattern)
    ? !matchesGlob(pattern.slice(1), text, options)
    : pattern === '*' || matchesGlob(pattern, text, options);
}

export function permitsRepo({ sourceRepos }: Project, url: string): boolean {
  const isMatch = (entry: string): boolean => {
    const pattern = isDenial(entry) ? `!${normalizeRepo(entry.slice(1))}` : normalizeRepo(entry);
    return matches(pattern, normalizeRepo(url), { stopAtSlash: true });
  };
  return sourceRepos.some(isMatch) && sourceRepos.filter(isDenial).every(isMatch);
}

/** Undefined if the answer depends on which cluster name belongs to which server, which only Argo CD knows. */
export function permitsDestination(
  { destinations }: Project,
  destination: Destination,
  namespace: string,
  standIn?: StandInMark,
): boolean | undefined {
  // A stand-in is taken to be a cluster that the project allows.
  if (standIn && [standIn.name, STAND_IN].some((guess) => namespace.includes(guess))) return true;
  if (isGuessed(destination, standIn))
    return destinations.some((entry) => matches(entry.namespace, namespace));
  // A plugin may fill in the namespace.
  if (/[$<]/.test(namespace)) return undefined;
  const isBuiltIn = destination.name === IN_CLUSTER.name || destination.server === IN_CLUSTER.server;
  const cluster: Destination = isBuiltIn ? IN_CLUSTER : destination;
  let [isAllowed, mayBeAllowed, mayBeDenied] = [false, false, false];
  for (const entry of destinations) {
    const [byName, byServer] = (['name', 'server'] as const).map((key) => {
      if (entry[key] === '' || entry[key] === '*') return entry[key] === '*';
      return cluster[key] ? matches(entry[key], cluster[key]) : undefined;
    });
    const inNamespace = matches(entry.namespace, namespace);
    if (inNamespace && (byName || byServer)) {
      isAllowed = true;
      continue;
    }
    mayBeAllowed ||= inNamespace && (byName === undefined || byServer === undefined);
    // `!namespace` denies only in an entry with a server. With only a cluster name, it just allows the other
    // namespaces.
    const denials = [
      isDenial(entry.name) && (byName === undefined ? undefined : !byName),
      isDenial(entry.server) && inNamespace && (byServer === undefined ? undefined : !byServer),
      isDenial(entry.namespace) && !inNamespace && byServer,
    ];
    if (denials.includes(true)) return false;
    mayBeDenied ||= denials.includes(undefined);
  }
  if (!isAllowed) return mayBeAllowed ? undefined : false;
  return mayBeDenied ? undefined : true;
}

export function permitsKind(
  project: Project,
  { group, kind }: GroupKind,
  name: string,
  isNamespaced: boolean,
): boolean {
  const [allowed, denied] = isNamespaced
    ? [project.namespaceResourceWhitelist, project.namespaceResourceBlacklist]
    : [project.clusterResourceWhitelist, project.clusterResourceBlacklist];
  const fits = (entry: (typeof denied)[number]): boolean =>
    matchesGlob(entry.group, group) &&
    matchesGlob(entry.kind, kind) &&
    (isNamespaced || matchesGlob(entry.name || '*', name));
  return (allowed?.some(fits) ?? true) && !denied.some(fits);
}
