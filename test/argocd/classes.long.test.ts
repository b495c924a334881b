import { until } from '../support/api-server';
import { configMap } from '../support/charts';
import { minimalCrd } from '../support/crds';
import { describeWithArgocd, named, useArgocd } from './support/argocd';
import { HOST_PATH, NAMESPACE, STORAGE_CLASS, Story } from './support/story';

describeWithArgocd('classes and namespaces under Argo CD', () => {
  const cluster = useArgocd();
  const story = (title, tell) => test.concurrent(title, () => tell(new Story(cluster)), 400_000);

  /** A cluster whose class SELF has real volumes. */
  const withClass = (s: Story) => {
    const driver = s.chart('1.0.0', [configMap('driver', 'a: b')], { provisioner: HOST_PATH });
    return (props, more = {}, rest = {}) => ({
      components: { driver: { ...driver, storageClasses: { SELF: props }, ...more } },
      ...rest,
    });
  };
  const classOf = (s: Story) => s.get(STORAGE_CLASS, 'SELF');

  story('a parameter changes with recreate, recreate goes again, and later edits sync', async (s) => {
    const site = withClass(s);
    await s.begin(site({ parameters: { tier: 'a' } }));
    await s.useClass('SELF');
    await s.merge(site({ parameters: { tier: 'b' }, recreate: true }));
    await s.merge(site({ parameters: { tier: 'b' } }));
    await s.merge(site({ parameters: { tier: 'b' }, labels: { edited: 'later' } }));
    expect(await classOf(s)).toMatchObject({
      parameters: { tier: 'b' },
      metadata: { labels: { edited: 'later' } },
    });
    expect((await s.blocked(site({ parameters: { tier: 'c' } }))).errors).toEqual([
      'error immutable-field StorageClass/SELF',
    ]);
  });

  story('parameters are removed together with recreate, down to the last', async (s) => {
    const site = withClass(s);
    await s.begin(site({ parameters: { tier: 'a', zone: 'b' } }));
    await s.useClass('SELF');
    await s.merge(site({ parameters: { tier: 'a' }, recreate: true }));
    expect((await classOf(s)).parameters).toEqual({ tier: 'a' });
    await s.merge(site({ recreate: true }));
    expect((await classOf(s)).parameters).toBeUndefined();
  });

  story('what apply wrote on the first day can be removed later', async (s) => {
    const site = withClass(s);
    const labelled = { namespaces: { SELF: { labels: { team: 'a' } } } };
    await s.begin(
      site(
        { mountOptions: ['soft'], labels: { a: 'b' } },
        { labels: { a: 'b' }, sync: { options: ['PruneLast=true'] } },
        labelled,
      ),
    );
    await s.merge(site({}));
    const [storageClass, namespace, driver] = [
      await classOf(s),
      await s.get(NAMESPACE, 'SELF'),
      await s.app('driver'),
    ];
    expect([
      storageClass.mountOptions,
      storageClass.metadata.labels?.a,
      namespace.metadata.labels.team,
      driver.metadata.labels?.a,
      driver.spec.syncPolicy.syncOptions,
    ]).toEqual(Array(5).fill(undefined));
  });

  story("recreate takes a parameter off another tool's class", async (s) => {
    const theirs = {
      ...named(STORAGE_CLASS, s.name),
      provisioner: HOST_PATH,
      reclaimPolicy: 'Retain',
      parameters: { old: 'yes' },
    };
    await cluster.server.mustApply(theirs, { manager: 'helm' });
    await s.useClass('SELF');
    await s.begin(withClass(s)({ recreate: true }));
    expect((await classOf(s)).parameters).toBeUndefined();
  });

  story('a class leaves Git, stays, and is taken back', async (s) => {
    const site = withClass(s);
    await s.begin(site({}));
    await s.useClass('SELF');
    const { uid } = (await classOf(s)).metadata;
    await s.merge(site({}, { storageClasses: {} }), { waiving: ['error object-removed StorageClass/SELF'] });
    await s.edit(site({ labels: { back: 'yes' } }));
    await s.push();
    await s.converges();
    expect((await classOf(s)).metadata).toMatchObject({ uid, labels: { back: 'yes' } });
  });

  story('a class that somebody deletes comes back', async (s) => {
    await s.begin(withClass(s)({}));
    await cluster.server.remove(named(STORAGE_CLASS, s.name));
    await until('it is back', () => classOf(s));
    await s.converges();
  });

  story('the fix for a commit that cannot sync arrives within a minute', async (s) => {
    const site = withClass(s);
    const snapshots = { snapshots: { name: 'SELF', controller: false } };
    const patient = (props) => site(props, snapshots, { apiVersions: ['snapshot.storage.k8s.io/v1'] });
    await cluster.server.installCrd(
      minimalCrd('snapshot.storage.k8s.io', 'v1', 'VolumeSnapshotClass', 'volumesnapshotclasses', 'Cluster'),
    );
    await s.begin(patient({ parameters: { tier: 'a' } }));
    await s.edit(patient({ parameters: { tier: 'b' } }));
    await s.push();
    // By the third retry the waits are as long as they get.
    await s.fails('storage-classes', /attempt #3/i);
    await s.edit(patient({ parameters: { tier: 'a' }, labels: { fixed: 'yes' } }));
    await s.push();
    await s.converges(60);
    expect((await classOf(s)).metadata.labels).toMatchObject({ fixed: 'yes' });
  });

  story(
    'without retry.refresh, as before Argo CD 3.2, the fix arrives when the few retries are over',
    async (s) => {
      const site = withClass(s);
      const old = (props) => site(props, {}, { argocd: { version: '3.1' } });
      await s.begin(old({ parameters: { tier: 'a' } }));
      await s.edit(old({ parameters: { tier: 'b' } }));
      await s.push();
      await s.fails('storage-classes', /attempt #1/i);
      await s.edit(old({ parameters: { tier: 'a' }, labels: { fixed: 'yes' } }));
      await s.push();
      await s.converges(90);
    },
  );
});
