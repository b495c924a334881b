import { keptAnnotations } from '../../../charts/objects/metadata';
import { COMPARE_OPTIONS, KEEP, splitOptions, SYNC_OPTIONS, SYNC_WAVE } from '../../../core/argocd/names';
import { INSTANCE_LABEL, isLive, trackerNameOf } from '../../../core/argocd/tracking';
import { mapAt, type Data } from '../../../core/data';
import { annotationOf, type KubeObject, type StringMap } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import { defined, omit } from './cluster-file';
import { lacking } from './differences';
import { isGenerated } from './input';

/** What kubectl, Argo CD and the API server write on an object for their own use. */
const BOOKKEEPING =
  /^(kubectl\.kubernetes\.io\/last-applied-configuration|kubernetes\.io\/metadata\.name|argocd\.argoproj\.io\/(instance|tracking-id|installation-id|refresh|hydrate)|notified\.notifications\.argoproj\.io)$/;

/** The labels and annotations that people set. Values are as written, so they need not be text. */
export function userMetadata(object: KubeObject): { labels: StringMap; annotations: StringMap } {
  const isMark = (name: string, value: unknown): boolean =>
    name === INSTANCE_LABEL && isLive(object) && value === trackerNameOf(object);
  const read = (key: string): StringMap => {
    const entries = Object.entries(mapAt(object.metadata, key));
    const own = entries.filter(([name, value]) => !BOOKKEEPING.test(name) && !isMark(name, value));
    return Object.fromEntries(own.map(([name, value]) => [name, value ?? ''])) as StringMap;
  };
  return { labels: read('labels'), annotations: read('annotations') };
}

/** The same without the sync wave, which Stowage derives, unless `keepsWave`. */
export function metadataConfig({ object }: Resource, keepsWave = false): Data {
  const { labels, annotations } = userMetadata(object);
  return { labels, annotations: keepsWave ? annotations : omit(annotations, SYNC_WAVE) };
}

export function optionsIn(object: KubeObject, key: string): string[] {
  return splitOptions(annotationOf(object, key)).filter(Boolean);
}

/** The annotations of a class or namespace, without the options that keep it from being deleted, and without `more`. */
export function ownAnnotations(resource: Resource, more: readonly string[] = []): Data {
  const { annotations } = userMetadata(resource.object);
  const rest = (key: string, derived: readonly string[]): string | undefined => {
    const own = lacking(optionsIn(resource.object, key), derived).join(',') || undefined;
    const comesBack = keptAnnotations(own ? { [key]: own } : {}, more)[key] === annotations[key];
    // In Stowage's own output even the order has to stay.
    return comesBack || !isGenerated(resource) ? own : annotations[key];
  };
  return defined({
    ...annotations,
    [SYNC_OPTIONS]: rest(SYNC_OPTIONS, [...KEEP, ...more]),
    [COMPARE_OPTIONS]: rest(COMPARE_OPTIONS, ['IgnoreExtraneous']),
  });
}
