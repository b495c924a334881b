import { load } from 'js-yaml';
import { mergeValues } from '../../core/data';
import { until } from '../support/api-server';
import { PROJECT, Workspace } from '../support/workspace';
import { describeWithArgocd, useArgocd } from './support/argocd';
import { Story } from './support/story';
import { mirrored, UPSTREAM_NEEDS } from './support/upstream';

describeWithArgocd(
  'the examples that need an operator or nodes to be Healthy',
  () => {
    const cluster = useArgocd();
    const example = (name) => load(new Workspace({}, PROJECT).read(`clusters/${name}.yaml`));

    /** The API server has then taken every object, custom resources included. */
    async function syncs(s: Story, config) {
      await s.edit(mirrored(cluster, mergeValues(config, { kubernetes: '1.30' })));
      await s.push();
      const files = Object.keys(s.workspace.tree('dist/test')).filter((file) =>
        /^(root|apps)\/application-/.test(file),
      );
      for (const kind of ['appproject', 'application'])
        await cluster.server.mustApply(s.workspace.object(`test/root/${kind}-${s.name}-storage-root`));
      const lagging = async () => {
        const all = await s.applications();
        const behind = all.filter(
          ({ spec, status }) =>
            status?.sync?.status !== 'Synced' ||
            status.sync.comparedTo.source.targetRevision !== spec.source.targetRevision ||
            status.operationState?.phase !== 'Succeeded',
        );
        for (const { metadata } of behind) await cluster.refresh(metadata.name);
        const said = behind.map(({ metadata, status }) => [
          metadata.name,
          status?.operationState?.message,
          status?.conditions,
          status?.resources?.filter((one) => one.status !== 'Synced').slice(0, 5),
        ]);
        return all.length < files.length ? [...said, 'not all are there'] : said;
      };
      await until('all is Synced', async () => (await lagging()).length === 0, 200).catch(async () =>
        expect(await lagging()).toEqual([]),
      );
    }

    // It would come by itself, but not from the test's chart repository.
    const controller = { components: { snapshots: { type: 'snapshot-controller', version: '5.2.0' } } };

    test(
      'aws reaches Synced',
      () => syncs(new Story(cluster), mergeValues(example('aws'), controller)),
      300_000,
    );

    test('lab reaches Synced', () => syncs(new Story(cluster), example('lab')), 300_000);

    test('metal reaches Synced, and again after the step to Rook 1.20', async () => {
      const s = new Story(cluster);
      await syncs(s, example('metal'));
      await syncs(
        s,
        mergeValues(example('metal'), {
          components: { 'rook-ceph': { version: 'v1.20.6' }, ceph: { version: 'v1.20.6' } },
        }),
      );
      const drivers = await cluster.server.list({ apiVersion: 'csi.ceph.io/v1', kind: 'Driver' });
      expect(drivers.map(({ metadata }) => metadata.name)).toEqual([
        'rook-ceph.cephfs.csi.ceph.com',
        'rook-ceph.rbd.csi.ceph.com',
      ]);
    }, 600_000);
  },
  UPSTREAM_NEEDS,
);
