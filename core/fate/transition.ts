import { asApplication, isArgocd } from '../argocd/application';
import { hookOf, isActiveHook } from '../argocd/hooks';
import { syncOptionsOf } from '../argocd/names';
import { asProject, permitsDestination, permitsKind, type Project } from '../argocd/project';
import type { ArgocdSettings } from '../argocd/settings';
import type { StandInMark } from '../argocd/stand-in';
import { cached, canonical, compareText, sameData } from '../data';
import { asCrd } from '../kubernetes/crd';
import { normalPath } from '../kubernetes/normal-form';
import { groupKindOf, isDefaultClass, KINDS, type GroupKind, type KubeObject } from '../kubernetes/object';

/** An object, with its effective namespace and the Application or ApplicationSet that manages it. */
export interface ManagedObject {
  readonly object: KubeObject;
  /** Undefined for a cluster-scoped object. */
  readonly namespace?: string;
  readonly owner?: ManagedObject;
  readonly generatedBy?: ManagedObject;
  /** Set on an Application for a cluster that Git does not show. */
  readonly standIn?: StandInMark;
  /** For an Application that names its cluster: the server of that cluster, if Git shows it. */
  readonly namedServer?: string;
  /** True for a root if Git does not show what applies it. It counts as deleted when it leaves Git. */
  readonly hasUnseenOwner?: boolean;
}

/** The versions of something before and after a change. At least one of the two is set. */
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

/** A key that is equal for two manifests of the same object in the cluster. */
export function identityOf({ object, namespace }: ManagedObject): string {
  return keyOf(groupKindOf(object), namespace, object.metadata.name);
}

export function isChanged({ before, after }: Pair<ManagedObject>): boolean {
  return !sameData(before?.object, after?.object);
}

const identityWithOwner = (resource: ManagedObject): string =>
  `${identityOf(resource)} ${resource.owner && identityOf(resource.owner)}`;

/**
 * Pairs each object before the change with itself after it. If several Applications sync one object, Git does not show
 * which of them tracks it, so the copy that the change removes counts, or else the copy that it alters. If one Application
 * has several copies, the last copy counts, as in Argo CD.
 */
export function pairObjects<T extends ManagedObject>(
  before: readonly T[],
  after: readonly T[],
  key: (resource: T) => string = identityOf,
): Pair<T>[] {
  const pairs = pairUp(before, after, key);
  const isUnique = (side: keyof Pair<T>, objects: readonly T[]): boolean =>
    pairs.filter((pair) => pair[side]).length === objects.length;
  if (isUnique('before', before) && isUnique('after', after)) return pairs;
  const byOwner = pairUp(before, after, identityWithOwner);
  const gone = byOwner.filter((pair) => !pair.after);
  const altered = inBoth(byOwner).filter(isChanged);
  return pairUp(
    [...before, ...[...altered, ...gone].flatMap((pair) => pair.before ?? [])],
    [...after, ...altered.map((pair) => pair.after)],
    key,
  );
}

/** Whether an object is a root that nothing prunes, and so stays in the cluster when its file leaves Git. */
const isUnprunedRoot = ({ object, owner, generatedBy, hasUnseenOwner }: ManagedObject): boolean =>
  !owner && !generatedBy && (!hasUnseenOwner || syncOptionsOf(object).includes('Prune=false'));

/** Whether this change leads to a sync. A changed hook starts no automated sync, but a person may sync for it. */
function startsSync(pair: Pair<ManagedObject>): boolean {
  const { owner } = latest(pair);
  const isManual = owner !== undefined && !asApplication(owner.object).automated;
  const isCompared = [pair.before, pair.after].some((side) => side && !isActiveHook(side.object));
  const isSkipped = pair.after && hookOf(pair.after.object)?.isSkipped;
  return (isManual || (isCompared && !isSkipped)) && isChanged(pair);
}

/** What a project denies about an object: its kind, its destination, both or neither. */
function denialsOf(
  project: Project | undefined,
  application: ManagedObject,
  resource: ManagedObject,
): string[] {
  if (!project) return [];
  const { object, namespace } = resource;
  const { destination } = asApplication(application.object);
  const kind = groupKindOf(object);
  const allowsKind = permitsKind(project, kind, object.metadata.name, namespace !== undefined);
  const allowsPlace =
    namespace === undefined ||
    permitsDestination(project, destination, namespace, application.standIn) !== false;
  return [
    ...(allowsKind ? [] : [canonical(kind)]),
    ...(allowsPlace ? [] : [canonical([destination, namespace])]),
  ];
}

/** All the objects of a cluster before and after a change, and how they depend on each other. */
export class Transition<T extends ManagedObject = ManagedObject> {
  public readonly pairs: readonly Pair<T>[];
  private readonly byIdentity: ReadonlyMap<string, Pair<T>>;
  private readonly roots: readonly ManagedObject[];
  private readonly crds = new Map<string, Pair<T>>();
  private readonly projects = new Map<string, Pair<T>>();
  private readonly oldDenials = new Map<string, string[]>();
  /** The Applications that lose their last object, and the Applications that sync because of the change. */
  private readonly emptied: ReadonlySet<string>;
  private readonly changed: ReadonlySet<string>;

  public constructor(
    before: readonly T[],
    after: readonly T[],
    public readonly versions: Versions,
    public readonly settings: Required<Pair<ArgocdSettings>> = { before: {}, after: {} },
  ) {
    this.pairs = pairObjects(before, after);
    this.byIdentity = new Map(this.pairs.map((pair) => [identityOf(latest(pair)), pair]));
    this.roots = after.filter(
      (resource) => isUnprunedRoot(resource) && isArgocd(resource.object, 'Application'),
    );
    for (const pair of this.pairs) {
      const { object } = latest(pair);
      if (isArgocd(object, 'AppProject')) this.projects.set(object.metadata.name, pair);
      if (object.kind === KINDS.crd.kind) this.crds.set(keyOf(asCrd(object).defines, undefined, ''), pair);
    }
    const owners = (objects: readonly (T | undefined)[]): Set<string> =>
      new Set(objects.flatMap((resource) => (resource?.owner ? identityOf(resource.owner) : [])));
    const nonEmpty = owners(after.filter(({ object }) => !isActiveHook(object)));
    this.emptied = new Set([...owners(before)].filter((owner) => !nonEmpty.has(owner)));
    this.changed = owners(this.pairs.filter(startsSync).flatMap((pair) => [pair.before, pair.after]));
  }

  public pairOf(placed: ManagedObject): Pair<T> | undefined {
    return this.byIdentity.get(identityOf(placed));
  }

  /** The Application after the change. A renamed root stays in the cluster, and behaves as the root with the new name does. */
  public successorOf(application: ManagedObject): ManagedObject | undefined {
    const folderOf = ({ object }: ManagedObject): unknown =>
      asApplication(object).sources.map(({ path }) => path && normalPath(path));
    const isRenamed = (resource: ManagedObject): boolean =>
      isUnprunedRoot(application) && sameData(folderOf(resource), folderOf(application));
    return this.pairOf(application)?.after ?? this.roots.find(isRenamed);
  }

  public changesOwner(before: ManagedObject | undefined, { owner }: ManagedObject): boolean {
    if (!before?.owner || !owner) return false;
    return identityOf(this.successorOf(before.owner) ?? before.owner) !== identityOf(owner);
  }

  /** The Namespace and the CRD that an object cannot outlive. */
  public containersOf({ object, namespace }: ManagedObject): Pair<T>[] {
    const namespacePair = namespace ? this.find(KINDS.namespace, namespace) : undefined;
    return [namespacePair, this.crdOf(object)].filter((pair) => pair !== undefined);
  }

  public crdOf(object: KubeObject): Pair<T> | undefined {
    return this.crds.get(keyOf(groupKindOf(object), undefined, ''));
  }

  /** The Application's AppProject after the change. Undefined if the project is managed elsewhere. */
  public projectOf(application: ManagedObject): Project | undefined {
    const pair = this.projects.get(asApplication(application.object).project);
    return pair && asProject(latest(pair).object);
  }

  /**
   * Whether the AppProject allows the object. Unknown counts as allowed, so that no deletion is overlooked. So does what
   * the Application was denied before the change: either the project in the cluster differs, or it will be repaired.
   */
  public permits(application: ManagedObject, resource: ManagedObject): boolean {
    const denials = denialsOf(this.projectOf(application), application, resource);
    if (denials.length === 0) return true;
    const oldOwner = this.pairOf(resource)?.before?.owner ?? application;
    const oldDenials = cached(this.oldDenials, identityOf(oldOwner), () => this.oldDenialsOf(oldOwner));
    return denials.every((denial) => oldDenials.includes(denial));
  }

  private oldDenialsOf(application: ManagedObject): string[] {
    return this.pairs.flatMap(({ before }) => {
      if (!before?.owner || identityOf(before.owner) !== identityOf(application)) return [];
      const project = this.projects.get(asApplication(before.owner.object).project)?.before;
      return denialsOf(project && asProject(project.object), before.owner, before);
    });
  }

  /** A cluster-scoped object. Undefined if it is managed elsewhere. */
  public find(kind: GroupKind, name: string): Pair<T> | undefined {
    return this.byIdentity.get(keyOf(kind, undefined, name));
  }

  /** The default class before the change, if Git has exactly one. */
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
