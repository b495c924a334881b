import { SYNC_OPTIONS } from '../../core/argocd/names';
import { MOVE_ANNOTATION } from '../../core/model/move-record';
import { changeNamespace } from '../../src/move/rebind/change-namespace';
import { renameClaim } from '../../src/move/rebind/rename-claim';
import { namespace, project, VOLUME_SPEC } from '../support/manifests';
import { claim, podSpec, workload, World } from './rebind-world';

const CLAIM = 'PersistentVolumeClaim';
const VOLUME = 'PersistentVolume';

const rename = () => renameClaim('old', 'data', 'pages');
const relocate = () => changeNamespace('wiki', 'new');
const deployment = (spec = {}) => workload('Deployment', 'wiki', 'data', { replicas: 2, ...spec });
const statefulSet = (spec = {}) =>
  workload('StatefulSet', 'db', undefined, { replicas: 2, volumeClaimTemplates: [claim('data')], ...spec });
const wiki = (...more) => new World([claim('data'), deployment(), ...more]);
const inGit = (world, kind) => world.tree.find((object) => object.kind === kind);
const volumeOf = (world) => world.api.find(VOLUME, 'pv-old-data');
const notes = (world) =>
  world.api.all(VOLUME).filter(({ metadata }) => metadata.annotations?.[MOVE_ANNOTATION]);
const needs = (position, what) => (plan) => plan.position === position - 1 && plan.due?.needs === what;
const failureOf = (world, move) =>
  world.plan(move).then(
    () => 'no failure',
    ({ message, hint }) => `${message} ${hint}`,
  );

function renameByHand(world, volumeName?) {
  world.change(CLAIM, 'metadata.name', 'pages');
  world.change(CLAIM, 'spec.volumeName', volumeName);
  world.change('Deployment', 'spec.template.spec', podSpec('pages'));
}

describe('the rename of a claim', () => {
  test('takes three merges, between retaining the volume and giving it its policy back', async () => {
    const [world, move] = [wiki(), rename()];
    expect((await world.drive(move)).join(', ')).toBe(
      '1 write, 2 edit, 2 merge, 3 edit, 3 merge, 4 write, 4 time, 4 write, 5 edit, 5 merge, 6 write',
    );
    expect(world.bindings()).toEqual(['old/pages Bound pv-old-data Delete']);
    expect(world.tree.slice(1)).toEqual([
      claim('pages', { volumeName: 'pv-old-data' }, { annotations: {} }),
      workload('Deployment', 'wiki', 'pages', { replicas: 2 }),
    ]);
    expect(notes(world)).toEqual([]);
    expect((await world.plan(move)).afterwards).toEqual([
      expect.stringContaining('A rebuilt cluster has no such volume'),
    ]);
    expect((await world.plan(rename())).due).toBeUndefined();
  });

  test("keeps the user's own options and data source, and leaves replicas to an autoscaler again", async () => {
    const dataSourceRef = { apiGroup: 'volsync.backube', kind: 'ReplicationDestination', name: 'data' };
    const annotations = { [SYNC_OPTIONS]: 'Prune=confirm,Validate=false' };
    const world = new World([
      claim('data', { dataSourceRef }, { annotations }),
      deployment({ replicas: undefined }),
    ]);
    await world.drive(rename(), needs(3, 'edit'));
    expect(inGit(world, CLAIM).metadata.annotations[SYNC_OPTIONS]).toBe(
      'Validate=false,Prune=false,Delete=false',
    );
    await world.drive(rename());
    expect(inGit(world, CLAIM)).toEqual(
      claim('pages', { dataSourceRef, volumeName: 'pv-old-data' }, { annotations }),
    );
    expect(inGit(world, 'Deployment').spec.replicas).toBeUndefined();
  });

  test('suspends a CronJob and pauses KEDA for the time of the move', async () => {
    const jobTemplate = { spec: { template: { spec: podSpec('data') } } };
    const world = wiki(
      { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name: 'dump' }, spec: { jobTemplate } },
      {
        apiVersion: 'keda.sh/v1alpha1',
        kind: 'ScaledObject',
        metadata: { name: 'wiki' },
        spec: { scaleTargetRef: { name: 'wiki' } },
      },
    );
    const stops = () => [
      inGit(world, 'CronJob').spec.suspend,
      Object.values(inGit(world, 'ScaledObject').metadata.annotations),
    ];
    await world.drive(rename(), needs(3, 'edit'));
    expect(stops()).toEqual([true, ['0']]);
    await world.drive(rename());
    expect(stops()).toEqual([undefined, []]);
  });

  test('changes a static volume in Git, and takes the old uid out of its live claimRef', async () => {
    const spec = {
      ...VOLUME_SPEC,
      persistentVolumeReclaimPolicy: 'Delete',
      claimRef: { namespace: 'old', name: 'data' },
    };
    const volume = { apiVersion: 'v1', kind: VOLUME, metadata: { name: 'share' }, spec };
    const [world, move] = [
      new World([volume, claim('data', { volumeName: 'share' }), deployment()]),
      rename(),
    ];
    await world.step(move);
    expect(world.api.find(VOLUME, 'share').spec.persistentVolumeReclaimPolicy).toBe('Delete');
    await world.drive(move);
    expect(world.bindings()).toEqual(['old/pages Bound share Retain']);
    expect(inGit(world, VOLUME).spec.claimRef).toEqual({ namespace: 'old', name: 'pages' });
    expect((await world.plan(move)).afterwards).toEqual([
      expect.stringContaining('keeps the reclaim policy Retain'),
    ]);
  });

  test('waits for a pod that is still stopping', async () => {
    const world = wiki();
    await world.drive(rename(), needs(3, 'edit'));
    const metadata = { name: 'slow', namespace: 'old', deletionTimestamp: '2020-01-01T00:00:00Z' };
    world.api.put({ apiVersion: 'v1', kind: 'Pod', metadata, spec: podSpec('data') });
    expect((await world.plan(rename())).due).toEqual({
      needs: 'time',
      because: 'These pods have not stopped yet: slow.',
    });
  });

  test('brings back the replicas that were set after the move had begun', async () => {
    const world = wiki();
    await world.step(rename());
    world.change('Deployment', 'spec.replicas', 5);
    world.merge();
    await world.drive(rename());
    expect(inGit(world, 'Deployment').spec.replicas).toBe(5);
  });

  test('asks to undo a rename that is only in the working tree', async () => {
    const world = wiki();
    renameByHand(world);
    expect(await failureOf(world, rename())).toMatch(/the move has not begun.*Undo that change/);
  });

  test('finishes a rebinding that was merged by hand', async () => {
    const world = wiki();
    world.change(CLAIM, ['metadata', 'annotations', SYNC_OPTIONS], 'Prune=false');
    world.merge();
    renameByHand(world, 'pv-old-data');
    world.merge();
    await world.drive(rename());
    expect(world.bindings()).toEqual(['old/pages Bound pv-old-data Delete']);
  });

  test('says the way back from a rename that was merged without volumeName, and that way works', async () => {
    const world = wiki();
    await world.drive(rename(), needs(3, 'edit'));
    renameByHand(world);
    world.merge();
    expect(await failureOf(world, rename())).toMatch(
      /still on the volume pv-old-data.*`volumeName: pv-old-data`.*kubectl delete pvc pages/,
    );
    world.change(CLAIM, 'spec.volumeName', 'pv-old-data');
    world.api.remove(world.api.find(CLAIM, 'pages', 'old'));
    await world.drive(rename());
    expect(world.bindings()).toEqual(['old/pages Bound pv-old-data Delete']);
  });
});

describe('the move to another namespace', () => {
  test("takes along the claims in Git and a StatefulSet's, also that of a replica that is scaled away", async () => {
    const world = wiki(statefulSet());
    world.change('StatefulSet', 'spec.replicas', 1);
    world.merge();
    await world.drive(relocate());
    expect(world.bindings()).toEqual([
      'new/data Bound pv-old-data Delete',
      'new/data-db-0 Bound pv-old-data-db-0 Delete',
      'new/data-db-1 Bound pv-old-data-db-1 Delete',
    ]);
    expect(world.api.find(CLAIM, 'data-db-1', 'new').metadata).toMatchObject({ labels: { app: 'db' } });
    expect(world.api.all('Pod').map(({ metadata }) => metadata.namespace)).toEqual(['new', 'new', 'new']);
    expect([notes(world), (await world.plan(relocate())).due]).toEqual([[], undefined]);
  });

  test('renames its Namespace, and leaves the old one guarded in the cluster', async () => {
    const [world, move] = [wiki(namespace('old')), relocate()];
    await world.drive(move);
    expect(inGit(world, 'Namespace')).toEqual(namespace('new', { annotations: {} }));
    expect(world.api.find('Namespace', 'old').metadata.annotations[SYNC_OPTIONS]).toBe(
      'Prune=false,Delete=false',
    );
    expect((await world.plan(move)).afterwards).toContainEqual(
      expect.stringContaining('kubectl delete namespace old'),
    );
  });

  test('has the namespace created, moves what states the old one, and names what does not follow', async () => {
    const subjects = [{ kind: 'ServiceAccount', name: 'wiki', namespace: 'old' }];
    const containers = [{ envFrom: [{ secretRef: { name: 'login' } }] }];
    const objects = [
      claim('data', {}, { namespace: 'old' }),
      deployment({ template: { spec: { ...podSpec('data'), containers } } }),
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'wiki' } },
      {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRoleBinding',
        metadata: { name: 'wiki' },
        subjects,
      },
    ];
    const world = new World(objects, { syncPolicy: {} });
    expect((await world.plan(relocate())).steps[4].title).toContain('Secret/login');
    await world.drive(relocate());
    expect(world.bindings()).toEqual(['new/data Bound pv-old-data Delete']);
    expect(world.tree[0].spec.syncPolicy.syncOptions).toEqual(['CreateNamespace=true']);
    expect(inGit(world, 'ClusterRoleBinding').subjects[0].namespace).toBe('new');
  });

  test('does not call a StatefulSet done that has moved without its claims', async () => {
    const world = new World([statefulSet()]);
    world.change('Application', 'spec.destination.namespace', 'new');
    expect(await failureOf(world, relocate())).toMatch(/the move has not begun/);
    world.merge();
    expect(await failureOf(world, relocate())).toMatch(/moved without its data.*revert that change/);
  });
});

describe.each([
  ['a rename', rename, () => wiki(), ['old/pages Bound pv-old-data Delete']],
  [
    'a move to another namespace',
    relocate,
    () => wiki(statefulSet({ replicas: 1 })),
    ['new/data Bound pv-old-data Delete', 'new/data-db-0 Bound pv-old-data-db-0 Delete'],
  ],
])('%s', (_, move, start, bindings) => {
  test('ends with the data in place, at whichever point its last merge is reverted', async () => {
    const { length } = await start().drive(move());
    for (let point = 3; point < length; point++) {
      const world = start();
      for (let step = 0; step < point; step++) await world.step(move());
      if (world.commits.length > 1) world.revert();
      await world.drive(move()).catch(({ hint }) => {
        const [, name] = /kubectl delete pvc (\S+) --namespace old/.exec(hint) ?? [];
        const comeback = world.api.find(CLAIM, name, 'old');
        expect(comeback.spec.volumeName).toMatch(/-empty$/);
        world.api.remove(comeback);
        return world.drive(move());
      });
      expect([point, world.bindings()]).toEqual([point, bindings]);
      expect([inGit(world, 'Deployment').spec.replicas, notes(world)]).toEqual([2, []]);
    }
  });

  test('fails a write whose volume has changed since it was read', async () => {
    const world = start();
    const { due } = await world.plan(move());
    world.api.put(volumeOf(world));
    await expect(due.write()).rejects.toThrow('has been modified');
  });
});

describe('a refusal names its cause, and changes nothing', () => {
  const live = (find, patch) => (world) => world.api.put(find(world), patch);
  const oldClaim = (world) => world.api.find(CLAIM, 'data', 'old');
  const add = (object) => (world) => world.tree.push(object);
  const cnpg = { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster' };
  const retention = (key) => statefulSet({ persistentVolumeClaimRetentionPolicy: { [key]: 'Delete' } });
  const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }];
  const otherMove = { [MOVE_ANNOTATION]: '{"command":"stowage grow old/data --size 2Gi"}' };
  const debugPod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'debug', namespace: 'old' },
    spec: podSpec('data'),
  };

  test.each([
    [/is not bound to a volume. It is Pending/, rename, live(oldClaim, { status: { phase: 'Pending' } })],
    [/Git has no claim old\/dta.*old\/data/, () => renameClaim('old', 'dta', 'pages'), () => undefined],
    [/The cluster has no claim old\/data/, rename, (world) => world.api.remove(oldClaim(world))],
    [/The name is taken: Git/, rename, add(claim('pages'))],
    [
      /The name is taken: the cluster/,
      rename,
      (world) => world.api.put(claim('pages', {}, { namespace: 'old' })),
    ],
    [
      /taken: the cluster has a claim new\/data/,
      relocate,
      (world) => world.api.put(claim('data', {}, { namespace: 'new' })),
    ],
    [/whose claimRef names old\/other/, rename, live(volumeOf, { spec: { claimRef: { name: 'other' } } })],
    [
      /Another move is under way.*stowage grow/,
      rename,
      live(volumeOf, { metadata: { annotations: otherMove } }),
    ],
    [
      /comes from a template of StatefulSet\/db/,
      () => renameClaim('old', 'data-db-0', 'pages'),
      add(statefulSet()),
    ],
    [
      /operator of Cluster\/pg/,
      rename,
      live(oldClaim, { metadata: { ownerReferences: [{ ...cnpg, name: 'pg' }] } }),
    ],
    [
      /operator of Cluster\/db/,
      relocate,
      add({ ...cnpg, metadata: { name: 'db' }, spec: { storage: { size: '1Gi' } } }),
    ],
    [/a DaemonSet cannot be scaled to zero/, rename, add(workload('DaemonSet', 'agent', 'data'))],
    [/The pod old\/debug mounts the claim/, rename, (world) => world.api.put(debugPod)],
    [
      /ignores differences in spec.replicas/,
      rename,
      (world) => world.change('Application', 'spec.ignoreDifferences', ignoreDifferences),
    ],
    [
      /deletes its claims when it is scaled down/,
      relocate,
      (world) => (add(retention('whenScaled'))(world), world.merge()),
    ],
    [
      /deletes its claims when it leaves/,
      relocate,
      (world) => (add(retention('whenDeleted'))(world), world.merge()),
    ],
    [
      /The project default does not allow/,
      relocate,
      (world) => world.api.put(project('default', { destinations: [{ server: '*', namespace: 'old' }] })),
    ],
    [
      /has no claims/,
      relocate,
      (world) => (world.tree = [world.tree[0], workload('Deployment', 'wiki', undefined)]),
    ],
  ])('%s', async (cause, move, prepare) => {
    const world = wiki();
    prepare(world);
    expect(await failureOf(world, move())).toMatch(cause);
    expect(world.api.writes).toEqual([]);
  });
});
