import { mapAt, mergeValues } from '../../core/data';
import { recordOn } from '../../core/model/move-record';
import { copyClaim } from '../../src/move/copy';
import { claim, pod, Repository, storageClass } from './copy-support';

const CLAIM = 'PersistentVolumeClaim';
const deployment = (claimName = 'data') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'wiki', namespace: 'wiki' },
  spec: { replicas: 2, template: { spec: pod('wiki', claimName).spec } },
});
const move = (more = {}) => copyClaim({ namespace: 'wiki', name: 'data', className: 'fast', ...more });
const jobOf = (repository) => repository.api.all('Job')[0];

function endJob(repository, type = 'Complete') {
  const status = { conditions: [{ type, status: 'True' }], completionTime: '2030-01-01T00:00:00Z' };
  repository.api.put(jobOf(repository), { status });
}

async function stopped(objects = [claim('data'), deployment()]) {
  const repository = new Repository(objects);
  await repository.run(move());
  repository.merge();
  return repository;
}

/** The copy is verified, and the edit that switches to it has been made and undone. */
async function copied() {
  const repository = await stopped();
  const { objects } = repository;
  await repository.run(move());
  endJob(repository);
  await repository.run(move());
  const switched = repository.objects;
  repository.objects = objects;
  return { repository, switched };
}

test('a copy takes two merges, and leaves the source as it was', async () => {
  const repository = new Repository([claim('data'), deployment()]);
  expect((await repository.run(move())).due?.needs).toBe('edit');
  expect(repository.volumeOf('data').spec.persistentVolumeReclaimPolicy).toBe('Retain');
  expect((await repository.run(move())).due?.needs).toBe('merge');
  repository.merge();
  const writer = repository.api.put(pod('wiki-1-a', 'data', [{ kind: 'ReplicaSet', name: 'wiki-1' }]));
  expect([(await repository.run(move())).due?.needs, jobOf(repository)]).toEqual(['time', undefined]);
  repository.api.remove(writer);
  expect((await repository.run(move())).due?.needs).toBe('time');
  expect(jobOf(repository).spec.template.spec.volumes[0].persistentVolumeClaim).toEqual({
    claimName: 'data',
    readOnly: true,
  });
  endJob(repository);
  await repository.run(move());
  expect(repository.objects).toEqual([claim('data-fast', 'fast'), deployment('data-fast')]);
  expect((await repository.run(move())).due?.needs).toBe('merge');
  repository.merge();
  const { due, afterwards } = await repository.run(move());
  expect([due, jobOf(repository), recordOn(repository.volumeOf('data'))]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(repository.volumeOf('data').spec.persistentVolumeReclaimPolicy).toBe('Delete');
  expect(afterwards?.[0]).toContain('kubectl delete pvc data --namespace wiki');
});

test('the gate passes both merges of a database with a backup and a CronJob', async () => {
  const containers = [
    {
      name: 'db',
      image: 'postgres:17',
      volumeMounts: [{ name: 'files', mountPath: '/var/lib/postgresql/data' }],
    },
  ];
  const database = mergeValues(deployment(), {
    spec: { replicas: 1, template: { spec: { containers } } },
  });
  const metadata = { name: 'nightly', namespace: 'wiki' };
  const jobTemplate = { spec: { template: mapAt(database, 'spec.template') } };
  const cronJob = {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata,
    spec: { schedule: '0 3 * * *', jobTemplate },
  };
  const spec = {
    sourcePVC: 'data',
    trigger: { schedule: '0 4 * * *' },
    restic: { repository: 'restic', copyMethod: 'Snapshot' },
  };
  const backup = { apiVersion: 'volsync.backube/v1alpha1', kind: 'ReplicationSource', metadata, spec };
  const start = [claim('data'), database, cronJob, backup];
  const repository = await stopped(start);
  expect(repository.errorsSince(start)).toEqual([]);
  const { objects } = repository;
  await repository.run(move());
  endJob(repository);
  await repository.run(move());
  expect(repository.objects.at(-1).spec.sourcePVC).toBe('data-fast');
  expect(repository.errorsSince(objects)).toEqual([]);
});

test('the new claim has the size of the volume, and the wave of its pods if it waits for them', async () => {
  const wave = { metadata: { annotations: { 'argocd.argoproj.io/sync-wave': '2' } } };
  const repository = new Repository([claim('data'), mergeValues(deployment(), wave)]);
  repository.api.put(storageClass('fast', { volumeBindingMode: 'WaitForFirstConsumer' }));
  repository.change(CLAIM, 'data', { status: { capacity: { storage: '10Gi' } } });
  await repository.run(move({ to: 'pages' }));
  expect(repository.objects[1]).toEqual(mergeValues(claim('pages', 'fast', '10Gi'), wave));
});

test('a Job that fails ends the run, and the next run tries again', async () => {
  const [repository, watching] = [await stopped(), move()];
  await repository.run(watching);
  const first = jobOf(repository);
  endJob(repository, 'Failed');
  await expect(repository.run(watching)).rejects.toThrow(/has failed, so there is no verified copy/);
  await repository.run(move({ image: 'example/tools:1' }));
  expect(jobOf(repository).metadata.uid).not.toBe(first.metadata.uid);
  expect(jobOf(repository).spec.template.spec.containers[0].image).toBe('example/tools:1');
});

test('a copy is made again after a writer has run, and its switch is refused', async () => {
  const { repository, switched } = await copied();
  const { objects } = repository;
  repository.change('Deployment', 'wiki', { metadata: { generation: 9 } });
  repository.objects = switched;
  await expect(repository.run(move())).rejects.toThrow(/may have run since the copy/);
  repository.objects = objects;
  await repository.run(move());
  expect(jobOf(repository).spec.template.spec.containers[0].command.at(-1)).toBe('2030-01-01T00:00:01.000Z');
});

test('a claim that a revert has pruned gets a copy of its own', async () => {
  const { repository } = await copied();
  repository.api.remove(claim('data-fast'));
  repository.merge();
  await repository.run(move());
  expect(jobOf(repository).spec.template.spec.containers[0].command.at(-1)).toBe('');
});

test('a switch that is merged before the copy is refused, and the volume stays retained', async () => {
  const repository = await stopped();
  repository.objects = [claim('data-fast', 'fast'), deployment('data-fast')];
  repository.merge();
  await expect(repository.run(move())).rejects.toMatchObject({ hint: expect.stringContaining('revert') });
  expect(repository.volumeOf('data').spec.persistentVolumeReclaimPolicy).toBe('Retain');
});

test('the move ends even if the old claim was deleted first', async () => {
  const { repository, switched } = await copied();
  const volume = repository.volumeOf('data');
  repository.objects = switched;
  repository.merge();
  repository.api.remove(claim('data'));
  expect((await repository.run(move())).due).toBeUndefined();
  const { spec, metadata } = await repository.api.get(volume);
  expect([spec.persistentVolumeReclaimPolicy, metadata.annotations['stowage/move']]).toEqual([
    'Retain',
    undefined,
  ]);
});

const restricted = { name: 'wiki', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
const templated = {
  ...deployment('other'),
  kind: 'StatefulSet',
  spec: { volumeClaimTemplates: [claim('data')] },
};

test.each<[RegExp, object, ((repository: Repository) => unknown)?]>([
  [/has the class slow already/, { className: 'slow' }],
  [/no StorageClass fsat/, { className: 'fsat' }],
  [/no claim wiki\/dtaa/, { name: 'dtaa' }],
  [/name is taken/, {}, (repository) => repository.provision(claim('data-fast', 'fast'))],
  [/not bound/, {}, (repository) => repository.change(CLAIM, 'data', { status: { phase: 'Pending' } })],
  [/block device/, {}, (repository) => repository.change(CLAIM, 'data', { spec: { volumeMode: 'Block' } })],
  [/restricted/, {}, ({ api }) => api.put({ kind: 'Namespace', metadata: restricted })],
  [/belongs to no workload/, {}, ({ api }) => api.put(pod('debug', 'data'))],
  [/claim template/, { name: 'data-wiki-0' }, (repository) => repository.objects.push(templated)],
  [/changes the class/, {}, (repository) => (repository.objects[0] = claim('data', 'fast'))],
])('refuses, and writes nothing: %s', async (...[cause, request, arrange]) => {
  const repository = new Repository([claim('data'), deployment()]);
  arrange?.(repository);
  await expect(repository.run(move(request))).rejects.toThrow(cause);
  expect(repository.api.writes).toEqual([]);
});

test('a class without ReadWriteMany serves one pod, and not several', async () => {
  const shared = mergeValues(claim('data'), { spec: { accessModes: ['ReadWriteMany'] } });
  const objects = [shared, storageClass('fast', { provisioner: 'csi.hetzner.cloud' })];
  await expect(new Repository([...objects, deployment()]).run(move())).rejects.toThrow(/lacks ReadWriteMany/);
  const repository = new Repository([...objects, mergeValues(deployment(), { spec: { replicas: 1 } })]);
  await repository.run(move());
  expect(repository.objects[1]).toEqual(claim('data-fast', 'fast'));
});
