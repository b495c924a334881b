import { mergeValues } from '../../core/data';
import { namespace, VOLUME_SPEC } from '../support/manifests';
import { Workspace } from '../support/workspace';
import { describeWithArgocd, useArgocd } from './support/argocd';
import { deployment, FORMS, MoveStory, statefulSet, VOLUME } from './support/moves';
import { CLAIM, claim, NAMESPACE } from './support/story';

const RENAME = ['move', 'SELF/data', '--to', 'pages'];
const RELOCATE = ['move', 'Application/SELF-wiki', '--namespace', 'SELF-new'];
const TIMEOUT = 900_000;

function statefulSetOfOne() {
  const { spec, ...rest } = statefulSet();
  const { persistentVolumeClaimRetentionPolicy, ...retaining } = spec;
  const volumeClaimTemplates = [{ ...CLAIM, metadata: { name: 'files' }, spec: claim('files').spec }];
  return { ...rest, spec: { ...retaining, replicas: 1, volumeClaimTemplates } };
}

const inWave = (object, wave) =>
  mergeValues(object, { metadata: { annotations: { 'argocd.argoproj.io/sync-wave': wave } } });

describeWithArgocd('a volume is given to another claim', () => {
  const cluster = useArgocd();

  test.concurrent.each(FORMS)(
    'a claim is renamed in a repository that is %s',
    async (form) => {
      const story = await MoveStory.of(cluster, form);
      const reports = await story.drive(RENAME, { claim: 'pages' });
      expect((await story.get(CLAIM, 'pages', 'SELF')).spec.volumeName).toBe(story.volumeName);
      expect(story.commits).toHaveLength(4);
      expect(reports.at(-1)?.afterwards).toEqual([expect.stringContaining('volumeName')]);
    },
    TIMEOUT,
  );

  test.concurrent.each(FORMS)(
    'an Application changes its namespace in a repository that is %s',
    async (form) => {
      const story = await MoveStory.of(cluster, form, {
        objects: [claim('data'), deployment(), statefulSetOfOne()],
      });
      await story.store('files-db-0');
      const { metadata } = await story.volumeOf('files-db-0', 'SELF');
      await story.drive(RELOCATE, { namespace: 'SELF-new', others: ['files-db-0'] });
      expect((await story.get(CLAIM, 'data', 'SELF-new')).spec.volumeName).toBe(story.volumeName);
      expect((await story.get(CLAIM, 'files-db-0', 'SELF-new')).spec.volumeName).toBe(metadata.name);
    },
    TIMEOUT,
  );

  test.concurrent(
    'a kustomization sets the namespace, has the Namespace, and syncs the claim in an earlier wave',
    async () => {
      const objects = [namespace('SELF'), claim('data'), inWave(deployment(), '1')];
      const resources = ['namespace-SELF.yaml', 'persistentvolumeclaim-data.yaml', 'deployment-wiki.yaml'];
      const files = { 'wiki/kustomization.yaml': { namespace: 'SELF', resources } };
      const story = await MoveStory.of(cluster, 'kustomization', { objects, files });
      await story.drive(RELOCATE, { namespace: 'SELF-new' });
      expect((await story.get(NAMESPACE, 'SELF')).status.phase).toBe('Active');
    },
    TIMEOUT,
  );

  test.concurrent(
    'a claim with a volume in Git is renamed',
    async () => {
      const disk = new Workspace();
      const claimRef = { namespace: 'SELF', name: 'data' };
      const spec = {
        ...VOLUME_SPEC,
        hostPath: { path: disk.root },
        persistentVolumeReclaimPolicy: 'Retain',
        claimRef,
      };
      const volume = { ...VOLUME, metadata: { name: 'SELF' }, spec };
      const story = await MoveStory.of(cluster, 'plain', {
        objects: [volume, claim('data', ''), deployment()],
      });
      await story.drive(RENAME, { claim: 'pages' });
      expect(story.workspace.read(`wiki/persistentvolume-${story.name}.yaml`)).toContain('name: pages');
    },
    TIMEOUT,
  );
});
