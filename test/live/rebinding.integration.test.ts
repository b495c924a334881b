import { API_SERVER_NEEDS } from '../support/api-server';
import { workload } from '../support/charts';
import { application, CLAIM_SPEC, VOLUME_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, Workspace } from '../support/workspace';
import { kubeconfig, useCluster } from './setup';

const claim = (name, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' } },
  spec: { ...CLAIM_SPEC, ...spec },
});

describeWith(API_SERVER_NEEDS, 'diff --context', () => {
  const { server } = useCluster();

  test("blocks a rebinding unless the volume is the old claim's", async () => {
    for (const name of ['data', 'other'])
      await server.mustApply({
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name: `of-${name}` },
        spec: { ...VOLUME_SPEC, claimRef: { namespace: 'wiki', name } },
      });
    const spec = { destination: { namespace: 'wiki' }, syncPolicy: { automated: { prune: true } } };
    const workspace = new Workspace({
      'app.yaml': application('wiki', { repoURL: REPO_URL, path: 'wiki' }, spec),
      'wiki/claim.yaml': claim('data'),
    }).commit();
    const access = ['--context', 'here', '--kubeconfig', kubeconfig({ here: { server } })];
    async function diff(volumeName) {
      workspace.write({ 'wiki/claim.yaml': claim('pages', { volumeName }) });
      const { code, json } = await workspace.run([
        'diff',
        '--base',
        'main',
        'app.yaml',
        '--format',
        'json',
        ...access,
      ]);
      expect(json.findings.map(({ rule }) => rule)).toEqual(['claim-rebound']);
      return [code, `${json.findings[0].message} ${json.findings[0].hint}`];
    }
    expect(await diff('of-data')).toEqual([0, expect.stringContaining('it touches 1 volume')]);
    expect(await diff('of-other')).toEqual([
      1,
      expect.stringMatching(/belongs to wiki\/other.*Set volumeName to of-data/),
    ]);
    expect(await diff('absent')).toEqual([1, expect.stringContaining('does not exist')]);
  });

  test('blocks the start of a StatefulSet whose volume is still in its old namespace', async () => {
    const volumeOf = (namespace) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'of-db' },
      spec: { ...VOLUME_SPEC, claimRef: { namespace, name: 'data-db-0' } },
    });
    const files = (namespace, replicas) => ({
      'app.yaml': application(
        'db',
        { repoURL: REPO_URL, path: 'db' },
        { destination: { namespace }, syncPolicy: { automated: { prune: true } } },
      ),
      'db/set.yaml': workload(
        'StatefulSet',
        'db',
        {},
        { replicas, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM_SPEC }] },
      ),
    });
    const workspace = new Workspace(files('old', 1)).commit();
    workspace.write(files('old', 0)).commit().write(files('new', 0)).commit().write(files('new', 1));
    const access = ['--context', 'here', '--kubeconfig', kubeconfig({ here: { server } })];
    async function diff(namespace) {
      await server.mustApply(volumeOf(namespace));
      const { json } = await workspace.run([
        'diff',
        '--base',
        'main',
        'app.yaml',
        '--format',
        'json',
        ...access,
      ]);
      return json.findings.map(({ severity, rule }) => `${severity} ${rule}`);
    }
    expect(await diff('old')).toEqual(['error claim-rebound']);
    expect(await diff('new')).toEqual(['warning claim-rebound']);
  });
});
