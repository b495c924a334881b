/* Custom resources that stand for a bucket, a database or the like at a cloud provider. */
import { firstMerge } from '../../core/advice';
import { textAt, valueAt, type PathLike } from '../../core/data';
import { annotationOf, groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import type { DataKind, DataLoss, FindObjects } from './data-kind';

/**
 * The kinds that hold data, by what they stand for. Each is `Kind`, or `service/Kind` where only one service's kind of that
 * name holds data. The service is the first label of the API group.
 */
export type KindsByNoun = Readonly<Record<string, string>>;

/** An operator that deletes what its resources stand for when they are deleted. */
export interface CloudOperator {
  readonly name: string;
  manages(object: KubeObject): boolean;
  readonly kinds: KindsByNoun;
  /** The fields that may hold the name at the provider. The first that is set counts. */
  readonly nameFields: readonly PathLike[];
  /** The fields with a name that people know it by, where the provider has an id of its own for it. */
  readonly labelFields?: readonly string[];
  /** The setting with which the operator leaves the data alone, if the object has one. */
  orphanedBy(object: KubeObject, find: FindObjects): string | undefined;
  /** How to give the object that setting, such as `sets spec.deletionPolicy to Orphan`. */
  howToOrphan(object: KubeObject): string;
  /** Why a new object does not take over what the provider already has under its name, as a clause. */
  whyNotAdopted?(object: KubeObject): string | undefined;
  /** The flags with which a deletion is refused. */
  readonly protections?: readonly string[];
  /** The flag with which the operator empties a bucket that the provider would otherwise refuse to delete. */
  readonly force?: { readonly name: string; isOn(object: KubeObject): boolean };
  /** The flag with which a database is deleted without a last snapshot, and the fields that name that snapshot. */
  readonly finalSnapshot?: { readonly skippedBy: string; readonly nameFields: readonly string[] };
}

/** These are named after their object unless a field says otherwise. Others may get an id from the provider. */
const NAMED_BY_OBJECT = ['bucket', 'topic'];

export const serviceOf = (object: KubeObject): string => groupKindOf(object).group.split('.')[0] ?? '';

/** An annotation of the object's Namespace, if that is in Git. */
export function namespaceAnnotation(object: KubeObject, key: string, find: FindObjects): string | undefined {
  const namespace = find('Namespace').find(({ metadata }) => metadata.name === object.metadata.namespace);
  return namespace && annotationOf(namespace, key);
}

const firstText = (object: KubeObject, fields: readonly PathLike[]): string | undefined =>
  fields.map((field) => textAt(object, field)).find(Boolean);

function protectionOf(object: KubeObject, { protections = [] }: CloudOperator): string | undefined {
  return protections.find((field) => valueAt(object, field) === true);
}

function describeDeletion(object: KubeObject, operator: CloudOperator, noun: string, thing: string): string {
  const { name, force, finalSnapshot } = operator;
  if (force?.isOn(object)) return `With ${force.name}, ${name} empties and deletes ${thing}.`;
  if (noun === 'bucket')
    return `${name} deletes ${thing}. If the provider refuses that for a bucket with objects, ${name} keeps trying until it is empty, and that cannot be called off.`;
  const deletion = `${name} deletes ${thing}, with all its data.`;
  if (!finalSnapshot) return deletion;
  if (valueAt(object, finalSnapshot.skippedBy) === true) return `${deletion} No final snapshot is taken.`;
  const snapshot = firstText(object, finalSnapshot.nameFields);
  return snapshot
    ? `${deletion} The final snapshot ${snapshot} would have to be restored by hand.`
    : deletion;
}

function lossOf(object: KubeObject, find: FindObjects, operator: CloudOperator, noun: string): DataLoss {
  const statedName = firstText(object, operator.nameFields);
  const label = firstText(object, operator.labelFields ?? []);
  const thing = `the ${noun} ${label ?? statedName ?? object.metadata.name}${label && statedName && label !== statedName ? ` (${statedName})` : ''}`;
  const name = statedName ?? (NAMED_BY_OBJECT.includes(noun) ? (label ?? object.metadata.name) : undefined);
  const external = { label: thing, name, whyNotAdopted: operator.whyNotAdopted?.(object) };
  const orphanedBy = operator.orphanedBy(object, find);
  if (orphanedBy) {
    const text = `With ${orphanedBy}, ${operator.name} leaves ${thing} and its data in place.`;
    const safeWay = `To go on managing ${thing}, give the new resource the same name at the provider. Otherwise delete it there once nothing needs it.`;
    return { text, isKept: true, external, safeWay };
  }
  const safeWay = `Keep it under its name and namespace. To move it or let go of it and keep ${thing}, ${firstMerge(operator.howToOrphan(object))}.`;
  const protection = protectionOf(object, operator);
  if (!protection) return { text: describeDeletion(object, operator, noun, thing), external, safeWay };
  const text = `With ${protection}, the deletion of ${thing} is refused. Its data stays, and the sync may fail or wait until the protection is lifted.`;
  return { text, isKept: true, external, safeWay };
}

/** While one setting keeps the data, the others expose nothing. */
function exposuresOf(
  object: KubeObject,
  find: FindObjects,
  operator: CloudOperator,
  noun: string,
): Record<string, boolean> {
  const { force, finalSnapshot } = operator;
  const { isKept = false } = lossOf(object, find, operator, noun);
  const skipsSnapshot = finalSnapshot !== undefined && valueAt(object, finalSnapshot.skippedBy) === true;
  return {
    [`${force?.name} erases what it holds`]: !isKept && force?.isOn(object) === true,
    'no final snapshot is taken': !isKept && skipsSnapshot,
  };
}

/** Returns the `matchKind` of an operator's system. */
export function cloudKinds(operator: CloudOperator): (object: KubeObject) => DataKind | undefined {
  const nouns = new Map(
    Object.entries(operator.kinds).flatMap(([noun, kinds]) =>
      kinds.split(/\s+/).map((kind) => [kind, noun] as const),
    ),
  );
  return (object) => {
    if (!operator.manages(object)) return undefined;
    const noun = nouns.get(`${serviceOf(object)}/${object.kind}`) ?? nouns.get(object.kind);
    if (noun === undefined) return undefined;
    return {
      ...groupKindOf(object),
      loss: (resource, find) => lossOf(resource, find, operator, noun),
      exposures: (resource, find) => exposuresOf(resource, find, operator, noun),
    };
  };
}
