import { COMPARE_OPTIONS, KEEP, splitOptions, SYNC_OPTIONS } from '../../core/argocd/names';
import { mergeValues, unique, unlessEmpty, type Data } from '../../core/data';
import type { KubeObject, StringMap } from '../../core/kubernetes/object';
/** Sync waves under the root. Components lie between `namespaces` and `extras`, by their depth in `dependsOn`. Manifests with claims come last. */
export const WAVES = { projects: -2, namespaces: -1, extras: 90, classes: 100, claims: 110 } as const;

export interface Labelled {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

/**
 * Puts the user's own maps into an object after cdk8s has rendered it. On the way through cdk8s they would lose
 * their nulls, and a key named `constructor` would throw.
 */
export function withUserData(
  rendered: unknown,
  { labels, annotations }: Labelled,
  more: Data = {},
): KubeObject {
  const metadata = { labels: unlessEmpty(labels), annotations: unlessEmpty(annotations) };
  return mergeValues(rendered as Data, { ...more, metadata }) as KubeObject;
}

const optionName = (option: string): string => option.replace(/=.*/, '');

/** Stowage's options and the user's together. Where both set one, the user's counts. */
export function combineOptions(derived: readonly string[], given: readonly string[] = []): string[] {
  const overridden = given.map(optionName);
  return unique([...derived.filter((option) => !overridden.includes(optionName(option))), ...given]);
}

/**
 * Annotations for an object that Argo CD must never delete. `IgnoreExtraneous` keeps one that has left Git from
 * holding its Application out of sync for ever.
 */
export function keptAnnotations(given: StringMap = {}, moreOptions: readonly string[] = []): StringMap {
  const combine = (key: string, derived: readonly string[]): string =>
    combineOptions(derived, splitOptions(given[key])).join(',');
  return {
    ...given,
    [SYNC_OPTIONS]: combine(SYNC_OPTIONS, [...KEEP, ...moreOptions]),
    [COMPARE_OPTIONS]: combine(COMPARE_OPTIONS, ['IgnoreExtraneous']),
  };
}
