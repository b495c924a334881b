import { symlinkSync } from 'node:fs';
import { chartFiles, ChartServer, under } from '../support/charts';
import { application, documents } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, Workspace } from '../support/workspace';
import { CONFIG_MAPS, dataByName, ECHO, everyKind } from './every-kind';
import { applicationSet, folderApp, NEEDS, repository, settings, toolsEnv, writtenObjects } from './support';

describeWith(NEEDS, 'render', () => {
  const [env, charts] = [toolsEnv(), new ChartServer()];
  beforeAll(async () => void (await charts.start()).publish(ECHO));
  afterAll(() => charts.stop());
  const render = (workspace, ...args) =>
    workspace.run(['render', 'root.yaml', '--format', 'json', ...args], { env });
  const reasons = async (files, prepare?) => {
    const workspace = repository(files);
    prepare?.(workspace);
    const { json } = await render(workspace, '--offline');
    return Object.fromEntries(json.applications.slice(1).map(({ name, reason }) => [name, reason]));
  };

  test('each kind of source and generator', async () => {
    const workspace = repository(everyKind(REPO_URL, charts.url));
    const { code, json } = await render(workspace, '--output', 'out');
    expect({ code, skipped: json.skipped }).toEqual({ code: 0, skipped: [] });
    const written = writtenObjects(workspace, 'out');
    const names = Object.keys(CONFIG_MAPS);
    expect(Object.fromEntries(names.map((name) => [name, dataByName(written[name])]))).toEqual(CONFIG_MAPS);
    expect(json.applications.map(({ name }) => name).sort()).toEqual([...names, 'parent', 'root'].sort());
    expect(json.applications).toEqual(
      expect.arrayContaining([
        { name: 'root', parent: null, rendered: true },
        { name: 'grandchild', parent: 'parent', rendered: true },
        { name: 'team-red', parent: 'folders', rendered: true },
      ]),
    );
    expect(written.root.find(({ kind }) => kind === 'Secret').stringData.server).toBe('(hidden)');
  });

  test('a root that syncs itself, and two Applications that sync each other, are each there once', async () => {
    const workspace = repository({
      'root.yaml': folderApp('root', '.'),
      'a.yaml': folderApp('a', 'to-b'),
      'to-b/b.yaml': folderApp('b', 'to-a'),
      'to-a/a.yaml': folderApp('a', 'to-b'),
    });
    const { stdout } = await workspace.run(['render', '.'], { env });
    expect(stdout).toMatch(/^root .*\n {2}a .*\n {4}b .*\n\n3 of 3 Applications rendered/);
  });

  test('Applications that make ever new ones stop at the limit', async () => {
    const next = folderApp('{{ .Release.Name }}x', 'loop');
    const found = await reasons({
      'apps/x.yaml': folderApp('x', 'loop'),
      ...under('loop', chartFiles('loop', '1.0.0', { next })),
    });
    expect(Object.keys(found)).toHaveLength(19);
  });

  test('what cannot be followed is named with its reason', async () => {
    const sops = { storageClass: 'ENC[AES256_GCM,data:x,type:str]', sops: { mac: 'ENC[x]' } };
    expect(
      await reasons({
        ...under('echo', ECHO),
        'apps/all.yaml': documents(
          folderApp('plugin', 'echo', { plugin: { name: 'helmfile' } }),
          folderApp('jsonnet', 'jsonnet'),
          folderApp('sops', 'echo', { helm: { valueFiles: ['secrets://../secret.yaml'] } }),
          folderApp('clear', 'echo', { helm: { valueFiles: ['secrets://values.yaml'] } }),
          folderApp('private', 'echo', {}, { repoURL: 'https://git.example.com/platform/other.git' }),
          application('chart', {
            repoURL: 'https://charts.example.com',
            chart: 'absent',
            targetRevision: '1.0.0',
          }),
        ),
        'jsonnet/main.jsonnet': '{}',
        'secret.yaml': sops,
      }),
    ).toEqual({
      plugin: expect.stringContaining('the plugin helmfile'),
      jsonnet: expect.stringContaining('is Jsonnet'),
      sops: expect.stringContaining('SOPS'),
      clear: undefined,
      private: expect.stringContaining('another repository'),
      chart: expect.stringContaining('offline'),
    });
  });

  test('a generator that asks a service is skipped', async () => {
    const set = applicationSet(
      'pulls',
      [{ pullRequest: { github: { owner: 'a', repo: 'b' } } }],
      '{{number}}',
      'a',
    );
    expect((await render(repository({ 'apps/set.yaml': set }))).json.skipped).toMatchObject([
      { target: 'ApplicationSet/pulls', reason: expect.stringContaining('pullRequest generator') },
    ]);
  });

  test('no file outside the checkout is read', async () => {
    const outside = new Workspace({
      'a.yaml': settings('leak', { a: 'leak' }),
      'kustomization.yaml': { resources: ['a.yaml'] },
    });
    const up = `${'../'.repeat(12)}${outside.root}`;
    const files = {
      ...under('echo', ECHO),
      'apps/all.yaml': documents(
        folderApp('path', up),
        folderApp('folder-link', 'away'),
        folderApp('file-link', 'linked'),
        folderApp('values', 'echo', { helm: { valueFiles: [`${up}/a.yaml`] } }),
        folderApp('values-link', 'echo', { helm: { valueFiles: ['../linked/a.yaml'] } }),
        folderApp('parameter', 'echo', { helm: { fileParameters: [{ name: 'a', path: `${up}/a.yaml` }] } }),
        folderApp('base', 'base'),
      ),
      'linked/keep.txt': '',
      'base/kustomization.yaml': { resources: [up] },
    };
    const found = await reasons(files, (workspace) => {
      symlinkSync(outside.root, workspace.path('away'));
      symlinkSync(outside.path('a.yaml'), workspace.path('linked/a.yaml'));
    });
    expect(Object.keys(found)).toHaveLength(7);
    for (const reason of Object.values(found)) expect(reason).toMatch(/out(side| of) the repository/);
  });

  test('a pinned source is read from its own commit, and a branch from the tree', async () => {
    const workspace = repository({ 'plain/a.yaml': settings('old') });
    workspace.git('tag', 'v1');
    const at = (name, targetRevision) => folderApp(name, 'plain', { targetRevision });
    const apps = [at('commit', workspace.git('rev-parse', 'HEAD')), at('tag', 'v1'), at('branch', 'develop')];
    await render(
      workspace.write({ 'plain/a.yaml': settings('new'), 'apps/all.yaml': documents(...apps) }),
      '--output',
      'out',
    );
    const { commit, tag, branch } = writtenObjects(workspace, 'out');
    expect([commit, tag, branch].map(([{ metadata }]) => metadata.name)).toEqual(['old', 'old', 'new']);
  });

  test('--repo-url names a checkout whose remote is another', async () => {
    const workspace = repository({ 'apps/a.yaml': settings('a') });
    workspace.git('remote', 'set-url', 'origin', 'https://git.example.com/mirror/other.git');
    const rendered = async (...args) =>
      (await render(workspace, '--offline', ...args)).json.applications[0].rendered;
    expect([
      await rendered(),
      await rendered('--repo-url', 'ssh://git@git.example.com:22/Platform/storage/'),
    ]).toEqual([false, true]);
  });

  test('a folder that is a kustomization of Applications is built', async () => {
    const workspace = repository({
      'boot/kustomization.yaml': { resources: ['app.yaml'], namePrefix: 'prod-' },
      'boot/app.yaml': folderApp('a', 'plain'),
      'plain/a.yaml': settings('a'),
    });
    const { json } = await workspace.run(['render', 'boot', '--format', 'json'], { env });
    expect(json.applications).toEqual([{ name: 'prod-a', parent: null, rendered: true }]);
  });

  test('without paths, a generated repository shows its dist/', async () => {
    const cluster = { components: { disks: { type: 'static', storageClasses: { local: {} } } } };
    const { json } = await (
      await Workspace.withCluster(cluster).mustSynth()
    ).run(['render', '--format', 'json'], { env });
    expect(json.applications).toEqual([
      { name: 'storage-root', parent: null, rendered: true },
      { name: 'storage-classes', parent: 'storage-root', rendered: true },
    ]);
  });
});
