import { asApplication, type Application } from '../../core/argocd/application';
import { IN_CLUSTER, isLocal } from '../../core/argocd/names';
import { trackerNameOf } from '../../core/argocd/tracking';
import { canonical, unique } from '../../core/data';
import { Failure } from '../../core/errors';
import type { Cluster } from '../../core/model/cluster';
import type { ApplicationResource, Resource } from '../../core/model/resource';
import { repoKey } from '../../core/repo-key';
import { suggestion } from '../../core/suggest';
import { listed } from '../../core/text';
import { APPLICATION, CLAIM, KubeApi, reference, type Reference } from '../load/live/api';
import type { AccessOptions, Clusters } from '../load/live/connect';
import { ignoring } from '../load/live/errors';
import { findContext } from '../load/live/kubeconfig';
import type { ArgocdInstance } from '../load/sources/argocd-instance';
import { excuseOffline } from '../load/sources/rendering';
import { excuseGuesses } from '../load/sources/stand-ins';
import type { Move, Situation } from './move';

/** A cluster of the repository, before its charts are rendered. */
interface Candidate {
  readonly instance: ArgocdInstance;
  readonly cluster: Cluster;
  /** A sentence on why the context may be another cluster. Set if it lacks half of the Applications or more. */
  readonly whyUnlikely?: string;
}

export type FoundSituation = Situation & Omit<Candidate, 'cluster'>;

export const RIGHT_CONTEXT =
  'Name the context of the cluster that this repository deploys to with --context.';

const nameOf = ({ cluster }: Candidate): string => cluster.facts.name || IN_CLUSTER.name;

/** Where an Application of the repository is in the cluster. */
export function applicationReference(
  { object, name, owner, generatedBy }: Resource,
  home: Cluster,
): Reference {
  const inherited = (owner ?? generatedBy?.owner)?.destinationNamespace;
  return reference(APPLICATION, name, object.metadata.namespace || inherited || home.facts.argocd.namespace);
}

/** The fields that tell an Application from one of the same name in another cluster. No move changes them. */
export function sourcesOf({ sources }: Application): string {
  return canonical(
    sources.map(({ repoURL, chart, path, targetRevision, helm }) => [
      repoKey(repoURL),
      chart || [path ?? '', targetRevision || 'HEAD'],
      helm.valueFiles,
    ]),
  );
}

function applicationsOf({ instance, cluster }: Candidate): ApplicationResource[] {
  const lineages = instance.nodes.flatMap((node) =>
    node.resource.cluster === cluster.facts.name ? node.lineage : [],
  );
  return unique(lineages, (node) => node).flatMap(({ isSet, resource }) =>
    isSet ? [] : (resource as ApplicationResource),
  );
}

function isRemote({ instance, cluster: { facts } }: Candidate): boolean {
  return facts.name !== instance.home || !isLocal(facts.argocd.destination);
}

/**
 * The candidates that have a live Application which no better match has. Generated and hand-written roots may share a
 * cluster.
 */
async function bestMatches(candidates: readonly Candidate[], argocd: KubeApi): Promise<Candidate[]> {
  const namespaces = candidates.flatMap((candidate) =>
    applicationsOf(candidate).map((each) => applicationReference(each, candidate.cluster).metadata.namespace),
  );
  const lists = unique(namespaces).map((namespace) =>
    argocd.list(APPLICATION, (object) => sourcesOf(asApplication(object)), namespace),
  );
  const live = new Set((await Promise.all(lists)).flat());
  const scored = candidates.map((candidate) => {
    const declared = applicationsOf(candidate).map(sourcesOf);
    const found = declared.filter((sources) => live.has(sources));
    const score = 2 * found.length - declared.length;
    const whyUnlikely = `It has only ${found.length} of the ${declared.length} Applications of ${nameOf(candidate)}.`;
    return { candidate: { ...candidate, whyUnlikely: score > 0 ? undefined : whyUnlikely }, found, score };
  });
  return scored.flatMap(({ candidate, found, score }) => {
    // A central Argo CD has the Applications of all its destinations.
    const better = isRemote(candidate) ? [] : scored.filter((other) => other.score > score);
    const explained = new Set(better.flatMap((other) => other.found));
    return found.some((sources) => !explained.has(sources)) ? candidate : [];
  });
}

/** Whether a claim in the context belongs to an Application that syncs to another cluster. */
async function isAnotherDestination(
  { instance, cluster }: Candidate,
  others: readonly Candidate[],
  destination: KubeApi,
): Promise<boolean> {
  const own = new Set(applicationsOf({ instance, cluster }).map(({ name }) => name));
  const foreign = new Set(others.flatMap(applicationsOf).map(({ name }) => name));
  for (const { name, namespace } of cluster.claims) {
    const claim = await destination.get(reference(CLAIM, name, namespace)).catch(ignoring(403));
    const tracker = claim && trackerNameOf(claim);
    if (tracker && (own.has(tracker) || foreign.has(tracker))) return !own.has(tracker);
  }
  return false;
}

async function rendered(candidate: Candidate): Promise<Candidate> {
  const { instance, cluster } = candidate;
  const { helm } = instance.loader.renderers;
  const whole = excuseGuesses(await helm.render(cluster, cluster.releases));
  return { ...candidate, cluster: excuseOffline(whole, helm.tools.options) };
}

async function open({
  context,
  argocdContext,
  kubeconfig,
}: AccessOptions): Promise<Clusters & { isRemote: boolean }> {
  const target = findContext(kubeconfig, context);
  const home = argocdContext === undefined ? target : findContext(kubeconfig, argocdContext);
  const destination = await KubeApi.open(target);
  const argocd = home.name === target.name ? destination : await KubeApi.open(home);
  return { destination, argocd, isRemote: home.server !== target.server };
}

function wrongCluster(context: string, reason: string, all: readonly Candidate[]): Failure {
  const elsewhere = all.some(isRemote)
    ? ' If its Argo CD runs in another cluster, name the context of that one with --argocd-context.'
    : '';
  return new Failure(`The context ${context} is the wrong cluster: ${reason}`, RIGHT_CONTEXT + elsewhere);
}

/** Finds out which of the repository's clusters the context points at, and renders only that one. */
export async function findSituation(
  move: Move,
  instances: readonly ArgocdInstance[],
  options: AccessOptions & { readonly cluster?: string },
): Promise<FoundSituation> {
  const all = instances.flatMap((instance) =>
    instance.clusterNames.map((name): Candidate => ({ instance, cluster: instance.clusterOf(name) })),
  );
  const { context, cluster: name } = options;
  const isNamed = (candidate: Candidate): boolean => name === undefined || nameOf(candidate) === name;
  if (name !== undefined && !all.some(isNamed))
    throw new Failure(`There is no cluster ${name}.`, suggestion(name, all.map(nameOf)));

  const { isRemote: hasOtherArgocd, ...live } = await open(options);
  const placed = all.filter((candidate) => isRemote(candidate) === hasOtherArgocd);
  const matches = await bestMatches(placed, live.argocd);
  if (matches.length === 0)
    throw wrongCluster(options.argocdContext ?? context, 'it has no Application of this repository.', all);
  const possible: Candidate[] = [];
  for (const candidate of await Promise.all(matches.filter(isNamed).map(rendered)))
    if (!hasOtherArgocd || !(await isAnotherDestination(candidate, all, live.destination)))
      possible.push(candidate);
  const concerned = possible.filter(({ cluster }) => move.concerns(cluster));
  const [chosen, other] = concerned.length > 0 ? concerned : possible.slice(0, 1);
  const meant = all.filter((candidate) => isNamed(candidate) && move.concerns(candidate.cluster));
  if (!chosen || (concerned.length === 0 && meant.length > 0)) {
    const names = listed(unique(meant.map(nameOf))) || name || 'another cluster';
    throw wrongCluster(context, `its Applications are not those that this repository has for ${names}.`, all);
  }
  if (other)
    throw new Failure(
      `The context ${context} may be any of several clusters of this repository: ${listed(concerned.map(nameOf))}.`,
      'Say which it is with --cluster, or give only its roots with --root.',
    );
  const { instance, cluster: desired, whyUnlikely } = chosen;
  const home = desired.facts.name === instance.home ? desired : instance.clusterOf(instance.home);
  const hasFile = (path: string): boolean => instance.loader.rootSet.tree().has(path);
  return { desired, home, live, instance, hasFile, whyUnlikely };
}
