import { isList, sameData, valueAt, withValue, type Path } from '../data';
import { groupKindOf, type KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { asApplication } from './application';

const entries = read.list(
  read.shape({
    group: read.text,
    kind: read.text,
    name: read.text,
    namespace: read.text,
    jsonPointers: read.texts,
    jqPathExpressions: read.texts,
  }),
);

const EACH = '[]';
const PLAIN_JQ = /^(\.\w+\??|\[\d*\]\??)+$/;

const pointerSteps = (pointer: string): Path =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

function restored(live: KubeObject, wanted: KubeObject, path: Path): KubeObject {
  const each = path.indexOf(EACH);
  if (each === -1) {
    const value = valueAt(live, path);
    return path.length === 0 || sameData(value, valueAt(wanted, path))
      ? wanted
      : withValue(wanted, path, value);
  }
  const list = valueAt(wanted, path.slice(0, each));
  return isList(list)
    ? list.reduce<KubeObject>((all, _, index) => restored(live, all, path.with(each, index)), wanted)
    : wanted;
}

/** What Argo CD sends: under RespectIgnoreDifferences an ignored field keeps its live value. */
export function withIgnoredFields(
  live: KubeObject,
  wanted: KubeObject,
  namespace: string | undefined,
  application: KubeObject,
): KubeObject {
  if (!asApplication(application).syncOptions.includes('RespectIgnoreDifferences=true')) return wanted;
  const { group, kind } = groupKindOf(wanted);
  return entries(valueAt(application, 'spec.ignoreDifferences'))
    .filter((one) => ['*', group].includes(one.group) && ['*', kind].includes(one.kind))
    .filter((one) => ['', wanted.metadata.name].includes(one.name) && ['', namespace].includes(one.namespace))
    .flatMap(({ jsonPointers, jqPathExpressions }) => [
      ...jsonPointers.map(pointerSteps),
      ...jqPathExpressions
        .filter((jqPathExpression) => PLAIN_JQ.test(jqPathExpression))
        .map((jqPathExpression) => jqPathExpression.match(/\w+|\[\]/g) ?? []),
    ])
    .reduce((all, path) => restored(live, all, path), wanted);
}
