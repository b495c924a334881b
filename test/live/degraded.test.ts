import { readinessOf } from '../../core/argocd/live-application';
import { readLiveApplication } from '../../src/load/live/application';
import type { Clusters } from '../../src/load/live/connect';
import { Refused } from '../../src/load/live/errors';
import { healthyStatus } from './fake-argocd';
import { application } from './setup';

const spec = { source: { chart: 'smb', targetRevision: '1.2.3' }, destination: { name: 'in-cluster' } };
const resources = [{ group: 'apps', version: 'v1', kind: 'Deployment', name: 'smb', namespace: 'smb' }];
const status = { ...healthyStatus(spec), health: { status: 'Degraded' }, resources };
const condition = (reason) => async () => ({ status: { conditions: [{ reason, message: 'is too slow' }] } });

test.each([
  [
    'is past its deadline',
    condition('ProgressDeadlineExceeded'),
    'Synced, Degraded: Deployment/smb is too slow',
  ],
  ['is sound', condition('NewReplicaSetAvailable'), 'Synced, Degraded'],
  ['may not be read', () => Promise.reject(new Refused('here', 403, 'forbidden', {})), 'Synced, Degraded'],
])('the reason of a Degraded Application whose Deployment %s', async (_, get, reason) => {
  const argocd = { get: async () => ({ ...application('smb'), spec, status }) };
  const clusters = { argocd, destination: { get } } as unknown as Clusters;
  expect(readinessOf((await readLiveApplication(clusters, application('smb')))!).reason).toBe(reason);
});
