import { syncOptionsOf } from '../argocd/names';
import { asApplication, isArgocd } from '../argocd/application';
import { hookOf } from '../argocd/hooks';
import { asProject, permitsDestination, permitsKind, type Project } from '../argocd/project';
import { compareText, sameData } from '../data';
import { asCrd } from '../kubernetes/crd';
import { groupKindOf, isDefaultClass, KINDS, type GroupKind, type KubeObject } from '../kubernetes/object';

/** An object in its place. */
export interface ManagedObject {
  readonly object: KubeObject;
  /** Where it really goes. Undefined for one that is cluster-scoped. */
  readonly namespace?: string;
  /** The Application that syncs it. */
  readonly owner?: ManagedObject;
  /** The ApplicationSet that makes it. */
  readonly generatedBy?: ManagedObject;
  /** A root of somebody's repository. Git does not tell who applies it, so it counts as deleted when it leaves. */
  readonly hasUnseenOwner?: boolean;
}

/** The same thing before and after. At least one of the two is there. */
export interface Pair<T> {
  readonly before?: T;
  readonly after?: T;
}

export interface Versions {
  readonly argocd: string;
  readonly kubernetes: string;
}

export function latest<T>({ before, after }: Pair<T>): T {
  return (after ?? before) as T;
}

export function inBoth<T>(pairs: readonly Pair<T>[]): Required<Pair<T>>[] {
  return pairs.flatMap(({ before, after }) => (before && after ? { before, after } : []));
}

export function pairUp<T>(before: readonly T[], after: readonly T[], key: (item: T) => string): Pair<T>[] {
  const pairs = new Map<string, Pair<T>>(before.map((item) => [key(item), { before: item }]));
  for (const item of after) pairs.set(key(item), { ...pairs.get(key(item)), after: item });
  return [...pairs].sort(([a], [b]) => compareText(a, b)).map(([, pair]) => pair);
}

const keyOf = ({ group, kind }: GroupKind, namespace: string | undefined, name: string): string =>
  [group, kind, namespace, name].join('/');

/** Equal for what is one object in the cluster. */
export function identityOf({ object, namespace }: ManagedObject): string {
  return keyOf(groupKindOf(object), namespace, object.metadata.name);
}

export function isChanged({ before, after }: Pair<ManagedObject>): boolean {
  return !sameData(before?.object, after?.object);
}

const holdingOf = (resource: ManagedObject): string =>
  `${identityOf(resource)} ${resource.owner && identityOf(resource.owner)}`;

/**
 * Of an object that several Applications sync, the copy counts that the change takes away or else alters, since Git
 * does not tell whose mark the live object bears. Of one Application's copies, Argo CD takes the last.
 */
export function pairObjects<T extends ManagedObject>(
  before: readonly T[],
  after: readonly T[],
  key: (resource: T) => string = identityOf,
): Pair<T>[] {
  const pairs = pairUp(before, after, key);
  const isUnique = (side: keyof Pair<T>, all: readonly T[]): boolean =>
    pairs.filter((pair) => pair[side]).length === all.length;
  if (isUnique('before', before) && isUnique('after', after)) return pairs;
  const held = pairUp(before, after, holdingOf);
  const [gone, altered] = [held.filter((pair) => !pair.after), inBoth(held).filter(isChanged)];
  return pairUp(
    [...before, ...[...altered, ...gone].flatMap((pair) => pair.before ?? [])],
    [...after, ...altered.map((pair) => pair.after)],
    key,
  );
}

/** A root that nothing prunes, so it stays in the cluster when its file leaves Git. */
const isLastingRoot = ({ object, owner, generatedBy, hasUnseenOwner }: ManagedObject): boolean =>
  !owner && !generatedBy && (!hasUnseenOwner || syncOptionsOf(object).includes('Prune=false'));

/** Hooks never make an Application OutOfSync, so only a person syncs for their sake. */
function startsSync(pair: Pair<ManagedObject>): boolean {
  const { owner } = latest(pair);
  const isManual = owner !== undefined && !asApplication(owner.object).automated;
  const isCompared = [pair.before, pair.after].some(
    (resource) => resource && hookOf(resource.object)?.isSkipped !== false,
  );
  const isSkipped = pair.after && hookOf(pair.after.object)?.isSkipped;
  return (isManual || (isCompared && !isSkipped)) && isChanged(pair);
}

/** All the objects of a cluster before and after a change, and how they depend on each other. */
export class Transition<T extends ManagedObject = ManagedObject> {
  public readonly pairs: readonly Pair<T>[];
  private readonly byIdentity: ReadonlyMap<string, Pair<T>>;
  private readonly roots: readonly ManagedObject[];
  private readonly crds = new Map<string, Pair<T>>();
  private readonly projects = new Map<string, Pair<T>>();
  /** The Applications that had objects and have none, and those of which an object changes. */
  private readonly emptied: ReadonlySet<string>;
  private readonly changed: ReadonlySet<string>;

  public constructor(
    before: readonly T[],
    after: readonly T[],
    public readonly versions: Versions,
  ) {
    this.pairs = pairObjects(before, after);
    this.byIdentity = new Map(this.pairs.map((pair) => [identityOf(latest(pair)), pair]));
    this.roots = after.filter(
      (resource) => isLastingRoot(resource) && isArgocd(resource.object, 'Application'),
    );
    for (const pair of this.pairs) {
      const { object } = latest(pair);
      if (isArgocd(object, 'AppProject')) this.projects.set(object.metadata.name, pair);
      if (object.kind === KINDS.crd.kind) this.crds.set(keyOf(asCrd(object).defines, undefined, ''), pair);
    }
    const owners = (all: readonly (T | undefined)[]): Set<string> =>
      new Set(all.flatMap((resource) => (resource?.owner ? identityOf(resource.owner) : [])));
    const filled = owners(after.filter(({ object }) => hookOf(object)?.isSkipped !== false));
    this.emptied = new Set([...owners(before)].filter((one) => !filled.has(one)));
    this.changed = owners(this.pairs.filter(startsSync).flatMap((pair) => [pair.before, pair.after]));
  }

  public pairOf(placed: ManagedObject): Pair<T> | undefined {
    return this.byIdentity.get(identityOf(placed));
  }

  /** An Application after the change. A root that is renamed stays in the cluster, and goes on as the new one does. */
  public successorOf(application: ManagedObject): ManagedObject | undefined {
    const folderOf = ({ object }: ManagedObject): unknown =>
      asApplication(object).sources.map(({ path }) => path);
    const isHeir = (resource: ManagedObject): boolean =>
      isLastingRoot(application) && sameData(folderOf(resource), folderOf(application));
    return this.pairOf(application)?.after ?? this.roots.find(isHeir);
  }

  /** The Namespace and the CRD that an object cannot outlive. */
  public containersOf({ object, namespace }: ManagedObject): Pair<T>[] {
    const home = namespace ? this.byIdentity.get(keyOf(KINDS.namespace, undefined, namespace)) : undefined;
    return [home, this.crdOf(object)].filter((pair) => pair !== undefined);
  }

  public crdOf(object: KubeObject): Pair<T> | undefined {
    return this.crds.get(keyOf(groupKindOf(object), undefined, ''));
  }

  /** As it is once the change has synced. Undefined for one that is managed elsewhere. */
  public projectOf(application: ManagedObject): Project | undefined {
    const pair = this.projects.get(asApplication(application.object).project);
    return pair && asProject(latest(pair).object);
  }

  /** What is unknown counts as permitted, so that a deletion is never overlooked. */
  public permits(application: ManagedObject, { object, namespace }: ManagedObject): boolean {
    const project = this.projectOf(application);
    if (project === undefined) return true;
    const { destination } = asApplication(application.object);
    return (
      permitsKind(project, groupKindOf(object), object.metadata.name, namespace !== undefined) &&
      (namespace === undefined || permitsDestination(project, destination, namespace) !== false)
    );
  }

  /** A class as it is once the change has synced. Undefined for one that is managed elsewhere. */
  public storageClass(name: string): KubeObject | undefined {
    return this.byIdentity.get(keyOf(KINDS.storageClass, undefined, name))?.after?.object;
  }

  public oldVolume(name: string): KubeObject | undefined {
    return this.byIdentity.get(keyOf({ group: '', kind: 'PersistentVolume' }, undefined, name))?.before
      ?.object;
  }

  /** The class that claims without one were given, if that is certain. */
  public oldDefaultClass(): string | undefined {
    const [only, other] = this.pairs.flatMap(({ before }) =>
      before?.object.kind === KINDS.storageClass.kind && isDefaultClass(before.object) ? before : [],
    );
    return other ? undefined : only?.object.metadata.name;
  }

  public isSyncing(application: ManagedObject): boolean {
    return this.changed.has(identityOf(application));
  }

  public isEmptied(application: ManagedObject): boolean {
    return this.emptied.has(identityOf(application));
  }
}
