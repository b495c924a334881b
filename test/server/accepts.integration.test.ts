import fc from 'fast-check';
import { builtinApiVersions, knownScope } from '../../core/kubernetes/builtin-apis';
import { API_SERVER_NEEDS, ApiServer } from '../support/api-server';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { HELM, NFS } from '../support/components';
import { minimalCrd, REAL_CRDS } from '../support/crds';
import { describeWith } from '../support/tools';
import { PROJECT, Workspace } from '../support/workspace';

const EVERYTHING = {
  argocd: { version: '2.14', destination: { server: 'https://edge.example.com' } },
  components: {
    nfs: {
      ...NFS,
      namespace: 'nfs',
      snapshots: true,
      storageClasses: { a: { recreate: true, default: true } },
    },
    smb: {
      ...HELM,
      source: {
        ...HELM.source,
        skipCrds: true,
        skipTests: true,
        skipSchemaValidation: true,
        passCredentials: true,
      },
      dependsOn: ['nfs'],
      values: { gone: null },
      ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
      sync: { cascade: true, automated: { allowEmpty: true } },
      project: { orphanedResources: { warn: false, ignore: [{ kind: 'Secret' }] } },
    },
  },
};

describeWith(API_SERVER_NEEDS, 'a real API server', () => {
  const server = new ApiServer();
  beforeAll(async () => {
    await (await server.start()).installSnapshotCrd();
    await server.installCrd(minimalCrd('longhorn.io', 'v1beta2', 'RecurringJob', 'recurringjobs'));
  });
  afterAll(() => server.stop());

  const refusals = async (files) => {
    const messages: string[] = [];
    for (const [path, text] of Object.entries(files)) {
      const { ok, body } = await server.apply(text, { dryRun: true });
      if (!ok) messages.push(`${path}: ${body.message}`);
    }
    return messages;
  };

  test('accepts every object in dist/, and would refuse a wrong one', async () => {
    const files = new Workspace({}, PROJECT).tree();
    expect(Object.keys(files).length).toBeGreaterThan(30);
    expect(await refusals(files)).toEqual([]);
    expect(
      await refusals({
        wrong: files['eks/classes/storageclass-efs.yaml'].replace('reclaimPolicy', 'reclaim'),
      }),
    ).toHaveLength(1);
  });

  test('accepts what any valid configuration yields', async () => {
    const property = fc.asyncProperty(arbitraryCluster, async (cluster) => {
      const files = (await Workspace.withCluster(cluster).mustSynth()).tree();
      const name = /^ {2}namespace: (.*)/m.exec(
        Object.entries(files).find(([path]) => path.includes('/root/'))![1],
      )![1];
      await server.mustApply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      expect(await refusals(files)).toEqual([]);
    });
    await fc.assert(property, { seed: 17, numRuns: 40 });
  });

  test('gives every string back as it was', async () => {
    const strings = [
      '0X1F',
      '0O17',
      '0B1',
      '-0o7',
      '1e1_0',
      '0o755',
      'yes',
      'a\u2028b',
      'a\u0085b',
      ' a\n',
      '1.30',
      '~',
    ];
    const values = { strings, '<<': 'key' };
    const workspace = await Workspace.withCluster({ components: { one: { ...HELM, values } } }).mustSynth();
    const stored = await server.mustApply(workspace.read('dist/test/apps/application-one.yaml'), {
      dryRun: true,
    });
    expect(stored.spec.source.helm.valuesObject).toEqual(values);
  });

  test('serves exactly the built-in APIs that charts are rendered for', async () => {
    const { groups } = (await server.send('GET', '/apis')).body;
    const versions = [
      'v1',
      ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion)),
    ];
    const served: string[] = [];
    for (const version of versions.filter((one) => !/^(argoproj|snapshot|longhorn)\./.test(one))) {
      const { resources } = (await server.send('GET', version === 'v1' ? '/api/v1' : `/apis/${version}`))
        .body;
      served.push(version);
      for (const { kind, namespaced } of resources.filter(({ name }) => !name.includes('/'))) {
        served.push(`${version}/${kind}`);
        expect([kind, knownScope({ group: version.replace(/\/?v\d\w*$/, ''), kind })]).toEqual([
          kind,
          namespaced ? 'namespaced' : 'cluster',
        ]);
      }
    }
    expect(builtinApiVersions('1.30').sort()).toEqual(served.sort());
  });

  describeWith({ STOWAGE_ARGOCD_CRDS: REAL_CRDS }, 'with the CRDs of Argo CD 2.14', () => {
    beforeAll(() => server.installArgocd('v2.14.21'));

    test('accepts a cluster that uses everything', async () => {
      expect(await refusals((await Workspace.withCluster(EVERYTHING).mustSynth()).tree())).toEqual([]);
    });
  });
});
