import { isList, isMap, sameData, unlessEmpty, valueAt } from '../data';
import type { KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { isCommit, isPinned } from '../versions';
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

export interface Readiness {
  /** `failed` is final: Argo CD will not get there by itself. */
  readonly state: 'ready' | 'pending' | 'failed';
  readonly reason: string;
}

/** Argo CD tries again at every poll, and on a cluster's first day its repo-server may just be starting. */
const PASSING_FAULT =
  /code = (Unavailable|DeadlineExceeded|ResourceExhausted|Canceled)|connection (refused|reset)|i\/o timeout|deadline exceeded|TLS handshake timeout|Client\.Timeout|server misbehaving|unexpected EOF|Too Many Requests|Bad Gateway|Service Unavailable|Gateway Time-?out/i;

export function shortRevision(revision: string): string {
  return isCommit(revision) ? revision.slice(0, 7) : revision;
}

/** A Git tag shows as its commit and an OCI tag as its digest, so only a commit and a chart's version can be told. */
export function isAtPinnedRevision({ sources, sync }: LiveApplication): boolean {
  const { targetRevision = '', chart } = sources.find(({ at }) => at.includes('source')) ?? {};
  const isComparable = isCommit(targetRevision) || (isPinned(targetRevision, false) && chart);
  const plain = (revision: string): string => revision.toLowerCase().replace(/^v|[+_].*/g, '');
  return !isComparable || plain(sync.revision) === plain(targetRevision);
}

/** A sync keeps the source that it began with, and without `retry.refresh` its commit too. */
export function retriesStaleSync(live: LiveApplication): boolean {
  const { phase, retryCount } = live.operationState;
  return phase === 'Running' && retryCount > 0 && live.describesSpec && !live.isOperationCurrent;
}

function conditionOf({ conditions }: LiveApplication, type: string): string | undefined {
  const found = conditions.find((condition) => condition.type === type);
  return found && `${type}: ${found.message}`;
}

function degradedParts({ health, resources }: LiveApplication): string {
  const parts = resources.flatMap(({ kind, name, health: own }) =>
    own?.status === 'Degraded' ? `${kind}/${name} ${own.message}`.trim() : [],
  );
  return [health.message, ...parts].filter(Boolean).join('; ');
}

const pending = (reason: string): Readiness => ({ state: 'pending', reason });
const failed = (reason: string): Readiness => ({ state: 'failed', reason });

/** What the status says of the present spec. `advice` is added when it is about another revision. */
export function readinessOf(
  live: LiveApplication,
  isAtRevision = isAtPinnedRevision(live),
  advice = '',
): Readiness {
  if (valueAt(live.object, 'metadata.deletionTimestamp')) return failed('the Application is being deleted');
  // With an invalid spec Argo CD does not get as far as comparing.
  const invalid = conditionOf(live, 'InvalidSpecError');
  if (invalid) return (PASSING_FAULT.test(invalid) ? pending : failed)(invalid);
  const { sync, health, isOperationCurrent } = live;
  if (sync.status === '') return pending('Argo CD has written no status yet');
  const summary = `${sync.status}, ${health.status || 'Unknown'}`;
  if (!live.describesSpec) return pending(`the status (${summary}) is that of an earlier spec`);
  const uncompared = conditionOf(live, 'ComparisonError');
  if (uncompared) return (PASSING_FAULT.test(uncompared) ? pending : failed)(uncompared);
  const revision = shortRevision(sync.revision || 'none');
  if (!isAtRevision) return pending(`the status (${summary}) is that of revision ${revision}${advice}`);

  const { phase, message } = live.operationState;
  // Between retries the phase stays Running.
  if (retriesStaleSync(live))
    return pending(
      `Argo CD still retries the sync of an earlier commit, which \`stowage apply\` ends: ${message}`,
    );
  if (phase === 'Running' || phase === 'Terminating') return pending(`syncing${message && `: ${message}`}`);
  if (live.object.operation) return pending('a sync is about to start');
  const isSynced = sync.status === 'Synced';
  if (isSynced && health.status === 'Healthy') return { state: 'ready', reason: summary };
  if (!isSynced && isOperationCurrent && (phase === 'Failed' || phase === 'Error'))
    return failed(`the sync failed: ${message || phase}`);
  const gaveUp = conditionOf(live, 'SyncError');
  if (!isSynced && gaveUp) return failed(gaveUp);
  // While it is out of sync, the sync that is yet to come may be the cure.
  if (health.status === 'Degraded' && (isSynced || isOperationCurrent))
    return failed([summary, degradedParts(live)].filter(Boolean).join(': '));
  return pending(summary);
}
