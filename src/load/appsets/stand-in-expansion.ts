import { asApplication } from '../../../core/argocd/application';
import { STAND_IN, STAND_IN_NOTICE, type StandInMark } from '../../../core/argocd/stand-in';
import { canonical, listAt, mapAt, sameData, textAt, unique, valueAt } from '../../../core/data';
import { InputError, UncheckedError, unlessThrows } from '../../../core/errors';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import type { KubeObject } from '../../../core/kubernetes/object';
import { lookUp } from '../kustomize/places';
import type { Snapshot } from '../tree/snapshot';
import type { ClusterQuery, ExpansionContext, UncheckedGenerator } from './context';
import { isTemplate } from './engine';
import { expandSet, type Expansion } from './expand';
import { NamedClusterSearch } from './named-clusters';
import { sourcePathsOf, type SourcePath } from './source-paths';
import {
  keysReadBy,
  plausibleValue,
  STAND_IN_PARAMETER,
  standInWith,
  valuesOf,
  valuesTestedBy,
  type StandIn,
} from './stand-in';
import { StandInChoice } from './stand-in-choice';

/** What a set's clusters generators gave on one side of a change. The other side starts from it. */
export interface SetClusters {
  /** Whether Git or `destinations` showed all the clusters. */
  readonly isExact: boolean;
  readonly standIns: readonly StandIn[];
  /** The selected Secrets that hide the name of their cluster. */
  readonly unidentified: readonly string[];
  /** The stand-in, if any, and the folders and values files of each Application, by its name. */
  readonly applications: ReadonlyMap<
    string,
    { readonly cluster?: string; readonly paths: readonly string[] }
  >;
}

export interface StandInContext extends ExpansionContext {
  readonly base?: SetClusters;
  /** The URL under which Argo CD reads the set itself from this checkout. */
  readonly ownUrl?: string;
  /** The files of a repository, if they are available without a fetch. */
  snapshotOf(path: SourcePath): Promise<Snapshot | undefined>;
}

interface Generated {
  readonly object: KubeObject;
  readonly standIn?: StandInMark;
}

export interface SetResult {
  readonly applications: readonly Generated[];
  readonly unchecked: readonly UncheckedGenerator[];
  readonly clusters?: SetClusters;
  /** The folders and files that seem to be for a cluster, and that no stand-in reads. */
  readonly unreadPaths?: readonly string[];
}

const NOT_EVALUATED =
  'Git does not show the clusters that the set selects, and its template gives no usable Application for a stand-in cluster.';
const pathsOf = (application: KubeObject): string[] => sourcePathsOf(application).map(({ path }) => path);

const sourcesOf = (object: unknown): unknown[] =>
  [valueAt(object, 'spec.source') ?? [], listAt(object, 'spec.sources')].flat();

/** A label that is a source's Git URL or revision most likely leads back to this checkout. */
function guesser(set: KubeObject, ownUrl?: string): (key: string) => string | undefined {
  const inGit = sourcesOf(mapAt(set, 'spec.template')).filter((source) => !textAt(source, 'chart'));
  const keysIn = (field: string): string[] => keysReadBy(inGit.map((source) => textAt(source, field) ?? ''));
  const [urls, revisions] = [keysIn('repoURL'), keysIn('targetRevision')];
  return (key) => {
    if (urls.includes(key)) return ownUrl;
    return revisions.includes(key) ? 'HEAD' : plausibleValue(key);
  };
}

/** Whether a template's sources may be different for each cluster. */
function dependsOnCluster(set: KubeObject): boolean {
  const generators = canonical(valueAt(set, 'spec.generators'));
  const texts = canonical([sourcesOf(mapAt(set, 'spec.template')), textAt(set, 'spec.templatePatch') ?? '']);
  const parameter = /\{\{[^{}]*\b(name|nameNormalized|server|metadata|values)\b/;
  // A merge, or a generator that has parameters itself, may pass the cluster on to any other parameter.
  const passesItOn = generators.includes('"merge":') || parameter.test(generators);
  return parameter.test(texts) || (passesItOn && isTemplate(texts)) || generators.includes('"template":');
}

/** Git does not store an empty folder. */
function exists(snapshot: Snapshot, path: string): boolean {
  const place = unlessThrows(() => lookUp({ snapshot, path: '.' }, path, () => undefined));
  return place !== undefined && snapshot.below(place.path).length > 0;
}

/** What the sources of an Application lack. An invented address counts, so that it is never fetched. */
async function missingPathOf(object: KubeObject, context: StandInContext): Promise<string | undefined> {
  for (const { repoURL, chart, targetRevision } of asApplication(object).sources) {
    const address = [repoURL, chart, targetRevision].find((text) => text.includes(STAND_IN));
    if (address !== undefined) return address;
  }
  for (const sourcePath of sourcePathsOf(object).filter(({ isOptional }) => !isOptional)) {
    const { path } = sourcePath;
    const snapshot = await context.snapshotOf(sourcePath);
    if (snapshot ? !exists(snapshot, path) : path.includes(STAND_IN)) return path;
  }
  return undefined;
}

/** Marks the Applications of stand-ins, and drops those that only a wrong guess would give. */
async function usableApplications(
  set: KubeObject,
  { applications, standInOf }: Expansion,
  standIns: readonly StandIn[],
  context: StandInContext,
): Promise<Generated[]> {
  const isSourceGuessed = dependsOnCluster(set);
  const atBase = ({ metadata }: KubeObject): { cluster?: string; paths: readonly string[] } | undefined =>
    context.base?.applications.get(metadata.name);
  const generated: Generated[] = applications
    .filter((object) => !standInOf.has(object))
    .map((object) => ({ object }));
  const names = new Set(generated.map(({ object }) => object.metadata.name));
  for (const object of applications) {
    const { name, cluster } = standIns.find((standIn) => standIn.cluster === standInOf.get(object)) ?? {};
    if (name === undefined || cluster === undefined || names.has(object.metadata.name)) continue;
    const old = atBase(object);
    // A new stand-in must not hide that the cluster which had this Application is no longer selected.
    if (old && old.cluster !== cluster) continue;
    if (!NAME_FORMS.object.test(object.metadata.name)) continue;
    const missingPath = isSourceGuessed ? await missingPathOf(object, context) : undefined;
    if (missingPath !== undefined && !old) continue;
    names.add(object.metadata.name);
    generated.push({ object, standIn: { name, cluster, isSourceGuessed, missingPath } });
  }
  // If the sources are new and exist for no cluster, the template is at fault, whichever clusters there are.
  const isMistyped = generated.every(
    ({ object, standIn }) =>
      !standIn ||
      (standIn.missingPath?.includes(STAND_IN) === false &&
        !sameData(atBase(object)?.paths, pathsOf(object))),
  );
  return generated.map(({ object, standIn }) => ({
    object,
    standIn: standIn && isMistyped ? { ...standIn, missingPath: undefined } : standIn,
  }));
}

/** A template may fail for a guessed value and work for every real cluster. */
function unlessGuessFails(error: unknown): undefined {
  if (error instanceof InputError || error instanceof UncheckedError) return undefined;
  throw error;
}

/** Expands a set, with stand-ins for the clusters that Git does not show. Throws what `expandSet` throws. */
export async function expandWithStandIns(set: KubeObject, context: StandInContext): Promise<SetResult> {
  const { base, clusterSecrets, otherSecrets = [] } = context;
  const queries: ClusterQuery[] = [];
  const real = await expandSet(set, { ...context, standIns: (query) => (queries.push(query), []) });
  const choice = new StandInChoice(base?.standIns ?? [], clusterSecrets, otherSecrets);
  const isOpen = ({ isExact }: ClusterQuery): boolean => !isExact && base?.isExact !== true;
  const isExact = !queries.some(isOpen);
  const resultOf = (applications: readonly Generated[], unchecked: SetResult['unchecked']): SetResult => {
    const entries = applications.map(
      ({ object, standIn }) =>
        [object.metadata.name, { cluster: standIn?.cluster, paths: pathsOf(object) }] as const,
    );
    const clusters = {
      isExact,
      standIns: choice.invented,
      unidentified: [...choice.unidentified],
      applications: new Map(entries),
    };
    return { applications, unchecked, clusters: queries.length > 0 ? clusters : undefined };
  };
  const onlyReal = real.applications.map((object) => ({ object }));
  if (queries.length === 0 || (isExact && choice.all.length === 0)) return resultOf(onlyReal, real.unchecked);

  // The local cluster can stand for all others if they get the same sources, which then are rendered only once.
  const isEveryCluster = queries.every(({ requirements }) => requirements.length === 0);
  if (isEveryCluster && choice.all.length === 0 && !dependsOnCluster(set))
    return resultOf(onlyReal, [...real.unchecked, { reason: STAND_IN_NOTICE, isOnlyListed: true }]);

  // If the local cluster stood for all others at the base, it may be the only one that a narrower set still selects.
  const [firstQuery] = queries;
  if (firstQuery && base?.isExact === false && choice.all.length === 0)
    choice.addFor({ ...firstQuery, requirements: [] }, []);

  const open: ExpansionContext['open'] = (url, revision) =>
    `${url} ${revision}`.includes(STAND_IN)
      ? Promise.reject(new UncheckedError(NOT_EVALUATED))
      : context.open(url, revision);
  const [keys, guess] = [keysReadBy(set.spec), guesser(set, context.ownUrl)];
  const search = new NamedClusterSearch(keys, guess);
  if (!isExact) {
    const { onPath, onMergeKeys } = search;
    const standIns: ExpansionContext['standIns'] = (query) => (isOpen(query) ? [search.probe(query)] : []);
    const probing = { ...context, open, standIns, onPath, onMergeKeys, ignoresPostSelectors: true };
    const probed = await expandSet(set, probing).catch(unlessGuessFails);
    await search.search(probed?.applications ?? [], (path) => context.snapshotOf(path));
  }
  const tested = valuesTestedBy(set.spec).map((known) => ({ known }));
  const addFor = (query: ClusterQuery): void => {
    if (isOpen(query)) choice.addFor(query, [...search.clustersFor(query), ...tested]);
  };
  // The generators of a merge have to see each other's stand-ins, and must find them in the same order on each run.
  queries.sort((a, b) => canonical(a).localeCompare(canonical(b), 'en')).forEach(addFor);
  choice.dropNamedIfLeft(base?.unidentified ?? [], queries);
  const standIns: ExpansionContext['standIns'] = (query) =>
    choice
      .selectedBy(query)
      .map((standIn) => ({ ...valuesOf(standIn, keys, guess), [STAND_IN_PARAMETER]: standIn.cluster }));
  const expansion = await expandSet(set, { ...context, open, standIns }).catch(unlessGuessFails);
  if (!expansion) return resultOf(onlyReal, [...real.unchecked, { reason: NOT_EVALUATED }]);

  const applications = await usableApplications(set, expansion, choice.all, context);
  if (expansion.standInOf.size > 0 && !applications.some(({ standIn }) => standIn)) {
    // Next to the local cluster, nothing suggests that there are others.
    const isOnlyListed = applications.length > 0 || (base?.applications.size ?? 0) > 0;

    expansion.unchecked.push({
      reason: NOT_EVALUATED,
      isOnlyListed: isOnlyListed || undefined,
      hidesObjects: true,
    });
  }
  const readPaths = new Set([
    ...applications.flatMap(({ object }) => pathsOf(object)),
    ...[...(base?.applications.values() ?? [])].flatMap(({ paths }) => paths),
  ]);
  const unreadPaths = queries.flatMap((query) =>
    search
      .clustersFor(query)
      .flatMap(({ known, path }) =>
        path && standInWith(known, query.requirements) && !readPaths.has(path) ? path : [],
      ),
  );
  return { ...resultOf(applications, expansion.unchecked), unreadPaths: unique(unreadPaths) };
}
