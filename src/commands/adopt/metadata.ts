import { keptAnnotations } from '../../../charts/objects/metadata';
import { COMPARE_OPTIONS, KEEP, splitOptions, SYNC_OPTIONS } from '../../../core/argocd/names';
import { INSTANCE_LABEL, isLive, trackerNameOf } from '../../../core/argocd/tracking';
import { mapAt, textAt, unlessEmpty } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { defined } from './props';

/** What kubectl, Argo CD and the API server write on an object for their own use. */
const BOOKKEEPING =
  /^(kubectl\.kubernetes\.io\/last-applied-configuration|kubernetes\.io\/metadata\.name|argocd\.argoproj\.io\/(instance|tracking-id|installation-id|refresh|hydrate)|notified\.notifications\.argoproj\.io)$/;

/** The labels or annotations that people set. Values are as written, so they need not be text. */
export function userMetadata(object: KubeObject, key: 'labels' | 'annotations'): StringMap {
  const isMark = (name: string): boolean =>
    name === INSTANCE_LABEL &&
    isLive(object) &&
    textAt(object.metadata, [key, name]) === trackerNameOf(object);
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
