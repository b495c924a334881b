import { load } from 'js-yaml';
import {
  applicationSet,
  CASCADING,
  folderApp,
  folders,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from '../sources/support';
import { chartFiles, under } from '../support/charts';
import { application, CHARTS, storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { SETTINGS } from '../support/workspace';

const VALUES = { controller: { replicas: 2 } };
const NFS = { type: 'csi-driver-nfs', version: '4.13.1', values: VALUES };
const umbrella = (folder, templates = {}, dependency = {}) =>
  under(folder, {
    ...chartFiles('nfs', '1.0.0', templates, { 'values.yaml': { 'csi-driver-nfs': VALUES } }),
    'Chart.yaml': {
      apiVersion: 'v2',
      name: 'nfs',
      version: '1.0.0',
      dependencies: [
        { name: 'csi-driver-nfs', version: '4.13.1', repository: CHARTS.nfs.repoURL, ...dependency },
      ],
    },
  });
const kustomization = (more = {}) => ({
  'apps/nfs.yaml': folderApp('nfs', 'nfs'),
  'nfs/kustomization.yaml': {
    helmCharts: [
      {
        name: 'csi-driver-nfs',
        repo: CHARTS.nfs.repoURL,
        version: '4.13.1',
        releaseName: 'kept',
        valuesInline: VALUES,
      },
    ],
    ...more,
  },
});

describeWith(NEEDS, 'adopt follows the roots', () => {
  const env = toolsEnv();
  async function adopt(files) {
    const workspace = repository({
      'stowage.yaml': SETTINGS,
      'apps/web.yaml': application('web', { ...CHARTS.other, chart: 'web' }),
      ...files,
    });
    const { code, json } = await workspace.run(
      ['adopt', '--cluster', 'test', '--offline', '--format', 'json', 'root.yaml'],
      { env },
    );
    const steps = json.findings
      .filter(({ rule }) => rule === 'old-owner')
      .map(({ target, hint }) => `${target} ${hint}`)
      .join('\n');
    if (!json.written) return { code, steps };
    if (code === 0) await workspace.mustSynth();
    return { code, steps, components: load(workspace.read('clusters/test.yaml')).components };
  }

  test('an umbrella chart gives up its driver, under the same names', async () => {
    const { components, steps } = await adopt({
      'apps/nfs.yaml': folderApp('nfs', 'nfs', {}, { metadata: CASCADING }),
      ...umbrella('nfs'),
    });
    expect(components).toEqual({ nfs: expect.objectContaining({ ...NFS, namespace: 'nfs' }) });
    expect(components.nfs.source).toBeUndefined();
    expect(steps).toMatch(/^Application\/root Turn its automated sync off/);
  });

  test('one with templates of its own stays, and the driver moves to a new Application', async () => {
    const { components, steps } = await adopt({
      'apps/nfs.yaml': folderApp('nfs', 'nfs'),
      ...umbrella('nfs', { a: settings('a') }),
    });
    expect(components).toEqual({ 'csi-driver-nfs': expect.objectContaining({ ...NFS, releaseName: 'nfs' }) });
    expect(steps).toMatch(/^Application\/nfs 1\. Turn the automated sync of nfs off/);
  });

  test('a dependency with an alias stays in its chart, as the alias names its objects', async () => {
    const { components } = await adopt({
      'apps/nfs.yaml': folderApp('nfs', 'nfs'),
      ...umbrella('nfs', {}, { alias: 'driver' }),
    });
    expect(components.nfs.source).toMatchObject({ path: 'nfs' });
  });

  test('a set gives up its driver, with the classes that another Application syncs', async () => {
    const { components, steps } = await adopt({
      'apps/set.yaml': applicationSet('infra', [folders('infra/*')], '{{path.basename}}', '{{path}}'),
      ...umbrella('infra/nfs'),
      'infra/classes/nas.yaml': storageClass('nas', 'nfs.csi.k8s.io', {
        parameters: { server: 'nas.example.com', share: '/srv' },
      }),
    });
    expect(components).toEqual({
      nfs: expect.objectContaining({ ...NFS, storageClasses: { nas: expect.anything() } }),
    });
    expect(steps).toMatch(
      /ApplicationSet\/infra 1\. Merge syncPolicy\.applicationsSync[^]*patch application nfs/,
    );
    expect(steps).toContain('Application/classes Turn its automated sync off');
  });

  test('a kustomization gives up its chart, unless it renames its objects', async () => {
    expect((await adopt(kustomization())).components).toEqual({
      nfs: expect.objectContaining({ ...NFS, releaseName: 'kept' }),
    });
    expect((await adopt(kustomization({ namePrefix: 'a-' }))).code).toBe(1);
  });
});
