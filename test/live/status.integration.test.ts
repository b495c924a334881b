import { load } from 'js-yaml';
import { DEFAULT_CLASS } from '../../core/kubernetes/object';
import { API_SERVER_NEEDS, until } from '../support/api-server';
import { brief, HELM, HETZNER, NFS, SUBDIR, withClass } from '../support/components';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';
import { healthyStatus } from './fake-argocd';
import { application, grant, grantDocumented, named, STORAGE_CLASS, useCluster } from './setup';

const core = (kind, name, namespace?) => named({ apiVersion: 'v1', kind }, name, namespace);
const HOST = 'kubernetes.io/hostname';
const HEALTH = 'resource.customizations.health.argoproj.io_Application';
const TOKEN = 'a-value-that-must-never-show';
const messageOf = ({ json }, rule) =>
  json.findings
    .filter((one) => one.rule === rule)
    .map(({ message }) => message)
    .join('\n');

describeWith(API_SERVER_NEEDS, 'stowage status', () => {
  const cluster = useCluster();
  const { server } = cluster;
  const status = (workspace, access?) => cluster.run(workspace, ['status', 'test'], access);

  async function add(object) {
    cluster.afterTest(() => server.remove(object));
    return server.mustApply(object);
  }

  /** Puts dist/ into the cluster as a healthy Argo CD would have it. */
  async function install(config) {
    const workspace = await Workspace.withCluster(config).mustSynth();
    for (const text of Object.values(workspace.tree())) {
      const object = await server.mustApply(text);
      if (object.kind === 'Application') await server.patch(object, { status: healthyStatus(object.spec) });
    }
    await add({ ...core('ConfigMap', 'argocd-cm', 'argocd'), data: { [HEALTH]: 'return {}' } });
    return workspace;
  }

  async function addNode(name, drivers, spec = {}) {
    await add({ ...core('Node', name), metadata: { name, labels: { [HOST]: name } }, spec });
    await add({
      ...named({ ...STORAGE_CLASS, kind: 'CSINode' }, name),
      spec: { drivers: drivers.map((one) => ({ name: one, nodeID: name })) },
    });
  }

  function addWorkload(kind, name, { replicas = undefined as unknown, release = 'one', pod = {} } = {}) {
    const labels = { app: name };
    return add({
      apiVersion: 'apps/v1',
      kind,
      metadata: { name, namespace: 'kube-system', labels: { 'app.kubernetes.io/instance': release } },
      spec: {
        replicas,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'driver' }], ...pod } },
      },
    });
  }

  function addClaim(name, storageClassName, annotations = {}) {
    const spec = {
      storageClassName,
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    };
    return add({
      ...core('PersistentVolumeClaim', name),
      metadata: { name, namespace: 'default', annotations },
      spec,
    });
  }

  const volume = (name, storageClassName, phase, source: object = { nfs: { server: 'nas', path: '/' } }) => ({
    ...core('PersistentVolume', name),
    spec: { storageClassName, capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'], ...source },
    status: { phase },
  });

  test('finds nothing in a sound cluster, with the roles of the manual and no write', async () => {
    const workspace = await install(withClass(HETZNER));
    await add({ ...core('Secret', 'hcloud', 'kube-system'), stringData: { HCLOUD_TOKEN: TOKEN } });
    await addNode('worker', ['csi.hetzner.cloud']);
    await addNode('tainted', [], { taints: [{ key: 'dedicated', effect: 'NoSchedule' }] });
    await addWorkload('DaemonSet', 'node');
    await addWorkload('Deployment', 'controller');
    await addWorkload('Deployment', 'unrelated', { replicas: 9, release: 'other' });
    await addClaim('waits-for-a-pod', 'fast');
    await server.installSnapshotCrd();
    await grantDocumented(server, 'stowage-status', 'alice');

    const { access, requests } = await cluster.proxy();
    const result = await status(workspace, { ...access, user: { token: server.tokens.alice } });
    expect(result).toMatchObject({ code: 0, json: { findings: [], skipped: [] } });
    expect(result.json.applications[0]).toEqual({
      name: 'one',
      state: 'in step',
      sync: 'Synced',
      health: 'Healthy',
      version: '2.21.2',
    });
    expect(result.json.classes).toEqual([
      { kind: 'StorageClass', name: 'fast', state: 'in step', boundVolumes: 0 },
    ]);
    expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test('tells drifted, missing, left-over and foreign objects apart', async () => {
    const config = (storageClasses) => ({ components: { one: { ...NFS, storageClasses } } });
    const kept = { fine: { default: true }, changed: {}, gone: {} };
    const workspace = await install(config({ ...kept, old: {} }));
    await workspace.write({ 'clusters/test.yaml': config(kept) }).mustSynth();
    await server.patch(named(STORAGE_CLASS, 'fine'), { metadata: { labels: { stamped: 'by-a-policy' } } });
    await server.patch(named(STORAGE_CLASS, 'changed'), { mountOptions: ['soft'] });
    await server.remove(named(STORAGE_CLASS, 'gone'));
    await server.mustApply({
      ...STORAGE_CLASS,
      metadata: { name: 'theirs', annotations: { [DEFAULT_CLASS]: 'true' } },
      provisioner: 'x/y',
    });
    await server.patch(application('one'), { spec: { source: { targetRevision: '4.13.2' } } });
    await server.patch(application('storage-classes'), { status: { health: { status: 'Degraded' } } });
    await server.remove(application('storage-root'));
    await add(volume('of-old', 'old', 'Bound'));
    await add(
      volume('of-deleted', 'deleted', 'Bound', { csi: { driver: 'nfs.csi.k8s.io', volumeHandle: 'h' } }),
    );
    await add(volume('hand-made', 'manual', 'Bound'));

    const result = await status(workspace);
    expect([result.code, brief(result.json.findings).sort()]).toEqual([
      1,
      [
        'error drifted Application/one',
        'error drifted StorageClass/changed',
        'error missing-object Application/storage-root',
        'error missing-object StorageClass/gone',
        'error multiple-default-classes StorageClass/fine',
        'error unhealthy-application Application/one',
        'error unhealthy-application Application/storage-classes',
        'info left-over-class StorageClass/old',
        'warning orphaned-volumes StorageClass/deleted',
        'warning orphaned-volumes StorageClass/old',
      ],
    ]);
    expect(result.json.classes.map(({ name, state }) => `${name} ${state}`)).toEqual([
      'changed drifted',
      'fine in step',
      'gone missing',
      'old left over',
      'theirs not managed',
    ]);
    expect(result.json.applications[0]).toMatchObject({
      state: 'drifted',
      sync: 'Unknown',
      health: 'Unknown',
    });
  });

  test('finds what keeps volumes from working, and honours a waiver', async () => {
    const allow = [{ rule: 'pending-claims', target: 'StorageClass/typo', reason: 'Known.' }];
    const workspace = await install(
      withClass(HETZNER, { encryptionSecret: { name: 'luks', namespace: 'default' } }, { allow }),
    );
    await add({ ...core('Secret', 'hcloud', 'kube-system'), stringData: { token: TOKEN } });
    await server.remove(core('ConfigMap', 'argocd-cm', 'argocd'));
    await addNode('first', ['csi.hetzner.cloud']);
    await addNode('second', [], { unschedulable: true });
    await addWorkload('DaemonSet', 'node');
    const apart = [{ topologyKey: HOST, labelSelector: { matchLabels: { app: 'controller' } } }];
    await addWorkload('Deployment', 'controller', {
      replicas: 2,
      pod: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } } },
    });
    await addClaim('stuck', 'fast', { 'volume.kubernetes.io/selected-node': 'first' });
    await addClaim('lost', 'typo');

    const result = await status(workspace);
    expect(brief(result.json.findings).sort()).toEqual([
      'error driver-not-registered Application/one',
      'error missing-secret Application/one',
      'error missing-secret StorageClass/fast',
      'error too-few-nodes Application/one',
      'warning pending-claims StorageClass/fast',
      'warning waves-do-not-wait ConfigMap/argocd-cm',
    ]);
    expect(result.json.waived).toMatchObject([
      { message: expect.stringContaining('a class that the cluster lacks') },
    ]);
    expect(messageOf(result, 'driver-not-registered')).toBe(
      'csi.hetzner.cloud is not registered on 1 of 2 nodes: second.',
    );
    expect(messageOf(result, 'missing-secret')).toContain(
      'kube-system/hcloud has no value under the key HCLOUD_TOKEN',
    );
    for (const form of [TOKEN, btoa(TOKEN)]) expect(result.stdout + result.stderr).not.toContain(form);
    const { hint } = result.json.findings.find(({ rule }) => rule === 'waves-do-not-wait');
    expect(Object.keys(load(hint.replace(/.*\n/, '')) as object)).toEqual([HEALTH]);
  });

  test('asks for registration only of CSI drivers, and only warns of what may be meant', async () => {
    const parameters = {
      'csi.storage.k8s.io/node-stage-secret-name': '${pvc.name}',
      'csi.storage.k8s.io/node-stage-secret-namespace': 'default',
    };
    const smb = {
      ...HELM,
      namespace: 'kube-system',
      provisioner: 'smb.example.com',
      sync: { automated: false },
    };
    const components = {
      one: { ...smb, storageClasses: { smb: { parameters } } },
      subdir: { ...SUBDIR, storageClasses: { subdir: {} } },
      disks: { type: 'yandex-disk', storageClasses: { disk: { diskType: 'network-ssd' } } },
      byhand: { type: 'static', storageClasses: { static: {} } },
    };
    const workspace = await install({ components });
    const combined = { [HEALTH]: null, 'resource.customizations': 'argoproj.io/*:\n  health.lua: return {}' };
    await server.patch(core('ConfigMap', 'argocd-cm', 'argocd'), { data: combined });
    await server.patch(application('one'), { status: { sync: { status: 'OutOfSync' } } });
    await add({ ...named({ ...STORAGE_CLASS, kind: 'CSIDriver' }, 'smb.example.com'), spec: {} });
    await addNode('only', []);
    await addWorkload('Deployment', 'controller', { replicas: 2 });

    const { json } = await status(workspace);
    expect(brief(json.findings).sort()).toEqual([
      'error driver-not-registered Application/one',
      'error driver-not-registered StorageClass/disk',
      'warning too-few-nodes Application/one',
      'warning unhealthy-application Application/one',
    ]);
    expect(json.skipped.map(({ target }) => target)).toEqual(['StorageClass/smb', 'Application/subdir']);
  });

  test('lists what RBAC forbids as not checked, and exits 2 when that is everything', async () => {
    const workspace = await install(withClass(HETZNER));
    const bob = { user: { token: server.tokens.bob } };
    expect(await status(workspace, bob)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('may read neither'),
    });
    const rules = [{ apiGroups: ['storage.k8s.io'], resources: ['storageclasses'], verbs: ['list'] }];
    await grant(server, { kind: 'ClusterRole', metadata: { name: 'classes-only' }, rules }, 'bob');
    const { code, json } = await status(workspace, bob);
    expect([code, json.findings]).toEqual([0, []]);
    expect(json.applications.map(({ state }) => state)).toEqual(Array(3).fill('not checked'));
    expect(json.classes).toEqual([{ kind: 'StorageClass', name: 'fast', state: 'in step' }]);
    const reasons = json.skipped.map(({ reason }) => reason).join('\n');
    for (const resource of [
      'applications',
      'persistentvolumes',
      'persistentvolumeclaims',
      'secrets',
      'nodes',
      'configmaps',
    ])
      expect(reasons).toContain(`resource "${resource}"`);
  });

  test('counts 5,000 volumes in pages, and starts over when a page has expired', async () => {
    const workspace = await install(withClass(NFS));
    const phase = (index) => (index % 10 === 0 ? 'Released' : 'Bound');
    await server.seed(
      'persistentvolumes',
      Array.from({ length: 5000 }, (_, index) => volume(`pv-${index}`, 'fast', phase(index))),
    );
    await until('the last volume is served', () => server.get(core('PersistentVolume', 'pv-4999')));
    let pages = 0;
    const { access, requests } = await cluster.proxy(
      ({ url }, response) =>
        url.includes('/persistentvolumes?') && ++pages === 3 && response.writeHead(410).end('{}'),
    );
    const { json } = await status(workspace, access);
    expect(json.classes).toMatchObject([{ name: 'fast', boundVolumes: 4500 }]);
    expect(requests.filter(({ url }) => url.includes('/persistentvolumes?limit=500&'))).toHaveLength(3 + 10);
  });
});
