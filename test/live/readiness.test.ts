import { asLiveApplication, readinessOf } from '../../core/argocd/live-application';
import { mergeValues } from '../../core/data';
import { healthyStatus, operationState } from './fake-argocd';

const spec = {
  source: { chart: 'smb', targetRevision: '1.2.3', helm: { valuesObject: { on: false } } },
  destination: { name: 'in-cluster', namespace: 'smb' },
};
const outOfSync = { sync: { status: 'OutOfSync' } };
const degraded = { health: { status: 'Degraded' } };
const compared = (comparedTo) => ({ sync: { comparedTo } });
const condition = (type, message = 'why') => ({ conditions: [{ type, message }] });
const operation = (phase, revision?) => ({ operationState: operationState(spec, phase, 'why', revision) });
const stateOf = (status, more = {}) =>
  readinessOf(
    asLiveApplication({
      apiVersion: '',
      kind: '',
      metadata: { name: 'smb' },
      spec,
      status: mergeValues(healthyStatus(spec), status),
      ...more,
    }),
  ).state;

test.each([
  ['Synced and Healthy', {}, 'ready'],
  [
    'the server added to the destination',
    compared({ destination: { server: 'https://cluster.example.com' } }),
    'ready',
  ],
  ['a zero value added to the source', compared({ source: { helm: { skipCrds: false } } }), 'ready'],
  ['a v before the version', { sync: { revision: 'v1.2.3' } }, 'ready'],
  ['a failed sync that somebody has made good', operation('Failed'), 'ready'],
  ['a warning', condition('OrphanedResourceWarning'), 'ready'],
  ['other values', compared({ source: { helm: { valuesObject: { off: false } } } }), 'pending'],
  ['another destination', compared({ destination: { namespace: 'old' } }), 'pending'],
  ['another version', { sync: { revision: '1.2.2' } }, 'pending'],
  ['a running sync', operation('Running'), 'pending'],
  ['Healthy but out of sync', outOfSync, 'pending'],
  ['Progressing', { health: { status: 'Progressing' } }, 'pending'],
  ['Degraded before the sync', { ...outOfSync, ...degraded }, 'pending'],
  ['Degraded during a retry', { ...degraded, ...operation('Running') }, 'pending'],
  ['Degraded under the spec before', { ...degraded, ...compared({ source: { chart: 'old' } }) }, 'pending'],
  ['a failed sync of the version before', { ...outOfSync, ...operation('Failed', '1.2.2') }, 'pending'],
  [
    'a repo-server that is starting',
    condition('ComparisonError', 'rpc error: code = Unavailable'),
    'pending',
  ],
  ['Degraded', degraded, 'failed'],
  ['a failed sync', { ...outOfSync, ...operation('Failed') }, 'failed'],
  ['a sync that Argo CD will not start', { ...outOfSync, ...condition('SyncError') }, 'failed'],
  ['a chart that does not render', condition('ComparisonError'), 'failed'],
  [
    'an invalid spec, which is never compared',
    { ...compared(null), ...condition('InvalidSpecError') },
    'failed',
  ],
])('%s', (_, status, state) => expect(stateOf(status)).toBe(state));

test('a requested operation is awaited, and a deletion is final', () => {
  expect(stateOf({}, { operation: { sync: {} } })).toBe('pending');
  expect(stateOf({}, { metadata: { deletionTimestamp: '2026-01-01T00:00:00Z' } })).toBe('failed');
});

test('a Git tag may show as any commit', () => {
  const tagged = { ...spec, source: { path: 'chart', targetRevision: 'v2.0.0' } };
  expect(stateOf({}, { spec: tagged, status: healthyStatus(tagged, 'a'.repeat(40)) })).toBe('ready');
});
