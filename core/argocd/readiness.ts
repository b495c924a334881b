import { valueAt } from '../data';
import { isCommit, isPinned } from '../versions';
import type { LiveApplication } from './live-application';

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
