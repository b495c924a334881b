import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import { SYSTEMS } from '.';
import type { DataKind } from './data-kind';
import { unknownKind } from './unknown-kind';

const KINDS = new Map(
  SYSTEMS.flatMap(({ kinds = [] }) => kinds).map((one) => [`${one.group}/${one.kind}`, one]),
);

export function dataKindOf(object: KubeObject): DataKind | undefined {
  const { group, kind } = groupKindOf(object);
  return KINDS.get(`${group}/${kind}`) ?? unknownKind(object);
}
