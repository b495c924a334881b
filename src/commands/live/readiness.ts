import { mapAt, mapsAt, sameData, textAt, valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isCommit, isPinned } from '../../../core/versions';
import { withoutZeros } from './differences';

export interface Readiness {
  /** `failed` is final: Argo CD will not get there by itself. */
  readonly state: 'ready' | 'pending' | 'failed';
  readonly reason: string;
}

/** Argo CD tries again at every poll, and on a cluster's first day its repo-server may just be starting. */
const PASSING_FAULT =
  /code = (Unavailable|DeadlineExceeded|ResourceExhausted|Canceled)|connection (refused|reset)|i\/o timeout|deadline exceeded|TLS handshake timeout|Client\.Timeout|server misbehaving|unexpected EOF|Too Many Requests|Bad Gateway|Service Unavailable|Gateway Time-?out/i;

export const syncOf = (live: KubeObject): string | undefined =>
  textAt(live, 'status.sync.status') || undefined;
export const healthOf = (live: KubeObject): string | undefined =>
  textAt(live, 'status.health.status') || undefined;
export const revisionOf = (live: KubeObject): string | undefined =>
  textAt(live, 'status.sync.revision') || undefined;

export function shortRevision(revision: string): string {
  return isCommit(revision) ? revision.slice(0, 7) : revision;
}

export function isAutomated(application: KubeObject): boolean {
  const automated = valueAt(application, 'spec.syncPolicy.automated');
  return Boolean(automated) && valueAt(automated, 'enabled') !== false;
}

const same = (a: unknown, b: unknown): boolean => sameData(withoutZeros(a), withoutZeros(b));

/** There is no observedGeneration. What a status is about shows only in `comparedTo`. */
export function describesSpec(live: KubeObject): boolean {
  const [spec, compared] = [mapAt(live, 'spec'), mapAt(live, 'status.sync.comparedTo')];
  // Some versions add the server that a name stands for.
  const destination = Object.entries(mapAt(spec, 'destination'));
  return (
    same(spec.source, compared.source) &&
    same(spec.sources, compared.sources) &&
    destination.every(([key, value]) => same(value, valueAt(compared, ['destination', key])))
  );
}

/** A Git tag shows as its commit and an OCI tag as its digest, so only these two can be told by their name. */
export function isAtPinnedRevision(live: KubeObject): boolean {
  const wanted = textAt(live, 'spec.source.targetRevision') ?? '';
  const isComparable = isCommit(wanted) || (isPinned(wanted, false) && textAt(live, 'spec.source.chart'));
  const plain = (revision = ''): string => revision.toLowerCase().replace(/^v|[+_].*/g, '');
  return !isComparable || plain(revisionOf(live)) === plain(wanted);
}

function condition(live: KubeObject, type: string): string | undefined {
  const found = mapsAt(live, 'status.conditions').find((one) => one.type === type);
  return found && `${type}: ${textAt(found, 'message') ?? 'no message'}`;
}

/** The last operation stays in the status for ever, also when it was for another spec or commit. */
function isOperationCurrent(live: KubeObject): boolean {
  const state = mapAt(live, 'status.operationState');
  const attempt = state.syncResult ?? valueAt(state, 'operation.sync');
  return (
    textAt(attempt, 'revision') === revisionOf(live) &&
    same(valueAt(attempt, 'source'), valueAt(live, 'spec.source'))
  );
}

/** A sync keeps the source that it began with, and without `retry.refresh` its commit too. */
export function retriesStaleSync(live: KubeObject): boolean {
  const state = mapAt(live, 'status.operationState');
  return (
    state.phase === 'Running' &&
    Number(state.retryCount) > 0 &&
    describesSpec(live) &&
    !isOperationCurrent(live)
  );
}

function degradedParts(live: KubeObject): string {
  const parts = mapsAt(live, 'status.resources')
    .filter((one) => textAt(one, 'health.status') === 'Degraded')
    .map((one) => `${String(one.kind)}/${String(one.name)} ${textAt(one, 'health.message') ?? ''}`.trim());
  return [textAt(live, 'status.health.message'), ...parts].filter(Boolean).join('; ');
}

/** What the status says of the Application's present spec, at the revision that the caller has judged. */
export function readinessOf(live: KubeObject, isAtRevision = isAtPinnedRevision(live)): Readiness {
  const pending = (reason: string): Readiness => ({ state: 'pending', reason });
  const failed = (reason: string): Readiness => ({ state: 'failed', reason });
  if (valueAt(live, 'metadata.deletionTimestamp')) return failed('it is being deleted');
  // With an invalid spec Argo CD does not get as far as comparing.
  const invalid = condition(live, 'InvalidSpecError');
  if (invalid) return (PASSING_FAULT.test(invalid) ? pending : failed)(invalid);
  const [sync, health = 'Unknown'] = [syncOf(live), healthOf(live)];
  if (sync === undefined) return pending('Argo CD has written no status yet');
  if (!describesSpec(live)) return pending(`its status (${sync}, ${health}) is that of an earlier spec`);
  const uncompared = condition(live, 'ComparisonError');
  if (uncompared) return (PASSING_FAULT.test(uncompared) ? pending : failed)(uncompared);
  if (!isAtRevision)
    return pending(
      `its status (${sync}, ${health}) is that of revision ${shortRevision(revisionOf(live) ?? 'none')}`,
    );

  const phase = textAt(live, 'status.operationState.phase') ?? '';
  const message = textAt(live, 'status.operationState.message');
  // Between retries the phase stays Running.
  if (retriesStaleSync(live))
    return pending(
      `it still retries the sync of an earlier commit, which \`stowage apply\` ends: ${message}`,
    );
  if (phase === 'Running' || phase === 'Terminating')
    return pending(`syncing${message ? `: ${message}` : ''}`);
  if (live.operation) return pending('a sync is about to start');
  if (sync === 'Synced' && health === 'Healthy') return { state: 'ready', reason: 'Synced, Healthy' };
  const isCurrent = isOperationCurrent(live);
  if (sync !== 'Synced' && isCurrent && (phase === 'Failed' || phase === 'Error'))
    return failed(`the sync failed: ${message ?? phase}`);
  const gaveUp = condition(live, 'SyncError');
  if (sync !== 'Synced' && gaveUp) return failed(gaveUp);
  // While it is out of sync, the sync that is yet to come may be the cure.
  if (health === 'Degraded' && (sync === 'Synced' || isCurrent))
    return failed([`${sync}, Degraded`, degradedParts(live)].filter(Boolean).join(': '));
  return pending(`${sync}, ${health}`);
}
