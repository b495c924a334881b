import { syncOptionsOf } from '../../../core/argocd/names';
import { trackerOf } from '../../../core/argocd/tracking';
import { mapAt, mapsAt, sameData, unique, valueAt, type Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/resource';
import type { GeneratedFile } from '../../load/generated/files';
import { FIELD_MANAGER, reference, type KubeApi } from '../../load/live/api';
import { homeOf, type Clusters } from '../../load/live/connect';
import { isDenial, isRefusal, Refused } from '../../load/live/errors';
import { APPLICATION } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { syncedBy, type Desired } from '../live/desired';
import { immutableDifferences, withoutZeros } from '../live/differences';
import { immutableConflict, leftovers, rejection, takeover, trackedElsewhere } from './conflicts';

/**
 * `tracked`, `recreate` and `hook` are left to Argo CD. `later` cannot be judged before its CRD or namespace is
 * there.
 */
export type Action =
  'create' | 'update' | 'unchanged' | 'tracked' | 'recreate' | 'hook' | 'later' | 'conflict';

export interface Examination {
  readonly action: Action;
  readonly findings: readonly Finding[];
  readonly live?: KubeObject;
  /** The object as it will be once the file is applied, by this command or by Argo CD. */
  readonly expected?: KubeObject;
  /** For `later`: what is not there yet. */
  readonly lacks?: string;
}

/** Without what changes by itself. */
function contentOf({ status, operation, metadata, ...rest }: KubeObject): Data {
  const { labels, annotations, finalizers } = metadata;
  return { ...rest, labels, annotations, finalizers };
}

function isOurs(live: KubeObject): boolean {
  const managers = mapsAt(live, 'metadata.managedFields');
  return managers.some(({ manager, operation }) => manager === FIELD_MANAGER && operation === 'Apply');
}

/** A mark that outlived its Application means nothing: nobody syncs that object. */
async function liveTracker(
  desired: Desired,
  argocd: KubeApi,
  resource: Resource,
  live: KubeObject,
): Promise<string | undefined> {
  const tracker = trackerOf(live, syncedBy(desired, resource));
  // An Application outside Argo CD's own namespace goes by `namespace_name`.
  const [name, namespace = desired.facts.argocd.namespace] = tracker?.split('_').reverse() ?? [];
  if (name === undefined) return undefined;
  try {
    return (await argocd.get(reference(APPLICATION, name, namespace))) && tracker;
  } catch (error) {
    if (isRefusal(error, 403)) return tracker;
    throw error;
  }
}

/** First without force, to learn whose fields are overwritten. Argo CD's own sync always forces. */
async function dryRun(api: KubeApi, { resource, text }: GeneratedFile): Promise<[KubeObject, Finding[]]> {
  try {
    return [await api.apply(resource.object, text, { dryRun: true, force: false }), []];
  } catch (error) {
    if (!isRefusal(error, 409)) throw error;
    const managers = unique(error.causes.flatMap(({ message }) => /"([^"]+)"/.exec(message)?.[1] ?? []));
    const fields = error.causes.map(({ field }) => field.replace(/^\./, ''));
    return [await api.apply(resource.object, text, { dryRun: true }), [takeover(resource, fields, managers)]];
  }
}

/** What applying a file would do. Writes nothing. */
export async function examine(
  desired: Desired,
  clusters: Clusters,
  file: GeneratedFile,
): Promise<Examination> {
  const { resource } = file;
  const { object } = resource;
  const api = homeOf(clusters, resource);
  if (annotationOf(object, 'argocd.argoproj.io/hook')) return { action: 'hook', findings: [] };
  if (!(await api.serves(object)))
    return { action: 'later', findings: [], lacks: `the CRD of ${object.kind}` };
  const live = await api.get(object);
  const conflict = (one: Finding): Examination => ({ action: 'conflict', findings: [one], live });
  const tracker = live && (await liveTracker(desired, clusters.argocd, resource, live));
  if (tracker !== undefined && tracker !== syncedBy(desired, resource))
    return conflict(trackedElsewhere(resource, tracker));
  if (valueAt(live, 'metadata.deletionTimestamp')) {
    const hint = 'Wait until it is gone. If it stays, look at its finalizers.';
    return conflict(
      legacyFinding('apply-rejected', resource, { message: 'It is being deleted in the cluster.', hint }),
    );
  }
  // Not left to the dry run, which accepts a class with a parameter too many: the maps are merged.
  const immutable = live ? immutableDifferences(object, live) : [];
  if (immutable.length > 0) {
    if (syncOptionsOf(object).includes('Force=true')) return { action: 'recreate', findings: [], live };
    return conflict(immutableConflict(resource, immutable));
  }
  try {
    const [expected, overwritten] = await dryRun(api, file);
    if (live === undefined) return { action: 'create', findings: [], expected };
    if (tracker !== undefined) return { action: 'tracked', findings: [], live, expected };
    const findings = [...overwritten, ...leftovers(resource, expected)];
    if (findings.some(({ severity }) => severity === 'error')) return { action: 'conflict', findings, live };
    const isDone = isOurs(live) && sameData(contentOf(live), contentOf(expected));
    return { action: isDone ? 'unchanged' : 'update', findings, live, expected };
  } catch (error) {
    if (!(error instanceof Refused) || isDenial(error)) throw error;
    const namespace = /^namespaces "(.*)" not found/.exec(error.reason)?.[1];
    if (namespace === undefined || resource.folder !== 'extras') return conflict(rejection(resource, error));
    return { action: 'later', findings: [], lacks: `the namespace ${namespace}` };
  }
}

/** Whether a tracked object still has to change. The dry run drops Argo CD's mark, which is no change. */
export function lagsBehind({ action, live, expected }: Examination): boolean {
  if (action !== 'tracked' || !live || !expected) return false;
  const body = (object: KubeObject): unknown => {
    const { labels, annotations, finalizers, ...rest } = contentOf(object);
    return withoutZeros(rest);
  };
  const marks = (section: string): boolean =>
    Object.entries(mapAt(expected.metadata, section)).every(
      ([key, value]) => valueAt(live.metadata, [section, key]) === value,
    );
  return !sameData(body(live), body(expected)) || !marks('labels') || !marks('annotations');
}
