import { chartFiles, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { application, documents, storageClass } from '../support/manifests';
import { blocksOf } from '../support/manual';
import { describeWith } from '../support/tools';
import { PROJECT, start, Workspace } from '../support/workspace';

const MANUAL = Object.fromEntries(
  blocksOf(new Workspace({}, PROJECT).read('docs/drivers/own.md')).map(({ file, body }) => [file, body]),
);
const VALUES = `box:
  # -- Where the box listens. */ throw new Error('code'); /*
  portal: ""
  retries: 3
podLabels: {}
tuning: { depth: 1 }
`;
const CHART = chartFiles(
  'box-csi',
  '1.0.0',
  {
    driver: { apiVersion: 'storage.k8s.io/v1', kind: 'CSIDriver', metadata: { name: 'box.example.com' } },
    settings: configMap(
      'box',
      'a: "{{ .Values.box.portal }} {{ .Values.box.retries }} {{ .Values.box.hidden }}"\nb: {{ toJson .Values.tuning | quote }}',
    ),
  },
  { 'values.yaml': VALUES },
);
const NFS_CHART = chartFiles(
  'csi-driver-nfs',
  '4.13.1',
  {},
  {
    'values.yaml': { controller: { replicas: 1 } },
    'values.schema.json': JSON.stringify({
      type: 'object',
      properties: {
        level: { type: 'string', enum: ['low', 'high'], tsType: 'never; throw 1' },
        far: { $ref: 'https://schemas.example.com/a.json' },
      },
    }),
  },
);

describeWith(HELM_NEEDS, "a user's own driver", () => {
  const env = helmEnv();
  const repository = (files = {}) =>
    new Workspace({
      ...MANUAL,
      ...under('charts/box-csi-1.0.0', CHART),
      ...under('charts/csi-driver-nfs-4.13.1', NFS_CHART),
      '.gitignore': 'node_modules\n',
      ...files,
    }).linkPackage();
  const run = (workspace, ...args) =>
    workspace.run([...args, ...(args[0] === 'synth' ? [] : ['--charts', 'charts']), '--format', 'json'], {
      env,
    });
  const rules = async (workspace, ...args) =>
    (await run(workspace, ...args)).json.findings
      .filter(({ severity }) => severity !== 'info')
      .map(({ rule }) => rule);

  test('is validated, checked and reviewed', async () => {
    const workspace = repository();
    expect([await rules(workspace, 'synth'), await rules(workspace, 'check')]).toEqual([[], []]);
    workspace.commit().edit('clusters/example.yaml', 'portal: box', 'portal: other');
    expect([await rules(workspace, 'synth'), await rules(workspace, 'diff', '--base', 'HEAD')]).toEqual([
      [],
      ['backend-changed'],
    ]);
    workspace.edit('clusters/example.yaml', 'ssd', 'sdd');
    expect((await run(workspace, 'synth')).json.findings).toMatchObject([{ rule: 'invalid-value', line: 7 }]);
  });

  test('is known in a repository that has only roots', async () => {
    const box = (portal) =>
      application('box', {
        repoURL: 'https://charts.example.com',
        chart: 'box-csi',
        targetRevision: '1.0.0',
        helm: { valuesObject: { box: { portal } } },
      });
    const errorsWith = async (settings) => {
      const workspace = repository({
        'stowage.yaml': { roots: ['box.yaml'], ...settings },
        'box.yaml': box('a'),
      });
      workspace
        .write({ 'clusters/example.yaml': undefined })
        .commit()
        .write({ 'box.yaml': box('b') });
      const { findings } = (await run(workspace, 'diff', '--base', 'HEAD')).json;
      return findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
    };
    expect(await errorsWith({ drivers: ['drivers/box.ts'] })).toEqual(['backend-changed']);
    expect(await errorsWith({})).toEqual([]);
  });

  test('is adopted under its type', async () => {
    const source = {
      repoURL: 'https://charts.example.com',
      chart: 'box-csi',
      targetRevision: '1.0.0',
      helm: { valuesObject: { box: { portal: 'a' } } },
    };
    const old = documents(
      application('box', source),
      storageClass('fast', 'box.example.com', { parameters: { tier: 'ssd' } }),
    );
    const { json } = await run(
      repository({ 'old.yaml': old }),
      'adopt',
      '--cluster',
      'new',
      '--dry-run',
      'old.yaml',
    );
    expect(json.text).toMatch(/type: box[^]*portal: a[^]*tier: ssd/);
  });

  test('a module without a driver is an error', async () => {
    expect(await rules(repository({ 'drivers/box.ts': 'export const a = 1;' }), 'synth')).toEqual([
      'entry-failed',
    ]);
  });

  test('import makes a misspelt value a compile error, and leaves open maps open', async () => {
    const nfs = { components: { nfs: { type: 'csi-driver-nfs', version: '4.13.1' } } };
    const workspace = repository({ 'clusters/nas.yaml': nfs });
    expect((await run(workspace, 'import')).json.files).toEqual([
      'imports/box-csi.ts',
      'imports/csi-driver-nfs.ts',
      'imports/cluster.schema.json',
    ]);
    expect(workspace.read('imports/box-csi.ts')).toContain('Where the box listens.');
    expect(workspace.read('imports/cluster.schema.json')).toMatch(/"box"[^]*Where the box listens/);
    const lines = [
      "import type { CsiDriverNfsProps } from 'cdk8s-stowage';",
      "import type { BoxCsiValues } from './imports/box-csi';",
      "export const a: BoxCsiValues = { box: { retries: 1, hidden: 1, portal: null }, podLabels: { a: 'b' }, tuning: { more: 1 } };",
      'export const b: BoxCsiValues = { box: { retires: 1 } };',
      "export const c: CsiDriverNfsProps = { version: '1', values: { controller: { replicas: 2 }, level: 'low', far: 1 } };",
      "export const d: CsiDriverNfsProps = { version: '1', values: { controller: { replcas: 2 } } };",
      "export const e: CsiDriverNfsProps = { version: '1', values: { level: 'loud' } };",
    ];
    const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', skipLibCheck: true, types: [] };
    workspace.write({ 'use.ts': lines.join('\n'), 'tsconfig.json': JSON.stringify({ compilerOptions }) });
    const { stdout } = await start(process.execPath, [`${PROJECT}/node_modules/typescript/bin/tsc`], {
      cwd: workspace.root,
    }).done;
    expect(stdout.match(/^\S+(?=,\d+\): error)/gm)).toEqual(['use.ts(4', 'use.ts(6', 'use.ts(7']);
  });

  test("a finding points at the line that makes a subclass, and sees an app's patches", async () => {
    const main = `import { App, JsonPatch } from 'cdk8s';
import { Cluster, CsiDriverNfs } from 'cdk8s-stowage';
class Nas extends CsiDriverNfs {
  constructor(scope, id) { super(scope, id, { version: '4.13.1' }); }
}
export const app = new App();
const nas = new Nas(new Cluster(app, 'test'), 'nas');
nas.application.addJsonPatch(JsonPatch.replace('/spec/source/targetRevision', 'latest'));
`;
    const workspace = repository({
      'main.ts': main,
      'stowage.yaml': `${MANUAL['stowage.yaml']}entry: main.ts\n`,
    });
    expect((await run(workspace, 'synth')).json.findings).toMatchObject([
      { rule: 'floating-version', file: 'main.ts', line: 7 },
    ]);
    workspace.write({ 'main.ts': `${main}nas.node.addValidation({ validate: () => ['no backup'] });` });
    expect((await run(workspace, 'synth')).json.findings).toMatchObject([
      { rule: 'entry-failed', message: expect.stringContaining('no backup') },
    ]);
  });
});
