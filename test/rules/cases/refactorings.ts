import { mergeValues } from '../../../core/data';
import { workload } from '../../support/charts';
import { claim, edit, labelled, onArgocd, option, synced, change, withSpec } from './changes';
import { object } from './given';

/* Changes that only seem to lose data or a guard, and guards that only seem to be added. */

const CLAIM = 'PersistentVolumeClaim/data';
const GUARDS = ['Prune=false', 'Delete=false'];
const guarded = option(claim, GUARDS.join(','));

const nfs = (path, server = 'nas') => ({ nfs: { server, path } });
const hostPath = (path) => ({ hostPath: { path } });
const csi = (driver, volumeAttributes) => ({ csi: { driver, volumeHandle: 'share', volumeAttributes } });
const byName = (claimName) => ({ persistentVolumeClaim: { claimName } });
const main = (mount = {}) => ({
  containers: [
    {
      name: 'main',
      image: 'example/wiki:1',
      volumeMounts: [{ name: 'files', mountPath: '/files', ...mount }],
    },
  ],
});
const wiki = (source, mount = {}, pod = {}) =>
  workload('Deployment', 'wiki', { ...main(mount), volumes: [{ name: 'files', ...source }], ...pod });
const volume = (name, spec) => object('v1', 'PersistentVolume', name, { spec });
const claimOf = (name, volumeName = name) => mergeValues(claim, { metadata: { name }, spec: { volumeName } });
/** A volume, its claim and the workload that mounts it. */
const viaClaim = (name, spec, pod = {}) => [volume(name, spec), claimOf(name), wiki(byName(name), {}, pod)];
const onNode = (name) => ({ nodeSelector: { 'kubernetes.io/hostname': name } });
const PINNED = { nodeAffinity: { required: { nodeSelectorTerms: [] } } };
const SHARE = nfs('/tank/wiki');

const database = (replicas, spec = {}) =>
  workload('StatefulSet', 'wiki', main(), {
    replicas,
    volumeClaimTemplates: [{ metadata: { name: 'files' }, spec: claim.spec }],
    ...spec,
  });
const whenDeleted = (policy) =>
  database(1, { persistentVolumeClaimRetentionPolicy: { whenDeleted: policy } });

const ignoring = (pointer, ...options) => ({
  ignoreDifferences: [{ group: '*', kind: '*', jsonPointers: [pointer] }],
  options,
});
const RESPECT = 'RespectIgnoreDifferences=true';
const ANNOTATIONS = '/metadata/annotations';
/** Nothing else changes. */
const only = (before, after, settings) => change(synced(before, settings), synced(after, settings));

export const TABLES = {
  'backend-changed': [
    ['a share that gets a volume and a claim', edit(wiki(SHARE), viaClaim('a', SHARE))],
    [
      'a share that gets a volume of the NFS driver',
      edit(
        wiki(SHARE),
        viaClaim('a', csi('nfs.csi.k8s.io', { server: 'nas', share: '/tank', subDir: 'wiki' })),
      ),
    ],
    ['a part of the path that becomes a subPath', edit(wiki(SHARE), wiki(nfs('/tank'), { subPath: 'wiki' }))],
    ['another volume for the same share', edit(viaClaim('a', SHARE), viaClaim('b', SHARE))],
    [
      'a volume on another server',
      edit(wiki(SHARE), viaClaim('a', nfs('/tank/wiki', 'other'))),
      'error Deployment/wiki',
    ],
    [
      'a second claim for the same volume',
      edit(viaClaim('a', SHARE), [volume('a', SHARE), claimOf('b', 'a'), wiki(byName('b'))]),
      'error Deployment/wiki',
    ],
  ],
  'mount-changed': [
    ['a host path that gets a claim', edit(wiki(hostPath('/srv/a')), viaClaim('a', hostPath('/srv/a')))],
    [
      'an SMB share that gets a claim',
      edit(
        wiki(csi('smb.csi.k8s.io', { source: '//nas/a' })),
        viaClaim('a', csi('smb.csi.k8s.io', { source: '//nas/a' })),
      ),
    ],
    [
      'a claim for the folder above the share',
      edit(wiki(SHARE), viaClaim('a', nfs('/tank'))),
      'error Deployment/wiki',
    ],
    [
      'a claim for that path on certain nodes',
      edit(wiki(hostPath('/srv/a')), viaClaim('a', { ...hostPath('/srv/a'), ...PINNED })),
      'error Deployment/wiki',
    ],
    [
      'another node for a claim of a host path',
      edit(viaClaim('a', hostPath('/srv/a'), onNode('a')), viaClaim('a', hostPath('/srv/a'), onNode('b'))),
      'error Deployment/wiki',
    ],
  ],
  'object-removed': [
    [
      'a retained volume whose share is now mounted directly',
      edit(viaClaim('a', SHARE), wiki(SHARE)),
      'warning PersistentVolume/a',
      'warning PersistentVolumeClaim/a',
    ],
    [
      'one that is recycled',
      edit(viaClaim('a', { ...SHARE, persistentVolumeReclaimPolicy: 'Recycle' }), wiki(SHARE)),
      'error PersistentVolume/a',
      'error PersistentVolumeClaim/a',
    ],
    [
      'one whose pod mounts another share',
      edit(viaClaim('a', SHARE), wiki(nfs('/tank/new'))),
      'error PersistentVolume/a',
      'error PersistentVolumeClaim/a',
    ],
    [
      'a StatefulSet whose claim a Deployment mounts',
      edit(database(1), wiki(byName('files-wiki-0'))),
      'warning StatefulSet/wiki',
    ],
    ['one with a second replica', edit(database(2), wiki(byName('files-wiki-0'))), 'error StatefulSet/wiki'],
    [
      'one that deletes its claims',
      edit(whenDeleted('Delete'), wiki(byName('files-wiki-0'))),
      'error StatefulSet/wiki',
    ],
    [
      'one whose successor has another claim',
      edit(database(1), wiki(byName('new'))),
      'error StatefulSet/wiki',
    ],
  ],
  'protection-lifted': [
    ['guards that the Application has too', edit(guarded, claim, { options: GUARDS })],
    ['guards that it only now gets', edit(guarded, claim, {}, { options: GUARDS }), `error ${CLAIM}`],
    ['guards of which it has one', edit(guarded, claim, { options: ['Prune=false'] }), `error ${CLAIM}`],
    [
      'guards that the claim overrides',
      edit(guarded, option(claim, 'Prune=true'), { options: GUARDS }),
      `error ${CLAIM}`,
    ],
    [
      'guards that this Argo CD does not pass on',
      edit(guarded, claim, onArgocd('3.3', { options: GUARDS })),
      `error ${CLAIM}`,
      /protection: it loses Prune=false; it loses Delete=false\. /,
    ],
  ],
  'protection-ignored': [
    [
      'guards among annotations that are left as they are',
      edit(claim, guarded, ignoring(ANNOTATIONS, RESPECT)),
      `error ${CLAIM}`,
      /will not get Prune=false and Delete=false,/,
    ],
    ['guards that start no sync', only(claim, guarded, ignoring(ANNOTATIONS)), `error ${CLAIM}`],
    ['guards that another change brings along', edit(claim, guarded, ignoring(ANNOTATIONS))],
    [
      'guards that the sync of another change skips',
      edit(claim, guarded, ignoring(ANNOTATIONS, 'ApplyOutOfSyncOnly=true')),
      `error ${CLAIM}`,
    ],
    [
      'guards that come with a label',
      only(claim, labelled(guarded), ignoring(ANNOTATIONS, 'ApplyOutOfSyncOnly=true')),
    ],
    ['guards beside an ignored annotation', only(claim, guarded, ignoring(`${ANNOTATIONS}/other`, RESPECT))],
    [
      'guards that are no longer ignored',
      edit(claim, guarded, ignoring(ANNOTATIONS, RESPECT), { ignoreDifferences: [] }),
    ],
    ['a new claim with guards', edit([], guarded, ignoring(ANNOTATIONS, RESPECT))],
    [
      'a guarded claim that grows',
      edit(
        guarded,
        withSpec(guarded, { resources: { requests: { storage: '2Gi' } } }),
        ignoring(ANNOTATIONS, RESPECT),
      ),
    ],
    [
      'guards on an object without data',
      only(wiki(SHARE), option(wiki(SHARE), 'Prune=false'), ignoring(ANNOTATIONS, RESPECT)),
    ],
    [
      'an ignored retention policy',
      only(
        whenDeleted('Delete'),
        whenDeleted('Retain'),
        ignoring('/spec/persistentVolumeClaimRetentionPolicy'),
      ),
      'error StatefulSet/wiki',
    ],
  ],
};
