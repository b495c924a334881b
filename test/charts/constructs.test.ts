import { App, ApiObject, Chart, JsonPatch, Testing } from 'cdk8s';
import { Classes, Cluster, CsiDriverNfs, defineDriver, fields, Manifests } from '../../charts';
import { REPO_URL } from '../support/workspace';

const NFS = { version: '4.13.1', server: 'nas', share: '/a', storageClasses: { nas: {} } };
const newCluster = (props = {}) => new Cluster(new App(), 'test', { repo: { url: REPO_URL }, ...props });
const find = (cluster, kind, name) =>
  Testing.synth(cluster).find((one) => one.kind === kind && one.metadata.name === name);

test('a component has its objects as children from the start', () => {
  const nfs = new CsiDriverNfs(newCluster({ argocd: { namePrefix: 'a-' } }), 'nfs', NFS);
  const children = [nfs.application, nfs.project, nfs.storageClass('nas')];
  expect(nfs.node.children).toEqual(children);
  expect(children.map((one) => [ApiObject.isApiObject(one), one.kind, one.name])).toEqual([
    [true, 'Application', 'a-nfs'],
    [true, 'AppProject', 'a-nfs'],
    [true, 'StorageClass', 'nas'],
  ]);
  expect(nfs.storageClass('nas').toJson().parameters).toMatchObject({ server: 'nas' });
});

test('patches and metadata reach the objects, and a component that comes later still counts', () => {
  const cluster = newCluster();
  const nfs = new CsiDriverNfs(cluster, 'nfs', { ...NFS, dependsOn: ['first'] });
  nfs.application.addJsonPatch(JsonPatch.add('/spec/revisionHistoryLimit', 3));
  nfs.project.metadata.addFinalizers('example.com/own');
  nfs.storageClass('nas').metadata.addLabel('tier', 'slow');
  new Manifests(cluster, 'first', {
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }],
  });
  expect(find(cluster, 'Application', 'nfs')).toMatchObject({
    metadata: { annotations: { 'argocd.argoproj.io/sync-wave': '1' } },
    spec: { revisionHistoryLimit: 3 },
  });
  expect(find(cluster, 'AppProject', 'nfs').metadata.finalizers).toHaveLength(2);
  expect(find(cluster, 'StorageClass', 'nas').metadata.labels).toEqual({ tier: 'slow' });
});

test('the labels of a chart around a component are not its own', () => {
  const cluster = newCluster();
  new CsiDriverNfs(new Chart(cluster, 'inner', { namespace: 'a', labels: { a: 'b' } }), 'nfs', NFS);
  expect(find(cluster, 'StorageClass', 'nas').metadata).toEqual({
    name: 'nas',
    annotations: expect.anything(),
  });
});

test('what a component lacks is refused with its cause', () => {
  const cluster = newCluster();
  const classes = new Classes(cluster, 'cloud', {
    storageClasses: { fast: { provisioner: 'example.com/a' } },
  });
  expect(() => classes.storageClass('fsat')).toThrow('has no class fsat. Did you mean fast?');
  expect(() => classes.application).toThrow('has only classes');
  expect(() => new CsiDriverNfs(cluster, 'nfs', { ...NFS, project: { existing: 'a' } }).project).toThrow(
    'no AppProject',
  );
  classes.storageClass('fast').addJsonPatch(JsonPatch.replace('/absent/a', 1));
  expect(() => Testing.synth(cluster)).toThrow('A patch of StorageClass/fast does not apply');
});

test('a validation stops the synthesis, and so does an output', () => {
  const [validated, referring] = [newCluster(), newCluster()];
  new CsiDriverNfs(validated, 'nfs', NFS).node.addValidation({ validate: () => ['no backup'] });
  expect(() => Testing.synth(validated)).toThrow('[test/nfs] no backup');
  new CsiDriverNfs(referring, 'nfs', { ...NFS, server: { output: 'nas' } });
  expect(() => Testing.synth(referring)).toThrow('components.nfs.server.output');
});

test('without a repo, the Applications that read dist/ are left out', () => {
  const cluster = newCluster({ repo: undefined });
  new CsiDriverNfs(cluster, 'nfs', NFS);
  expect(Testing.synth(cluster).map(({ kind }) => kind)).toEqual([
    'Application',
    'AppProject',
    'StorageClass',
  ]);
});

test("a user's driver has a construct, and cannot take a built-in type", () => {
  const classes = {
    props: { pool: fields.text('The pool.') },
    parameters: { pool: 'pool' },
    knownAs: 'example.com/own',
  };
  const rest = { binding: 'Immediate', expansion: false, canExpand: false, canSnapshot: false } as const;
  const driver = (type) => defineDriver({ type, summary: '', props: {}, classes: { ...classes, ...rest } });
  const [cluster, other] = [newCluster(), newCluster()];
  new (driver('own').construct)(cluster, 'own', { storageClasses: { fast: { pool: 'a' } } });
  expect(find(cluster, 'StorageClass', 'fast')).toMatchObject({
    provisioner: 'example.com/own',
    parameters: { pool: 'a' },
  });
  new (driver('helm').construct)(other, 'own', {});
  expect(() => Testing.synth(other)).toThrow('already a driver of the type helm');
});
