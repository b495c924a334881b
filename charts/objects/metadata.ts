import {
  COMPARE_OPTIONS,
  KEEP,
  optionName,
  splitOptions,
  SYNC_OPTIONS,
  SYNC_WAVE,
} from '../../core/argocd/names';
import { mergeValues, unique, unlessEmpty, type Data } from '../../core/data';
import type { KubeObject, StringMap } from '../../core/kubernetes/object';
import { FIRST_WAVES } from '../plan/order';

/**
 * The sync waves under the root. Those of the components, the extras and the classes follow from plan/order.ts.
 * Volumes bind without their driver, so they sync with the first components, whose pods may mount them.
 */
export const WAVES = {
  projects: -2,
  namespaces: -1,
  volumes: 0,
  backups: FIRST_WAVES.classes,
  ...FIRST_WAVES,
} as const;

export const inWave = (wave: number): StringMap => ({ [SYNC_WAVE]: String(wave) });

export interface Labelled {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

/** Adds the user's own maps to an object. On the way through cdk8s's typed classes they would lose their nulls. */
export function withUserMaps(
  object: KubeObject,
  { labels, annotations }: Labelled,
  more: Data = {},
): KubeObject {
  const metadata = { labels: unlessEmpty(labels), annotations: unlessEmpty(annotations) };
  return mergeValues(object, { ...more, metadata }) as KubeObject;
}

/** Merges Stowage's sync options with the user's. If both set an option, the user's value wins. */
export function combineOptions(derived: readonly string[], stated: readonly string[] = []): string[] {
  const overridden = stated.map(optionName);
  return unique([...derived.filter((option) => !overridden.includes(optionName(option))), ...stated]);
}

/**
 * Annotations for an object that Argo CD must never delete. `IgnoreExtraneous` keeps an object that has left Git from
 * holding its Application out of sync for ever.
 */
export function keptAnnotations(annotations: StringMap = {}, moreOptions: readonly string[] = []): StringMap {
  const combine = (key: string, derived: readonly string[]): string =>
    combineOptions(derived, splitOptions(annotations[key])).join(',');
  return {
    ...annotations,
    [SYNC_OPTIONS]: combine(SYNC_OPTIONS, [...KEEP, ...moreOptions]),
    [COMPARE_OPTIONS]: combine(COMPARE_OPTIONS, ['IgnoreExtraneous']),
  };
}
