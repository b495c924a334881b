import { mergeValues } from '../../core/data';
import { recordOn } from '../../core/model/move-record';
import { grow } from '../../src/move/grow';
import { claim, pod, Repository } from './copy-support';

const CLAIM = 'PersistentVolumeClaim';
const move = (name, more = {}) => grow({ namespace: 'wiki', name, size: '2Gi', ...more });
const sizeOf = (object) => object.spec.resources.requests.storage;
const statefulSet = (size = '1Gi', templates = ['data']) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: { name: 'db', namespace: 'wiki' },
  spec: {
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
    volumeClaimTemplates: templates.map((name) => claim(name, 'fast', size)),
  },
});
const CLAIMS = ['data-db-0', 'data-db-4'];

function resized(repository: Repository, names = CLAIMS) {
  for (const name of names) repository.change(CLAIM, name, { status: { capacity: { storage: '2Gi' } } });
}

function withStatefulSet(object = statefulSet()) {
  const repository = new Repository([object]);
  for (const name of [...CLAIMS, 'data-db-other-0']) repository.provision(claim(name, 'fast'));
  return repository;
}

describe('a claim', () => {
  async function merged() {
    const repository = new Repository([claim('data', 'fast')]);
    await repository.run(move('data'));
    expect((await repository.run(move('data'))).due?.needs).toBe('merge');
    repository.merge();
    return repository;
  }

  test('grows by one edit, and is done once its volume has the size', async () => {
    const repository = await merged();
    expect((await repository.run(move('data'))).due?.needs).toBe('time');
    resized(repository, ['data']);
    expect((await repository.run(move('data'))).due).toBeUndefined();
    expect([repository.objects, repository.api.writes]).toEqual([[claim('data', 'fast', '2Gi')], []]);
  });

  test('waits for its file system only while a pod mounts it', async () => {
    const repository = await merged();
    repository.change(CLAIM, 'data', {
      status: { conditions: [{ type: 'FileSystemResizePending', status: 'True' }] },
    });
    expect((await repository.run(move('data'))).afterwards).toEqual([expect.stringContaining('next mounts')]);
    repository.api.put(pod('wiki', 'data'));
    expect((await repository.run(move('data'))).due).toMatchObject({
      because: expect.stringContaining('restart the pod wiki'),
    });
  });

  test('shows why a resize has failed', async () => {
    const repository = await merged();
    const conditions = [{ type: 'ControllerResizeError', status: 'True', message: 'over quota' }];
    repository.change(CLAIM, 'data', {
      status: { conditions, allocatedResourceStatuses: { storage: 'ControllerResizeInfeasible' } },
    });
    await expect(repository.run(move('data'))).rejects.toThrow(/over quota/);
  });

  test.each<[RegExp, object, ((repository: Repository) => unknown)?]>([
    [/cannot shrink/, { size: '1G' }],
    [/Git has no claim/, { name: 'dtaa' }],
    [/cannot expand volumes/, { name: 'old' }],
    [/not bound/, {}, (repository) => repository.change(CLAIM, 'data', { status: { phase: 'Pending' } })],
    [
      /static volume/,
      {},
      (repository) => repository.api.put(repository.volumeOf('data'), { metadata: { annotations: null } }),
    ],
  ])('is refused: %s', async (...[cause, request, arrange]) => {
    const repository = new Repository([claim('data', 'fast'), claim('old')]);
    arrange?.(repository);
    await expect(repository.run(move('data', request))).rejects.toThrow(cause);
  });

  test('of a StatefulSet grows in the cluster alone', async () => {
    const repository = withStatefulSet();
    await repository.run(move('data-db-4'));
    expect([repository.objects, repository.api.writes]).toEqual([
      [statefulSet()],
      [`merge ${CLAIM}/data-db-4`],
    ]);
  });
});

describe('a StatefulSet', () => {
  async function withGrownClaims() {
    const repository = withStatefulSet();
    await repository.run(move('db'));
    expect([(await repository.run(move('db'))).due?.needs, repository.api.writes]).toEqual(['merge', []]);
    repository.merge();
    expect((await repository.run(move('db'))).due?.needs).toBe('time');
    resized(repository);
    return repository;
  }

  test('grows all its claims, and is made again only once it retains them', async () => {
    const repository = await withGrownClaims();
    await repository.run(move('db'));
    expect(repository.api.writes.slice(-3)).toEqual(
      ['merge', 'delete', 'create'].map((verb) => `${verb} StatefulSet/db`),
    );
    expect(repository.find('StatefulSet', 'db').spec).toEqual(statefulSet('2Gi').spec);
    expect((await repository.run(move('db'))).due?.needs).toBe('merge');
    repository.merge();
    expect((await repository.run(move('db'))).due).toBeUndefined();
    expect(repository.objects).toMatchObject([statefulSet('2Gi')]);
    expect(repository.api.all(CLAIM).map(sizeOf)).toEqual(['2Gi', '2Gi', '1Gi']);
    expect(repository.api.all(CLAIM).filter(recordOn)).toEqual([]);
  });

  test('is left to Argo CD if a run was killed after its deletion', async () => {
    const repository = await withGrownClaims();
    repository.api.remove(statefulSet());
    expect((await repository.run(move('db'))).due?.needs).toBe('edit');
    repository.merge();
    expect((await repository.run(move('db'))).due).toBeUndefined();
  });

  test('gets Skip if its template has grown only in the working tree', async () => {
    const repository = withStatefulSet();
    repository.objects = [statefulSet('2Gi')];
    await repository.run(move('db'));
    expect(repository.objects[0].metadata.annotations).toEqual({ 'argocd.argoproj.io/hook': 'Skip' });
  });

  test('needs no edit after a sync that was refused, and starts that sync again', async () => {
    const repository = withStatefulSet();
    repository.objects = [statefulSet('2Gi')];
    repository.report({
      sync: { status: 'OutOfSync' },
      resources: [{ kind: 'StatefulSet', name: 'db', namespace: 'wiki', status: 'OutOfSync' }],
      operationState: { phase: 'Failed', message: 'Forbidden: updates to statefulset spec' },
    });
    resized(repository);
    expect(await repository.run(move('db'))).toMatchObject({ due: { needs: 'time' }, applications: [] });
    expect(repository.api.writes.slice(-2)).toEqual(['create StatefulSet/db', 'merge Application/wiki']);
  });

  test('with several templates needs one to be named', async () => {
    const repository = withStatefulSet(statefulSet('1Gi', ['logs', 'data']));
    await expect(repository.run(move('db'))).rejects.toMatchObject({
      hint: 'Name one with --template: logs, data.',
    });
    await repository.run(move('db', { template: 'data' }));
    expect(repository.objects[0].spec.volumeClaimTemplates.map(sizeOf)).toEqual(['1Gi', '2Gi']);
  });

  test('is refused if Argo CD would make it again with fewer replicas, whose claims it deletes', async () => {
    const policy = { spec: { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } } };
    const repository = withStatefulSet(mergeValues(statefulSet(), policy) as never);
    repository.change('StatefulSet', 'db', { spec: { replicas: 5 } });
    await expect(repository.run(move('db'))).rejects.toThrow(/more replicas than Git/);
  });
});

test("an operator's claims grow by one edit of its resource", async () => {
  const database = (size) => ({
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'db', namespace: 'wiki' },
    spec: { resources: { requests: { memory: '1Gi' } }, storage: { size, storageClass: 'fast' } },
  });
  const repository = new Repository([database('1Gi')]);
  await repository.run(move('db'));
  expect(repository.objects).toEqual([database('2Gi')]);
  expect((await repository.run(move('db'))).due?.needs).toBe('merge');
  repository.merge();
  expect((await repository.run(move('db'))).due).toBeUndefined();
});
