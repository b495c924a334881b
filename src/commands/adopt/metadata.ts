import { keptAnnotations } from '../../../charts/objects/metadata';
import { COMPARE_OPTIONS, KEEP, splitOptions, SYNC_OPTIONS } from '../../../core/argocd/names';
import { mapAt, textAt, unlessEmpty, valueAt } from '../../../core/data';
import { annotationOf, type KubeObject, type StringMap } from '../../../core/kubernetes/object';
import { afterLast } from '../../../core/text';
import { defined } from './props';

const INSTANCE = 'app.kubernetes.io/instance';
const ARGOCD_INSTANCE = 'argocd.argoproj.io/instance';
const TRACKING_ID = 'argocd.argoproj.io/tracking-id';

/** What kubectl, Argo CD and the API server write on an object for their own use. */
const BOOKKEEPING =
  /^(kubectl\.kubernetes\.io\/last-applied-configuration|kubernetes\.io\/metadata\.name|argocd\.argoproj\.io\/(instance|tracking-id|installation-id|refresh|hydrate)|notified\.notifications\.argoproj\.io)$/;

/** Whether the object was read from a cluster. */
export function isLive(object: KubeObject): boolean {
  return ['uid', 'resourceVersion', 'managedFields'].some((key) => valueAt(object.metadata, key));
}

/** The Application that a tracking mark names. In a file, the instance label is just a label. */
export function trackedBy(object: KubeObject): string | undefined {
  const label = (key: string): string | undefined => textAt(object.metadata, ['labels', key]);
  const mark =
    annotationOf(object, TRACKING_ID)?.split(':')[0] ??
    label(ARGOCD_INSTANCE) ??
    (isLive(object) ? label(INSTANCE) : undefined);
  // Outside Argo CD's own namespace the mark is `namespace_name`.
  return mark && afterLast(mark, '_');
}

/** The labels or annotations that people set. Values are as written, so they need not be text. */
export function userMetadata(object: KubeObject, key: 'labels' | 'annotations'): StringMap {
  const isMark = (name: string): boolean =>
    name === INSTANCE && isLive(object) && textAt(object.metadata, [key, name]) === trackedBy(object);
  const entries = Object.entries(mapAt(object.metadata, key))
    .filter(([name]) => !BOOKKEEPING.test(name) && !isMark(name))
    .map(([name, value]) => [name, value ?? '']);
  return Object.fromEntries(entries) as StringMap;
}

export function omit<T>(map: Readonly<Record<string, T>>, ...keys: string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

export function optionsIn(annotations: StringMap, key: string): string[] {
  return splitOptions(textAt(annotations, [key])).filter(Boolean);
}

/** Without the options that Stowage puts on every class and namespace. `isExact` keeps their order too. */
export function withoutKeepOptions(
  annotations: StringMap,
  isExact: boolean,
  more: readonly string[] = [],
): StringMap {
  const rest = (key: string, derived: readonly string[]): string | undefined => {
    const own = unlessEmpty(optionsIn(annotations, key).filter((option) => !derived.includes(option)))?.join(
      ',',
    );
    const comesBack =
      keptAnnotations(own === undefined ? {} : { [key]: own }, more)[key] === annotations[key];
    return isExact && !comesBack ? annotations[key] : own;
  };
  return defined({
    ...annotations,
    [SYNC_OPTIONS]: rest(SYNC_OPTIONS, [...KEEP, ...more]),
    [COMPARE_OPTIONS]: rest(COMPARE_OPTIONS, ['IgnoreExtraneous']),
  }) as StringMap;
}
