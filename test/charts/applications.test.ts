import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, App, Chart, JsonPatch, Size, Testing, YamlOutputType } from 'cdk8s';
import { ConfigMap, PersistentVolumeAccessMode, PersistentVolumeClaim } from 'cdk8s-plus-30';
import { Construct } from 'constructs';
import { Cluster, CsiDriverNfs, HelmComponent, Manifests } from '../../charts';
import { REPO_URL, temporaryFolder } from '../support/workspace';

const NFS = { version: '4.13.1', server: 'nas', share: '/a', storageClasses: { nas: {} } };
const newCluster = (app = new App(), name = 'test') => new Cluster(app, name, { repo: { url: REPO_URL } });
const targets = (objects) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
const find = (cluster, target) => Testing.synth(cluster).find((object) => targets([object])[0] === target);
const newClaim = (scope) =>
  new PersistentVolumeClaim(scope, 'data', {
    storage: Size.gibibytes(1),
    accessModes: [PersistentVolumeAccessMode.READ_WRITE_ONCE],
  });

describe('the children of a Manifests', () => {
  test('go to its Application, with a derived project and the guards', () => {
    const cluster = newCluster();
    const wiki = new Manifests(cluster, 'wiki', { namespace: 'wiki' });
    newClaim(new Construct(wiki, 'storage'));
    new ApiObject(wiki, 'priority', { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', value: 1 });
    expect(targets(Testing.synth(cluster))).not.toContain('Application/storage-extras');
    expect(wiki.application.toJson().spec).toMatchObject({
      source: { path: 'dist/test/manifests/wiki' },
      destination: { namespace: 'wiki' },
    });
    expect(wiki.project.toJson().spec).toMatchObject({
      destinations: [{ namespace: 'wiki' }],
      clusterResourceWhitelist: [{ group: 'scheduling.k8s.io', kind: 'PriorityClass' }],
    });
    expect(find(cluster, 'PersistentVolumeClaim/test-wiki-storage-data').metadata.annotations).toMatchObject({
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    });
  });

  test('belong to the nearest one, follow its own objects, and go when it is disabled', () => {
    const cluster = newCluster();
    const objects = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'inline' } }];
    const outer = new Manifests(cluster, 'outer', { objects });
    new ConfigMap(outer, 'a');
    new ConfigMap(new Manifests(outer, 'inner'), 'b');
    new ConfigMap(new Manifests(cluster, 'off', { enabled: false }), 'c');
    const { outer: first, inner } = cluster.declaration().components as object as Record<
      string,
      { objects: object[] }
    >;
    expect(targets(first.objects)).toEqual(['ConfigMap/inline', 'ConfigMap/test-outer-a']);
    expect(targets(inner.objects)).toEqual(['ConfigMap/test-outer-inner-b']);
    expect(targets(Testing.synth(cluster)).join()).not.toMatch(/off|extras/);
  });
});

describe('an added chart', () => {
  test.each([
    ['beside the cluster', (app) => app],
    ['inside the cluster', (_, cluster) => cluster],
  ])('keeps every name %s, and has an Application named by its id', (_, scopeOf) => {
    const app = new App();
    const cluster = newCluster(app);
    const chart = new Chart(scopeOf(app, cluster), 'wiki', { namespace: 'pages' });
    const names = [newClaim(chart).name, new ConfigMap(new Chart(chart, 'nested'), 'notes').name];
    const wiki = cluster.addChart(chart);
    expect(names[0]).toMatch(/wiki-data-c8[0-9a-f]{6}$/);
    expect(Testing.synth(cluster).map(({ metadata }) => metadata.name)).toEqual(
      expect.arrayContaining(names),
    );
    expect(wiki.application.toJson()).toMatchObject({
      metadata: { name: 'wiki' },
      spec: { destination: { namespace: 'pages' } },
    });
    expect(targets(Testing.synth(cluster))).not.toContain('Application/storage-extras');
  });

  test('can serve several clusters, and counts as it is at the end', () => {
    const app = new App();
    const chart = new Chart(app, 'Wiki');
    const clusters = ['east', 'west'].map((name) => newCluster(app, name));
    for (const cluster of clusters) cluster.addChart(chart, { name: 'wiki', namespace: 'pages' });
    const { name } = new ConfigMap(chart, 'late');
    for (const cluster of clusters) expect(targets(Testing.synth(cluster))).toContain(`ConfigMap/${name}`);
  });

  test('is refused with the cause, and never with advice that renames its objects', () => {
    const app = new App();
    const [cluster, other] = [newCluster(app), newCluster(app, 'other')];
    const chart = new Chart(app, 'wiki');
    cluster.addChart(chart);
    expect(() => cluster.addChart(chart)).toThrow('it was added before');
    expect(() => cluster.addChart(other)).toThrow('it is or holds a Cluster');
    expect(() => cluster.addChart(new Chart(other, 'a'))).toThrow('it lies in another cluster');
    expect(() => cluster.addChart(new Chart(app, 'MyChart'))).toThrow(
      "Pass another as { name }. Keep the chart's id",
    );
    expect(() => cluster.addChart(new Chart(app, 'storage-app'))).toThrow('is reserved');
    expect(() => cluster.addChart(new Construct(app, 'plain') as Chart)).toThrow('takes a cdk8s Chart');
  });

  test('has its validations run', () => {
    const app = new App();
    const cluster = newCluster(app);
    const chart = new Chart(app, 'wiki');
    new ConfigMap(chart, 'a').node.addValidation({ validate: () => ['too small'] });
    cluster.addChart(chart);
    expect(() => Testing.synth(cluster)).toThrow('[wiki/a] too small');
  });
});

describe('plain cdk8s', () => {
  const ways = {
    'Testing.synth': (cluster) => Testing.synth(cluster),
    synthYaml: (cluster) => App.of(cluster).synthYaml(),
    'app.synth': (cluster) => App.of(cluster).synth(),
    toJson: (cluster) => cluster.components[0].application.toJson(),
  };

  test.each(Object.entries(ways))('validates the props in %s', (_, synthesize) => {
    const cluster = new Cluster(new App({ outdir: temporaryFolder() }), 'test');
    new CsiDriverNfs(cluster, 'nfs', { ...NFS, storageClasses: { nas: { reclaimPolicy: 'Nope' } } } as never);
    expect(() => synthesize(cluster)).toThrow(
      '[test/nfs] components.nfs.storageClasses.nas.reclaimPolicy is "Nope", which is not allowed.',
    );
  });

  test.each([
    [{ distribution: 'k3z' }, {}, '[test] distribution is "k3z"'],
    [{}, { sever: 'nas' }, 'Did you mean server?'],
    [{}, { dependsOn: ['absent'] }, 'nfs depends on absent'],
  ])('refuses %j with %j', (clusterProps, props, message) => {
    const cluster = new Cluster(new App(), 'test', clusterProps as never);
    new CsiDriverNfs(cluster, 'nfs', { ...NFS, ...props });
    expect(() => Testing.synth(cluster)).toThrow(message);
  });

  test('has every generated object in the tree, and gives the same each time', () => {
    const cluster = newCluster();
    const source = { repo: 'https://charts.example.com', chart: 'a' };
    const chart = new HelmComponent(cluster, 'a', { version: '1.0.0', source, values: { list: [1] } });
    chart.application.addJsonPatch(JsonPatch.add('/spec/source/helm/valuesObject/list/-', 2));
    const first = Testing.synth(cluster);
    expect(first[0].spec.source.helm.valuesObject).toEqual({ list: [1, 2] });
    expect(Testing.synth(cluster)).toEqual(first);
    expect(targets(cluster.apiObjects.map((object) => object.toJson()))).toContain(
      'Application/storage-root',
    );
  });

  test('app.synth() plans a cluster once for all its objects, and sees what was added since its last run', () => {
    const outdir = temporaryFolder();
    const app = new App({ outdir, yamlOutputType: YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE });
    const cluster = new Cluster(app, 'test');
    const nfs = new CsiDriverNfs(cluster, 'nfs', { ...NFS, namespace: 'nfs' });
    const generate = jest.spyOn(cluster, 'generate');
    app.synth();
    // The other call validates the cluster before a file is written.
    expect(generate).toHaveBeenCalledTimes(2);
    nfs.application.metadata.addLabel('tier', 'late');
    app.synth();
    expect(readFileSync(join(outdir, 'test/Application.nfs.k8s.yaml'), 'utf8')).toContain('tier: late');
  });

  test.each([
    YamlOutputType.FILE_PER_APP,
    YamlOutputType.FILE_PER_CHART,
    YamlOutputType.FILE_PER_RESOURCE,
    YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE,
  ])(
    'app.synth() in layout %i writes no Application for a folder that it does not write',
    (yamlOutputType) => {
      const outdir = temporaryFolder();
      const app = new App({ outdir, yamlOutputType });
      const cluster = newCluster(app);
      new CsiDriverNfs(cluster, 'nfs', { ...NFS, namespace: 'nfs' });
      const chart = new Chart(app, 'wiki');
      newClaim(chart);
      cluster.addChart(chart);
      const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
      app.synth();
      expect(warn).toHaveBeenCalledWith(expect.stringContaining('stowage synth'));
      warn.mockRestore();
      const text = (readdirSync(outdir, { recursive: true }) as string[])
        .filter((file) => file.endsWith('.yaml'))
        .map((file) => readFileSync(join(outdir, file), 'utf8'))
        .join('');
      expect(existsSync(join(outdir, 'test/apps'))).toBe(false);
      expect(text).not.toContain('path: dist/');
      for (const kind of ['Application', 'StorageClass', 'Namespace', 'PersistentVolumeClaim'])
        expect(text.match(new RegExp(`^kind: ${kind}$`, 'gm'))).toHaveLength(1);
      expect(targets(Testing.synth(cluster))).toContain('Application/wiki');
    },
  );
});
