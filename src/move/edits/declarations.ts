import { isList, textAt, valueAt } from '../../../core/data';
import { groupKindOf, isKubeObject, type KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import { NotEditable, type Place } from '../../edit/draft';
import { describeObject } from './instructions';

/** The objects in these documents, also those in a `List`. */
export function objectsIn(places: readonly Place[]): Place[] {
  return places
    .flatMap((place) => (isList(valueAt(place.data, 'items')) ? place.at('items').items : [place]))
    .filter(({ data }) => isKubeObject(data));
}

export const objectAt = ({ data }: Place): KubeObject => data as KubeObject;
export const nameAt = ({ data }: Place): string => textAt(data, 'metadata.name') ?? '';

export function isOfKind(place: Place, { object }: Resource): boolean {
  const { group, kind } = groupKindOf(objectAt(place));
  return kind === object.kind && group === groupKindOf(object).group;
}

/** Picks the object's declaration among the candidates with its kind and name. Undefined if there is none. */
export function pickDeclaration<T>(
  candidates: readonly T[],
  resource: Resource,
  namespaceOf: (candidate: T) => string | undefined,
): T | undefined {
  const { namespace } = resource.object.metadata;
  const [only, other] =
    candidates.length > 1
      ? candidates.filter((candidate) => namespaceOf(candidate) === namespace)
      : candidates;
  if (other) throw new NotEditable(`${describeObject(resource)} is declared more than once.`);
  return only;
}
