import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { load } from 'js-yaml';
import { mergeValues } from '../../core/data';
import { applicationSet, folders, PRUNES_IN_BACKGROUND, settings } from '../sources/support';
import { until } from '../support/api-server';
import { LOCAL } from '../support/manifests';
import { describeWithArgocd, useArgocd } from './support/argocd';
import { deployment, MoveStory, statefulSet } from './support/moves';
import { CLAIM, claim, HOST_PATH, STORAGE_CLASS } from './support/story';

const APP = 'apps/wiki.yaml';
const DATA = 'wiki/persistentvolumeclaim-data.yaml';
const GUARDS = ['Prune=false', 'Delete=false'];
const GUARDED = claim('data', 'host', { 'argocd.argoproj.io/sync-options': GUARDS.join(',') });
const RESPECT = 'RespectIgnoreDifferences=true';

const patched = (story: MoveStory, file: string, fields: object) => ({
  [file]: mergeValues(load(story.workspace.read(file)) as never, fields as never),
});

/** Merges whatever the gate says, and gives the rules of its errors. */
async function merge(story: MoveStory, files: object) {
  const { findings } = await story.write(files).gate();
  await story.push();
  return findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
}

async function mergeAndWait(story: MoveStory, files: object) {
  const errors = await merge(story, files);
  await story.converges(200);
  return errors;
}

const isLost = ({ file }: MoveStory) => until('the file is gone', () => !existsSync(file), 200);

describeWithArgocd('several merges in a row', () => {
  const cluster = useArgocd();
  const objects = [claim('data'), settings('a')];
  beforeAll(async () => {
    await cluster.startSets();
    await cluster.server.mustApply({
      ...STORAGE_CLASS,
      metadata: { name: 'elastic' },
      provisioner: HOST_PATH,
    });
  });

  test.concurrent.each([
    ['never arrives under RespectIgnoreDifferences', [RESPECT], true, false],
    ['does not arrive while nothing starts a sync', [], false, false],
    ['does not arrive under ApplyOutOfSyncOnly', ['ApplyOutOfSyncOnly=true'], true, false],
    ['arrives with another change', [], true, true],
  ])(
    'a guard among ignored annotations %s',
    async (...[, syncOptions, hasOtherChange, arrives]) => {
      const story = await MoveStory.of(cluster, 'plain', { objects });
      const ignoreDifferences = [{ kind: CLAIM.kind, jsonPointers: ['/metadata/annotations'] }];
      const spec = { ignoreDifferences, syncPolicy: { syncOptions } };
      await mergeAndWait(story, patched(story, APP, { spec }));
      const other = hasOtherChange && { 'wiki/b.yaml': settings('b') };
      const errors = await mergeAndWait(story, { [DATA]: GUARDED, ...other });
      expect(errors).toEqual(arrives ? [] : ['protection-ignored']);
      expect(await merge(story, { [DATA]: undefined })).toEqual([]);
      if (!arrives) return isLost(story);
      await story.settles();
      expect((await story.get(CLAIM, 'data', 'SELF')).metadata.deletionTimestamp).toBeUndefined();
    },
    600_000,
  );

  test.concurrent(
    'a finalizer that the parent ignores stays, and a rename deletes the file',
    async () => {
      const story = await MoveStory.of(cluster, 'plain', { objects });
      const ignoreDifferences = [
        { group: 'argoproj.io', kind: 'Application', jsonPointers: ['/metadata/finalizers'] },
      ];
      await mergeAndWait(story, patched(story, 'root.yaml', { spec: { ignoreDifferences } }));
      await cluster.server.mustApply(story.workspace.read('root.yaml'));
      const withoutCascade = patched(story, APP, { metadata: { finalizers: [] } });
      expect(await mergeAndWait(story, withoutCascade)).toEqual(['protection-ignored']);
      expect(await merge(story, patched(story, APP, { metadata: { name: 'SELF-pages' } }))).toEqual([]);
      await isLost(story);
    },
    600_000,
  );

  test.concurrent(
    'a set that only creates leaves the finalizer, and its removal deletes the file',
    async () => {
      const set = (preserveResourcesOnDeletion) =>
        applicationSet('SELF-all', [folders('wiki', 'REPO')], 'SELF-wiki', 'wiki', {
          repoURL: 'REPO',
          template: { destination: { server: LOCAL, namespace: 'SELF' } },
          syncPolicy: { applicationsSync: 'create-only', preserveResourcesOnDeletion },
        });
      const files = { [APP]: set(false), 'apps/a.yaml': settings('SELF') };
      const story = await MoveStory.of(cluster, 'plain', { objects, files });
      await mergeAndWait(story, patched(story, 'root.yaml', { spec: PRUNES_IN_BACKGROUND }));
      await cluster.server.mustApply(story.workspace.read('root.yaml'));
      expect(await mergeAndWait(story, { [APP]: set(true) })).toEqual(['protection-ignored']);
      expect(await merge(story, { [APP]: undefined })).toEqual([]);
      await isLost(story);
    },
    600_000,
  );

  test.concurrent(
    "the Application's guards take the place of the claim's",
    async () => {
      const story = await MoveStory.of(cluster, 'plain', { objects: [GUARDED, settings('a')] });
      const policy = (syncPolicy) => patched(story, APP, { spec: { syncPolicy } });
      expect(await mergeAndWait(story, policy({ syncOptions: GUARDS }))).toEqual([]);
      expect(await mergeAndWait(story, { [DATA]: claim('data') })).toEqual([]);
      await merge(story, { [DATA]: undefined });
      await story.settles();
      expect((await story.get(CLAIM, 'data', 'SELF')).metadata.deletionTimestamp).toBeUndefined();
    },
    600_000,
  );

  test.concurrent(
    'a host path gets another volume and another claim, and keeps its file',
    async () => {
      const story = await MoveStory.of(cluster, 'plain', { objects });
      const mounted = (name) => ({
        'wiki/share.yaml': {
          apiVersion: 'v1',
          kind: 'PersistentVolume',
          metadata: { name: `SELF-${name}` },
          spec: {
            accessModes: ['ReadWriteOnce'],
            capacity: { storage: '1Gi' },
            hostPath: { path: dirname(story.file) },
          },
        },
        'wiki/claim.yaml': mergeValues(claim(name, ''), { spec: { volumeName: `SELF-${name}` } }),
        'wiki/web.yaml': deployment('wiki', name),
      });
      expect(await mergeAndWait(story, mounted('old'))).toEqual([]);
      expect(await mergeAndWait(story, mounted('new'))).toEqual([]);
      expect(await story.store('new')).toBe(story.file);
    },
    600_000,
  );

  const retaining = (replicas) =>
    mergeValues(statefulSet(), {
      spec: { replicas, persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } },
    });
  const SET = 'wiki/statefulset-db.yaml';
  const withSet = () => MoveStory.of(cluster, 'plain', { objects: [retaining(1)], claim: 'files-db-0' });

  test.concurrent(
    'a Deployment takes the claim of a StatefulSet, with its file',
    async () => {
      const story = await withSet();
      expect(await mergeAndWait(story, { [SET]: deployment('db', 'files-db-0') })).toEqual([]);
      expect((await story.volumeOf('files-db-0', 'SELF')).metadata.name).toBe(story.volumeName);
    },
    600_000,
  );

  test.concurrent(
    'a StatefulSet that has moved while it was stopped starts empty, which --context blocks',
    async () => {
      const story = await withSet();
      await mergeAndWait(story, { [SET]: retaining(0) });
      await mergeAndWait(story, patched(story, APP, { spec: { destination: { namespace: 'SELF-new' } } }));
      const access = ['--context', 'here', '--kubeconfig', cluster.kubeconfig];
      const { json } = await story
        .write({ [SET]: retaining(1) })
        .stowage(['diff', '--base', 'HEAD', ...access]);
      expect(json.findings).toMatchObject([{ severity: 'error', rule: 'claim-rebound' }]);
      await mergeAndWait(story, {});
      expect((await story.volumeOf('files-db-0', 'SELF-new')).metadata.name).not.toBe(story.volumeName);
    },
    600_000,
  );
});
