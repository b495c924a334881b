import { toJson } from '../../src/report/report';
import { application, CHARTS, documents, storageClass, withValues } from '../support/manifests';
import { REPO_URL } from '../support/workspace';
import { adopt } from './adopting';

const kept = application('kept', CHARTS.other);
const withHelm = (helm) => application('one', { ...CHARTS.other, helm });
const withSources = (...sources) => application('one', undefined, { sources });

test.each([
  [
    'a folder beside the chart',
    withSources(CHARTS.nfs, { repoURL: REPO_URL, path: 'extra' }),
    'deploys 2 sources',
  ],
  ['a values file inside the chart', withHelm({ valueFiles: ['values/prod.yaml'] }), 'values/prod.yaml'],
  [
    'a values file that is not here',
    withSources({ ...CHARTS.nfs, helm: { valueFiles: ['$v/absent.yaml'] } }, { repoURL: REPO_URL, ref: 'v' }),
    'not in this checkout',
  ],
  ['broken values', withHelm({ values: 'a: [' }), 'not valid YAML'],
  [
    'a variable in a parameter',
    withHelm({ parameters: [{ name: 'a', value: '${.PVC.name}' }] }),
    'Argo CD fills in',
  ],
  ['a large integer parameter', withHelm({ parameters: [{ name: 'a', value: '1000000' }] }), '1e+06'],
  ['its own Kubernetes version', withHelm({ kubeVersion: '1.20' }), 'helm.kubeVersion'],
  ['no namespace', application('one', CHARTS.nfs, { destination: { namespace: '' } }), 'lacks'],
  [
    'a namespace that no key can name',
    application('one', CHARTS.nfs, { destination: { namespace: 'x-csi' } }),
    'x-csi',
  ],
  ['no version', application('one', { ...CHARTS.nfs, targetRevision: '' }), 'version'],
  [
    'a placeholder',
    application('one', { ...CHARTS.nfs, targetRevision: '{{ .Values.version }}' }),
    'template',
  ],
  [
    'a set as its owner',
    application('one', CHARTS.nfs, {}, { ownerReferences: [{ kind: 'ApplicationSet', name: 'csi' }] }),
    'ApplicationSet csi',
  ],
  [
    'a quoted switch',
    application('one', CHARTS.nfs, { syncPolicy: { automated: { prune: 'true' } } }),
    'syncPolicy.automated.prune of the wrong type',
  ],
  ['another Argo CD namespace', application('one', CHARTS.nfs, {}, { namespace: 'team' }), 'is in team'],
  ['a reserved name', application('storage-nfs', CHARTS.nfs), 'reserved'],
  ['a name that would be ignored', application('x-nfs', CHARTS.nfs), 'x-'],
  ['a generator', { ...application('one', undefined), kind: 'ApplicationSet' }, 'Only Argo CD can tell'],
])('an Application with %s is left behind, and the rest adopted', async (_, input, reason) => {
  const { said, config, workspace } = await adopt([kept, input]);
  expect(said('not-adopted', `${input.kind}/${input.metadata.name}`)).toContain(reason);
  expect(Object.keys(config.components)).toEqual(['kept']);
  await workspace.mustSynth();
});

test('a secret keeps its component and classes out, and is never shown', async () => {
  const secret = 'c0rrect-h0rse-battery';
  const { said, text, report } = await adopt([
    kept,
    application('hetzner', withValues(CHARTS.hetzner, { controller: { hcloudToken: { value: secret } } })),
    storageClass('volumes', 'csi.hetzner.cloud'),
    storageClass('smb', 'driver.longhorn.io', { mountOptions: [`password=${secret}`] }),
    application('private', { ...CHARTS.other, repoURL: `https://user:${secret}@charts.example.com` }),
  ]);
  for (const target of ['Application/hetzner', 'StorageClass/smb', 'Application/private'])
    expect(said('literal-secret', target)).toMatch(/^error.*not adopted/);
  expect(said('not-adopted', 'StorageClass/volumes')).toContain('csi.hetzner.cloud');
  expect(text + toJson({ ...report, summary: '' })).not.toContain(secret);
});

test('equal copies count once, and different ones not at all', async () => {
  const other = (version) => application('one', { ...CHARTS.nfs, targetRevision: version });
  const { said, config } = await adopt([kept, kept, other('4.13.1'), other('4.13.2')]);
  expect(Object.keys(config.components)).toEqual(['kept']);
  expect(said('not-adopted', 'Application/one')).toContain('2 forms that differ');
});

test('several destinations need a choice', async () => {
  const objects = [kept, application('kept', CHARTS.nfs, { destination: { server: '', name: 'edge' } })];
  await expect(adopt(objects)).rejects.toThrow('2 destinations: in-cluster, edge');
  const { config, said } = await adopt(objects, { destination: 'edge' });
  expect(config.components.kept.type).toBe('csi-driver-nfs');
  expect(said('left-in-place', 'Application/kept')).toContain('another cluster');
});

test('both spellings of the local cluster are one destination', async () => {
  const { said } = await adopt([
    kept,
    application('named', CHARTS.nfs, { destination: { server: '', name: 'in-cluster' } }),
  ]);
  expect(said('adoption-difference', 'Application/named')).toContain('which is the same cluster');
});

test('--only and --skip choose, and must name something', async () => {
  const objects = [kept, application('a-nfs', CHARTS.nfs), application('b-nfs', CHARTS.nfs)];
  const { config } = await adopt(objects, { only: ['*-nfs'], skip: ['Application/b-*'] });
  expect(Object.keys(config.components)).toEqual(['a-nfs']);
  await expect(adopt(objects, { skip: ['kept'] })).rejects.toThrow('--skip names kept');
});

test('every file beside the manifests is accounted for', async () => {
  const files = {
    'old/values.yaml': 'a: 1\n',
    'old/kustomization.yaml': 'resources: [all.yaml]\npatches: [{ path: patch.yaml }]\n',
    'old/playbook.yaml': '- tasks:\n    - definition:\n        kind: Namespace\n      when: a: b\n',
    'old/template.yaml': 'kind: Application\n{{- if .Values.on }}\n',
    'old/volumes.yaml': documents(
      { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'pv' } },
      { kind: 'StorageClass' },
    ),
  };
  const { said, text } = await adopt([kept], { files });
  expect(text).toContain('kept');
  expect(said('left-in-place', 'File/*')).toContain('old/values.yaml');
  expect(said('adoption-difference', 'File/old/kustomization.yaml')).toMatch(/^warning.*patches/);
  expect(said('not-adopted', 'File/old/playbook.yaml')).toContain('not valid YAML');
  expect(said('not-adopted', 'File/old/template.yaml')).toContain('template');
  expect(said('not-adopted', 'File/old/volumes.yaml')).toContain('lacks an apiVersion or a name');
  expect(said('left-in-place', 'PersistentVolume/pv')).toContain('no place');
});

test.each([
  'kind: PersistentVolumeClaim',
  'kind: PersistentVolume',
  'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease',
])('a broken file with only %j is listed, and does not stop the adoption', async (head) => {
  const { said, text } = await adopt([kept], { files: { 'old/bad.yaml': `${head}\n\ta: b\n` } });
  expect(text).toContain('kept');
  expect(said('not-adopted', 'File/old/bad.yaml')).toMatch(/^warning.*indented with a tab/);
});

test.each([
  ['a manifest is broken', [kept], { 'old/bad.yaml': 'kind: StorageClass\n\ta: b\n' }, 'unreadable-file'],
  ['nothing can be adopted', [storageClass('gp3', 'ebs.csi.aws.com')], {}, 'nothing-adopted'],
  ['stowage.yaml is broken', [kept], { 'stowage.yaml': 'repo: {}\n' }, 'invalid-value'],
])('no file is written when %s', async (_, objects, files, rule) => {
  const { text, report } = await adopt(objects, { files });
  expect(text).toBeUndefined();
  expect(report.findings).toContainEqual(expect.objectContaining({ rule, severity: 'error' }));
});

test('a class is for the cluster that its folder is synced to', async () => {
  const folder = (name) =>
    application(name, { repoURL: REPO_URL, path: `old/${name}` }, { destination: { server: '', name } });
  const manual = (name) => documents(storageClass(name, 'kubernetes.io/no-provisioner'));
  const files = { 'old/edge/class.yaml': manual('near'), 'old/core/class.yaml': manual('far') };
  const { config, said } = await adopt([folder('edge'), folder('core')], { files, destination: 'edge' });
  expect(config.argocd.destination).toEqual({ name: 'edge' });
  expect(Object.keys(config.components.static.storageClasses)).toEqual(['near']);
  expect(said('left-in-place', 'StorageClass/far')).toContain('another cluster');
});
