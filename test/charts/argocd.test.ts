import { load } from 'js-yaml';
import { matchesGlob } from '../../core/glob';
import { HELM, NFS, SUBDIR, withClass } from '../support/components';
import { findingsOf, generate } from '../support/generate';
import { REPO_URL } from '../support/workspace';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const annotation = (object, name) => object.metadata.annotations[`argocd.argoproj.io/${name}`];
const application = async (component, cluster = {}) =>
  (await generate({ ...cluster, components: { one: component } }))['apps/application-one'];

describe('a cluster with every folder', () => {
  let objects;
  beforeAll(async () => {
    objects = await generate({
      components: {
        a: {
          ...NFS,
          namespace: 'nfs',
          snapshots: true,
          storageClasses: { kept: {}, redone: { recreate: true } },
        },
        b: { ...HELM, dependsOn: ['a'] },
        c: { ...HELM, dependsOn: ['a', 'b'], sync: { cascade: true } },
      },
    });
  });

  test('the root reads root/ and apps/, and nothing else', () => {
    const { source } = objects['root/application-storage-root'].spec;
    expect(source).toMatchObject({
      repoURL: REPO_URL,
      targetRevision: 'main',
      path: 'dist/test',
      directory: { recurse: true },
    });
    const read = Object.keys(objects).filter((path) => matchesGlob(source.directory.include, `${path}.yaml`));
    expect(read).toEqual(Object.keys(objects).filter((path) => /^(root|apps)\//.test(path)));
  });

  test('the root cannot be pruned or deleted, and may make only Applications and AppProjects', () => {
    for (const kind of ['application', 'appproject']) {
      expect(annotation(objects[`root/${kind}-storage-root`], 'sync-options')).toBe(
        'Prune=false,Delete=false',
      );
    }
    expect(objects['root/appproject-storage-root'].spec).toEqual({
      sourceRepos: [REPO_URL],
      destinations: [{ name: 'in-cluster', namespace: 'argocd' }],
      namespaceResourceWhitelist: ['Application', 'AppProject'].map((kind) => ({
        group: 'argoproj.io',
        kind,
      })),
    });
  });

  test('waves: projects, namespaces, components by depth, classes', () => {
    const names = ['storage-namespaces', 'a', 'snapshot-controller', 'b', 'c', 'storage-classes'];
    expect(names.map((name) => annotation(objects[`apps/application-${name}`], 'sync-wave'))).toEqual([
      '-1',
      '0',
      '0',
      '1',
      '2',
      '100',
    ]);
    expect(names.map((name) => annotation(objects[`apps/appproject-${name}`], 'sync-wave'))).toEqual(
      names.map(() => '-2'),
    );
  });

  test.each([
    ['classes', undefined],
    ['namespaces', ['ServerSideApply=true']],
  ])('the Application for %s/ has the options %j', (folder, options) => {
    const { spec } = objects[`apps/application-storage-${folder}`];
    expect(spec.source).toEqual({ repoURL: REPO_URL, targetRevision: 'main', path: `dist/test/${folder}` });
    expect(spec.syncPolicy.syncOptions).toEqual(options);
  });

  test.each([
    ['classes/storageclass-kept', ',ServerSideApply=false'],
    ['namespaces/namespace-nfs', ''],
  ])('%s is never deleted', (path, more) => {
    expect(annotation(objects[path], 'sync-options')).toBe(`Prune=false,Delete=false${more}`);
    expect(annotation(objects[path], 'compare-options')).toBe('IgnoreExtraneous');
  });

  test('recreate forces, and does not replace', () => {
    expect(annotation(objects['classes/storageclass-redone'], 'sync-options')).toBe(
      'Prune=false,Delete=false,Force=true,ServerSideApply=false',
    );
  });

  test('a missing snapshot CRD holds back no StorageClass', () => {
    const snapshotClass = objects['classes/volumesnapshotclass-a'];
    expect(snapshotClass).toMatchObject({ driver: 'nfs.csi.k8s.io', deletionPolicy: 'Retain' });
    expect(annotation(snapshotClass, 'sync-options')).toContain('SkipDryRunOnMissingResource=true');
    expect(annotation(snapshotClass, 'sync-wave')).toBe('1');
    expect(objects['apps/application-storage-classes'].spec.syncPolicy.retry.limit).toBe(1000);
    expect(
      objects['apps/appproject-storage-classes'].spec.clusterResourceWhitelist.map(({ kind }) => kind),
    ).toEqual(['StorageClass', 'VolumeSnapshotClass']);
  });

  test('projects have the finalizer, and Applications only with cascade', () => {
    const withFinalizer = Object.keys(objects).filter((path) =>
      objects[path].metadata.finalizers?.includes(FINALIZER),
    );
    expect(withFinalizer).toEqual(
      Object.keys(objects).filter((path) => /appproject-|application-c$/.test(path)),
    );
  });
});

test('a folder without objects has no Application', async () => {
  expect(Object.keys(await generate({}))).toEqual([
    'root/application-storage-root',
    'root/appproject-storage-root',
  ]);
});

test.each([
  ['an owned namespace', 'nfs', {}, { owned: true, creates: false, mayCreate: false }],
  ['kube-system', 'kube-system', {}, { owned: false, creates: true, mayCreate: false }],
  ["Argo CD's namespace", 'argocd', {}, { owned: false, creates: true, mayCreate: false }],
  [
    'an unmanaged namespace',
    'nfs',
    { nfs: { managed: false } },
    { owned: false, creates: true, mayCreate: true },
  ],
])('%s has one owner', async (_, namespace, namespaces, expected) => {
  const objects = await generate({ namespaces, components: { one: { ...NFS, namespace } } });
  expect({
    owned: `namespaces/namespace-${namespace}` in objects,
    creates:
      objects['apps/application-one'].spec.syncPolicy.syncOptions?.includes('CreateNamespace=true') ?? false,
    mayCreate: objects['apps/appproject-one'].spec.clusterResourceWhitelist.some(
      ({ kind }) => kind === 'Namespace',
    ),
  }).toEqual(expected);
});

test('a shared namespace is privileged when any component in it brings a CSIDriver', async () => {
  const csi = {
    ...HELM,
    namespace: 'both',
    project: { clusterResources: [{ group: 'storage.k8s.io', kind: 'CSIDriver' }] },
  };
  const objects = await generate({ components: { a: { ...SUBDIR, namespace: 'both' }, b: csi } });
  expect(objects['namespaces/namespace-both'].metadata.labels).toEqual({
    'pod-security.kubernetes.io/enforce': 'privileged',
  });
});

test("a remote cluster gets a prefix, and its root stays in Argo CD's cluster", async () => {
  const server = 'https://edge.example.com';
  const objects = await generate(withClass(NFS, {}, { argocd: { destination: { server } } }));
  expect(objects['root/application-test-storage-root'].spec).toMatchObject({
    project: 'test-storage-root',
    destination: { name: 'in-cluster' },
  });
  expect(objects['apps/application-test-one'].spec).toMatchObject({
    project: 'test-one',
    destination: { server },
    source: { helm: { releaseName: 'one' } },
  });
  expect(objects['apps/application-test-storage-classes'].spec.destination.server).toBe(server);
  expect(objects['apps/appproject-test-one'].spec.destinations).toEqual([
    { server, namespace: 'kube-system' },
  ]);
  expect(objects['classes/storageclass-fast']).toBeDefined();
});

test.each([
  ['3.5', { limit: 20, refresh: true }],
  ['3.1', { limit: 3 }],
])("under Argo CD %s, a fix for the root's commit does not wait long", async (version, retry) => {
  const { syncPolicy } = (await generate({ argocd: { version } }))['root/application-storage-root'].spec;
  expect(syncPolicy.retry).toEqual({ ...retry, backoff: { duration: '5s', factor: 2, maxDuration: '30s' } });
  expect(syncPolicy.syncOptions).toContain('PruneLast=true');
});

test.each([
  [{}, false],
  [{ destination: { name: 'edge' } }, true],
])(
  "with argocd %j, Stowage owns the namespace that has the name of Argo CD's: %s",
  async (argocd, isOwned) => {
    const objects = await generate({ argocd, components: { one: { ...HELM, namespace: 'argocd' } } });
    expect('namespaces/namespace-argocd' in objects).toBe(isOwned);
  },
);

test.each([
  [{ automated: false, retry: false }, undefined],
  [{ automated: { prune: false, selfHeal: false }, retry: false }, { automated: { enabled: true } }],
  [
    { automated: { allowEmpty: true }, retry: false },
    { automated: { prune: true, selfHeal: true, allowEmpty: true } },
  ],
  [
    { automated: false, retry: { limit: 0, backoff: { factor: 3 } } },
    { retry: { backoff: { duration: '20s', factor: 3, maxDuration: '2m' }, refresh: true } },
  ],
  [
    { automated: false, retry: false, options: ['PruneLast=true'], timeout: '1h' },
    { syncOptions: ['PruneLast=true'] },
  ],
])('sync %j emits nothing that Argo CD would drop', async (sync, expected) => {
  expect((await application({ ...HELM, sync })).spec.syncPolicy).toEqual(expected);
});

test('no block is left empty, and none that has a field gets another', async () => {
  const blocks = async (selfHeal, labels, ignore) => {
    const sync = { automated: { prune: false, selfHeal }, managedNamespaceMetadata: { labels } };
    const one = { ...HELM, namespace: 'kube-system', sync, project: { orphanedResources: { ignore } } };
    const objects = await generate({ argocd: { version: '3.0' }, components: { one } });
    const { automated, managedNamespaceMetadata } = objects['apps/application-one'].spec.syncPolicy;
    return [automated, managedNamespaceMetadata, objects['apps/appproject-one'].spec.orphanedResources];
  };
  expect(await blocks(false, {}, [])).toEqual([
    { allowEmpty: true },
    { annotations: { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' } },
    { warn: false },
  ]);
  const [labels, ignore] = [{ a: 'b' }, [{ kind: 'Secret' }]];
  expect(await blocks(true, labels, ignore)).toEqual([{ selfHeal: true }, { labels }, { ignore }]);
});

test.each([
  [
    { repo: 'oci://registry.example.com/charts/', chart: 'smb' },
    '3.5',
    { repoURL: 'registry.example.com/charts', chart: 'smb' },
  ],
  [
    { repo: 'oci://registry.example.com/charts/smb', path: '.' },
    '3.1',
    { repoURL: 'oci://registry.example.com/charts/smb', path: '.' },
  ],
  [
    { repo: 'oci://registry.example.com/charts/smb', path: '.' },
    '2.14',
    { repoURL: 'registry.example.com/charts', chart: 'smb' },
  ],
  [
    { repo: 'git@git.example.com:smb.git', path: 'chart' },
    '3.5',
    { repoURL: 'git@git.example.com:smb.git', path: 'chart' },
  ],
])('source %j on Argo CD %s', async (source, version, expected) => {
  const objects = await generate({ argocd: { version }, components: { one: { ...HELM, source } } });
  expect(objects['apps/application-one'].spec.source).toEqual({
    ...expected,
    targetRevision: '1.2.3',
    helm: { releaseName: 'one' },
  });
  expect(objects['apps/appproject-one'].spec.sourceRepos).toEqual([expected.repoURL]);
});

test('values with a null go out as a string, and say so', async () => {
  const component = { ...HELM, values: { limits: { cpu: null }, replicas: 2 } };
  const { helm } = (await application(component)).spec.source;
  expect(helm.valuesObject).toBeUndefined();
  expect(load(helm.values)).toEqual(component.values);
  expect(await findingsOf({ components: { one: component } })).toMatchObject([
    { rule: 'null-values', severity: 'info' },
  ]);
});

test('project adds to what is derived, or names an existing one', async () => {
  const project = {
    sourceRepos: ['https://other.example.com', HELM.source.repo],
    destinations: [{ namespace: 'more' }],
    clusterResources: [{ group: '*', kind: '*' }],
  };
  const objects = await generate({
    components: { a: { ...HELM, project }, b: { ...HELM, project: { existing: 'default' } } },
  });
  expect(objects['apps/appproject-a'].spec).toEqual({
    sourceRepos: [HELM.source.repo, 'https://other.example.com'],
    destinations: ['a', 'more'].map((namespace) => ({ name: 'in-cluster', namespace })),
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  });
  expect(objects['apps/appproject-b']).toBeUndefined();
  expect(objects['apps/application-b'].spec.project).toBe('default');
});

test('repo.path leads to dist/ in a monorepo', async () => {
  const objects = await generate(
    {},
    { 'stowage.yaml': { repo: { url: REPO_URL, path: './platform/storage/' } } },
  );
  expect(objects['root/application-storage-root'].spec.source).toMatchObject({
    path: 'platform/storage/dist/test',
    targetRevision: 'HEAD',
  });
});

test('a disabled component is the same as none', async () => {
  expect(await generate(withClass({ ...NFS, enabled: false, snapshots: true }))).toEqual(await generate({}));
});
