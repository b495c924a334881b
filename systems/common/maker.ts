import { textAt } from '../../core/data';
import type { GroupKind, KubeObject } from '../../core/kubernetes/object';

/** An object that a controller creates, and that is therefore not in Git. */
export interface MadeObject {
  readonly kind: string;
  /** A glob, if the controller decides on a part of the name. */
  readonly name: string;
  /** By default the namespace of the resource that it is made from. `*` stands for any. */
  readonly namespace?: string;
  /** Whether it stays when that resource is deleted. */
  readonly outlivesMaker?: boolean;
  /** Whether it is a copy of what a vault outside the cluster keeps. */
  readonly isFromVault?: boolean;
}

/** A custom resource from which a controller creates objects that others refer to by name. */
export interface Maker extends GroupKind {
  makes(object: KubeObject): MadeObject[];
}

/** The Secret that the first of these fields names. Without any of them, it is named after the resource. */
export function secretNamedBy(object: KubeObject, ...fields: string[]): MadeObject {
  const name = fields.map((field) => textAt(object, field)).find(Boolean);
  return { kind: 'Secret', name: name ?? object.metadata.name };
}

/** An unknown kind with such a name is taken to make one Secret, whose name is in one of the usual fields. */
export function madeByUnknownKind(object: KubeObject): MadeObject[] {
  return /Secret$|^Certificate$/.test(object.kind)
    ? [secretNamedBy(object, 'spec.target.name', 'spec.destination.name', 'spec.secretName')]
    : [];
}
