import { bytesOf } from '../quantity';
import { refuseRepeats, type Field } from './field';
import { checkMetadata, checkNodeTerm, checkSelector } from './labels';

const VOLUME_SOURCES = (
  'csi nfs local hostPath iscsi fc cephfs rbd awsElasticBlockStore azureDisk azureFile cinder flexVolume flocker ' +
  'gcePersistentDisk glusterfs photonPersistentDisk portworxVolume quobyte scaleIO storageos vsphereVolume'
).split(' ');
const PROJECTIONS = ['secret', 'configMap', 'downwardAPI', 'serviceAccountToken', 'clusterTrustBundle'];
const HOST_PATH_TYPES = 'Directory DirectoryOrCreate File FileOrCreate Socket CharDevice BlockDevice'.split(
  ' ',
);
const MAX_FILE_MODE = 0o777;

function checkAccessModes(accessModes: Field): void {
  const { items } = accessModes.require('Set it, for example to [ReadWriteOnce].');
  for (const mode of items) if (mode.text === '') mode.refuse('is empty', 'Remove the item.');
  const isSinglePod = ({ text }: Field): boolean => text === 'ReadWriteOncePod';
  if (items.some(isSinglePod) && !items.every(isSinglePod))
    accessModes.refuse('has ReadWriteOncePod beside another mode', 'Keep one of them.');
}

function checkSize(size: Field): void {
  size.require('Set it, for example to 10Gi.');
  if (bytesOf(size.value) <= 0) size.refuseValue('must be more than zero', 'Write it like 10Gi.');
}

export function checkClaimSpec(spec: Field): void {
  checkAccessModes(spec.at('accessModes'));
  checkSize(spec.at('resources', 'requests', 'storage'));
  spec.at('storageClassName').hasForm('object');
  checkSelector(spec.at('selector'));
  const source = spec.at('dataSourceRef');
  if (source.isSet && !source.at('apiGroup').isSet && source.at('kind').text !== 'PersistentVolumeClaim')
    source.at('apiGroup').require('Set the group of its kind, such as snapshot.storage.k8s.io.');
}

/** The sources that a pod's volume and a PersistentVolume have in common. */
function checkSharedSources(volume: Field): void {
  volume.at('hostPath', 'path').hasNoBackstep();
  volume.at('hostPath', 'type').isOneOf(HOST_PATH_TYPES);
  volume.at('nfs', 'path').isAbsolutePath();
  volume.at('csi', 'driver').hasForm('csiDriver');
}

export function checkPersistentVolume(volume: Field): void {
  const spec = volume.at('spec').require();
  if (!spec.isSet) return;
  checkAccessModes(spec.at('accessModes'));
  checkSize(spec.at('capacity', 'storage'));
  for (const amount of spec.at('capacity').entries)
    if (amount.key !== 'storage') amount.forbid('beside storage');
  spec.at('storageClassName').hasForm('object');
  spec.hasOneOf(VOLUME_SOURCES);
  checkSharedSources(spec);
  spec.at('local', 'path').hasNoBackstep();
  const affinity = spec.at('nodeAffinity');
  if (spec.at('local').isSet) affinity.require('Name the node that has the folder.');
  if (affinity.isSet) affinity.at('required').require().at('nodeSelectorTerms').items.forEach(checkNodeTerm);
  for (const key of ['controllerPublish', 'controllerExpand', 'nodePublish', 'nodeExpand']) {
    const secret = spec.at('csi', `${key}SecretRef`);
    if (!secret.isSet) continue;
    secret.at('name').require().hasForm('object');
    secret.at('namespace').require().hasForm('namespace');
  }
}

export function checkStorageClass(storageClass: Field): void {
  storageClass.at('provisioner').hasForm('anyCaseKey');
  storageClass.at('reclaimPolicy').isOneOf(['Retain', 'Delete']);
  for (const term of storageClass.at('allowedTopologies').items) {
    const expressions = term.at('matchLabelExpressions').items;
    refuseRepeats(expressions.map((expression) => expression.at('key')));
    for (const expression of expressions) {
      expression.at('key').hasForm('labelKey');
      refuseRepeats(expression.at('values').items);
    }
  }
}

function checkMode(mode: Field): void {
  if (mode.number < 0 || mode.number > MAX_FILE_MODE)
    mode.refuseValue(
      'is no file mode',
      'Write it in octal with a leading zero, such as 0644, or in decimal, such as 420.',
    );
}

/** A source of files: a Secret, a ConfigMap or the downward API. */
function checkFiles(source: Field): void {
  checkMode(source.at('defaultMode'));
  for (const item of source.at('items').items) {
    item.at('path').isRelativePath();
    checkMode(item.at('mode'));
    if (source.key === 'downwardAPI') item.hasOneOf(['fieldRef', 'resourceFieldRef']);
  }
}

function checkProjection(projection: Field): void {
  if (PROJECTIONS.some((key) => projection.at(key).isSet)) projection.hasOneOf(PROJECTIONS);
  for (const source of projection.entries) {
    if (source.key === 'secret' || source.key === 'configMap') source.at('name').require();
    checkFiles(source);
  }
  projection.at('serviceAccountToken', 'path').isRelativePath();
  projection.at('serviceAccountToken', 'expirationSeconds').isWithin(600, 2 ** 32);
}

/** A volume without a source is an emptyDir. */
export function checkPodVolume(volume: Field): void {
  volume.at('name').hasForm('label');
  const sources = volume.entries.filter(({ key }) => key !== 'name');
  if (sources.length > 1) volume.hasOneOf(sources.map(({ key }) => key));
  checkSharedSources(volume);
  if (volume.at('secret').isSet) volume.at('secret', 'secretName').require();
  if (volume.at('configMap').isSet) volume.at('configMap', 'name').require();
  for (const key of ['secret', 'configMap', 'downwardAPI', 'projected']) checkFiles(volume.at(key));
  volume.at('projected', 'sources').items.forEach(checkProjection);
  if (!volume.at('ephemeral').isSet) return;
  const template = volume.at('ephemeral', 'volumeClaimTemplate').require();
  checkMetadata(template.at('metadata'));
  checkClaimSpec(template.at('spec'));
}
