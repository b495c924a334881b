import { isList, isMap, sameData, unlessEmpty } from '../data';
import type { KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { asApplication, type Application } from './application';

const comparable = read.shape({ source: read.anything, sources: read.anything, destination: read.map });
const health = read.shape({ status: read.text, message: read.text });
const attempt = read.optional(read.shape({ revision: read.text, source: read.anything }));
const resource = read.shape({
  group: read.text,
  version: read.text,
  kind: read.text,
  name: read.text,
  namespace: read.text,
  health: read.optional(health),
});

const status = read.shape({
  sync: read.shape({ status: read.text, revision: read.text, comparedTo: comparable }),
  health,
  conditions: read.list(read.shape({ type: read.text, message: read.or(read.text, 'no message') })),
  resources: read.list(resource),
  operationState: read.shape({
    phase: read.text,
    message: read.text,
    retryCount: read.number,
    syncResult: attempt,
    operation: read.shape({ sync: attempt }),
  }),
});

export type SyncedResource = ReturnType<typeof resource>;

/** An Application in a cluster, with what Argo CD says of it. */
export interface LiveApplication extends Application, ReturnType<typeof status> {
  readonly object: KubeObject;
  /** There is no observedGeneration. What a status is about shows only in `comparedTo`. */
  readonly describesSpec: boolean;
  /** The last operation stays in the status for ever, also when it was for another spec or commit. */
  readonly isOperationCurrent: boolean;
}

/** Argo CD drops `false`, `0` and what is empty when it writes a spec back. Within Helm values they count. */
export function withoutZeros(value: unknown): unknown {
  if (isList(value)) return value.length > 0 ? value.map(withoutZeros) : undefined;
  if (!isMap(value)) return value || undefined;
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    // An empty `automated` is what turns automated sync on.
    const kept =
      key === 'valuesObject' ? item : (withoutZeros(item) ?? (key === 'automated' && item ? {} : undefined));
    return kept === undefined ? [] : [[key, kept]];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

const same = (a: unknown, b: unknown): boolean => sameData(withoutZeros(a), withoutZeros(b));

export function asLiveApplication(object: KubeObject): LiveApplication {
  const [spec, reported] = [comparable(object.spec), status(object.status)];
  const { comparedTo, revision } = reported.sync;
  const last = reported.operationState.syncResult ?? reported.operationState.operation.sync;
  return {
    ...asApplication(object),
    ...reported,
    object,
    describesSpec:
      same(spec.source, comparedTo.source) &&
      same(spec.sources, comparedTo.sources) &&
      // Some versions add the server that a name stands for.
      Object.entries(spec.destination).every(([key, value]) => same(value, comparedTo.destination[key])),
    isOperationCurrent: last?.revision === revision && same(last.source, spec.source),
  };
}
