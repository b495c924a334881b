import { asProject, permitsDestination, permitsKind, permitsRepo } from '../../core/argocd/project';
import {
  application,
  CHARTS,
  documents,
  LOCAL,
  namespace,
  project,
  storageClass,
} from '../support/manifests';
import { REPO_URL } from '../support/workspace';
import { adopt } from './adopting';

const FINALIZERS = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const EVERYTHING = {
  sourceRepos: ['*'],
  destinations: [{ name: 'edge', server: '*', namespace: '*' }],
  clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  namespaceResourceWhitelist: [{ group: '*', kind: '*' }],
};
const inProject = (name, projectName) => application(name, CHARTS.nfs, { project: projectName });

describe('a project', () => {
  test('of one Application is adopted with all of its rights', async () => {
    const { generated } = await adopt([inProject('nfs', 'nfs'), project('nfs', EVERYTHING)]);
    const made = await generated('apps/appproject-nfs');
    expect(permitsRepo(asProject(made), 'https://other.example.com/charts')).toBe(true);
    expect(permitsDestination(asProject(made), { server: 'https://far.example.com' }, 'any')).toBe(true);
    expect(permitsKind(asProject(made), { group: '', kind: 'PersistentVolume' }, 'a', false)).toBe(true);
  });

  test('gets the kinds of a known chart under helm too, with a warning', async () => {
    const narrow = project('nfs', {
      sourceRepos: [CHARTS.nfs.repoURL],
      destinations: [{ server: LOCAL, namespace: 'kube-system' }],
    });
    const { config, said } = await adopt([inProject('nfs', 'nfs'), narrow], { distribution: 'k0s' });
    expect(config.components.nfs.type).toBe('helm');
    expect(config.components.nfs.project.clusterResources).toContainEqual({
      group: 'storage.k8s.io',
      kind: 'CSIDriver',
    });
    expect(said('adoption-difference', 'AppProject/nfs')).toMatch(/^warning.*gains.*CSIDriver/);
  });

  test.each([
    [
      'is shared',
      'nfs',
      EVERYTHING,
      [application('web', { repoURL: REPO_URL, path: 'web' }, { project: 'nfs' })],
      'left-in-place',
      'shared',
    ],
    ['has another name', 'infra', EVERYTHING, [], 'left-in-place', 'another'],
    ['has roles', 'nfs', { ...EVERYTHING, roles: [{ name: 'ci' }] }, [], 'not-adopted', 'roles is lost'],
    [
      'denies all namespaced kinds',
      'nfs',
      { ...EVERYTHING, namespaceResourceWhitelist: [] },
      [],
      'not-adopted',
      'namespaceResourceWhitelist',
    ],
    [
      'has a destination without a namespace',
      'nfs',
      { destinations: [{ server: '*' }] },
      [],
      'not-adopted',
      'lacks namespace',
    ],
  ])('that %s stays existing', async (_, name, spec, others, rule, reason) => {
    const { config, said } = await adopt([inProject('nfs', name), project(name, spec), ...others]);
    expect(config.components.nfs).toMatchObject({ type: 'csi-driver-nfs', project: { existing: name } });
    expect(said(rule, `AppProject/${name}`)).toContain(reason);
  });
});

describe('a namespace', () => {
  const inCsi = (syncPolicy?) =>
    application('nfs', CHARTS.nfs, { destination: { namespace: 'csi' }, syncPolicy });

  test('is adopted with its labels, and a new Pod Security level is a warning', async () => {
    const labels = { tier: 'cluster', 'kubernetes.io/metadata.name': 'csi' };
    const { config, said } = await adopt([inCsi(), namespace('csi', { labels }), namespace('web')]);
    expect(config.namespaces).toEqual({ csi: { labels: { tier: 'cluster' } } });
    expect(said('adoption-difference', 'Namespace/csi')).toMatch(/^warning[^]*privileged/);
    expect(said('left-in-place', 'Namespace/web')).toContain('Namespace web holds no adopted component');
  });

  test.each([
    ['the input lacks it', [inCsi()]],
    ['its Application creates it', [inCsi({ syncOptions: ['CreateNamespace=true'] }), namespace('csi')]],
  ])('is not owned when %s', async (_, objects) => {
    expect((await adopt(objects)).config.namespaces).toEqual({ csi: { managed: false } });
  });
});

describe('the old owner', () => {
  const pruning = { syncPolicy: { automated: { prune: true } } };

  test('is found by its folder, with what a prune would delete', async () => {
    const parent = application('apps', { repoURL: REPO_URL, path: 'old' }, pruning);
    const { said } = await adopt([parent, application('nfs', CHARTS.nfs, {}, FINALIZERS)]);
    expect(said('old-owner', 'Application/apps')).toMatch(
      /^warning: apps syncs Application\/nfs.*as soon as their files go.*finalizer/,
    );
  });

  test('is found by its tracking mark, which is not adopted', async () => {
    const annotations = { 'argocd.argoproj.io/tracking-id': 'apps:argoproj.io/Application:argocd/nfs' };
    const { said, text } = await adopt([application('nfs', CHARTS.nfs, {}, { annotations })]);
    expect(said('old-owner', 'Application/apps')).toContain('Application/nfs');
    expect(text).not.toContain('tracking');
  });

  test('is not adopted when it is a chart of Applications', async () => {
    const files = {
      'old/apps/Chart.yaml': 'name: apps\n',
      'old/apps/templates/nfs.yaml': documents(application('nfs', CHARTS.nfs)),
    };
    const { said, config } = await adopt([application('apps', { repoURL: REPO_URL, path: 'old/apps' })], {
      files,
    });
    expect(Object.keys(config.components)).toEqual(['nfs']);
    expect(said('old-owner', 'Application/apps')).toContain('Application/nfs');
  });

  test('is an error when Stowage would overwrite it', async () => {
    const folder = application('storage-classes', { repoURL: REPO_URL, path: 'classes' });
    const { said } = await adopt([folder, storageClass('manual', 'kubernetes.io/no-provisioner')]);
    expect(said('name-taken', 'Application/storage-classes')).toMatch(/^error.*prune/);
  });
});
